//! Checks that OLM would install a bundle, and prints the objects that it would create.

use crate::check;
use crate::finding::{Code, Finding, Outcome, Report, list};
use crate::model::kube;
use crate::model::kube::syntax::names;
use crate::model::olm;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::csv::Csv;
use crate::model::olm::install::Install;
pub use crate::model::olm::install::{Certs, Options};
use crate::text::source::Pos;
use crate::text::yaml::{self, Node};

pub fn render(bundle: &Bundle, options: &Options, report: &mut Report) -> Outcome<Vec<Node>> {
    check_installable(bundle, options, report)?;
    let install = Install::new(bundle, options);
    if install.leaves_keys_empty() {
        let cause = "OLM v0 supplies each certificate, key and `caBundle` when it installs, \
                     so they are empty here";
        report.add(Code::OlmSuppliesKeys.at(Pos::NONE, cause));
    }
    Ok(install.objects())
}

/// Fails if OLM would refuse to install the bundle in this way, before it creates anything.
pub fn check_installable(bundle: &Bundle, options: &Options, report: &mut Report) -> Outcome<()> {
    for target in &options.targets {
        check_namespace(target)?;
    }
    check_namespace(&options.namespace)?;

    report.extend(check::before_rendering(bundle, options.olm));
    check_install_mode(bundle.csv(), options, report);
    report.stop_on_errors()
}

pub fn check_namespace(name: &str) -> Result<(), Finding> {
    if names::is_dns_label(name) {
        return Ok(());
    }
    let cause = format!("`{name}` is not a namespace's name");
    let fix = "use lower-case letters, digits and `-`";
    Err(Code::Usage.at(Pos::NONE, cause).help(fix))
}

fn check_install_mode(csv: Csv, options: &Options, report: &mut Report) {
    let supported = csv.supported_modes();
    let needed = olm::needed_modes(&options.namespace, &options.targets);
    let Some(missing) = needed.iter().find(|mode| !supported.contains(mode)) else {
        return;
    };

    let cause = format!(
        "this install needs the mode `{missing}`, and the bundle supports {}",
        list(supported)
    );
    let fix = "set `--target-namespaces` to the install namespace for OwnNamespace, \
               to one other for SingleNamespace, to several for MultiNamespace, \
               or to none for AllNamespaces";
    report.add(
        Code::ModeUnsupported
            .at(csv.install_modes(), cause)
            .help(fix),
    );
}

pub fn to_yaml(objects: &[Node]) -> String {
    let mut stream = String::new();
    for object in objects {
        stream.push_str("---\n");
        stream.push_str(&yaml::write(object));
    }
    stream
}

pub fn to_json(objects: Vec<Node>) -> String {
    yaml::to_json_pretty(&kube::list_of(objects)) + "\n"
}
