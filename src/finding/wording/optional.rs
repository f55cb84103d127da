//! Optional validators.

findings! {
    selector_unreadable(text) => Usage, "`--select-optional {text}` is not a label selector", "write it like `name=olm-v1` or `suite=operatorframework`";
    selector_unknown(text, names) => InvalidSetting, "`--select-optional {text}` selects no validator",
        "use `suite=operatorframework`, or `name=` with one of {names}";
    invalid_kube_version(value) => InvalidSetting, "`k8s-version={value}` is not a version", "write it like `k8s-version=1.30`";
    invalid_categories(error) => InvalidSetting, "the file in `OPERATOR_BUNDLE_CATEGORIES` cannot be read: {error}",
        "give it a list called `categories`";
    v1_api_services() => OlmV1Unsupported, "OLM v1 does not install API services", "serve the API through a CRD, or publish for OLM v0 only";
    v1_install_mode() => OlmV1Limited, "the CSV does not support `AllNamespaces`, the only mode that OLM v1 installs by default",
        "support `AllNamespaces` if the operator can";
    v1_dependencies() => OlmV1Limited, "the bundle declares dependencies, and OLM v1 resolves none and refuses such a bundle from a catalog",
        "have the operator check for what it needs when it starts";
    listing_needs(what) => ListingInvalid, "OperatorHub needs {what}", "set it in the base CSV";
    listing_unknown(what, name, choices) => ListingInvalid, "OperatorHub has no {what} `{name}`", "use {choices}";
    no_icon() => GoodPractice, "the CSV has no icon", "add `spec.icon` to the base CSV";
    api_removed(what, since, target) => ApiRemoved, "{what} cannot be installed on Kubernetes {target}: that API ended with {since}",
        "move it to the API's current version";
    api_deprecated(what, since) => ApiDeprecated, "{what} uses an API that Kubernetes {since} removed", "move it to the API's current version";
    no_max_openshift(what) => OpenShiftVersions, "{what} does not work on OpenShift 4.9, and nothing stops clusters from upgrading to it",
        "move to the API's current version, or set the property `olm.maxOpenShiftVersion` to 4.8";
    openshift_label(what) => OpenShiftVersions, "{what} does not work on OpenShift 4.9, and `com.redhat.openshift.versions` does not rule that out",
        "move to the API's current version, or set that label to a range such as `v4.6-v4.8`";
    no_index_path() => GoodPractice, "the label `com.redhat.openshift.versions` was not checked",
        "pass `--optional-values index-path=bundle.Dockerfile`";
    no_requests(container) => GoodPractice, "container `{container}` requests no resources, so a namespace with a quota refuses its pod",
        "set `resources.requests`";
    no_description(crd) => GoodPractice, "the CSV does not describe `{crd}`", "give its entry in the base CSV a `description`";
    unusual_name(name) => GoodPractice, "the CSV's name `{name}` is not of the form `package.v1.2.3`", "pass `--version` to `generate bundle`";
    unusual_channel(name) => GoodPractice, "channel `{name}` is not named by convention", "start its name with `candidate`, `fast` or `stable`";
    creates_crds() => GoodPractice, "this rule lets the operator create CRDs, which is OLM's job", "ship the CRDs in the bundle, or depend on their operator";
    port_firewalled(port, deployment) => PortFirewalled,
        "the control plane must reach port {port} of Deployment `{deployment}`, which a private GKE cluster's firewall blocks by default",
        "serve on port 10250, or tell users to open the port";
    external_failed(program, cause) => Io, "validator `{program}` failed: {cause}", "make it print one JSON result and exit 0";
    external_error(program, detail) => ExternalError, "{detail}", "see the validator `{program}`";
    external_warning(program, detail) => ExternalWarning, "{detail}", "see the validator `{program}`";
}
