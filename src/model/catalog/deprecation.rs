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

impl Deprecation<'_> {
    pub fn target_schema(self) -> Option<Schema> {
        Schema::named(self.target_schema_name().get()?)
    }
}
