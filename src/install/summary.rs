//! Says what has been seen to work.

use std::collections::BTreeSet;

use super::snapshot::trials::{Check, Failure, NAME_TAKEN};
use super::snapshot::{LOGS, Snapshot};
use crate::finding::{count, printable};

pub fn of(snapshot: &Snapshot) -> String {
    let site = &snapshot.site;
    let release = snapshot.installed_release().unwrap_or(&site.package);
    let mut lines = vec![format!(
        "`{release}` works in namespace `{}`, under OLM {}:",
        site.namespace, site.olm
    )];

    let (mut examples, mut webhooks) = (0, 0);
    let mut versions = BTreeSet::new();
    for trial in snapshot.facts.trials.iter().flatten() {
        match (&trial.check, &trial.failure) {
            (Check::Example { .. }, None | Some(Failure::Status(NAME_TAKEN, _))) => examples += 1,
            (Check::Webhook(_), None | Some(Failure::Status(400..=403 | 405..=502, _))) => {
                webhooks += 1
            }
            (Check::Version { crd, version } | Check::Conversion { crd, version }, None) => {
                versions.insert((crd, version));
            }
            _ => {}
        }
    }
    let is_clean = snapshot.may_read(LOGS) && snapshot.facts.refusals.is_empty();
    let logs = if is_clean {
        snapshot.facts.logs.len()
    } else {
        0
    };

    let pods = snapshot
        .operator_pods()
        .into_iter()
        .filter(|pod| pod.is_ready());
    for (number, noun, result) in [
        (pods.count(), "pod", "ready"),
        (examples, "example", "admitted in a dry run"),
        (webhooks, "admission webhook", "answering"),
        (versions.len(), "version", "read through conversion"),
        (logs, "log", "with no refused right"),
    ] {
        if number > 0 {
            lines.push(format!("  {} {result}", count(number, noun)));
        }
    }
    lines.iter().map(|line| printable(line) + "\n").collect()
}
