//! Registries and catalogs.

findings! {
    registry(image, cause, fix) => Registry, "image `{image}`: {cause}", "{fix}";
    image_unnamed(image) => InvalidSetting, "`{image}` is not an image's name and tag", "write it like `example.com/team/name:1.0`";
    image_unreadable(image, cause) => NotABundle, "image `{image}` cannot be unpacked: {cause}", "check that it is a bundle's image";
    manager_platforms(image, platforms) => PlatformMissing, "the operator's image `{image}` is not built for {platforms}, which the CSV supports",
        "build it for them, or correct the CSV's `operatorframework.io/arch.` and `os.` labels, whose default is linux/amd64";
    operand_platforms(image, platforms) => PlatformDiffers, "image `{image}` is not built for {platforms}, which the CSV supports",
        "build it for them, unless it never runs there";
    platforms_unlabelled(image, platforms) => PlatformDiffers, "the operator's image `{image}` is also built for {platforms}, where no cluster will offer it",
        "add labels such as `operatorframework.io/arch.arm64: supported` to the CSV";
    affinity_differs(deployment, arches) => PlatformDiffers, "Deployment `{deployment}` is not kept to the architectures of its image, {arches}",
        "require those values of `kubernetes.io/arch` in its node affinity";
    platforms_unknown(cause, fix) => PlatformDiffers, "platforms were not checked for {cause}", "{fix}";
    no_schema() => CatalogInvalid, "this is no entry of a catalog: it has no `schema`", "remove it, or name its file in `.indexignore`";
    no_such_package(name, known) => InvalidSetting, "the catalog has no package `{name}`", "name one of {known}";
    image_taken(image, other) => CatalogInvalid, "image `{image}` is already that of `{other}`", "give each release an image of its own, best by digest";
    edge_kept(key, name, value) => SettingUnused, "the catalog keeps its own `{key}` for `{name}`, where the bundle says {value}", "edit it here if the bundle is right";
    catalog_empty(folder) => CatalogInvalid, "`{folder}` holds no package", "check the path, or add a bundle with `bundlesmith catalog add`";
    package_undeclared(package) => CatalogInvalid, "package `{package}` has no `olm.package` entry", "add one, or correct this name";
    no_default_channel(name, package, channels) => CatalogInvalid, "the default channel `{name}` of package `{package}` is not among its channels ({channels})",
        "set `defaultChannel` to one of them";
    catalog_repeats(what, name) => CatalogInvalid, "{what} `{name}` is in the catalog twice", "remove one of them";
    catalog_lacks(what, name, needed) => CatalogInvalid, "{what} `{name}` needs {needed}", "correct its entry";
    bundle_missing(name) => CatalogGraph, "a channel lists `{name}`, which has no `olm.bundle` entry", "add that bundle, or remove it from the channel";
    channel_heads(channel, heads) => CatalogGraph, "channel `{channel}` has several heads, {heads}, so OLM cannot tell which is the latest",
        "make the latest replace or skip the others, and add releases oldest first";
    channel_cycle(channel, entries) => CatalogGraph, "channel `{channel}` has a cycle among {entries}", "let each release replace only an older one";
    channel_strands(channel, entries) => CatalogGraph, "in channel `{channel}`, no upgrade leads from {entries} to the head",
        "have a later release replace or skip them";
    edge_inferred(name, head, channel) => Changed, "`{name}` names no release to replace, so it replaces `{head}`, the head of channel `{channel}`", "";
    entry_replaced(name) => Changed, "the catalog's entry for `{name}` is replaced; clusters that run that version will not reinstall it", "";
}

notes! {
    replaces_absent(name, older) => "`{name}` replaces `{older}`, which is not in this channel";
}
