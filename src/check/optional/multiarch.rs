//! The platforms that a CSV's labels promise, against those that its images have.

use std::collections::BTreeSet;

use crate::check::Values;
use crate::finding::{Finding, list, say};
use crate::model::kube::pod;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::images;
use crate::oci::image::Platform;

pub fn check(bundle: &Bundle, values: &Values, out: &mut Vec<Finding>) {
    let labelled = |prefix: &str, default: &'static str| {
        let labels = bundle
            .csv
            .at("metadata.labels")
            .entries()
            .filter(|(_, value)| value.str() == "supported");
        let names: Vec<_> = labels
            .filter_map(|(key, _)| key.strip_prefix(prefix))
            .collect();
        if names.is_empty() {
            vec![default]
        } else {
            names
        }
    };
    let (systems, arches) = (
        labelled("operatorframework.io/os.", "linux"),
        labelled("operatorframework.io/arch.", "amd64"),
    );
    let promised: BTreeSet<_> = systems
        .iter()
        .flat_map(|os| {
            arches.iter().map(|arch| Platform {
                os: (*os).into(),
                arch: (*arch).into(),
            })
        })
        .collect();
    let manager = bundle.csv.manager();
    for (image, pos) in images::images(&bundle.csv) {
        let Some(present) = values.platforms.get(&image) else {
            continue;
        };
        let lacking: Vec<_> = promised.difference(present).collect();
        let Some((deployment, _)) =
            manager.filter(|(_, container)| container["image"].str() == image)
        else {
            out.extend(
                (!lacking.is_empty()).then(|| say::operand_platforms(pos, &image, list(lacking))),
            );
            continue;
        };
        out.extend(
            (!lacking.is_empty()).then(|| say::manager_platforms(pos, &image, list(lacking))),
        );
        let unlabelled: Vec<_> = present.difference(&promised).collect();
        out.extend(
            (!unlabelled.is_empty())
                .then(|| say::platforms_unlabelled(pos, &image, list(unlabelled))),
        );

        let terms = pod::spec(deployment)
            .at("affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms");
        let expressions = terms
            .items()
            .iter()
            .flat_map(|term| term["matchExpressions"].items());
        let allowed = expressions
            .filter(|it| it["key"].str() == "kubernetes.io/arch" && it["operator"].str() == "In")
            .flat_map(|it| it["values"].strs());
        let built: BTreeSet<_> = present
            .iter()
            .map(|platform| platform.arch.as_str())
            .collect();
        if allowed.collect::<BTreeSet<_>>() != built {
            out.push(say::affinity_differs(
                deployment.pos_of("name"),
                deployment["name"].str(),
                list(built),
            ));
        }
    }
}
