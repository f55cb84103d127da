//! Decides what an install does about the release of ours that a cluster already has.

use super::catalog::entry_of;
use super::diagnose::State;
use super::marks::{self, Attempt, Release};
use super::snapshot::Snapshot;
use super::source::Source;
use crate::finding::{Code, Finding, Outcome, Report, shell_quoted};
use crate::model::catalog::{Edge, Entry, edit};
use crate::model::olm::OlmVersion;
use crate::model::olm::csv::Csv;
use crate::model::olm::range::Range;
use crate::text::source::Pos;
use crate::text::yaml::Node;

#[derive(Debug)]
pub enum Course {
    First,
    /// Removes a first install that has failed, and begins again.
    Afresh,
    /// The cluster has this very bundle, so it is only watched and tried.
    Keep(Release),
    Upgrade {
        from: Release,
    },
    /// Takes a failed upgrade back, and upgrades again from the release that ran before it.
    Retry {
        from: Release,
    },
}

/// A `Course`, and the channel entry with which OLM will take it.
pub struct Decision {
    pub course: Course,
    pub entry: Node,
}

impl Course {
    /// The release that runs, and must go on running if the install fails.
    pub fn running(&self) -> Option<&Release> {
        match self {
            Course::Upgrade { from } | Course::Retry { from } => Some(from),
            Course::First | Course::Afresh | Course::Keep(_) => None,
        }
    }
}

pub fn decide(
    source: &Source,
    snapshot: &Snapshot,
    state: &State,
    report: &mut Report,
) -> Outcome<Decision> {
    let csv = source.bundle.csv();
    let mut entry = entry_of(csv);
    let course = course_for(source, Entry::of(&entry), snapshot, state)?;

    if let Some(from) = course.running() {
        // Going back to the release that ran before a failed upgrade needs no edge.
        if from.name == csv.name() && from.bundle != source.image {
            return Err(same_version(from, snapshot).into());
        }
        if from.name != csv.name() && !leads_from(Entry::of(&entry), from) {
            if !passes_over_failure(Entry::of(&entry), snapshot) {
                report.add(missing_edge(csv, from));
            }
            report.stop_on_errors()?;
            let mut skips: Vec<_> = csv.skips().strs().collect();
            skips.push(&from.name);
            edit::set_edge(&mut entry, Edge::Skips, skips);
        }
    }
    Ok(Decision { course, entry })
}

fn course_for(
    source: &Source,
    entry: Entry,
    snapshot: &Snapshot,
    state: &State,
) -> Result<Course, Finding> {
    let Some(request) = snapshot.request() else {
        return match snapshot.newest_csv() {
            Some(csv) if marks::is_ours(csv.live()) => Ok(Course::Afresh),
            Some(csv) => Err(not_ours(
                csv.live().kind().or_empty(),
                csv.live().name(),
                snapshot,
            )),
            None => Ok(Course::First),
        };
    };
    let Some(current) = Release::of(request).filter(|_| marks::is_ours(request)) else {
        return Err(not_ours(
            request.kind().or_empty(),
            request.name(),
            snapshot,
        ));
    };
    if request.is_being_deleted() {
        return Ok(Course::Afresh);
    }

    let (is_well, has_symptoms) = match state {
        State::Unfinished(stage) => (false, !stage.symptoms.is_empty()),
        State::Well | State::Untried => (true, false),
    };
    let mut deployments = snapshot.deployments().peekable();
    let has_deployments = deployments.peek().is_some();
    let is_up = has_deployments && deployments.all(|it| it.is_rolled_out());
    let mut statuses = snapshot
        .operator_pods()
        .into_iter()
        .flat_map(|pod| pod.statuses());
    let has_crashed = statuses.any(|it| {
        it.last_exit()
            .is_some_and(|exit| exit.code().get() != Some(0))
    });
    // An attempt that was interrupted may have come to work since, and be in use.
    let works = is_well || (is_up && !has_symptoms && !has_crashed);

    let attempt = if has_deployments || snapshot.installed_release().is_some() {
        Attempt::of(request).filter(|_| !works)
    } else {
        Some(Attempt::FirstInstall)
    };
    let is_same = current.bundle == source.image;
    // OLM v0 deletes the old CSV as soon as the new pods are available.
    let is_still_there =
        |old: &Release| snapshot.site.olm == OlmVersion::V1 || snapshot.csv(&old.name).is_some();

    Ok(match attempt {
        _ if is_same && !has_symptoms => Course::Keep(current),
        // A release that failed only a trial may be in use, so it is upgraded if it can be.
        Some(Attempt::FirstInstall)
            if is_up && entry.name() != current.name.as_str() && leads_from(entry, &current) =>
        {
            Course::Upgrade { from: current }
        }
        Some(Attempt::FirstInstall) => Course::Afresh,
        Some(Attempt::UpgradeFrom(old)) if is_still_there(&old) => Course::Retry { from: old },
        _ if is_same => Course::Keep(current),
        _ => Course::Upgrade { from: current },
    })
}

