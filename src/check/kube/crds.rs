//! What the API server asks of a CRD, apart from its schemas.

use crate::check::repeats;
use crate::finding::{Finding, say};
use crate::model::kube::{Kind, crd, names};
use crate::model::olm::bundle::Bundle;

pub fn names(bundle: &Bundle, out: &mut Vec<Finding>) {
    for object in bundle.of(Kind::Crd) {
        let mut need = |holds: bool, path: &str, wanted: &str| {
            out.extend(
                (!holds).then(|| say::crd_field(object.pos_of(path), object.name(), path, wanted)),
            );
        };
        let (group, plural) = (crd::group(object), object.at("spec.names.plural").str());
        need(
            names::is_subdomain(group) && group.contains('.'),
            "spec.group",
            "a domain with at least one dot",
        );
        need(
            names::is_dns_label_from_letter(plural),
            "spec.names.plural",
            say::SERVICE_NAME,
        );
        need(
            object.name() == format!("{plural}.{group}"),
            "metadata.name",
            &format!("`{plural}.{group}`"),
        );
        let kind = crd::kind(object);
        need(
            names::is_dns_label_from_letter(&kind.to_lowercase()),
            "spec.names.kind",
            "a word of letters and digits",
        );
        need(
            object.at("spec.names.listKind").str() != kind || kind.is_empty(),
            "spec.names.listKind",
            "other than the kind",
        );
        let singular = object.at("spec.names.singular").as_str();
        need(
            singular.is_none_or(names::is_dns_label_from_letter),
            "spec.names.singular",
            say::SERVICE_NAME,
        );
        for path in ["spec.names.shortNames", "spec.names.categories"] {
            need(
                object.at(path).strs().all(names::is_dns_label_from_letter),
                path,
                say::SERVICE_NAME,
            );
        }
        let scope = object.at("spec.scope").str();
        let has_scope = matches!(scope, "Namespaced" | "Cluster")
            || (scope.is_empty() && object.version() != "v1");
        need(has_scope, "spec.scope", "`Namespaced` or `Cluster`");
        let is_protected = ["k8s.io", "kubernetes.io"]
            .iter()
            .any(|own| format!(".{group}").ends_with(&format!(".{own}")));
        let is_approved = !object.annotation("api-approved.kubernetes.io").is_empty();
        need(
            !is_protected || is_approved,
            "spec.group",
            "outside Kubernetes' own, or have an `api-approved.kubernetes.io` annotation",
        );
    }
}

pub fn versions(bundle: &Bundle, out: &mut Vec<Finding>) {
    for object in bundle.of(Kind::Crd) {
        let mut need = |holds: bool, path: &str, wanted: &str| {
            out.extend(
                (!holds).then(|| say::crd_field(object.pos_of(path), object.name(), path, wanted)),
            );
        };
        let versions = crd::versions(object);
        let stored = versions.iter().filter(|version| version.storage).count();
        need(
            stored == 1,
            "spec.versions",
            "a list with exactly one `storage: true`",
        );
        need(
            repeats(&versions, |version| version.name).next().is_none(),
            "spec.versions",
            "a list of different names",
        );
        let are_named = versions
            .iter()
            .all(|version| names::is_dns_label_from_letter(version.name));
        need(
            are_named,
            "spec.versions",
            "a list of names such as `v1beta1`",
        );
        if object.version() == "v1" {
            need(
                versions.iter().all(|version| version.schema.is_map()),
                "spec.versions",
                "a list in which each has a schema",
            );
        }
        // A v1beta1 CRD preserves unknown fields unless it says otherwise.
        let preserves = object.at("spec.preserveUnknownFields");
        let wanted = "`false`; set `x-kubernetes-preserve-unknown-fields` in the schema instead";
        need(
            !preserves.is_true() && (object.version() == "v1" || !preserves.is_null()),
            "spec.preserveUnknownFields",
            wanted,
        );
        for column in object
            .at("spec.versions")
            .items()
            .iter()
            .flat_map(|version| version["additionalPrinterColumns"].items())
        {
            if !["integer", "number", "string", "boolean", "date"].contains(&column["type"].str()) {
                let wanted = "`integer`, `number`, `string`, `boolean` or `date`";
                out.push(say::crd_field(
                    column.pos_of("type"),
                    object.name(),
                    "additionalPrinterColumns.type",
                    wanted,
                ));
            }
        }
    }
}

pub fn conversion(bundle: &Bundle, out: &mut Vec<Finding>) {
    for object in bundle
        .of(Kind::Crd)
        .filter(|object| object.at("spec.conversion").is_map())
    {
        let mut refuse = |path: &str, wanted: &str| {
            out.push(say::crd_field(
                object.pos_of(path),
                object.name(),
                path,
                wanted,
            ))
        };
        let is_v1 = object.version() == "v1";
        match (
            object.at("spec.conversion.strategy").str(),
            crd::conversion_webhook(object),
        ) {
            ("None", None) => {}
            ("Webhook", None) => refuse(
                "spec.conversion",
                "complete, with the webhook's client configuration",
            ),
            ("Webhook", Some((webhook, _)))
                if is_v1
                    && !crate::check::olm::webhooks::has_review_version(
                        &webhook["conversionReviewVersions"],
                    ) =>
            {
                refuse(
                    "spec.conversion.webhook.conversionReviewVersions",
                    "a list with `v1` or `v1beta1`",
                );
            }

            ("Webhook", Some(_)) => {}
            (_, Some(_)) => refuse(
                "spec.conversion.strategy",
                "`Webhook`, as a webhook is given",
            ),
            (_, None) => refuse("spec.conversion.strategy", "`None` or `Webhook`"),
        }
    }
}
