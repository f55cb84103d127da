//! The files that configure a hub's whole repository. `config.yaml` names the hub, and waives checks.

use super::form::{Form, optional, required};
use super::hub::Hub;
use crate::model::view::{List, Text, views};

pub const FILE: &str = "config.yaml";
pub const CATEGORIES_FILE: &str = "categories.json";
pub const PLAYBOOKS_FILE: &str = "ci/pipeline-config-k8s.yaml";

const WAIVER: Form = Form::Open(&[
    required("name", Form::Text),
    optional("ignore_operators", Form::List(&Form::Text)),
]);
pub const FORM: Form = Form::Open(&[optional("tests", Form::List(&WAIVER))]);

views! {
    RepositoryConfig {
        organization: Text = "organization";
        cluster: Text = "cluster";
        waivers: List<Waiver> = "tests";
    }

    /// An item of `tests`, which exempts some packages from one check of OperatorHub's pipeline.
    Waiver {
        check: Text = "name";
        /// Regular expressions that match the start of an exempt package's folder name.
        patterns: List<Text> = "ignore_operators";
    }

    /// OperatorHub.io's `categories.json`.
    Categories {
        names: List<Text> = "categories";
    }

    /// The settings of OperatorHub.io's pipeline.
    PlaybooksConfig {
        /// The pipeline does not install a package whose name starts with one of these.
        never_installed: List<Text> = "production"."test"."installation_skip";
    }
}

impl RepositoryConfig<'_> {
    /// The hub that the repository feeds, or `None` if it is none that we know.
    pub fn hub(self) -> Option<Hub> {
        // OperatorHub.io's repository has the same `organization` as OpenShift's community one.
        if self.cluster() == "k8s" {
            return Some(Hub::OperatorHubIo);
        }
        match self.organization().get()? {
            "community-operators" => Some(Hub::Community),
            "certified-operators" => Some(Hub::Certified),
            "redhat-marketplace" => Some(Hub::Marketplace),
            _ => None,
        }
    }
}
