//! What every object starts with.

use crate::model::view::{Dict, List, Text, views};

views! {
    Header in "core.Service" {
        api_version: Text = "apiVersion";
        kind: Text = "kind";
        meta: Meta = "metadata";
    }

    Meta in "meta.ObjectMeta" {
        name: Text = "name";
        generate_name: Text = "generateName";
        namespace: Text = "namespace";
        labels: Dict<Text> = "labels";
        annotations: Dict<Text> = "annotations";
        finalizers: List<Text> = "finalizers";
    }
}

/// Labels or annotations, or the pairs of a Service's selector.
pub type Labels<'a> = Dict<'a, Text<'a>>;
