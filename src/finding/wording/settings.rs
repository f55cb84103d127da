//! `bundlesmith.yaml`, and markers in Go source.

findings! {
    config_version(version, known) => ConfigInvalid, "`version` is this file's format, and this bundlesmith reads format {known}, not {version}",
        "write `version: {known}`, or upgrade bundlesmith; the operator's version goes in `--version`";
    config_misnamed() => ConfigInvalid, "settings are read from `bundlesmith.yaml`, not from this file", "rename it, or pass it as `--config`";
    setting_doubtful(key, value, wanted) => SettingDoubtful, "`{key}` is `{value}`, which is written as it is", "make it {wanted}";
    no_version() => SettingDoubtful, "the bundle's version is 0.0.0: there is no base to take one from", "pass `--version`";
    keep_unused(name) => SettingUnused, "`{name}` in `keep` matches no file in `manifests/`, so nothing is pruned", "correct it, or remove it";
    selector_overridden(key, own, value) => Changed, "`scheduling` changes the node selector `{key}` from `{own}` to `{value}`", "";
    comments_lost() => CommentsLost, "this comment is removed, with the value that it stands in", "put it back if you still need it";
    config_invalid(error) => ConfigInvalid, "the settings cannot be read: {error}", "correct the file; `bundlesmith schema` prints its form";
    config_key_misspelt(key, meant) => ConfigInvalid, "`{key}` is not a setting", "did you mean `{meant}`?";
    config_key_unknown(key, known) => ConfigInvalid, "`{key}` is not a setting", "the keys at this level are {known}";
    icon_type(path) => ConfigInvalid, "`{path}` is not an icon that consoles show", "use a file that ends in `.svg`, `.png`, `.jpg` or `.gif`";
    setting_unused(key, value, what) => SettingUnused, "`{value}` in `{key}` matches no {what}", "correct it, or remove it";
    related_image_twice(name) => SettingUnused, "related image `{name}` is not added: another image has that name",
        "rename it, or change the variable with `env`";
    excluded(object) => LeftOut, "{object} is left out, as `exclude` asks", "";
    go_syntax() => GoSyntax, "this is not valid Go", "correct it; `go vet` says more";
    marker_malformed(error) => MarkerInvalid, "this marker cannot be read: {error}",
        "write a field's like `type=spec,displayName=\"Size\",xDescriptors={{\"a\",\"b\"}}`, and a type's like `resources={{{{Pod,v1}}}}`";
    marker_unknown(name) => MarkerIgnored, "`+{name}` is not a marker, so it has no effect",
        "start it with `+operator-sdk:csv:customresourcedefinitions:`";
    marker_without_side() => MarkerIgnored, "this marker has no `type`, so it has no effect", "add `type=spec` or `type=status`";
    kind_unlisted(kind, version) => MarkerIgnored, "the markers of {kind} `{version}` have no effect: `PROJECT` does not list that resource",
        "add it to `resources` in `PROJECT`";
    type_not_found(kind, group, version) => MarkerIgnored, "`PROJECT` lists {kind} in `{group}/{version}`, but no Go type was found for it",
        "check `--apis-dir`, and the package's `+groupName` marker";
    no_apis_dir(path) => MarkerIgnored, "`{path}` does not exist, so no markers were read", "correct `--apis-dir`";
    descriptor_removed(path) => Changed, "the descriptor of `{path}` is removed from the base: its marker or its field is gone", "";
    description_replaced(kind) => Changed, "the base's description of {kind} is replaced by the comment on its Go type", "";
}
