//! CRDs and their versions.

use super::essence::differing;
use super::{Changes, Level, Rule, paired, schema};
use crate::finding::list;
use crate::model::kube::{Kind, Object, crd};
use crate::model::olm::bundle::Bundle;

pub fn compare(old: &Bundle, new: &Bundle, out: &mut Changes) {
    for (name, pair) in paired(old.of(Kind::Crd), new.of(Kind::Crd), |&object| {
        object.name()
    }) {
        match pair {
            (Some(old), Some(new)) if old.node != new.node => one(old, new, out),
            (Some(_), None) => out.add(
                Level::Breaking,
                Rule::CrdRemoved,
                &format!("CRD `{name}`"),
                "is removed",
            ),
            (None, _) => out.add(
                Level::Info,
                Rule::CrdAdded,
                "CRDs",
                format!("`{name}` is new"),
            ),
            _ => {}
        }
    }
}

fn one(old: &Object, new: &Object, out: &mut Changes) {
    let subject = format!("CRD `{}`", old.name());
    for (rule, path, default) in [
        (Rule::ScopeChanged, "spec.scope", "Namespaced"),
        (Rule::KindChanged, "spec.names.kind", ""),
    ] {
        let [before, after] = [old, new].map(|it| {
            Some(it.at(path).str())
                .filter(|value| !value.is_empty())
                .unwrap_or(default)
        });
        if before != after {
            out.add(
                Level::Breaking,
                rule,
                &subject,
                format!("`{path}` changes from `{before}` to `{after}`"),
            );
        }
    }
    for (name, pair) in paired(crd::versions(old), crd::versions(new), |version| {
        version.name
    }) {
        match pair {
            (Some(before), None) if before.served || before.storage => {
                out.add(
                    Level::Breaking,
                    Rule::VersionRemoved,
                    &subject,
                    format!("version `{name}` is removed"),
                );
            }
            (Some(_), None) => out.add(
                Level::Review,
                Rule::VersionRemoved,
                &subject,
                format!("unserved `{name}` is removed, which fails where it was ever stored"),
            ),
            (Some(before), Some(after)) if before.served && !after.served => {
                out.add(
                    Level::Breaking,
                    Rule::VersionRemoved,
                    &subject,
                    format!("version `{name}` is no longer served"),
                );
            }
            (Some(before), Some(after)) => schema::compare(
                before.schema,
                after.schema,
                &format!("{subject} {name}"),
                out,
            ),
            (None, _) => out.add(
                Level::Info,
                Rule::VersionAdded,
                &subject,
                format!("version `{name}` is new"),
            ),
        }
    }
    let stored = |object| {
        crd::versions(object)
            .into_iter()
            .find(|version| version.storage)
            .map_or("", |version| version.name)
    };
    if stored(old) != stored(new) {
        out.add(
            Level::Review,
            Rule::StorageChanged,
            &subject,
            format!("stores `{}` in place of `{}`", stored(new), stored(old)),
        );
    }
    let mut rest = differing(&old["spec"], &new["spec"]);
    rest.retain(|key| !["scope", "versions", "version", "validation"].contains(key));
    let versions = paired(
        old.at("spec.versions").items(),
        new.at("spec.versions").items(),
        |&it| it["name"].str(),
    );
    for (name, (before, after)) in &versions {
        let (Some(before), Some(after)) = (before, after) else {
            continue;
        };
        for (key, _) in before["subresources"]
            .entries()
            .filter(|(key, _)| after["subresources"][key].is_null())
        {
            out.add(
                Level::Review,
                Rule::SubresourceRemoved,
                &subject,
                format!("version `{name}` no longer has the `{key}` subresource"),
            );
        }
    }
    let own = versions
        .values()
        .filter_map(|(old, new)| Some(differing((*old)?, (*new)?)))
        .flatten();
    rest.extend(
        own.filter(|key| !["schema", "storage"].contains(key))
            .collect::<indexmap::IndexSet<_>>(),
    );
    if !rest.is_empty() {
        out.add(
            Level::Info,
            Rule::CrdChanged,
            &subject,
            format!("changes {}", list(rest)),
        );
    }
}
