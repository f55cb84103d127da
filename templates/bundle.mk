# Copy these targets into your Makefile, or `include` this file. Channels and the like go in bundlesmith.yaml.
BUNDLESMITH ?= bundlesmith
KUSTOMIZE ?= kustomize
VERSION ?= 0.0.1
# Add what changes between runs, such as --image controller=$(IMG), --replaces or --variant.
BUNDLE_FLAGS ?= --version $(VERSION) --prune
# The kustomization to build, with the base CSV in its bases/.
KUSTOMIZE_DIR ?= config/manifests
# Where the bundle is read from. Keep it equal to outputDir, if bundlesmith.yaml sets that.
BUNDLE_DIR ?= ./bundle

BUNDLE_IMG ?= example.com/my-operator-bundle:v$(VERSION)
# Pushed bundles for catalog-build to list, oldest first, with commas between.
BUNDLE_IMGS ?= $(BUNDLE_IMG)
CATALOG_DIR ?= catalog
CATALOG_IMG ?= example.com/my-operator-catalog:v$(VERSION)
# Such as --base scratch, for OLM v1.
CATALOG_PUSH_FLAGS ?=
# Each has a catalog of its own, in catalogs/v4.N.
OPENSHIFT_VERSIONS ?= v4.16 v4.17 v4.18
# Such as --use-http, for a registry without TLS.
REGISTRY_FLAGS ?=

.PHONY: bundle bundle-check bundle-push catalog-add catalog-graph
.PHONY: catalog-build catalog-push catalogs-build catalogs-push

generate-bundle = $(KUSTOMIZE) build $(KUSTOMIZE_DIR) | \
	$(BUNDLESMITH) generate bundle --kustomize-dir $(KUSTOMIZE_DIR) $(BUNDLE_FLAGS)

bundle: ## Generate the bundle and validate it.
	$(BUNDLESMITH) generate kustomize manifests --interactive=false -q \
		--input-dir $(KUSTOMIZE_DIR) --output-dir $(KUSTOMIZE_DIR)
	$(generate-bundle)
	$(BUNDLESMITH) bundle validate $(BUNDLE_DIR)

bundle-check: ## Fail if the committed bundle is out of date.
	$(generate-bundle) --check

bundle-push: ## Validate the bundle and push its image.
	$(BUNDLESMITH) bundle push $(BUNDLE_DIR) $(BUNDLE_IMG) $(REGISTRY_FLAGS)

catalog-add: ## Push the bundle, and list it in the catalog by its digest.
	image=$$($(BUNDLESMITH) bundle push $(BUNDLE_DIR) $(BUNDLE_IMG) $(REGISTRY_FLAGS)) && \
		$(BUNDLESMITH) catalog add $(CATALOG_DIR) $(BUNDLE_DIR) --image "$$image"
	$(BUNDLESMITH) catalog validate $(CATALOG_DIR)

catalog-graph: ## Print the catalog's upgrade graph in Mermaid.
	@$(BUNDLESMITH) catalog graph $(CATALOG_DIR)

comma := ,
# Lists BUNDLE_IMGS in the folder $(1), with the flags $(2).
add-bundles = for image in $(subst $(comma), ,$(BUNDLE_IMGS)); do \
	$(BUNDLESMITH) catalog add $(1) "$$image" --image "$$image" $(2) $(REGISTRY_FLAGS) || exit; done

catalog-build: ## List BUNDLE_IMGS in the catalog, beside the releases that it has. Commit the folder.
	$(call add-bundles,$(CATALOG_DIR))

catalog-push: ## Validate the catalog and push its image.
	$(BUNDLESMITH) catalog push $(CATALOG_DIR) $(CATALOG_IMG) $(CATALOG_PUSH_FLAGS) $(REGISTRY_FLAGS)

catalogs-build: $(OPENSHIFT_VERSIONS:%=catalog-build-%) ## Build a catalog for each OpenShift version.

catalogs-push: $(OPENSHIFT_VERSIONS:%=catalog-push-%) ## Push each of those, as CATALOG_IMG-v4.N.

# Up to OpenShift 4.16 an entry holds its bundle's objects, and from 4.17 only the CSV's metadata.
migrate-level = $(shell test $(1) -le 16 && echo none || echo bundle-object-to-csv-metadata)

catalog-build-v4.%:
	$(call add-bundles,catalogs/v4.$*,--migrate-level $(call migrate-level,$*))

catalog-push-v4.%:
	$(BUNDLESMITH) catalog push catalogs/v4.$* $(CATALOG_IMG)-v4.$* $(CATALOG_PUSH_FLAGS) $(REGISTRY_FLAGS)
