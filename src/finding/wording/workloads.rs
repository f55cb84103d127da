//! Helm's hooks, scheduling and accounts.

findings! {
    hook(object, moments) => HookDropped, "{object} is left out: OLM runs no Helm hooks, so it will not run {moments}",
        "have the operator do that work, or turn the hook off in the chart's values";
    test_hook(object) => LeftOut, "{object} is left out: it is a Helm test", "";
    hook_helper(object) => LeftOut, "{object} is left out: only a Helm hook uses it", "";
    scheduling_differs(deployment, what, keys, server) => SchedulingDiffers,
        "Deployment `{deployment}` lacks the {what} for {keys} that the webhooks' Deployment `{server}` has, so it may not run where that does",
        "add it there too, or set `scheduling` in `bundlesmith.yaml` for all Deployments";
    runs_as_default(deployment, accounts) => RunsAsDefault,
        "the pods of Deployment `{deployment}` run as `default` and will be refused, while roles are bound to {accounts}, which nothing runs as",
        "set `serviceAccountName` in its pod template";
}

notes! {
    hook_account(account) => "its account `{account}` goes too, with the roles that only it has";
}
