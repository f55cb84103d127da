//! Rules for a bundle's objects and its CSV.

pub const SUBDOMAIN: &str = "lower-case letters, digits, `-` and `.`, up to 253 of them";
pub const SHORT_SUBDOMAIN: &str = "lower-case letters, digits, `-` and `.`, up to 63 of them";
pub const DNS_LABEL: &str = "lower-case letters, digits and `-`, up to 63 of them";
pub const SERVICE_NAME: &str =
    "lower-case letters, digits and `-`, up to 63 of them and starting with a letter";
pub const WEBHOOK_NAME: &str =
    "a lower-case domain name of at least three parts and at most 63 characters";
pub const PATH_SEGMENT: &str = "a name without `/` or `%`";
pub const LABEL_VALUE: &str =
    "letters, digits, `-`, `_` and `.`, up to 63 of them and with a letter or digit at each end";
pub const KEY: &str = "up to 63 letters, digits, `-`, `_` and `.`, after an optional `domain/`";

findings! {
    kind_unsupported(object) => KindUnsupported, "{object} is of a kind that OLM does not install", "have the operator create it";
    name_invalid(what, name, rule) => NameInvalid, "{what} `{name}` is not valid in a cluster", "use {rule}";
    value_not_text(key, got) => ObjectInvalid, "the value of `{key}` is {got}, and must be a string", "put it in quotes";
    annotations_too_large(size) => ObjectInvalid, "these annotations come to {size} KiB, over Kubernetes' limit of 256 KiB",
        "shorten them; in a CSV, use fewer or smaller samples";
    object_duplicate(object) => ObjectDuplicate, "{object} is in the bundle twice", "remove one of them";
    account_clash(account) => AccountClash, "ServiceAccount `{account}` has a file, but OLM creates that account from the CSV",
        "delete the file; the CSV's `permissions` stand for it";
    account_missing(deployment, account) => AccountMissing,
        "Deployment `{deployment}` runs as `{account}`, which OLM v0 will not create: no permissions list it",
        "generate the bundle again, or add a `permissions` entry for it with `rules: []`";
    crd_field(crd, field, wanted) => CrdInvalid, "the API server refuses CRD `{crd}` for its `{field}`", "`{field}` must be {wanted}";
    not_structural(crd, fault) => CrdNotStructural, "the API server refuses the schema of CRD `{crd}`: {fault}",
        "correct the schema, or the Go type that it is generated from";
    csv_lacks(what, field) => CsvInvalid, "{what} has no `{field}`, which is required", "add `{field}`";
    csv_repeats(field, key) => CsvInvalid, "`{field}` lists {key} twice, which OLM's schema refuses", "remove one of them";
    csv_value(field, value, wanted) => CsvInvalid, "`{field}` cannot be `{value}`", "make it {wanted}";
    replaces_itself(name) => CsvInvalid, "`{name}` replaces itself", "name the release before it";
    annotation_case(key, meant) => CsvInvalid, "OLM does not know the annotation `{key}`", "write `{meant}`";
    image_invalid(image) => CsvInvalid, "related image `{image}` is not an image reference",
        "write it like `example.com/team/name:1.0`, with any placeholder filled in";
    urls_in_role() => CsvInvalid, "`nonResourceURLs` cannot be granted within a namespace",
        "grant this rule through a ClusterRoleBinding";
    skip_range_unread(range) => SkipRangeInvalid, "`olm.skipRange` is `{range}`, which OLM cannot read, so it skips nothing",
        "write whole versions without a `v`, like `>=1.0.0 <1.2.3`";
    csv_api_version(api) => CsvAdvice, "the CSV says `{api}`, which OLM passes over but no cluster serves",
        "write `operators.coreos.com/v1alpha1`";
    properties_annotation() => CsvAdvice, "the CSV keeps properties in `olm.properties`", "move them to `metadata/properties.yaml`";
    no_min_kube_version() => CsvAdvice, "the CSV has no `minKubeVersion`, so OLM installs it on any cluster",
        "set `spec.minKubeVersion` in the base to the oldest version that you support";
    no_install_mode() => InstallModes, "the CSV supports no install mode", "set `supported: true` for at least one in `spec.installModes`";
    install_mode_unknown(mode, known) => InstallModes, "`{mode}` is not an install mode", "use one of {known}";
    install_mode_twice(mode) => InstallModes, "install mode `{mode}` is listed twice", "remove one of them";
    owned_not_shipped(name, version, kind) => OwnedCrdMissing,
        "the CSV owns `{name}` in `{version}` as kind `{kind}`, which no CRD in the bundle defines", "add the CRD, or remove the entry";
    crd_not_owned(name) => CrdNotOwned, "CRD `{name}` is in the bundle, but the CSV owns no version of it",
        "serve one of its versions, or delete the file if it is no longer generated";
    no_deployment() => NoDeployment, "the CSV has no Deployment, so OLM installs no operator", "add the operator's `apps/v1` Deployment to the input";
    selector_misses_pods(deployment) => DeploymentInvalid, "the selector of Deployment `{deployment}` does not select its own pods",
        "give the pod template the selector's labels";
    no_image(container, deployment) => DeploymentInvalid, "container `{container}` of Deployment `{deployment}` has no image", "add `image`";
    no_volume(volume, deployment) => DeploymentInvalid, "Deployment `{deployment}` mounts `{volume}`, which is not among its volumes",
        "add the volume, or remove the mount";
    examples_unreadable(error) => ExampleInvalid, "`alm-examples` is not a JSON list: {error}", "generate the bundle again";
    example_not_provided(example, api) => ExampleInvalid, "the example {example} is in `{api}`, an API that the CSV does not own",
        "correct its `apiVersion` and `kind`, or remove it";
    example_mismatch(example, fault) => ExampleMismatch, "the example {example} does not fit its CRD: {fault}",
        "correct the sample, which consoles offer to users as it is";
    example_missing(kind, version) => ExampleMissing, "{kind} `{version}` has no example", "add a sample of it to the input";
}
