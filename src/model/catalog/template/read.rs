//! Parses a catalog template, and normalizes its keys and entries as opm's Go types would.

use super::{Template, TemplateKind};
use crate::finding::{Code, Finding, Outcome, Report, choices};
use crate::model::catalog::typed::{in_any_case, retype};
use crate::model::catalog::{Blob, BundleBlob, Schema};
use crate::model::kube::fields::Shape;
use crate::model::kube::fields::misfit;
use crate::model::kube::syntax_finding;
use crate::text::source::Pos;
use crate::text::yaml::{self, Node};

/// Parses the template file at `start`, and returns the template's kind and its YAML tree.
pub fn read_template(start: Pos, report: &mut Report) -> Outcome<(TemplateKind, Node)> {
    let parsed = yaml::parse_stream(report.sources.text_from(start), start);
    let parsed = parsed.map_err(syntax_finding)?;
    let mut documents = parsed.documents.into_iter();
    let mut tree = documents.next().unwrap_or_default();
    tree.pos = tree.pos.or(start);

    let kind = Template::of(&tree)
        .kind()
        .ok_or_else(|| unknown_schema(&tree))?;
    if let Some(second) = documents.next() {
        report.add(second_document(&second));
    }
    for (key, pos) in &parsed.repeated_keys {
        let mut finding = misfit::duplicate_key(*pos, key);
        // opm parses semver templates strictly, so a duplicate key is an error in them.
        if kind == TemplateKind::Semver {
            finding.code = Code::CatalogInvalid;
            finding.cause = format!("`{key}` is given twice in one map");
        }
        report.add(finding);
    }

    let type_name = match kind {
        TemplateKind::Basic => "template.BasicTemplate",
        TemplateKind::Semver => "template.SemverTemplate",
        TemplateKind::Substitutes => "template.SubstitutesTemplate",
    };
    if kind == TemplateKind::Semver {
        refuse_unknown_keys(&tree, &Shape::named(type_name))?;
    }
    report.extend(retype(&mut tree, type_name));
    report.stop_if_fatal()?;

    let list = Template::of(&tree).entries().pos();
    for entry in tree.items_mut("entries") {
        entry.pos = entry.pos.or(list);
        read_entry(entry, kind, report);
    }
    report.stop_on_errors()?;
    Ok((kind, tree))
}

fn read_entry(entry: &mut Node, kind: TemplateKind, report: &mut Report) {
    let schema_name = in_any_case(entry, "schema").str();
    if schema_name.is_empty() {
        report.add(misfit::missing_field(entry.pos, "this entry", "schema"));
        return;
    }
    let Some(schema) = Schema::named(schema_name) else {
        return;
    };
    report.extend(retype(entry, schema.type_name()));

    if schema == Schema::Bundle && kind == TemplateKind::Basic {
        report.extend(check_is_image_alone(BundleBlob::of(entry)));
    } else if Blob::of(entry).package().is_empty() {
        report.add(no_package(Blob::of(entry), schema));
    }
}

fn check_is_image_alone(release: BundleBlob) -> Option<Finding> {
    if release.image().is_empty() {
        return Some(misfit::missing_field(release, "this bundle", "image"));
    }
    let mut fields = release.node().entries();
    let (key, value) = fields.find(|(key, _)| !matches!(*key, "schema" | "image" | "name"))?;
    let cause =
        format!("a basic template gives a bundle by its `image` alone, and this one has `{key}`");
    Some(
        Code::CatalogInvalid
            .at(value, cause)
            .help(format!("remove `{key}`")),
    )
}

fn refuse_unknown_keys(node: &Node, shape: &Shape) -> Result<(), Finding> {
    for item in node.items() {
        refuse_unknown_keys(item, shape)?;
    }
    let Some(known) = shape.innermost().struct_type() else {
        return Ok(());
    };
    for (key, value) in node.entries() {
        let Some(field) = known.field_in_any_case(key) else {
            let cause = format!("a semver template has no `{key}` here");
            let keys: Vec<_> = known.fields.iter().map(|field| field.name).collect();
            return Err(Code::CatalogInvalid
                .at(value, cause)
                .help(format!("use only `{}`", keys.join("`, `"))));
        };
        refuse_unknown_keys(value, &field.shape)?;
    }
    Ok(())
}

fn unknown_schema(tree: &Node) -> Finding {
    let schema = in_any_case(tree, "schema");
    let cause = if schema.is_null() {
        "this is not a template: it has no `schema`".to_owned()
    } else {
        format!("`{}` is not the schema of a template", schema.to_text())
    };
    let fix = if Schema::named(schema.str()).is_some() {
        "list these documents under `entries`, below `schema: olm.template.basic`".to_owned()
    } else {
        let names = TemplateKind::ALL.map(TemplateKind::schema_name);
        format!("set `schema` to {}", choices(names))
    };
    Code::CatalogInvalid
        .at(schema.pos.or(tree.pos), cause)
        .help(fix)
}

fn second_document(document: &Node) -> Finding {
    let cause = "a template is one document, so this and any later ones are ignored";
    Code::UnknownField
        .at(document, cause)
        .help("move it into the first document, or remove it")
}

fn no_package(blob: Blob, schema: Schema) -> Finding {
    let key = if schema == Schema::Package {
        "name"
    } else {
        "package"
    };
    let cause = format!("this `{}` has no `{key}`, so it is left out", schema.name());
    Code::UnknownField
        .at(blob, cause)
        .help(format!("add `{key}`"))
}
