//! Rules for a bundle's webhooks.

findings! {
    webhook_without_deployment(webhook, deployment, known) => WebhookDeploymentMissing,
        "webhook `{webhook}` is served by `{deployment}`, which is not a Deployment of the CSV (it has {known})",
        "generate the bundle again, or correct `deploymentName`";
    webhook_duplicate(webhook) => WebhookDuplicate, "two webhooks are called `{webhook}`, and OLM needs each name to be unique", "rename one of them";
    webhook_field(webhook, field, wanted) => WebhookInvalid, "the API server refuses webhook `{webhook}` for its `{field}`",
        "`{field}` must be {wanted}";
    forbidden_rule(webhook, group, olm) => WebhookForbiddenRule, "{olm} refuses webhook `{webhook}` for its rule on API group `{group}`",
        "list the groups that it needs, without OLM's own and without webhook configurations";
    port_conflict(deployment, port, one, other) => WebhookPortConflict,
        "OLM makes one Service for Deployment `{deployment}`, whose port {port} cannot lead to both {one} and {other}",
        "pass `--webhook-ports pod`, or give the two Services different ports";
    port_undeclared(webhook, port, deployment) => WebhookUnreachable,
        "webhook `{webhook}` goes to a port called `{port}`, which Deployment `{deployment}` does not declare",
        "give a container port that name, or target a number";
    no_match_labels(deployment, webhook) => WebhookUnreachable,
        "Deployment `{deployment}` has no `matchLabels`, from which OLM makes the Service of webhook `{webhook}`, so no call reaches it",
        "add `spec.selector.matchLabels`; a selector cannot change, so an installed Deployment also needs a new name";
    service_unnameable(deployment, service) => WebhookUnreachable,
        "OLM v0 cannot create Service `{service}` for Deployment `{deployment}`: that is not a valid name",
        "give the Deployment a name of up to 55 characters that starts with a letter";
    selector_shared(deployment, others) => WebhookSelectorShared,
        "the `matchLabels` of Deployment `{deployment}` also select the pods of {others}, so OLM sends some webhook calls there",
        "give those pods labels that differ";
    service_name_taken(service, deployment) => ServiceNameTaken,
        "OLM takes over the name of Service `{service}` for the webhooks of Deployment `{deployment}`, and replaces its ports",
        "rename this Service if it serves anything else, and leave it out if not";
    conversion_install_mode(webhook, modes) => ConversionInstallMode,
        "conversion webhook `{webhook}` needs `AllNamespaces` as the only install mode, but the CSV supports {modes}",
        "set `supported: true` for `AllNamespaces` and `false` for the other modes";
    converts_nothing(webhook) => ConversionCrd, "conversion webhook `{webhook}` lists no CRD", "add `conversionCRDs`, or remove the webhook";
    converts_unowned(webhook, crd) => ConversionCrd, "conversion webhook `{webhook}` converts `{crd}`, which the CSV does not own",
        "add the CRD with a served version, or remove it from `conversionCRDs`";
    converted_twice(crd) => ConversionCrd, "two webhooks convert `{crd}`, which OLM v1 refuses", "remove it from one of them";
}
