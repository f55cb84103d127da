//! Implements `csv.replaces: auto`: finds the highest lower release that shares a channel.

use crate::disk;
use crate::finding::{Code, Finding, Outcome, Report};
use crate::model::catalog::{Package, Rank, Ranks};
use crate::model::kube::{self, Object, ObjectView};
use crate::model::olm::bundle::Bundle;
use crate::model::olm::csv::Csv;
use crate::model::olm::draft::Part;
use crate::model::olm::layout;
use crate::project::config::Config;
use crate::store::catalog::folder::{Catalog, Purpose};
use crate::store::operatorhub::Checkout;
use crate::text::source::Sources;
use crate::text::yaml::Node;

/// Sets the CSV's `replaces` if the settings say `auto`, from the catalogs and hubs that they name.
pub fn replace_previous(bundle: &mut Bundle, config: &Config, report: &mut Report) -> Outcome<()> {
    if !is_wanted(bundle, config) {
        return Ok(());
    }
    let mut catalogs = Vec::new();
    for catalog in &config.release.catalogs {
        // A catalog that does not exist yet has no releases.
        if disk::exists(&catalog.path) {
            let path = &catalog.path;
            catalogs.push(Catalog::read_folder_or_template(
                path,
                Purpose::Read,
                report,
            )?);
        }
    }
    replace_previous_in(&Vec::from_iter(&catalogs), None, bundle, config, report)
}

/// Like `replace_previous`, for a caller that has read the settings' catalogs. A release that is
/// `published` keeps its value, although a backport may have been released below it since.
pub fn replace_previous_in(
    catalogs: &[&Catalog],
    published: Option<Csv>,
    bundle: &mut Bundle,
    config: &Config,
    report: &mut Report,
) -> Outcome<()> {
    if !is_wanted(bundle, config) {
        return Ok(());
    }
    if config.release.catalogs.is_empty() && config.release.submit_to.is_empty() {
        return Err(nowhere_to_look(config).into());
    }

    if let Some(csv) = published {
        set_replaces(bundle, csv.replaces().or_empty(), config);
        return Ok(());
    }

    let mut search = Search::new(bundle);
    for catalog in catalogs {
        search.look_in_catalog(&catalog.package(bundle.metadata.package()));
    }
    for index in 0..config.release.submit_to.len() {
        if search.highest.is_none() {
            let hub = config.open_hub(index, &mut report.sources)?;
            if !hub.forbids_edges(bundle.metadata.package(), &mut report.sources)? {
                search.look_in_hub(&hub, &mut report.sources);
            }
        }
    }

    // Without the published CSV, the one in the output folder shows what a release replaced.
    let kept = search.is_released.then(|| replaces_on_disk(bundle, config));
    let name = kept.flatten().or(search.highest.map(|(_, name)| name));
    set_replaces(bundle, &name.unwrap_or_default(), config);
    Ok(())
}

/// Sets the CSV's `replaces`, or removes it if `name` is empty. Findings point at the setting.
fn set_replaces(bundle: &mut Bundle, name: &str, config: &Config) {
    let value = Node::from(name).placed(config.pos("csv.replaces"));
    bundle.draft.set(Part::Replaces, value);
}

/// Whether `auto` is asked for, and no patch of the CSV has set a value of its own.
fn is_wanted(bundle: &Bundle, config: &Config) -> bool {
    config.replaces_previous() && bundle.csv().replaces().is_empty()
}

struct Search<'a> {
    bundle: &'a Bundle,
    own_rank: Option<Rank>,
    highest: Option<(Rank, String)>,
    /// Whether the bundle's own release has been seen.
    is_released: bool,
}

impl<'a> Search<'a> {
    fn new(bundle: &'a Bundle) -> Search<'a> {
        Search {
            bundle,
            own_rank: Rank::of_csv(bundle.csv()),
            highest: None,
            is_released: false,
        }
    }

    fn look_in_catalog(&mut self, package: &Package) {
        let ranks = Ranks::of(package);
        let own_channels = self.bundle.metadata.channels();
        for channel in own_channels.filter_map(|name| package.channel(name)) {
            for entry in channel.entries() {
                let name = entry.name().or_empty();
                self.consider(name, ranks.get(name));
            }
        }
    }

    fn look_in_hub(&mut self, checkout: &Checkout, sources: &mut Sources) {
        let releases = checkout.releases_of(self.bundle.metadata.package(), sources);
        for release in &releases.read {
            if self.bundle.metadata.channels().any(|it| release.is_in(it)) {
                self.consider(release.name(), Rank::of_csv(release.csv()));
            }
        }
    }

    /// A release that the CSV skips is passed over, since OLM v0 would cut the channel off there.
    fn consider(&mut self, name: &str, rank: Option<Rank>) {
        let csv = self.bundle.csv();
        self.is_released |= name == csv.name();
        if rank < self.own_rank && !csv.skips().contains(name) {
            let candidate = rank.map(|rank| (rank, name.to_owned()));
            self.highest = self.highest.take().max(candidate);
        }
    }
}

/// The `replaces` of the CSV in the output folder, if that CSV is of the same release.
fn replaces_on_disk(bundle: &Bundle, config: &Config) -> Option<String> {
    let path = layout::csv_path(bundle.metadata.package());
    let mut sources = Sources::default();
    let start = disk::read(&config.bundle_dir().join(path), &mut sources).ok()?;
    let object = Object::new(kube::read_tree(start, &sources).ok()?);
    let csv = Csv::assume(&object);
    (csv.name() == bundle.csv().name()).then(|| csv.replaces().to_string())
}

fn nowhere_to_look(config: &Config) -> Finding {
    let cause =
        "`replaces` is `auto`, but the settings name no place that has the earlier releases";
    Code::InvalidSetting
        .at(config.pos("csv.replaces"), cause)
        .help("list your catalogs under `release.catalogs`, or a hub's checkout under `release.submitTo`")
}
