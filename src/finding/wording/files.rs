//! Reading and writing.

findings! {
    no_input() => Usage, "there is no input: standard input is a terminal",
        "pipe manifests in, as in `kustomize build config/manifests | bundlesmith generate bundle`, or pass `--input-dir`";
    flags_conflict(one, other) => Usage, "`{one}` cannot be used with `{other}`", "remove one of them";
    nothing_to_generate() => Usage, "neither the manifests nor the metadata are asked for", "pass `--manifests` or `--metadata`, or neither for both";
    no_package() => Usage, "the package has no name", "pass `--package NAME`, or set `projectName` in `PROJECT`";
    cannot_read(path, error) => Io, "cannot read `{path}`: {error}", "check the path and its permissions";
    cannot_write(path, error) => Io, "cannot write `{path}`: {error}",
        "check the folder's permissions and the disk's free space";
    not_text(path) => Io, "`{path}` is not text in UTF-8, or in UTF-16 with a byte-order mark", "save it as UTF-8";
    yaml_syntax(problem) => YamlSyntax, "this is not valid YAML: {problem}", "correct this line or the one above it; a chart goes through `helm template` first";
    second_document() => YamlSyntax, "this file may hold only one document", "merge the documents, or remove this one";
    limit_exceeded(problem) => LimitExceeded, "{problem}", "no real manifest comes near this limit; check what produced the input";
    empty_input(input) => EmptyInput, "`{input}` holds no Kubernetes manifest",
        "check the path, or that the command before the pipe succeeded";
    invalid_version(version, error) => InvalidSetting, "`--version {version}` is not a semantic version: {error}",
        "write it like `1.2.3` or `1.2.3-rc.1`, without a leading `v`";
    invalid_epoch(value) => InvalidSetting, "`SOURCE_DATE_EPOCH={value}` is not a time",
        "set it to whole seconds since 1970, or unset it";
    invalid_time() => InvalidSetting, "`created_at` is beyond the year 9999", "pass a time of the present";
    invalid_project(error) => InvalidSetting, "`PROJECT` cannot be read: {error}", "correct the file";
    missing_field(what, field) => MissingField, "{what} has no `{field}`", "add `{field}`";
    wrong_type(field, wanted, got) => WrongType, "`{field}` must be {wanted}, but is {got}", "write it as {wanted}";
    wrong_value(field, wanted) => WrongType, "`{field}` is not {wanted}", "write it as {wanted}";
    unsafe_name(what, name) => UnsafeName, "{what} `{name}` cannot be part of a file name",
        "use a name without slashes or control characters, that does not start with a dot and keeps the file name within 255 bytes";
    unsafe_label(what, text) => UnsafeName, "{what} `{text}` holds a line break or another control character",
        "remove it: the value goes on one line of the Dockerfile";
    same_file(object, file) => ObjectConflict, "{object} differs from another object that would also be written to `{file}`",
        "rename or remove one of them: OLM installs everything into one namespace";
    same_deployment(object) => ObjectConflict, "{object} is declared twice, differently",
        "rename or remove one of them: OLM installs everything into one namespace";
    dependencies_overwritten() => MetadataOverwritten, "this file is replaced by `dependencies` in `bundlesmith.yaml`", "check that all its entries are there";
    duplicate_key(key) => DuplicateKey, "`{key}` is given twice in one map, and only this last value counts", "remove one of them";
    unknown_field(field, owner) => UnknownField, "`{field}` is not a field of {owner}, so it is dropped",
        "remove it, or check its indentation";
    misspelt_field(field, owner, meant) => UnknownField, "`{field}` is not a field of {owner}, so it is dropped",
        "did you mean `{meant}`?";
    miscased_field(field, meant) => UnknownField, "`{field}` is read as `{meant}`", "write `{meant}`";
    value_retyped(field, text) => ValueRetyped, "`{field}` needs a string, and YAML turns this unquoted value into `{text}`",
        "put the value in quotes";
    not_a_manifest() => NotAManifest, "this document is left out: it has no `apiVersion` and `kind`",
        "remove it, or keep other programs' messages out of the pipe";
    passed_over(what) => LeftOut, "{what} is passed over: it is not a Kubernetes manifest", "";
    unportable_file(file, character) => FileNameUnportable,
        "the file name `{file}` holds `{character}`, so it cannot be checked out on Windows or be part of a Go module",
        "rename the object";
    stale_manifest(file) => StaleManifest, "`{file}` is no longer generated, but OLM will go on installing it",
        "pass `--prune` to remove it, or list it under `keep` in `bundlesmith.yaml` if you added it by hand";
    pruned(file) => Changed, "`{file}` is removed: it is no longer generated", "";
    drift(folder, files) => BundleDrift, "the bundle in `{folder}` is out of date: {files} would change",
        "run the same command without `--check`, and commit the result";
    metadata_overwritten(keys) => MetadataOverwritten, "rewriting the bundle's metadata removes {keys}",
        "put them under `labels` in `bundlesmith.yaml`, or pass `--overwrite=false` to keep the files as they are";
}

notes! {
    first_here() => "the other is here";
    other_object(namespace, other_namespace) => "this one is in {namespace}, and the other in {other_namespace}";
}
