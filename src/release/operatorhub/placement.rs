//! Plans a release's `release-config.yaml`: uses the bundle's own file, or generates one.

use std::collections::HashMap;
use std::path::Path;

use indexmap::{IndexMap, IndexSet};

use super::destination::Destination;
use crate::disk;
use crate::finding::{Code, Finding, Outcome, Report, choices, list};
use crate::model::catalog::template::Template;
use crate::model::catalog::{Entry, Graph, version_in_name};
use crate::model::olm::bundle::Bundle;
use crate::model::olm::channels::bare_name;
use crate::model::olm::openshift::OpenShiftVersion;
use crate::model::operatorhub::ci::{CiFile, Mapping};
use crate::model::operatorhub::hub::Hub;
use crate::model::operatorhub::release_config::{
    self, FILE, ReleaseConfig, SEMVER_CHANNELS, semver_channel,
};
use crate::project::config::{Submit, TemplateChoice};
use crate::store::bundle::folder::leads_outside;
use crate::store::bundle::strays::key_in_file;
use crate::store::operatorhub::{ConfigFile, read_catalog_template, to_config_text};
use crate::text::secret::holds_key_in_file;
use crate::text::source::Pos;
use crate::text::yaml::Node;

/// A cache of a package's basic catalog templates, each read from disk on first use.
pub struct Templates<'a> {
    package: &'a Path,
    read: HashMap<String, Node>,
}

impl<'a> Templates<'a> {
    pub fn of(package: &'a Path) -> Templates<'a> {
        Templates {
            package,
            read: HashMap::new(),
        }
    }

    /// Returns the basic template that `mapping` names. A missing or semver template is empty.
    pub fn get(&mut self, mapping: Mapping, report: &mut Report) -> Outcome<Template<'_>> {
        let name = mapping.template().or_empty();
        if !self.read.contains_key(name) {
            let mut tree = None;
            if !mapping.is_semver() {
                tree = read_catalog_template(self.package, name, report)?;
            }
            self.read.insert(name.to_owned(), tree.unwrap_or_default());
        }
        Ok(Template::of(&self.read[name]))
    }
}

/// The planned `release-config.yaml`. The `Default` value means that there will be no such file.
#[derive(Debug, Default)]
pub struct PlannedConfig {
    pub tree: Node,
    pub content: Option<Vec<u8>>,
}

pub struct ConfigPlanner<'a> {
    /// The bundle's folder, or the name of its image, which brings no `release-config.yaml`.
    pub path: &'a Path,
    pub bundle: &'a Bundle,
    pub to: &'a Destination,
    pub is_released: bool,
    pub hub: Hub,
    pub ci: CiFile<'a>,
    pub settings: &'a Submit,
}

