//! Creates a placeholder base CSV from a template, for an operator that has no base CSV.

use minijinja::context;

use crate::finding::{Outcome, Report, common};
use crate::model::kube::Object;
use crate::project::display_name::display_name;
use crate::text::source::Pos;
use crate::text::template;
use crate::text::yaml::Node;

const TEMPLATE: &str = include_str!("../../../templates/base.clusterserviceversion.yaml");

pub fn built_in(package: &str, report: &mut Report) -> Outcome<Object> {
    let title = display_name(package);
    let values = context! {
        name => quoted(&format!("{package}.v0.0.0")),
        description => quoted(&format!("{title} description. TODO.")),
        url => quoted(&format!("https://{package}.domain")),
        package => quoted(package),
        title => quoted(&title),
    };
    let text = template::fill(TEMPLATE, values);

    let added = report.sources.add("<built-in base>", text);
    let start = added.map_err(|error| common::limit_exceeded(Pos::NONE, error))?;
    let (csv, _) = super::read(start, package, report)?;
    Ok(csv)
}

fn quoted(text: &str) -> String {
    Node::from(text).to_json()
}
