# shellcheck shell=bash
# What the steps that run bundlesmith share. A step ends with `exit "$status"`.
# shellcheck source=.ci/action/fail.sh
source "$(dirname "$0")/fail.sh"

scratch="$(mktemp -d "$RUNNER_TEMP/bundlesmith.XXXXXX")"
trap 'rm -rf "$scratch"' EXIT
status=0

# Adds each line to `args` as one argument.
add_lines() {
    local line
    while read -r line; do
        line="${line%$'\r'}"
        if [ -n "$line" ]; then args+=("$line"); fi
    done <<<"$1"
}

# Findings become annotations. The rest quotes the bundle, so the runner must not obey it.
run_bundlesmith() {
    { bundlesmith "$@" >"$scratch/printed"; } 2>&1 || status=1
    local token
    token="$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')"
    echo "::stop-commands::$token"
    cat "$scratch/printed"
    echo "::$token::"
}

# Runs bundlesmith with `args`, on the input `manifests`, or else on the input of the settings.
run_on_manifests() {
    if [ -z "$INPUT_MANIFESTS" ]; then
        run_bundlesmith "${args[@]}" </dev/null
    elif [ -d "$INPUT_MANIFESTS" ]; then
        run_bundlesmith "${args[@]}" "--input-dir=$INPUT_MANIFESTS" </dev/null
    elif [ -f "$INPUT_MANIFESTS" ]; then
        run_bundlesmith "${args[@]}" --input-dir=- <"$INPUT_MANIFESTS"
    else
        fail "there is no file or folder '$INPUT_MANIFESTS': render the manifests in an earlier step"
    fi
}

# Adds what bundlesmith printed last to the job's summary. Indented, none of it is read as Markdown.
summarise_printed() {
    { echo && sed 's/^/    /' "$scratch/printed"; } >>"$GITHUB_STEP_SUMMARY"
}
