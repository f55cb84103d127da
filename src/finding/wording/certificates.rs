//! Certificates and other Secrets.

findings! {
    private_key(object) => PrivateKey, "{object} holds a private key, which anyone who pulls the bundle could read",
        "pass `--adopt-certs` if it is for a webhook, and OLM makes one in each cluster; otherwise have the operator create it";
    key_in_csv() => KeyInCsv, "this private key is in the CSV, where anyone who pulls the bundle can read it", "remove it, unless it is only for show";
    serving_volume_unknown(deployment, volumes) => ServingVolumeUnknown,
        "it is not clear which volume of Deployment `{deployment}` holds the webhooks' certificate: it mounts Secrets in {volumes}",
        "name it with `--serving-volume NAME`, or pass `--serving-volume none`";
    no_such_volume(name) => ServingVolumeUnknown, "no Deployment with webhooks has a Secret in a volume `{name}`",
        "correct `--serving-volume`; `bundlesmith explain webhooks` shows the Deployments";
    adopted_volume(volume, deployment, own, old) => CertAdopted,
        "volume `{volume}` of Deployment `{deployment}` now mounts OLM's Secret `{own}` in place of `{old}`", "";
    adopted_name(old, new) => CertAdopted, "volume `{old}` is renamed `{new}`, since OLM reserves its name", "";
    adopted_secret(secret) => CertAdopted, "Secret `{secret}` is dropped", "";
    adopted_field(field, object) => CertAdopted, "`{field}` is dropped from {object}", "";
    adopted_without(file, volume) => CertFileMissing, "volume `{volume}` no longer holds `{file}`: OLM's Secret has only a certificate and its key",
        "check that the server does not read that file";
    secret_missing(deployment, secret) => SecretMissing,
        "the pods of Deployment `{deployment}` will wait for Secret `{secret}`, which nothing in the bundle creates",
        "have the operator create it and mark it `optional: true`, or tell users to create it before they install";
    serving_secret_missing(deployment, secret, paths) => SecretMissing,
        "the pods of Deployment `{deployment}` will wait for Secret `{secret}` at {paths}, which nothing in the bundle creates",
        "pass `--adopt-certs` to mount OLM's certificate there";
    secret_name_shortened(deployment, secret) => SecretMissing,
        "under OLM v1 the pods of Deployment `{deployment}` will wait for Secret `{secret}`: v1 shortens that name, and v0 does not",
        "give the Deployment a name of up to 51 characters";
    secret_from_openshift(secret) => LeftOut, "Secret `{secret}` comes from OpenShift's service CA, so other clusters will lack it",
        "nothing to do, if the bundle is for OpenShift";
    cert_untrusted(deployment, secret, paths) => CertUntrusted,
        "Deployment `{deployment}` has its webhooks' certificate from Secret `{secret}` at {paths}, but under OLM the API server trusts only OLM's own",
        "pass `--adopt-certs` to mount OLM's certificate there";
    volume_name_reserved(volume, deployment, source, paths) => CertMountReplaced,
        "volume `{volume}` of Deployment `{deployment}` has a name that OLM reserves: v0 puts a certificate from its own CA in place of {source}, and v1 removes the mount at {paths}",
        "pass `--adopt-certs` to serve OLM's certificate from that path under both, or rename the volume if it holds something else";
    volume_removed(volume, deployment, paths) => CertMountReplaced,
        "volume `{volume}` of Deployment `{deployment}` is mounted where OLM mounts its certificate, so OLM v1 also removes its mount at {paths}",
        "give the other mount a volume of its own";
    mount_replaced(volume, deployment, path) => CertMountReplaced,
        "OLM mounts its own certificate, read-only, at `{path}` in place of volume `{volume}` of Deployment `{deployment}`",
        "remove the volume, and turn off any certificate that the server makes for itself";
}

notes! {
    made_by_certificate(certificate, issuer) => "Certificate `{certificate}` would get it from {issuer}, but a bundle cannot carry either";
}
