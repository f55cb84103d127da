# Copy these targets into your Makefile, or `include` this file. The input, the channels, the
# images and the catalogs are in bundlesmith.yaml.
BUNDLESMITH ?= bundlesmith
# What differs in one run, such as --channels candidate, --image controller=$(IMG) or --variant.
BUNDLE_FLAGS ?=
# Such as --dry-run, or --accept RULE.
RELEASE_FLAGS ?=
# The kustomization whose bases/ holds the base CSV. If this is empty, no base is written.
KUSTOMIZE_DIR ?= $(wildcard config/manifests)
# Keep this equal to outputDir, if bundlesmith.yaml sets that.
BUNDLE_DIR ?= ./bundle

.PHONY: bundle bundle-check release

generate-bundle = $(BUNDLESMITH) generate bundle --version=$(VERSION) --prune $(BUNDLE_FLAGS)

bundle: ## Generate the bundle and validate it. The first run writes bundlesmith.yaml.
ifneq ($(KUSTOMIZE_DIR),)
	$(BUNDLESMITH) generate kustomize manifests --interactive=false -q \
		--input-dir $(KUSTOMIZE_DIR) --output-dir $(KUSTOMIZE_DIR)
endif
	test -e bundlesmith.yaml || $(BUNDLESMITH) config init
	$(generate-bundle)
	$(BUNDLESMITH) bundle validate $(BUNDLE_DIR)

bundle-check: ## Fail if the committed bundle is out of date.
	$(generate-bundle) --check

release: ## Publish VERSION: its bundle, its catalogs and its submissions.
	$(BUNDLESMITH) release $(VERSION) --prune $(BUNDLE_FLAGS) $(RELEASE_FLAGS)
