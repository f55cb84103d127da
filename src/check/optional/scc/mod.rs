//! Finds pods that none of their account's OpenShift security context constraints (SCCs) admits.

mod grants;
mod needs;
mod stock;

use super::Values;
use crate::finding::{Code, Finding};
use crate::model::kube::workload::pod::{DEFAULT_ACCOUNT, Pod};
use crate::model::olm::bundle::Bundle;
use crate::model::olm::strategy::DeploymentEntry;
use grants::{GROUP, Grants, RESOURCE};
use needs::{Need, Right, needs_of};
use stock::{GRANTABLE, PRIVILEGED, RESTRICTED_V2, RESTRICTED_V3, Scc};

/// The most rejected fields of one pod that are listed as notes after the first one.
const SHOWN_FIELDS: usize = 8;

pub fn check_pods(bundle: &Bundle, _: &Values, findings: &mut Vec<Finding>) {
    let accounts = grants::by_account(bundle);
    let no_grants = Grants::default();
    for deployment in bundle.csv().deployments() {
        let account = deployment.pod().running_account();
        let grants = accounts.get(account).unwrap_or(&no_grants);
        if !grants.may_allow_anything {
            findings.extend(refusal(deployment, grants));
        }
    }
}

/// If no usable SCC admits the pod, reports the fields rejected by the SCC that rejects the fewest.
fn refusal(deployment: DeploymentEntry, grants: &Grants) -> Option<Finding> {
    let pod = deployment.pod();
    let needs = needs_of(pod);
    let usable = usable_by(pod, grants).into_iter();
    let closest = usable.min_by_key(|scc| scc.refused(&needs).len())?;
    let refused = closest.refused(&needs);
    let (first, others) = refused.split_first()?;

    let cause = format!(
        "OpenShift creates no pod of Deployment `{}`, as the SCC `{}` refuses {}",
        deployment.name(),
        closest.name,
        first.description
    );
    let mut finding = Code::SccRefused.at(first.pos, cause);
    for other in others.iter().take(SHOWN_FIELDS) {
        finding = finding.note(other.pos, format!("it also refuses {}", other.description));
    }
    let what = if others.is_empty() { "it" } else { "them" };
    let grant = how_to_grant(pod.running_account(), &needs);
    Some(finding.help(format!("remove {what}, or {grant}")))
}

/// Returns the SCCs that a pod may use: the explicitly granted SCCs first, then the defaults.
fn usable_by(pod: Pod, grants: &Grants) -> Vec<&'static Scc> {
    let is_granted = |scc: &&Scc| grants.stock.contains(scc.name);
    let mut usable: Vec<_> = GRANTABLE.iter().filter(is_granted).collect();
    usable.push(&RESTRICTED_V2);
    if pod.host_users().get() == Some(false) {
        usable.push(&RESTRICTED_V3);
    }
    usable
}

fn how_to_grant(account: &str, needs: &[Need]) -> String {
    let whom = match account {
        DEFAULT_ACCOUNT => "an account of the pod's own".to_owned(),
        _ => format!("account `{account}`"),
    };
    let give = |scc: &str| {
        format!(
            "give {whom} the rule \
             `{{apiGroups: [{GROUP}], resources: [{RESOURCE}], resourceNames: [{scc}], verbs: [use]}}`"
        )
    };

    if let Some(scc) = GRANTABLE.iter().find(|scc| scc.refused(needs).is_empty()) {
        return give(scc.name);
    }
    // Older SCCs reject any seccomp profile. Suggest removing the profile rather than `privileged`.
    let is_seccomp = |need: &&Need| need.right == Right::DefaultSeccomp;
    let fits_otherwise = |scc: &&Scc| scc.refused(needs).iter().all(is_seccomp);
    match GRANTABLE.iter().find(fits_otherwise) {
        Some(scc) => format!("leave out `seccompProfile` and {}", give(scc.name)),
        None => give(PRIVILEGED),
    }
}
