# Copy these targets into your Makefile, or `include` this file. Channels and the like go in bundlesmith.yaml.
BUNDLESMITH ?= bundlesmith
KUSTOMIZE ?= kustomize
VERSION ?= 0.0.1
BUNDLE_FLAGS ?= --version $(VERSION) --prune

.PHONY: bundle bundle-check

bundle: ## Generate the bundle and validate it.
	$(BUNDLESMITH) generate kustomize manifests --interactive=false -q
	$(KUSTOMIZE) build config/manifests | $(BUNDLESMITH) generate bundle $(BUNDLE_FLAGS)
	$(BUNDLESMITH) bundle validate ./bundle

bundle-check: ## Fail if the committed bundle is out of date.
	$(KUSTOMIZE) build config/manifests | $(BUNDLESMITH) generate bundle $(BUNDLE_FLAGS) --check
