//! Certificates and other Secrets.

findings! {
    secret_missing(deployment, secret) => SecretMissing,
        "the pods of Deployment `{deployment}` will wait for Secret `{secret}`, which nothing in the bundle creates",
        "have the operator create it and mark it `optional: true`, or tell users to create it before they install";
    serving_secret_missing(deployment, secret, paths) => SecretMissing,
        "the pods of Deployment `{deployment}` will wait for Secret `{secret}` at {paths}, which nothing in the bundle creates",
        "pass `--adopt-certs` to mount OLM's certificate there";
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
