//! `Symptom`: something wrong on a cluster, which is a fault if it does not pass by itself.

use jiff::Timestamp;

use crate::finding::{Code, Finding};
use crate::install::snapshot::Log;
use crate::model::view::Text;
use crate::text::source::Pos;

#[derive(Clone, Debug)]
pub struct Symptom {
    /// Its cause has only names and numbers. Text from the cluster may hold a secret, so that goes
    /// into `evidence`, which is masked before it is printed.
    pub finding: Finding,
    pub subject: Subject,
    pub evidence: Vec<Evidence>,
    /// For how many seconds the symptom must last to be a fault.
    pub patience: i64,
    /// When it began, if the cluster says so.
    pub since: Option<Timestamp>,
}

/// The part of the bundle that a symptom is about.
#[derive(Clone, Debug)]
pub enum Subject {
    Nothing,
    Deployment(String),
    Container {
        deployment: String,
        name: String,
    },
    Image {
        deployment: String,
        container: String,
    },
    Object {
        kind: String,
        name: String,
    },
    Webhook(String),
    Converter {
        crd: String,
    },
    Account(String),
    Requirements,
    MinKubeVersion,
    Examples,
}

#[derive(Clone, Debug)]
pub enum Evidence {
    /// A message, and who gave it.
    Message { from: &'static str, text: String },
    /// A message that may repeat what a container printed or was given, and who gave it.
    Echo { from: &'static str, text: String },
    /// What a container printed. Its last lines are shown.
    Output(String),
}

impl Symptom {
    pub fn new(code: Code, cause: impl Into<String>, fix: impl Into<String>) -> Symptom {
        Symptom {
            finding: code.at(Pos::NONE, cause).help(fix.into()),
            subject: Subject::Nothing,
            evidence: Vec::new(),
            patience: 0,
            since: None,
        }
    }

    pub fn about(mut self, subject: Subject) -> Symptom {
        self.subject = subject;
        self
    }

    /// Adds a message as evidence, unless it is empty.
    pub fn quoting(mut self, from: &'static str, text: impl ToString) -> Symptom {
        let text = text.to_string();
        if !text.trim().is_empty() {
            self.evidence.push(Evidence::Message { from, text });
        }
        self
    }

    pub fn echoing(mut self, from: &'static str, text: impl ToString) -> Symptom {
        let text = text.to_string();
        self.evidence.push(Evidence::Echo { from, text });
        self
    }

    pub fn with_log(mut self, log: Option<&Log>) -> Symptom {
        self.evidence
            .extend(log.map(|it| Evidence::Output(it.text.clone())));
        self
    }

    pub fn after(mut self, seconds: i64) -> Symptom {
        self.patience = seconds;
        self
    }

    pub fn since(mut self, time: Text) -> Symptom {
        self.since = time.time();
        self
    }
}
