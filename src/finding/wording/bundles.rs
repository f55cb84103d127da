//! A bundle's files.

findings! {
    no_such_bundle(path) => NotABundle, "there is no folder `{path}`",
        "name the folder that holds `manifests/` and `metadata/`, or an image such as `example.com/widget-bundle:1.2.3`";
    no_manifests(name) => NotABundle, "`{name}` is not a bundle: it has no files in `manifests/`",
        "name the folder that holds `manifests/` and `metadata/`";
    no_metadata() => NotABundle, "the bundle has no `metadata/annotations.yaml`",
        "run `bundlesmith generate bundle` with `--metadata`, or without `--manifests`";
    no_csv(name) => NotABundle, "`{name}` has no ClusterServiceVersion in `manifests/`", "run `bundlesmith generate bundle`";
    second_csv(name) => NotABundle, "ClusterServiceVersion `{name}` is the bundle's second, and OLM takes exactly one",
        "delete the file of the one that is out of date";
    misplaced_file(path) => BundleLayout, "`{path}` is hidden or in a subfolder, and `manifests/` may hold neither",
        "delete it, or move it into `manifests/` itself";
    foreign_document() => BundleLayout, "this document in `manifests/` has no `apiVersion` and `kind`", "move it out of `manifests/`";
    utf16_file(path) => BundleLayout, "`{path}` is in UTF-16, which OLM cannot read", "save it as UTF-8";
    shared_file(object) => SeveralDocuments, "{object} is not the first object in its file, and OLM v0 installs only the first",
        "give it a file of its own";
    annotation_differs(key, wanted) => MetadataInvalid, "annotation `{key}` must be `{wanted}`", "set it under `annotations:`";
    annotation_empty(key) => MetadataInvalid, "annotation `{key}` is missing or empty", "set it under `annotations:`";
    default_channel_elsewhere(name, channels) => CsvAdvice, "the default channel `{name}` is not among this bundle's, {channels}",
        "correct it, unless an earlier release is in that channel";
    dependency_type(kind) => MetadataInvalid, "`{kind}` is not a type of dependency",
        "use `olm.package`, `olm.gvk`, `olm.label` or `olm.constraint`";
    dependency_range(range) => MetadataInvalid, "`{range}` is not a version or a range of them", "write it like `>=1.2.0 <2.0.0`";
    entry_incomplete(kind, field) => MetadataInvalid, "this {kind} entry has no `{field}`", "add `{field}`";
    namespace_invalid(name) => Usage, "`{name}` is not a namespace's name", "use lower-case letters, digits and `-`";
    mode_unsupported(mode, supported) => ModeUnsupported, "this install needs the mode `{mode}`, and the bundle supports {supported}",
        "set `--target-namespaces` to the install namespace for OwnNamespace, to one other for SingleNamespace, to several for MultiNamespace, or to none for AllNamespaces";
    olm_supplies_keys() => OlmSuppliesKeys, "OLM v0 supplies each certificate, key and `caBundle` when it installs, so they are empty here", "";
    upgrade_breaks(changes, old) => UpgradeBreaks, "{changes} would break the upgrade from `{old}`",
        "undo them, or move schema changes to a new version of the API";
    bundle_too_large(size) => BundleTooLarge, "the manifests come to {size} KiB compressed, over OLM's limit of 1024 KiB",
        "shorten the CRDs' descriptions, as with controller-gen's `crd:maxDescLen`, or the icon";
    bundle_nearly_too_large(percent) => BundleNearlyTooLarge, "the manifests take {percent}% of OLM's limit of 1 MiB compressed",
        "shorten the CRDs' descriptions, as with controller-gen's `crd:maxDescLen`, or the icon";
}
