CARGO ?= cargo
# Runs the tests in tests/real whose names start with the argument.
real = PATH="$$PATH:$(CURDIR)/target/tools/bin" $(CARGO) test --locked --test real -- --ignored $(1)

.PHONY: bundle dist test test-tools test-cluster test-registry test-browser test-olm manual snapshots lint bench fuzz

# Builds the tool and writes the example operator's bundle to bundle/. The tests reuse this build.
bundle:
	$(CARGO) run --locked -- generate bundle --input-dir testdata/widget-operator \
		--package widget-operator --version 0.1.0

# Builds the binary that is released.
dist:
	.ci/dist

test:
	INSTA_UPDATE=no $(CARGO) test --locked

test-tools:
	.ci/install kustomize helm kubectl
	$(call real,tools_)

test-cluster:
	.ci/install etcd kube-apiserver kubectl helm
	$(call real,cluster_ --test-threads 1 --nocapture $(if $(BUNDLESMITH_SHARED),,--skip reference_))

test-registry:
	.ci/install docker-registry crane
	$(call real,registry_)

test-browser:
	.ci/install chromium
	$(call real,browser_)

# Installs operators on the cluster of KUBECONFIG, under each OLM that it has. REGISTRY is a registry
# that its nodes pull from, and OPM_IMAGE, if set, the base for catalogs. ONLY picks tests by the
# start of their name, and OLM=v0 or OLM=v1 picks one OLM.
test-olm:
	.ci/install kubectl crane go
	$(call real,olm_$(ONLY) --test-threads 6 --show-output)

# Writes the schema, docs/findings.md and docs/commands.md from the source.
manual:
	$(CARGO) run --locked -- schema > docs/bundlesmith.schema.json
	BUNDLESMITH_REWRITE=1 $(CARGO) test --locked --lib findings_page
	BUNDLESMITH_REWRITE=1 $(CARGO) test --locked --test cli commands_page

# Overwrites the snapshots. Read the diff before you commit it.
snapshots: manual
	INSTA_UPDATE=always $(CARGO) test --locked

lint:
	$(CARGO) fmt --check
	$(CARGO) clippy --locked --all-targets -- -D warnings

# Times the released binary, or the one at BENCH_BINARY. BENCH_CATALOGS lists catalog folders, with
# colons between. ONLY picks sections: operators, catalogs, release or scale.
bench: $(if $(BENCH_BINARY),,dist)
	.ci/install docker-registry crane
	PATH="$$PATH:$(CURDIR)/target/tools/bin" BENCH_BINARY="$${BENCH_BINARY:-target/released/bundlesmith}" \
		$(CARGO) bench --locked --profile dev --bench speed -- $(ONLY)

# The fuzzer's crate is in a hidden folder, or `cargo install --git` would ask which binary is
# meant. Needs `cargo install --locked cargo-fuzz`. With no unsafe code to watch, it needs no
# sanitizer and so no nightly Rust. A crash is saved in .ci/fuzz/artifacts, and the run goes on.
TARGET ?= yaml_text
fuzz:
	mkdir -p .ci/fuzz/corpus/$(TARGET)
	cp Cargo.lock .ci/fuzz/
	FUZZ_TARGET=$(TARGET) $(CARGO) fuzz run --fuzz-dir .ci/fuzz --sanitizer none \
		--debug-assertions --codegen-units 16 invariants \
		.ci/fuzz/corpus/$(TARGET) testdata/fuzz/$(TARGET) -- \
		-fork=1 -ignore_crashes=1 -max_total_time=600 -max_len=1024 -timeout=10