impl ConfigPlanner<'_> {
    pub fn release_config(
        &self,
        templates: &mut Templates,
        report: &mut Report,
    ) -> Outcome<PlannedConfig> {
        let uses_templates = self.ci.linking(self.hub).uses_templates();
        let is_chosen = self.settings.chooses_placement() && uses_templates;
        if self.settings.chooses_placement() && !is_chosen {
            report.add(no_templates(self.ci, self.hub));
        }
        if !self.hub.has_templates() {
            return Ok(PlannedConfig::default());
        }

        let brought = read_config(self.path, report)?;
        if self.is_released {
            return self.released_config(brought, is_chosen, templates, report);
        }

        let is_brought = !brought.tree.is_empty() && !is_chosen;
        if is_brought {
            Ok(brought)
        } else if uses_templates {
            self.generate(ReleaseConfig::of(&brought.tree), templates, report)
        } else {
            Ok(PlannedConfig::default())
        }
    }

    /// Returns the `release-config.yaml` of a release that is already in the checkout. Fails if the
    /// bundle or the settings ask for a different one, because a release cannot be changed.
    fn released_config(
        &self,
        brought: PlannedConfig,
        is_chosen: bool,
        templates: &mut Templates,
        report: &mut Report,
    ) -> Outcome<PlannedConfig> {
        let released = read_config(&self.to.path(), report)?;
        let differs = if is_chosen && !self.to.is_in_place {
            let wanted = self.generate(ReleaseConfig::of(&brought.tree), templates, report)?;
            ReleaseConfig::of(&wanted.tree).channels()
                != ReleaseConfig::of(&released.tree).channels()
        } else {
            !brought.tree.is_empty() && brought.tree != released.tree
        };
        if differs {
            return Err(self.to.other_content(self.bundle, [FILE]).into());
        }

        if self.ci.uses_templates() && released.tree.is_empty() {
            let cause = format!(
                "the release's folder has no `{FILE}`, so the pipeline adds it to no catalog"
            );
            let fix =
                "if it is not merged yet, move it out of the checkout and submit it from there";
            report.add(
                Code::PlacementDoubtful
                    .at(self.bundle.csv(), cause)
                    .help(fix),
            );
        }
        Ok(released)
    }

    fn generate(
        &self,
        earlier: ReleaseConfig,
        templates: &mut Templates,
        report: &mut Report,
    ) -> Outcome<PlannedConfig> {
        let mut placements = Vec::new();
        for choice in self.choices()? {
            let Some(mapping) = self.ci.mapping(&choice.name) else {
                return Err(unmapped(&choice.name, self.ci).into());
            };
            report.extend(self.outside_range(mapping));
            if mapping.is_semver() {
                placements.push(self.in_semver(&choice, report)?);
            } else {
                let template = templates.get(mapping, report)?;
                placements.extend(self.in_basic(&choice, template, report)?);
            }
        }

        let tree = release_config::new_file(placements, earlier);
        Ok(PlannedConfig {
            content: Some(to_config_text(&tree)),
            tree,
        })
    }

    fn choices(&self) -> Result<Vec<TemplateChoice>, Finding> {
        if !self.settings.templates.is_empty() {
            return Ok(self.settings.templates.clone());
        }
        let names: IndexSet<_> = self.ci.template_names().collect();
        if names.is_empty() {
            let cause = "the package uses catalog templates, but maps none";
            let fix = "list them under `fbc.catalog_mapping`, each with `template_name`, `type` \
                       and `catalog_names`";
            return Err(Code::SubmissionUnclear
                .at(self.ci.fbc_enabled(), cause)
                .help(fix));
        }
        let choice = |name: &str| TemplateChoice {
            name: name.to_owned(),
            ..TemplateChoice::default()
        };
        Ok(names.into_iter().map(choice).collect())
    }

    /// Returns the channels that the user's settings choose for a template, which may be none.
    fn chosen_channels<'c>(&'c self, choice: &'c TemplateChoice) -> IndexSet<&'c str> {
        let names = if choice.channels.is_empty() {
            &self.settings.channels
        } else {
            &choice.channels
        };
        names
            .iter()
            .map(|it| bare_name(it))
            .filter(|it| !it.is_empty())
            .collect()
    }

    fn channels<'c>(&'c self, choice: &'c TemplateChoice) -> IndexSet<&'c str> {
        let chosen = self.chosen_channels(choice);
        if chosen.is_empty() {
            self.bundle.metadata.channels().collect()
        } else {
            chosen
        }
    }

    fn in_semver(&self, choice: &TemplateChoice, report: &mut Report) -> Result<Node, Finding> {
        let wanted = self.channels(choice);
        let matched: IndexSet<_> = wanted.iter().filter_map(|it| semver_channel(it)).collect();
        let unmatched: Vec<_> = wanted
            .iter()
            .filter(|it| semver_channel(it).is_none())
            .collect();
        if matched.is_empty() || !unmatched.is_empty() {
            let name = &choice.name;
            let cause = format!(
                "semver template `{name}` can have no channel {}",
                choices(unmatched)
            );
            let fix = format!(
                "choose among {}, as in `--template {name}=Stable`, or under `submit.templates`",
                list(SEMVER_CHANNELS)
            );
            if !self.chosen_channels(choice).is_empty() {
                return Err(Code::SubmissionUnclear.at(Pos::NONE, cause).help(fix));
            }
            let place = self.bundle.metadata.channels_text();
            if matched.is_empty() {
                return Err(Code::SubmissionUnclear.at(place, cause).help(fix));
            }
            report.add(Code::PlacementDoubtful.at(place, cause).help(fix));
        }
        Ok(release_config::semver_placement(
            &choice.name,
            matched.into_iter().collect(),
        ))
    }

    /// Returns the `release-config.yaml` entries for a basic template: one for each replaced
    /// release, because the release may replace a different head in each channel.
    fn in_basic(
        &self,
        choice: &TemplateChoice,
        template: Template,
        report: &mut Report,
    ) -> Result<Vec<Node>, Finding> {
        let csv = self.bundle.csv();
        let named = choice.replaces.as_deref().or(csv.replaces().get());
        let named = named.filter(|it| !it.is_empty());
        let mut channels_by_replaced: IndexMap<Option<&str>, Vec<&str>> = IndexMap::new();
        for channel in self.channels(choice) {
            let mut replaced = named;
            if named.is_none()
                && let Some(head) = self.head_to_replace(template, channel)
            {
                self.report_choice(head, &choice.name, channel, report)?;
                replaced = head.name().get();
            }
            channels_by_replaced
                .entry(replaced)
                .or_default()
                .push(channel);
        }

        let mut placements = Vec::new();
        for (replaced, channels) in channels_by_replaced {
            let default = self.bundle.metadata.default_channel();
            // OperatorHub's pipeline reads `defaultChannel` only when it creates the template.
            let default = default.filter(|it| !template.is_set() && channels.contains(it));
            let place = csv.replaces().node().pos;
            let replaces = replaced.map(|it| Node::from(it).placed(place));
            placements.push(release_config::basic_placement(
                &choice.name,
                channels,
                default,
                replaces,
                csv,
            ));
        }
        Ok(placements)
    }

    /// Returns the channel head that the new release must replace, because opm rejects a channel
    /// with two heads. `olm.skipRange` is ignored, as it does not affect which entry is the head.
    fn head_to_replace<'t>(&self, template: Template<'t>, channel: &str) -> Option<Entry<'t>> {
        let csv = self.bundle.csv();
        let channel = template.channel(channel)?;
        let entries = || channel.entries().iter();
        let is_known = entries().any(|it| it.name() == csv.name() || it.follows(csv.name()));
        let head = Graph::of(channel).head().filter(|_| !is_known)?;
        // Skipping the head is enough only if the CSV also skips every older entry.
        let is_alone = entries().all(|it| csv.skips().contains(it.name().or_empty()));
        (!is_alone).then_some(head)
    }

    fn report_choice(
        &self,
        head: Entry,
        template: &str,
        channel: &str,
        report: &mut Report,
    ) -> Result<(), Finding> {
        let csv = self.bundle.csv();
        let name = head.name();
        if version_in_name(name.or_empty()).is_some_and(|it| Some(it) >= csv.version()) {
            let cause = format!(
                "the CSV replaces nothing, and is not above `{name}`, the head of channel \
                 `{channel}` in `{template}`"
            );
            let fix = "raise the version, or choose other templates or channels with `--template \
                       NAME=CHANNEL`";
            return Err(Code::SubmissionUnclear
                .at(csv.version_text(), cause)
                .help(fix)
                .note(name, "the head is here"));
        }
        let cause = format!(
            "the CSV replaces nothing, so in `{template}` it replaces `{name}`, the head of \
             channel `{channel}`"
        );
        let fix = "set `spec.replaces` to say so yourself";
        report.add(
            Code::PlacementDoubtful
                .at(name, cause)
                .help(fix)
                .recurring(),
        );
        Ok(())
    }

    fn outside_range(&self, mapping: Mapping) -> Option<Finding> {
        let range = self.bundle.metadata.openshift_range()?;
        let catalogs = mapping.catalogs().strs();
        let outside: Vec<_> = catalogs
            .filter(|it| OpenShiftVersion::parse(it).is_some_and(|it| !range.contains(it)))
            .collect();
        let cause = format!(
            "`{}` takes the release to {}, outside its `com.redhat.openshift.versions`",
            mapping.template(),
            list(&outside)
        );
        let fix = "name the templates that it goes to, with `--template` or `submit.templates`";
        (!outside.is_empty()).then(|| {
            Code::PlacementDoubtful
                .at(mapping.template(), cause)
                .help(fix)
                .recurring()
        })
    }
}

