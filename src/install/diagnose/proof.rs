//! Whether an operator that OLM calls installed also works: its webhooks, conversion and rights.

use super::containers::PROBE_PERIOD;
use super::workloads::last_start;
use super::{Passed, SILENCE, Stage, Subject, Symptom, awaiting};
use crate::finding::Code;
use crate::install::snapshot::trials::{Check, Failure, NAME_TAKEN, Trial};
use crate::install::snapshot::{LOGS, Snapshot};
use crate::text::source::Pos;

/// A pod is often ready before its webhook server listens, or before the API server trusts it.
const WEBHOOK_START: i64 = 20;
/// OLM v0 widens an operator's roles to the watched namespaces only after it has started.
const RIGHTS: i64 = 12;
/// The longest that we wait for the kubelet's first liveness probe.
const LONGEST_FIRST_PROBE: i64 = 45;

/// What the API server's proxy says when nothing serves a port with TLS.
const SIGNS_OF_NO_SERVER: [&str; 5] = [
    "connection refused",
    "no endpoints available",
    "no service port",
    "does not look like a TLS handshake",
    "HTTP response to HTTPS client",
];

pub fn check(snapshot: &Snapshot, trials: &[Trial], warnings: &mut Vec<Symptom>) -> Passed {
    if let Some(crd) = snapshot.unwired_crd() {
        let cause = format!("OLM does not point `{crd}` to its conversion webhook");
        let fix = "change a label of the CSV, which makes OLM look at it again";
        let symptom = Symptom::new(Code::ConversionFailed, cause, fix).after(SILENCE);
        return Err(awaiting("OLM to connect the conversion webhook", [symptom]));
    }

    let mut symptoms = Vec::new();
    for trial in trials {
        let Some(symptom) = trial
            .failure
            .as_ref()
            .and_then(|it| symptom_of(&trial.check, it))
        else {
            continue;
        };
        match symptom.finding.code {
            Code::ExampleRefused | Code::InstallUnproven => warnings.push(symptom),
            _ => symptoms.push(Symptom {
                since: last_start(snapshot),
                ..symptom.after(WEBHOOK_START)
            }),
        }
    }
    if !snapshot.may_read(LOGS) {
        let cause = "the operator's logs were not searched for refused rights";
        warnings.push(Symptom::new(
            Code::InstallUnproven,
            cause,
            "ask for the right to get `pods/log`",
        ));
    }

    let awaited = if symptoms.is_empty() {
        "the operator's rights"
    } else {
        "the webhooks to answer"
    };
    symptoms.extend(refused_rights(snapshot));
    let liveness = check_liveness(snapshot, trials);
    if symptoms.is_empty() {
        return liveness;
    }
    Err(Stage {
        is_last: liveness.is_ok(),
        ..awaiting(awaited, symptoms)
    })
}

pub fn refused_rights(snapshot: &Snapshot) -> Vec<Symptom> {
    let mut symptoms = Vec::new();
    for refusal in &snapshot.facts.refusals {
        let cause = format!(
            "the operator's account `{}` may not {}",
            refusal.account, refusal.right
        );
        let fix = "add that right to the account's role, and generate the bundle again; \
                   a right across the cluster needs a ClusterRole";
        let mut symptom = Symptom::new(Code::RightRefused, cause, fix)
            .about(Subject::Account(refusal.account.clone()));
        if refusal.may_be_over {
            let doubt = "you may not ask whether the account has got that right since";
            symptom.finding = symptom.finding.note(Pos::NONE, doubt).tolerated();
        }
        symptoms.push(Symptom {
            since: last_start(snapshot),
            ..symptom.echoing("its log", &refusal.line).after(RIGHTS)
        });
    }
    symptoms
}

/// Waits for the kubelet's first liveness probe of each container, unless ours has passed.
fn check_liveness(snapshot: &Snapshot, trials: &[Trial]) -> Passed {
    for pod in snapshot.operator_pods() {
        for container in pod.spec().containers() {
            let probe = container.liveness_probe();
            let check = Check::Liveness {
                pod: pod.live().name().to_owned(),
                container: container.name().to_string(),
            };
            if !probe.is_set()
                || trials.contains(&Trial {
                    check,
                    failure: None,
                })
            {
                continue;
            }
            let delay = probe.delay_seconds().get().unwrap_or(0);
            let first_probe = delay + probe.period_seconds().get().unwrap_or(PROBE_PERIOD) + 2;
            let age = last_start(snapshot).map(|time| snapshot.age(time));
            if age.is_some_and(|age| age < first_probe.min(LONGEST_FIRST_PROBE)) {
                return Err(awaiting("the first liveness probe", []));
            }
        }
    }
    Ok(())
}

