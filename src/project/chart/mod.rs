//! Reads the metadata in a Helm `Chart.yaml` that can fill in the operator's OperatorHub listing.

mod listing;

use std::path::Path;

use crate::disk;
use crate::finding::{Code, Finding};
use crate::model::helm::chart::ChartFile;
use crate::model::kube::{self, Object};
use crate::model::view::Any;
use crate::text::source::{Pos, Sources};
use crate::text::yaml::{self, Node};
use listing::Listing;

const FILE: &str = "Chart.yaml";

#[derive(Debug)]
pub struct Chart {
    pub pos: Pos,
    pub name: String,
    pub listing: Listing,
    /// The CRD descriptions in Artifact Hub's annotation, in the form of a CSV's owned CRDs.
    pub crds: Vec<Node>,
    pub examples: Vec<Object>,
    /// Findings about the `Chart.yaml` fields that could not be parsed.
    pub findings: Vec<Finding>,
}

/// Reads only the name of the chart in `folder`. Errors about the folder point to `setting`.
pub fn name_in(folder: &Path, setting: Pos, sources: &mut Sources) -> Result<String, Finding> {
    let file = folder.join(FILE);
    if !disk::is_file(&file) {
        return Err(no_chart_file(folder, setting));
    }
    let start = disk::read(&file, sources)?;
    let tree = kube::read_tree(start, sources)?;
    Ok(ChartFile::of(&tree).name().or_empty().to_owned())
}

fn no_chart_file(folder: &Path, setting: Pos) -> Finding {
    let cause = format!("there is no `{FILE}` in `{}`", folder.display());
    let fix = "name the chart's folder; unpack a packaged chart first";
    Code::InvalidSetting.at(setting, cause).help(fix)
}

impl Chart {
    /// Reads `Chart.yaml`, given the file or its folder. Errors about the path point to `setting`.
    pub fn read(path: &Path, setting: Pos, sources: &mut Sources) -> Result<Chart, Finding> {
        let is_the_file = path.ends_with(FILE) && disk::is_file(path);
        let file = if is_the_file {
            path.to_owned()
        } else {
            path.join(FILE)
        };
        if !disk::exists(&file) {
            return Err(no_chart_file(path, setting));
        }

        let start = disk::read(&file, sources)?;
        let tree = kube::read_tree(start, sources)?;
        let chart = ChartFile::of(&tree);
        if chart.name().is_empty() {
            let cause = format!("this is not a valid `{FILE}`, as it has no `name`");
            let fix = "add the chart's `name` at the top level";
            return Err(Code::InvalidSetting.at(start, cause).help(fix));
        }
        Ok(Chart::of(chart))
    }

    fn of(chart: ChartFile) -> Chart {
        let mut findings = misshapen_fields(chart);
        let links = entries_in(chart.hub_links(), &mut findings);
        let maintainers = entries_in(chart.hub_maintainers(), &mut findings);
        let crds = entries_in(chart.hub_crds(), &mut findings);
        let examples = entries_in(chart.hub_examples(), &mut findings);
        Chart {
            pos: chart.name().pos(),
            name: chart.name().to_string(),
            listing: listing::read(chart, &links, &maintainers),
            crds,
            examples: examples.into_iter().map(Object::new).collect(),
            findings,
        }
    }
}

fn misshapen_fields(chart: ChartFile) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut expect = |node: &Node, fits: bool, form: &str| {
        if !node.is_empty() && !fits {
            let cause = format!("this chart field is ignored, as it is not {form}");
            findings.push(
                Code::ChartIgnored
                    .at(node, cause)
                    .help(format!("write it as {form}")),
            );
        }
    };

    for text in [chart.description(), chart.home(), chart.capabilities()] {
        expect(text.node(), text.get().is_some(), "a string");
    }
    for list in [chart.keywords().node(), chart.sources().node()] {
        let is_flat = !list
            .items()
            .iter()
            .any(|item| item.is_map() || item.is_seq());
        expect(list, list.is_seq() && is_flat, "a list of strings");
    }
    let maintainers = chart.maintainers().node();
    expect(
        maintainers,
        is_list_of_maps(maintainers),
        "a list of maps with `name` and `email`",
    );
    findings
}

fn is_list_of_maps(node: &Node) -> bool {
    node.is_seq() && node.items().iter().all(Node::is_map)
}

/// Parses an annotation whose value is a YAML list of maps. Adds a finding if it is malformed.
fn entries_in(annotation: Any, findings: &mut Vec<Finding>) -> Vec<Node> {
    parse_entries(annotation).unwrap_or_else(|problem| {
        let cause = format!("this chart annotation is ignored: {problem}");
        let fix = "write a YAML list of maps under it, after a `|`";
        findings.push(Code::ChartIgnored.at(annotation, cause).help(fix));
        Vec::new()
    })
}

fn parse_entries(annotation: Any) -> Result<Vec<Node>, String> {
    if annotation.is_empty() {
        return Ok(Vec::new());
    }
    let text = annotation.node().as_str().ok_or("it is not a string")?;

    let mut entries = Vec::new();
    for range in yaml::split(text) {
        let parsed = yaml::parse(&text[range], annotation.pos());
        for mut list in parsed.map_err(|error| error.problem.to_string())?.documents {
            if !is_list_of_maps(&list) {
                return Err("it holds no list of maps".to_owned());
            }
            list.place_all(annotation.pos());
            entries.extend_from_slice(list.items());
        }
    }
    Ok(entries)
}
