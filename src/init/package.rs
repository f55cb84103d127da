//! Finds the package's name.

use std::fmt;
use std::path::Path;

use super::source::Source;
use super::survey::Survey;
use crate::disk;
use crate::model::kube::{Kind, Object};
use crate::model::olm::layout::csv_file_name;
use crate::project::base::USUAL_DIR;
use crate::project::chart;
use crate::text::source::{Pos, Sources};

pub struct Package {
    pub name: String,
    pub origin: Origin,
}

/// Where a package's name was found. It displays as a phrase that follows "from".
#[derive(Clone, Copy)]
pub enum Origin {
    Flag,
    Committed,
    Makefile,
    Project,
    Base,
    Chart,
    Deployment,
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Origin::Flag => "--package",
            Origin::Committed => "the committed bundle",
            Origin::Makefile => "the Makefile",
            Origin::Project => "PROJECT",
            Origin::Base => "the base CSV",
            Origin::Chart => "Chart.yaml",
            Origin::Deployment => "the name of a Deployment, so check it",
        })
    }
}

/// Returns the name from the most reliable place that has one. `objects` are those of `source`.
pub fn find(survey: &Survey, source: &Source, objects: &[Object]) -> Option<Package> {
    let committed = survey.committed.as_ref().and_then(|it| it.package());
    let names = [
        (Origin::Flag, survey.request.package.clone()),
        (Origin::Committed, committed.map(str::to_owned)),
        (Origin::Makefile, survey.makefile.package()),
        (Origin::Project, survey.project.package(&None)),
        (Origin::Base, of_csv(objects).or_else(of_base_file)),
        (Origin::Chart, of_chart(source)),
        (Origin::Deployment, of_deployment(objects)),
    ];
    names.into_iter().find_map(|(origin, name)| {
        let name = name.filter(|name| !name.is_empty())?;
        Some(Package { name, origin })
    })
}

fn of_csv(objects: &[Object]) -> Option<String> {
    let csv = objects.iter().find(|object| object.kind == Kind::Csv)?;
    let (package, _) = csv.name().split_once(".v")?;
    Some(package.to_owned())
}

fn of_base_file() -> Option<String> {
    let suffix = csv_file_name("");
    let files = disk::entries(&Path::new(USUAL_DIR).join("bases"));
    let names = files.iter().filter_map(|file| {
        let name = disk::name_of(file);
        name.strip_suffix(&suffix).map(str::to_owned)
    });
    names.min()
}

fn of_chart(source: &Source) -> Option<String> {
    let Source::Chart(helm) = source else {
        return None;
    };
    chart::name_in(&helm.chart, Pos::NONE, &mut Sources::default()).ok()
}

fn of_deployment(objects: &[Object]) -> Option<String> {
    let deployment = objects.iter().find(|it| it.kind == Kind::Deployment)?;
    let name = deployment.name();
    let name = name.strip_suffix("-manager").unwrap_or(name);
    let name = name.strip_suffix("-controller").unwrap_or(name);
    Some(name.to_owned())
}
