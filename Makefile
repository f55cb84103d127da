CARGO ?= cargo

.PHONY: bundle test snapshots lint bench

# Builds the tool and writes the example operator's bundle to bundle/.
bundle:
	$(CARGO) run --release --locked -- generate bundle --input-dir testdata/widget-operator \
		--package widget-operator --version 0.1.0

test:
	INSTA_UPDATE=no $(CARGO) test --locked

# Overwrites the snapshots. Read the diff before you commit it.
snapshots:
	INSTA_UPDATE=always $(CARGO) test --locked

lint:
	$(CARGO) fmt --check
	$(CARGO) clippy --locked --all-targets -- -D warnings

bench:
	$(CARGO) bench --locked --bench speed
