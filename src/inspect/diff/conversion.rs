//! Reports CRDs that had a conversion webhook in the old release and lose it in the new one.

use super::pair::kept;
use super::{Changes, Level, Rule};
use crate::finding::list;
use crate::model::kube::crd::Crd;
use crate::model::kube::crd::schema::Schema;
use crate::model::olm::bundle::Bundle;

pub fn compare(old: &Bundle, new: &Bundle, out: &mut Changes) {
    let old_converters = old.csv().converters();
    let new_converters = new.csv().converters();
    for (name, old, new) in kept(old.all(), new.all(), Crd::name) {
        let was_run_by_olm = old_converters.contains_key(name);
        let was_converted = was_run_by_olm || old.converts_by_webhook();
        if !was_converted || new_converters.contains_key(name) || new.versions().len() < 2 {
            continue;
        }

        let subject = format!("CRD `{name}`");
        if !new.converts_by_webhook() {
            report_dropped(old, new, &subject, out);
        } else if was_run_by_olm && !has_own_url_or_ca(new) {
            let text = "still calls a conversion webhook, which the CSV no longer defines, \
                        so OLM gives it no Service or certificate";
            out.add(Rule::ConversionLost, &subject, text);
        }
    }
}

/// Whether the CRD's conversion webhook has its own URL or CA, and so can work without OLM.
fn has_own_url_or_ca(crd: Crd) -> bool {
    let mut annotations = crd.meta().annotations().keys();
    // This matches the CA injection annotations of both cert-manager and OpenShift.
    let is_injected = annotations.any(|key| key.contains("/inject-ca"));
    let client = crd.conversion_webhook().map(|webhook| webhook.client);
    is_injected || client.is_some_and(|it| it.url().is_set() || !it.ca_bundle().is_empty())
}

/// Reports a removed conversion webhook. That is breaking if the versions in use have different
/// fields, because the API server then only rewrites `apiVersion` and prunes unknown fields.
fn report_dropped(old: Crd, new: Crd, subject: &str, out: &mut Changes) {
    let Some(stored) = new.stored_version() else {
        return;
    };
    let stored_before = old.stored_version().map(|version| version.name);

    let mut unlike = new.versions();
    unlike.retain(|version| version.served || Some(version.name) == stored_before);
    unlike.retain(|version| !have_same_fields(version.schema, stored.schema));
    if unlike.is_empty() {
        let text = "loses its conversion webhook; the versions in use have the same fields";
        out.add_at(Level::Review, Rule::ConversionLost, subject, text);
        return;
    }

    let text = format!(
        "loses its conversion webhook, though the fields of {} are not those of `{}`, \
         which is stored",
        list(unlike.iter().map(|version| version.name)),
        stored.name
    );
    out.add(Rule::ConversionLost, subject, text);
}

fn have_same_fields(one: Schema, other: Schema) -> bool {
    if !one.is_schema() || !other.is_schema() {
        return one.node() == other.node();
    }

    let keeps_unknown = |schema: Schema| schema.preserve_unknown_fields().is_true();
    let mut properties = one.properties().iter();
    one.type_name() == other.type_name()
        && keeps_unknown(one) == keeps_unknown(other)
        && one.properties().keys().eq(other.properties().keys())
        && properties.all(|(name, field)| have_same_fields(field, other.properties().at(name)))
        && have_same_fields(one.items(), other.items())
        && have_same_fields(one.additional_properties(), other.additional_properties())
}
