//! Reads the `+kubebuilder:object:root` and `+kubebuilder:resource` markers on a Go type.

use super::go::{Declared, Marker};
use super::values::parse_pairs;

/// Whether a Go type is a custom resource: it has the root marker and is not a list with `Items`.
pub fn is_root(declared: &Declared) -> bool {
    let is_list = declared.fields().iter().any(|field| field.name == "Items");
    !is_list && declared.markers.iter().any(says_root)
}

fn says_root(marker: &Marker) -> bool {
    let rest = marker.text.strip_prefix("kubebuilder:object:root");
    rest.is_some_and(|rest| !rest.contains("false"))
}

/// Returns the resource's plural name from the `path` argument of `+kubebuilder:resource`.
pub fn marked_plural(declared: &Declared) -> Option<String> {
    for marker in &declared.markers {
        let Some(arguments) = marker.text.strip_prefix("kubebuilder:resource:") else {
            continue;
        };
        for (key, value) in parse_pairs(arguments).unwrap_or_default() {
            if key == "path" {
                return value.into_text(key).ok();
            }
        }
    }
    None
}
