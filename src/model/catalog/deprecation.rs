//! What a package tells its users to move away from.

use super::Schema;
use crate::model::view::{List, Text, views};

views! {
    /// An `olm.deprecations` blob.
    Deprecations {
        package: Text = "package";
        entries: List<Deprecation> = "entries";
    }

    /// Of a channel, a release or the whole package.
    Deprecation {
        target_schema_name: Text = "reference"."schema";
        /// The package itself is not named.
        target_name: Text = "reference"."name";
        message: Text = "message";
    }
}

/// What can be deprecated in a package.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Subject<'a> {
    Package,
    Channel(&'a str),
    Release(&'a str),
}

impl<'a> Deprecation<'a> {
    pub fn subject(self) -> Option<Subject<'a>> {
        let name = self.target_name().or_empty();
        match self.target_schema()? {
            Schema::Package => Some(Subject::Package),
            Schema::Channel => Some(Subject::Channel(name)),
            Schema::Bundle => Some(Subject::Release(name)),
            Schema::Deprecations => None,
        }
    }

    pub fn target_schema(self) -> Option<Schema> {
        Schema::named(self.target_schema_name().get()?)
    }
}
