//! OLM's schema for the CSV. Types are checked when it is read; this is the rest.

use crate::check::repeats;
use crate::finding::{Finding, list, say};
use crate::model::kube::fields::Shape;
use crate::model::olm::bundle::Bundle;
use crate::text::source::Pos;
use crate::text::yaml::Node;

pub fn csv_fields(bundle: &Bundle, out: &mut Vec<Finding>) {
    let spec = &bundle.csv["spec"];
    visit(
        spec,
        &Shape::named("olm.ClusterServiceVersionSpec"),
        bundle.csv.pos_of("spec"),
        out,
    );
    for path in ["displayName", "install.strategy"]
        .into_iter()
        .filter(|path| spec.at(path).is_empty())
    {
        out.push(say::csv_lacks(
            spec.pos_of(path).or(bundle.csv.pos),
            "the CSV",
            format!("spec.{path}"),
        ));
    }
    let strategy = spec.at("install.strategy");
    if !matches!(strategy.str(), "" | "deployment") {
        out.push(say::csv_value(
            strategy.pos,
            "strategy",
            strategy.str(),
            "`deployment`",
        ));
    }
    if bundle.csv.api_version() != "operators.coreos.com/v1alpha1" {
        out.push(say::csv_api_version(
            bundle.csv.pos_of("apiVersion"),
            bundle.csv.api_version(),
        ));
    }
}

fn visit(node: &Node, shape: &Shape, near: Pos, out: &mut Vec<Finding>) {
    let pos = node.pos.or(near);
    match shape {
        Shape::List(inner) => node
            .items()
            .iter()
            .for_each(|item| visit(item, inner, pos, out)),
        Shape::Struct(id) if node.is_map() => {
            for field in &id.get().fields {
                let child = &node[field.name];
                if field.required && child.is_null() {
                    out.push(say::csv_lacks(
                        pos,
                        format!("this {}", id.get().short_name()),
                        field.name,
                    ));
                }
                if let Some(keys) = field.unique {
                    let identity = |item: &&Node| {
                        keys.split(',')
                            .map(|key| key_text(item, key))
                            .collect::<Vec<_>>()
                    };
                    for item in repeats(child.items(), identity) {
                        out.push(say::csv_repeats(
                            item.pos.or(pos),
                            field.name,
                            list(identity(&item)),
                        ));
                    }
                }
                visit(child, &field.shape, pos, out);
            }
        }
        _ => {}
    }
}

fn key_text(item: &Node, key: &str) -> String {
    match item[key].as_str() {
        Some(text) => text.to_owned(),
        None if key == "protocol" => "TCP".to_owned(),
        None => item[key].to_json(),
    }
}
