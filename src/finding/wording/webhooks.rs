//! Following a webhook to its Deployment.

findings! {
    webhook_url(webhook, url) => WebhookUrl, "webhook `{webhook}` is reached by the URL `{url}`, which a CSV cannot describe",
        "point `clientConfig.service` at a Service in the input, or pass `--allow webhook-url` to leave the webhook out";
    conversion_url(crd) => LeftOut, "CRD `{crd}` converts through a URL, so it is shipped as it is and gets no webhook entry",
        "";
    webhook_no_service(webhook, service, deployments) => WebhookNoService,
        "webhook `{webhook}` calls Service `{service}`, which is not in the input, so its Deployment is unknown (candidates: {deployments})",
        "add the Service to the input, or correct its name here";
    only_deployment(webhook, service, deployment, port) => WebhookDeploymentChosen,
        "webhook `{webhook}` calls Service `{service}`, which is not in the input, so it goes to port {port} of the only Deployment, `{deployment}`",
        "add the Service to the input, or correct its name here";
    conversion_no_service(crd, service) => ConversionNoService,
        "CRD `{crd}` converts through Service `{service}`, which is not in the input, so OLM will not set up its conversion",
        "add the Service or correct its name; if the operator starts that server itself, pass `--allow conversion-no-service`";
    selects_nothing(service) => WebhookNoDeployment, "Service `{service}` selects no Deployment",
        "make the selector a subset of the pod-template labels of the Deployment that serves the webhook";
    selects_several(service, deployments) => WebhookAmbiguous,
        "Service `{service}` selects the pods of {deployments}, and a webhook needs exactly one Deployment",
        "add a label to the selector that only the webhook's pods have";
    chosen_by_port(service, deployments, chosen, port) => WebhookDeploymentChosen,
        "Service `{service}` selects the pods of {deployments}; its webhooks go to `{chosen}`, which alone declares port `{port}`",
        "add a label to the selector that only the webhook's pods have";
    no_service_port(webhook, service, asked, port) => WebhookDefaultPort,
        "webhook `{webhook}` calls port {asked} of Service `{service}`, which has no such port, so `containerPort` is {port}",
        "add the port to the Service, or set `clientConfig.service.port` to one that it has";
    no_pod_port(service, name, deployment, port) => WebhookDefaultPort,
        "Service `{service}` targets port `{name}`, which Deployment `{deployment}` does not declare, so `containerPort` is {port}",
        "give a container port that name, or target a number";
    conversion_split(crd, other) => ConversionSplit,
        "CRDs `{crd}` and `{other}` share a conversion webhook but not their `conversionReviewVersions`, so each gets its own entry",
        "give them the same `conversionReviewVersions`";
}

notes! {
    empty_selector() => "it has no selector, and an empty selector matches nothing";
    no_deployments() => "the input has no Deployment";
    nearest_differs(deployment, key, value) => "the nearest is Deployment `{deployment}`, with `{key}: {value}`";
    nearest_lacks(deployment, key) => "the nearest is Deployment `{deployment}`, whose pods have no label `{key}`";
}