/// Reads `release-config.yaml`. Rejects a private key in it, or a symlink that leaves `folder`.
fn read_config(folder: &Path, report: &mut Report) -> Outcome<PlannedConfig> {
    let path = folder.join(FILE);
    let shown = path.to_string_lossy();
    if disk::is_link(&path) && !disk::lies_within(&path, folder) {
        return Err(leads_outside(report.sources.mention(shown), &path).into());
    }
    let Some(file) = ConfigFile::read(&path, &mut report.sources)? else {
        return Ok(PlannedConfig::default());
    };
    if holds_key_in_file(&file.original.bytes) {
        return Err(key_in_file(report.sources.mention(shown.clone()), &shown).into());
    }
    Ok(PlannedConfig {
        tree: file.tree,
        content: Some(file.original.bytes),
    })
}

fn unmapped(template: &str, ci: CiFile) -> Finding {
    let cause = format!("`ci.yaml` maps no template `{template}`");
    let fix = format!(
        "give `--template` or `submit.templates` one that it maps: {}",
        list(ci.template_names())
    );
    Code::SubmissionUnclear.at(ci.mappings(), cause).help(fix)
}

fn no_templates(ci: CiFile, hub: Hub) -> Finding {
    let cause = "templates or their channels are chosen, but the package uses no catalog templates";
    let fix = if hub.has_templates() {
        "remove the setting, or start a new package with `--start-with basic-template`".to_owned()
    } else {
        format!("leave the setting out for {hub}, which takes the bundle's own channels")
    };
    Code::SettingUnused.at(ci, cause).help(fix)
}
