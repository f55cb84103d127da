# Copy these targets into your Makefile, or `include` this file. Channels and the like go in bundlesmith.yaml.
BUNDLESMITH ?= bundlesmith
KUSTOMIZE ?= kustomize
VERSION ?= 0.0.1
# Add --use-image-digests for disconnected clusters.
BUNDLE_FLAGS ?= --version $(VERSION) --prune

BUNDLE_IMG ?= example.com/my-operator-bundle:v$(VERSION)
CATALOG_DIR ?= catalog
# Such as --use-http, for a registry on your own machine.
REGISTRY_FLAGS ?=

.PHONY: bundle bundle-check bundle-push catalog-add catalog-graph

bundle: ## Generate the bundle and validate it.
	$(BUNDLESMITH) generate kustomize manifests --interactive=false -q
	$(KUSTOMIZE) build config/manifests | $(BUNDLESMITH) generate bundle $(BUNDLE_FLAGS)
	$(BUNDLESMITH) bundle validate ./bundle

bundle-check: ## Fail if the committed bundle is out of date.
	$(KUSTOMIZE) build config/manifests | $(BUNDLESMITH) generate bundle $(BUNDLE_FLAGS) --check

bundle-push: ## Validate the bundle and push its image.
	$(BUNDLESMITH) bundle push ./bundle $(BUNDLE_IMG) $(REGISTRY_FLAGS)

catalog-add: ## Push the bundle, and list it in the catalog by its digest.
	image=$$($(BUNDLESMITH) bundle push ./bundle $(BUNDLE_IMG) $(REGISTRY_FLAGS)) && \
		$(BUNDLESMITH) catalog add $(CATALOG_DIR) ./bundle --image "$$image"
	$(BUNDLESMITH) catalog validate $(CATALOG_DIR)

catalog-graph: ## Print the catalog's upgrade graph in Mermaid.
	@$(BUNDLESMITH) catalog graph $(CATALOG_DIR)
