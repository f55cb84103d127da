//! The `config.yaml` at the root of an OperatorHub repository, which exempts packages from checks.

use super::form::{Form, optional, required};
use crate::model::view::{List, Text, views};

pub const FILE: &str = "config.yaml";

const WAIVER: Form = Form::Open(&[
    required("name", Form::Text),
    optional("ignore_operators", Form::List(&Form::Text)),
]);
pub const FORM: Form = Form::Open(&[optional("tests", Form::List(&WAIVER))]);

views! {
    RepositoryConfig {
        waivers: List<Waiver> = "tests";
    }

    /// An item of `tests`, which exempts some packages from one check of OperatorHub's pipeline.
    Waiver {
        check: Text = "name";
        /// Regular expressions that match the start of an exempt package's folder name.
        patterns: List<Text> = "ignore_operators";
    }
}
