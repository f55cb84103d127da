//! Renders a local chart with `helm template`, and names each document's template by its real path.

use std::ffi::OsString;
use std::path::Path;

use super::path_argument;
use super::program::Program;
use crate::disk;
use crate::finding::{Code, Finding, Report, printable};
use crate::project::chart;
use crate::project::config::{HelmInput, InputSetting};

const LONGEST_RELEASE_NAME: usize = 53;
const SOURCE_COMMENT: &str = "# Source: ";

/// Runs `helm template` on a chart, and returns the manifests that it prints.
pub fn helm_template(
    input: &HelmInput,
    setting: &InputSetting,
    report: &mut Report,
) -> Result<String, Finding> {
    let chart_name = chart::name_in(&input.chart, setting.pos, &mut report.sources)?;
    let Some(helm) = Program::find("helm", setting) else {
        let cause = "helm is neither in `bin/` nor on the `PATH`";
        return Err(Code::InputFailed.at(setting.pos, cause).help("install it"));
    };
    let output = helm.run(&arguments(input, &chart_name), setting.pos, report)?;
    Ok(with_real_paths(&output, &chart_name, &input.chart))
}

/// The namespace that a chart is rendered into. `namespace-fixed` needs a distinctive one.
pub fn helm_namespace(input: &HelmInput, chart_name: &str) -> String {
    let usual = || format!("{}-system", release_name(chart_name));
    input.namespace.clone().unwrap_or_else(usual)
}

fn arguments(input: &HelmInput, chart_name: &str) -> Vec<OsString> {
    let release = release_name(chart_name);
    // Always pass a namespace, or helm takes the user's.
    let namespace = helm_namespace(input, chart_name);

    let mut arguments = vec![
        "template".into(),
        release.into(),
        path_argument(&input.chart),
        "--include-crds".into(),
        format!("--namespace={namespace}").into(),
    ];
    for file in &input.values {
        arguments.push(values_flag(file));
    }
    arguments
}

/// The chart's name, in the form that helm allows for a release. Most charts then name their
/// objects after the chart alone, with no other prefix.
fn release_name(chart_name: &str) -> String {
    let mut name = chart_name
        .to_ascii_lowercase()
        .replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    name.truncate(LONGEST_RELEASE_NAME);
    match name.trim_matches('-') {
        "" => "release".to_owned(),
        name => name.to_owned(),
    }
}

/// helm parses `--values` as comma-separated values, so a path with a comma or quote needs quoting.
fn values_flag(file: &Path) -> OsString {
    let path = path_argument(file);
    let path = path.to_string_lossy();
    if path.contains([',', '"']) {
        return format!("--values=\"{}\"", path.replace('"', "\"\"")).into();
    }
    format!("--values={path}").into()
}

/// Starts each document with a `# Source:` comment that has its template's real path. helm writes
/// the chart's name in place of its folder, and marks only the first document of a file in `crds/`.
fn with_real_paths(output: &str, chart_name: &str, folder: &Path) -> String {
    let helms_prefix = format!("{SOURCE_COMMENT}{chart_name}/");
    let mut text = String::with_capacity(output.len());
    let mut comment = String::new();
    let mut lines = output.split_inclusive('\n').peekable();
    while let Some(line) = lines.next() {
        text += line;
        if !matches!(line, "---\n" | "---\r\n") {
            continue;
        }
        if let Some(helms) = lines.next_if(|next| next.starts_with(&helms_prefix)) {
            let template = helms[helms_prefix.len()..].trim_end();
            comment = real_comment(folder, template).unwrap_or(helms.to_owned());
        }
        text += &comment;
    }
    text
}

/// Returns `None` for a template that is not at this path, as in a packaged or aliased subchart.
fn real_comment(folder: &Path, template: &str) -> Option<String> {
    let path = folder.join(template);
    let path = path.strip_prefix(".").unwrap_or(&path);
    // Escape the path, because a line break in it would end the comment.
    let shown = printable(&path.to_string_lossy());
    disk::is_file(path).then(|| format!("{SOURCE_COMMENT}{shown}\n"))
}

#[test]
fn any_chart_name_gives_a_valid_release_name() {
    assert_eq!(release_name("widget-operator"), "widget-operator");
    assert_eq!(release_name("--My_Chart.é"), "my-chart");
    assert_eq!(release_name(&"a".repeat(60)), "a".repeat(53));
    assert_eq!(release_name("é"), "release");
}
