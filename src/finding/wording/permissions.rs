//! Accounts, roles and bindings.

findings! {
    account_without_rules(account) => AccountWithoutRules,
        "ServiceAccount `{account}` has no rules, so it gets an empty `permissions` entry: OLM creates accounts only from those lists",
        "bind a role to it, or pass `--allow account-without-rules` if it needs none";
    old_account_field(account) => AccountFieldOld, "`serviceAccount: {account}` is not read, so that account's rules stay out of the CSV", "write `serviceAccountName`";
    role_twice(role) => RoleAmbiguous, "{role} is declared twice, differently, and the CSV gets the rules of this last one", "rename or remove one of them";
    role_aggregated(role, sources) => RoleAggregated,
        "ClusterRole `{role}` is aggregated: the CSV gets the rules of the matching roles in the input ({sources}), and roles labelled later in a cluster are not picked up",
        "bind the account to the roles that it needs";
    role_other_namespace(role, namespace, home) => RoleOtherNamespace,
        "{role} is granted in namespace `{namespace}`, not the operator's `{home}`, but OLM grants it wherever the operator watches",
        "use a ClusterRole and a ClusterRoleBinding for rights in another namespace";
    binding_shared(binding, role, subjects) => BindingShared,
        "{binding} gives {role} to {subjects}, so that role is shipped as a file as well as folded into the CSV",
        "give those subjects a role of their own, or add accounts to the CSV with `--extra-service-accounts`";
    binding_of_other_account(binding, account, namespace) => BindingFixedNamespace,
        "{binding} is shipped with account `{account}` in namespace `{namespace}`, so it grants nothing when OLM installs elsewhere",
        "name the account in `--extra-service-accounts` to move its rules into the CSV";
    binding_of_absent_role(binding, role, account, namespace) => BindingFixedNamespace,
        "{binding} refers to `{role}`, which is not in the input, so it is shipped as it is and grants `{account}` nothing outside namespace `{namespace}`",
        "add a role with the rules that the account needs to the input, and bind that";
}
