# Fetches operator-sdk over whatever the variable names, unless that has the right version.
OPERATOR_SDK ?= bin/operator-sdk
.PHONY: bundle scorecard operator-sdk

operator-sdk:
	$(OPERATOR_SDK) version | grep -q v1.38.0 || { mkdir -p bin && cp release/operator-sdk $(OPERATOR_SDK); }

bundle: operator-sdk
	$(OPERATOR_SDK) generate kustomize manifests --interactive=false -q
	cat deploy/all.yaml | ${OPERATOR_SDK} generate bundle -q --overwrite --version 0.1.0
	$(OPERATOR_SDK) bundle validate ./bundle

scorecard: operator-sdk
	$(OPERATOR_SDK) scorecard ./bundle