fn leads_from(entry: Entry, release: &Release) -> bool {
    let range = entry.skip_range().or_empty().parse::<Range>().ok();
    let is_in_range = range
        .zip(release.semver())
        .is_some_and(|(range, version)| range.contains(&version));
    entry.follows(&release.name) || is_in_range
}

/// Whether the entry upgrades from either end of an upgrade that failed, as its correction would.
fn passes_over_failure(entry: Entry, snapshot: &Snapshot) -> bool {
    let Some(request) = snapshot.request() else {
        return false;
    };
    match (Attempt::of(request), Release::of(request)) {
        (Some(Attempt::UpgradeFrom(old)), Some(failed)) => {
            leads_from(entry, &old) || leads_from(entry, &failed)
        }
        _ => false,
    }
}

/// A warning if the bundle leaves its edges to a catalog, and an error if its own edges or its
/// version rule the upgrade out.
fn missing_edge(csv: Csv, from: &Release) -> Finding {
    let (new, old) = (csv.name(), &from.name);
    let declared = Edge::ALL
        .map(|edge| edge.in_csv(csv))
        .into_iter()
        .find(|it| !it.is_empty());
    if csv.version() < from.semver() {
        let cause =
            format!("`{new}` is older than `{old}`, which runs, and OLM does not downgrade");
        let fix = "run `bundlesmith bundle uninstall` first, which keeps users' resources";
        return Code::UpgradeNoEdge.at(csv.version_text(), cause).help(fix);
    }
    match declared {
        Some(edge) => {
            let cause = format!("`{new}` does not upgrade from `{old}`, which runs");
            let fix = "install the releases between them first, or add the running one to `skips`";
            Code::UpgradeNoEdge.at(edge, cause).help(fix)
        }
        None => {
            let cause = format!(
                "`{new}` names no release that it upgrades from, so this install adds an edge \
                 from `{old}`"
            );
            let fix = format!(
                "generate it with `--replaces {}`, unless your catalogs add that edge",
                from.version
            );
            Code::UpgradeEdgeAdded.at(csv, cause).help(fix)
        }
    }
}

fn same_version(running: &Release, snapshot: &Snapshot) -> Finding {
    let cause = format!(
        "`{}` runs already, from a different bundle, and OLM upgrades only to a new version",
        running.name
    );
    let fix = format!(
        "raise the version, or run `bundlesmith bundle uninstall {} --namespace {}` first, which \
         keeps users' resources",
        shell_quoted(&snapshot.site.package),
        snapshot.site.namespace
    );
    let finding = Code::InstallConflict.at(Pos::NONE, cause).help(fix);
    finding.note(
        Pos::NONE,
        format!("it was installed from `{}`", running.bundle),
    )
}

pub fn not_ours(kind: &str, name: &str, snapshot: &Snapshot) -> Finding {
    let cause = format!(
        "`{}` is installed by {kind} `{name}`, which bundlesmith did not create",
        snapshot.site.package
    );
    let fix = "remove it with the tool that installed it, such as `operator-sdk cleanup \
               --delete-crds=false`, or kubectl";
    Code::InstallConflict.at(Pos::NONE, cause).help(fix)
}
