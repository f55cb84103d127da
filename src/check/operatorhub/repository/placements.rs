//! Predicts the `opm validate` errors after OperatorHub adds a release to a basic template.

use crate::finding::{Code, Finding, list};
use crate::model::catalog::template::Template;
use crate::model::catalog::{Channel, Graph};
use crate::model::olm::csv::Csv;
use crate::model::operatorhub::release_config::Placement;

pub fn check(placement: Placement, template: Template, csv: Csv) -> Vec<Finding> {
    let mut findings = Vec::new();
    findings.extend(foreign_default(placement));
    for name in placement.channels().strs() {
        if let Some(channel) = template.channel(name)
            && channel.entry(csv.name()).is_none()
        {
            findings.extend(check_channel(placement, channel, csv));
        }
    }
    findings
}

fn foreign_default(placement: Placement) -> Option<Finding> {
    let default = placement.default_channel();
    if placement.channels().contains(default.non_empty()?) {
        return None;
    }
    let cause = format!("default channel `{default}` is not among this entry's `channels`");
    Some(
        Code::PipelineRefuses
            .at(default, cause)
            .help("add it there, or remove `defaultChannel`"),
    )
}

fn check_channel(placement: Placement, before: Channel, csv: Csv) -> Option<Finding> {
    let after = placement.applied_to(before, csv.name());
    let graph = Graph::of(Channel::of(&after));
    let fault = match graph.heads()[..] {
        [] => "no head".to_owned(),
        [head] => {
            let chain = graph.replaces_chain(head);
            let stranded = graph.stranded(&chain);
            if chain.cycle().is_some() {
                "a loop".to_owned()
            } else if stranded.is_empty() {
                return None;
            } else {
                format!("no upgrade path from {}", list(stranded))
            }
        }
        ref heads => format!("several heads: {}", list(heads.iter().map(|it| it.name()))),
    };

    let template = placement.template();
    let cause = format!(
        "with this release, channel `{}` of `{template}` would have {fault}",
        before.name()
    );
    let fix = match Graph::of(before).head() {
        Some(head) => format!(
            "replace `{}`, in the CSV or as this template's `replaces`; or leave the template \
             out, by naming the others with `--template`",
            head.name()
        ),
        None => "mend the template first, in a pull request of its own".to_owned(),
    };
    let place = placement.replaces().pos().or(csv.object().name_pos());
    let finding = Code::PipelineRefuses.at(place, cause).help(fix);
    Some(finding.note(before.name(), "the channel is here"))
}
