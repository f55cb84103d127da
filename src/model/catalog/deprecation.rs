//! The `olm.deprecations` blob, which marks a package, its channels or its releases as deprecated.

use super::Schema;
use crate::model::view::{List, Text, views};

views! {
    Deprecations {
        package: Text = "package";
        entries: List<Deprecation> = "entries";
    }

    /// An entry that deprecates one channel, one release or the whole package.
    Deprecation {
        target_schema_name: Text = "reference"."schema";
        /// The name of the channel or release. It is absent if the whole package is deprecated.
        target_name: Text = "reference"."name";
        message: Text = "message";
    }
}

/// What a deprecation applies to: the whole package, or a channel or release by name.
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
