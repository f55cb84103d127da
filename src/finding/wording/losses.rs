//! What a bundle cannot carry.

findings! {
    wrong_folder(object) => ObjectDropped, "{object} is left out: CRDs come from `--crds-dir` alone, and all else from `--deploy-dir`",
        "move it to the other folder";
    kind_dropped(object) => ObjectDropped, "{object} is left out: a bundle cannot carry that kind",
        "have the operator create it, or remove it from the input";
    certificate_dropped(object) => ObjectDropped, "{object} is left out: a bundle cannot carry cert-manager's kinds, and OLM makes certificates for webhooks only",
        "have the operator create it, or remove it from the input";
    scorecard_unnamed() => ObjectDropped, "this scorecard configuration is left out: it has no name", "add `metadata.name`";
    certificate_superseded(object) => LeftOut, "{object} is left out: OLM makes the webhooks' certificates", "";
    namespace_left_out(object) => LeftOut, "{object} is left out: whoever installs the operator chooses its namespace", "";
    base_ignored(name, package) => BaseIgnored, "ClusterServiceVersion `{name}` is ignored: a base's name must start with `{package}.`",
        "rename it, or pass its name as `--package`";
    base_not_found(path) => BaseIgnored, "there is no base at `{path}`, so the CSV gets placeholder text",
        "check `--kustomize-dir` and `--package`, or run `bundlesmith generate kustomize manifests`";
    base_built_in(path) => LeftOut, "there is no base in the input or at `{path}`, so the CSV gets placeholder text", "";
    beside_base(object) => ObjectDropped, "{object} is left out: only the CSV is read from the base's file", "put it in the input";
    base_examples_unread() => BaseEntryDropped, "the base's `alm-examples` is not JSON, and is replaced by the input's samples", "remove it from the base";
    object_moved(object, namespace) => ObjectMoved, "{object} is in namespace `{namespace}`, but OLM will install it in the operator's own",
        "have the operator create it there, or remove it";
    second_base(name, first) => BaseIgnored, "ClusterServiceVersion `{name}` is ignored: the base is the first, `{first}`",
        "remove one of them";
    sample_version(object, api, served) => SampleDropped,
        "{object} is left out of `alm-examples`: it is in `{api}`, and its CRD serves {served}", "update its `apiVersion`, or remove it";
    sample_kind(object, api) => SampleDropped, "{object} is left out of `alm-examples`: no CRD in the input defines that kind in `{api}`",
        "add its CRD to the input, or remove the sample";
    fields_left_out(object, fields) => LeftOut, "{object} goes into the CSV without its own {fields}", "";
    deployment_fields(object, fields) => FieldDropped, "{object} loses {fields}: a CSV keeps only a Deployment's name, labels and spec",
        "move annotations to the pod template, or remove them";
    account_fields(object, fields) => FieldDropped, "{object} loses {fields}: OLM creates it from its name alone",
        "set them on the pod template, or remove them";
    role_fields(object, fields) => FieldDropped, "{object} loses {fields}: only its rules go into the CSV",
        "put them on a second ClusterRole that the operator's account is not bound to, or remove them";
    other_fields(object, fields) => FieldDropped, "{object} loses {fields}: the CSV has no place for them", "remove them";
    webhook_fields(webhook, fields) => FieldDropped,
        "webhook `{webhook}` loses {fields}, so it is also called for requests that it excludes: a CSV has no such field",
        "filter those requests in the server or by the object's labels";
    owned_dropped(name, version, kind) => BaseEntryDropped,
        "the base describes `{name}` in `{version}` as kind `{kind}`, which no CRD in the input serves, so that entry is dropped",
        "correct its name, version and kind, add the CRD, or remove the entry";
    base_entry_replaced(list, name) => BaseEntryDropped, "the base's entry for `{name}` in `{list}` is dropped: that list is made from the input",
        "put it in the input as a manifest, or remove it from the base";
    base_example_replaced(kind, api) => BaseEntryDropped, "the base's example of {kind} in `{api}` is dropped: `alm-examples` is made from the input",
        "put it in the input as a manifest, or remove it from the base";
    base_regenerated() => LeftOut, "the base's Deployments and webhooks are replaced by those of the input", "";
    related_image_replaced(image) => RelatedImageDropped, "the base's related image `{image}` is dropped, so mirrors will lack it",
        "name it in a `RELATED_IMAGE_` variable of a container, or under `csv.relatedImages` in `bundlesmith.yaml`";
    related_image_indirect(variable) => RelatedImageDropped,
        "`{variable}` takes its value from elsewhere, so its image is missing from `relatedImages`", "give it a literal `value`";
}
