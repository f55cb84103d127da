# Has the shape of a scaffolded Makefile, and knows nothing of bundlesmith.
VERSION ?= 0.2.0
IMG ?= example.com/gadget-operator:$(VERSION)
KUSTOMIZE ?= kustomize
BUNDLE_GEN_FLAGS ?= -q --overwrite --version $(VERSION)
OPERATOR_SDK ?= $(CURDIR)/bin/operator-sdk

.PHONY: operator-sdk bundle

# A scaffold downloads operator-sdk here when the variable names no file. Port 1 of loopback serves nothing.
operator-sdk:
ifeq (,$(wildcard $(OPERATOR_SDK)))
	@echo Downloading operator-sdk
	curl --noproxy '*' --create-dirs -fsSLo $(OPERATOR_SDK) http://127.0.0.1:1/operator-sdk
endif

bundle: operator-sdk
	$(OPERATOR_SDK) generate kustomize manifests -q
	cd config/manager && $(KUSTOMIZE) edit set image controller=$(IMG)
	$(KUSTOMIZE) build config/manifests | $(OPERATOR_SDK) generate bundle $(BUNDLE_GEN_FLAGS)
	$(OPERATOR_SDK) bundle validate ./bundle
