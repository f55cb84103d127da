//! How often `validate` and the server agreed.

use std::fmt;
use std::fs;
use std::path::{Path, PathBuf};

use bundlesmith::Finding;

use super::part::{Files, Row};
use crate::api_client::Refusal;

/// Errors for what OLM refuses, or for what must not be published. The server is no judge of them.
fn not_the_servers(row: Row) -> &'static [&'static str] {
    match row {
        Row::Crds => &["conversion-crd", "crd-not-owned"],
        Row::Deployments => &["csv-invalid"],
        Row::Shipped => &["private-key"],
        Row::Csv => &["webhook-forbidden-rule", "webhook-unreachable"],
        Row::Samples => &[],
    }
}

pub struct Trial {
    pub slip: String,
    pub server: Result<(), Refusal>,
    pub errors: Vec<Finding>,
    pub files: Files,
}

pub struct Tally {
    row: Row,
    folder: PathBuf,
    pub slips: u64,
    refused: u64,
    missed: u64,
    false_alarms: u64,
}

impl Tally {
    pub fn new(row: Row) -> Tally {
        let scratch = Path::new(env!("CARGO_TARGET_TMPDIR"));
        let folder = scratch.join("slips").join(row.name());
        if folder.exists() {
            fs::remove_dir_all(&folder).unwrap();
        }
        Tally {
            row,
            folder,
            slips: 0,
            refused: 0,
            missed: 0,
            false_alarms: 0,
        }
    }

    pub fn add(&mut self, trial: Trial) {
        self.slips += 1;
        if let Err(refusal) = &trial.server {
            self.refused += 1;
            if trial.errors.is_empty() {
                self.missed += 1;
                self.save("missed", &trial, refusal);
            }
            return;
        }

        let mut errors = trial.errors.iter();
        if let Some(alarm) = errors.find(|it| !not_the_servers(self.row).contains(&it.code)) {
            self.false_alarms += 1;
            self.save("false-alarm", &trial, &alarm.to_string());
        }
    }

    fn save(&self, verdict: &str, trial: &Trial, reason: &str) {
        let name = format!("{verdict}-{}", self.slips);
        println!("{name}: {:.300}\n    {reason:.500}", trial.slip);

        for (path, content) in &trial.files {
            let file = self.folder.join(&name).join(path);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, content).unwrap();
        }
    }

    /// At least 98% caught, and no false alarm.
    pub fn is_good_enough(&self) -> bool {
        self.refused > 0 && self.missed * 50 <= self.refused && self.false_alarms == 0
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}: {} slips, {} refused by the server, {} of those caught, {} false alarms",
            self.row.name(),
            self.slips,
            self.refused,
            self.refused - self.missed,
            self.false_alarms
        )
    }
}
