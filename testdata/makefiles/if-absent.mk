# Fetches operator-sdk if the variable names no file, as scaffolds do. `cp` stands for the download.
OPERATOR_SDK ?= bin/operator-sdk
.PHONY: bundle scorecard operator-sdk

operator-sdk:
	test -e $(OPERATOR_SDK) || { mkdir -p bin && cp release/operator-sdk $(OPERATOR_SDK); }

bundle: operator-sdk
	$(OPERATOR_SDK) generate kustomize manifests --interactive=false -q
	cat deploy/all.yaml | ${OPERATOR_SDK} generate bundle -q --overwrite --version 0.1.0
	$(OPERATOR_SDK) bundle validate ./bundle

scorecard: operator-sdk
	$(OPERATOR_SDK) scorecard ./bundle
