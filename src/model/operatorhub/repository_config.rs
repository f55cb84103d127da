//! `config.yaml`, at the top of the repository.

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

    /// Lets some packages off one check.
    Waiver {
        check: Text = "name";
        /// Regular expressions for the start of a package's folder name.
        patterns: List<Text> = "ignore_operators";
    }
}
