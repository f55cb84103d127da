//! The properties and dependencies of a bundle, in its metadata and in a catalog.

use crate::model::view::{Any, Text, views};

views! {
    /// A property or a dependency. Which fields its value has depends on its type.
    Property {
        type_name: Text = "type";
        value: Any = "value";
        package: Text = "value"."packageName";
        version: Text = "value"."version";
        version_range: Text = "value"."versionRange";
        release: Text = "value"."release";
        group: Text = "value"."group";
        kind: Text = "value"."kind";
        label: Text = "value"."label";
    }
}
