#!/usr/bin/env bash
# Times `bundle install` and `operator-sdk run bundle` on the cluster of KUBECONFIG, under OLM v0.
# It prints a line for each run: the case, the program, the seconds, the exit code and the message.
#
# REGISTRY is a registry that the nodes pull from. It needs TLS, without which operator-sdk reads no
# catalog. OPM_IMAGE is a base for catalogs, and SHELL_IMAGE an image with sh and gzip, which
# operator-sdk needs. Both programs must be on the PATH, with go, crane and kubectl.
set -euo pipefail
operator="$(cd "$(dirname "$0")/../testdata/gadget-operator" && pwd)"
work="$(mktemp -d)"
trap 'rm -r "$work"' EXIT
cd "$work"

image="$REGISTRY/gadget-operator:bench"
CGO_ENABLED=0 go build -o manager "$operator/main.go"
tar -cf layer.tar manager
crane append --oci-empty-base --new_layer layer.tar --new_tag "$image" >/dev/null 2>&1
crane mutate --set-platform "linux/$(go env GOARCH)" "$image" >/dev/null 2>&1

# publish PACKAGE EDIT
publish() {
    sed "$2; s/PACKAGE/$1/g; s#IMAGE#$image#" "$operator/manifests.yaml" |
        bundlesmith generate bundle -q --package "$1" --version 0.1.0 --output-dir "$1"
    bundlesmith bundle push "$1" "$REGISTRY/$1:0.1.0" >/dev/null
}

# operator-sdk adds the bundle to a catalog's image, and has no other way to be told where opm is.
publish seed ''
bundlesmith catalog add -q catalog seed --image "$REGISTRY/seed:0.1.0"
bundlesmith catalog push -q catalog "$REGISTRY/seed:catalog" --base "$OPM_IMAGE" >/dev/null

# measure CASE EDIT
measure() {
    for program in bundlesmith operator-sdk; do
        local package="bench-$RANDOM" code=0
        publish "$package" "$2"
        kubectl create namespace "$package" >/dev/null
        local command=(bundlesmith bundle install --olm v0 --base "$OPM_IMAGE")
        if [ $program = operator-sdk ]; then
            command=(operator-sdk run bundle --index-image "$REGISTRY/seed:catalog" --decompression-image "$SHELL_IMAGE")
        fi

        SECONDS=0
        "${command[@]}" "$REGISTRY/$package:0.1.0" --namespace "$package" >log 2>&1 || code=$?
        printf '%s\t%s\t%s\t%s\t%s\n' "$1" $program $SECONDS $code "$(grep -m1 -E '^error|level=fatal' log || true)"

        kubectl delete namespace "$package" >/dev/null
        kubectl delete --ignore-not-found "crd/gadgets.$package.test" "clusterrole/$package-viewer" >/dev/null
    done
}

measure missing-image 's#image: IMAGE#image: IMAGE-absent#'
measure crash 's#/manager,#/manager, --exit-with=no licence,#'
measure dead-webhook 's#/manager,#/manager, --port=8443,#'
for _ in 1 2 3; do measure sound ''; done