fn symptom_of(check: &Check, failure: &Failure) -> Option<Symptom> {
    match (check, failure) {
        (Check::Liveness { .. }, _) => None,
        (_, Failure::Forbidden(message)) => {
            let symptom = unproven(check, "ask for the right that the API server names");
            Some(symptom.quoting("the API server", message))
        }
        // The API server answers these itself, unless a webhook keeps it waiting.
        (Check::Example { crd, .. } | Check::Version { crd, .. }, Failure::NoAnswer) => {
            let cause = format!("the API server does not answer a request for `{crd}` in time");
            Some(Symptom::new(
                Code::WebhookDead,
                cause,
                fix_for_call("timeout"),
            ))
        }
        (_, Failure::NoAnswer) => Some(unproven(
            check,
            "check that the API server can reach the operator's pods",
        )),
        (Check::Conversion { crd, version }, Failure::NotConverted(message)) => {
            let cause = format!(
                "the conversion webhook of `{crd}` cannot convert an example to `{version}`"
            );
            let fix =
                "implement conversion between all the served versions, or stop serving this one";
            let symptom =
                Symptom::new(Code::ConversionFailed, cause, fix).echoing("the webhook", message);
            Some(symptom.about(Subject::Converter { crd: crd.clone() }))
        }
        (_, Failure::NotConverted(_) | Failure::NotWired) => None,
        (_, Failure::Status(code, message)) => {
            let symptom = of_status(check, *code, message)?;
            // The words of a denial are the webhook's own.
            if message.contains("denied the request") {
                return Some(symptom.echoing("the API server", message));
            }
            Some(symptom.quoting("the API server", message))
        }
    }
}

fn of_status(check: &Check, code: u16, message: &str) -> Option<Symptom> {
    let has_no_server = code == 503 && SIGNS_OF_NO_SERVER.iter().any(|sign| message.contains(sign));
    let is_dead = has_no_server || code == 404;
    match check {
        Check::Webhook(name) if is_dead => Some(dead_webhook(name, message)),
        Check::Converter(crd) if is_dead => Some(dead_converter(crd, message)),
        // Any other answer to a call with no review shows that the server is there.
        Check::Webhook(_) | Check::Converter(_) | Check::Discovery | Check::Liveness { .. } => None,
        Check::Conversion { .. } if is_dead => None,
        Check::Conversion { .. } => Some(unproven(
            check,
            "check that the API server can reach the operator's pods",
        )),
        Check::Example { crd, .. } | Check::Version { crd, .. }
            if message.contains("conversion webhook for") =>
        {
            Some(dead_converter(crd, message))
        }
        Check::Example { .. } | Check::Version { .. }
            if message.contains("failed calling webhook \"") =>
        {
            let (_, rest) = message.split_once("failed calling webhook \"")?;
            Some(dead_webhook(rest.split('"').next()?, message))
        }
        Check::Example { .. } | Check::Version { .. } if code == NAME_TAKEN => None,
        Check::Version { .. } => Some(unproven(
            check,
            "check that the converted example is valid in that version",
        )),
        Check::Example { .. } if message.contains("does not support dry run") => Some(unproven(
            check,
            "give the webhook `sideEffects: None`, or `NoneOnDryRun`",
        )),
        Check::Example { example, .. } => {
            let cause = format!("the cluster would refuse the example {example}");
            let fix = "correct the sample, which consoles offer to users as it is";
            Some(Symptom::new(Code::ExampleRefused, cause, fix).about(Subject::Examples))
        }
    }
}

fn dead_webhook(name: &str, message: &str) -> Symptom {
    let cause = format!("the API server cannot call webhook `{name}`");
    Symptom::new(Code::WebhookDead, cause, fix_for_call(message))
        .about(Subject::Webhook(name.to_owned()))
}

fn dead_converter(crd: &str, message: &str) -> Symptom {
    let cause = format!("the API server cannot convert the resources of `{crd}`");
    Symptom::new(Code::ConversionFailed, cause, fix_for_call(message)).about(Subject::Converter {
        crd: crd.to_owned(),
    })
}

fn fix_for_call(message: &str) -> &'static str {
    let says = |parts: &[&str]| parts.iter().any(|part| message.contains(part));
    if says(&["x509"]) {
        "serve the certificate that OLM mounts at /tmp/k8s-webhook-server/serving-certs, or \
         generate with `--adopt-certs`"
    } else if says(&SIGNS_OF_NO_SERVER) {
        "start the webhook server, with TLS, on the port that `targetPort` names"
    } else if says(&["deadline exceeded", "timeout", "Timeout"]) {
        "let the API server reach the pod, if a NetworkPolicy or a firewall is in the way"
    } else if says(&["service \"", "services \""]) {
        "list the webhook in the CSV's `webhookdefinitions`, so that OLM creates its Service"
    } else if says(&["not found", "could not find"]) {
        "make `webhookPath` a path that the server has a handler for"
    } else {
        "correct what the API server names"
    }
}

fn unproven(check: &Check, fix: &str) -> Symptom {
    let cause = match check {
        Check::Example { example, .. } => format!("the example {example} was not tried"),
        Check::Webhook(name) => format!("webhook `{name}` was not tried"),
        Check::Converter(crd) | Check::Conversion { crd, .. } | Check::Version { crd, .. } => {
            format!("the conversion of `{crd}` was not fully tried")
        }
        Check::Discovery | Check::Liveness { .. } => {
            "the operator's webhooks and examples were not tried".to_owned()
        }
    };
    Symptom::new(Code::InstallUnproven, cause, fix)
}
