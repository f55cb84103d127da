//! Warns about settings that are accepted as given, but are probably mistakes.

use super::Config;
use crate::finding::common::credential_in_setting;
use crate::finding::{Code, Finding};
use crate::model::kube;
use crate::model::olm::draft::CREATED_AT;
use crate::model::olm::openshift::OpenShiftRange;
use crate::text::secret::is_plain_credential;

/// A setting's value, with a test of its expected format and a description of that format.
struct Expectation<'a> {
    key: &'static str,
    value: Option<&'a str>,
    is_met: fn(&str) -> bool,
    wanted: &'static str,
}

impl Config {
    pub fn doubts(&self) -> Vec<Finding> {
        let mut doubts = Vec::new();
        for expected in self.expectations() {
            if let Some(value) = expected.value
                && !value.is_empty()
                && !(expected.is_met)(value)
            {
                let key = expected.key;
                let cause = format!("`{key}` is `{value}`, which looks wrong but is used as given");
                let fix = format!("make it {}", expected.wanted);
                doubts.push(Code::SettingDoubtful.at(self.pos(key), cause).help(fix));
            }
        }
        doubts.extend(self.unused_date());
        // Check `dockerfileLabels` for credentials here, as no bundle rule sees those labels.
        for (key, value) in &self.dockerfile_labels {
            if is_plain_credential(key, value) {
                doubts.push(credential_in_setting(
                    self.entry_pos("dockerfileLabels", key),
                    format!("`{key}`"),
                ));
            }
        }
        doubts
    }

    /// Warns if `csv.annotations` sets `createdAt`, since generation always overwrites that value.
    fn unused_date(&self) -> Option<Finding> {
        self.csv.annotations.get(CREATED_AT)?;
        let cause = format!("`{CREATED_AT}` in `csv.annotations` has no effect");
        let fix = "remove it: the date changes only when the bundle does, \
                   and `SOURCE_DATE_EPOCH` sets it";
        let pos = self.entry_pos("csv.annotations", CREATED_AT);
        Some(Code::SettingUnused.at(pos, cause).help(fix))
    }

    fn expectations(&self) -> [Expectation<'_>; 3] {
        [
            Expectation {
                key: "csv.containerImage",
                value: self.csv.container_image.as_deref(),
                is_met: is_auto_or_image,
                wanted: "`auto` or an image",
            },
            Expectation {
                key: "csv.replaces",
                value: self.csv.replaces.as_deref(),
                is_met: is_auto_or_release,
                wanted: "`auto`, a whole version or a CSV's name",
            },
            Expectation {
                key: "openshiftVersions",
                value: self.openshift_versions.as_deref(),
                is_met: is_openshift_range,
                wanted: OpenShiftRange::FORMS,
            },
        ]
    }
}

fn is_auto_or_image(text: &str) -> bool {
    if text == "auto" {
        return true;
    }
    text.contains(['/', ':']) && kube::is_image(text)
}

fn is_auto_or_release(text: &str) -> bool {
    text == "auto" || text.matches('.').count() >= 2
}

fn is_openshift_range(text: &str) -> bool {
    text.starts_with(['v', '=']) && OpenShiftRange::parse(text).is_some()
}
