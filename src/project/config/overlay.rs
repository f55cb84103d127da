//! Merges a variant or a `--set` flag into the shared settings. Maps are merged, lists of edits are
//! appended, `null` resets a setting to its default, and any other value replaces the old one.

use std::collections::BTreeMap;

use super::input::InputKeys;
use super::keys::{Csv, Findings, Scheduling};
use super::release::ReleaseKeys;
use super::{Config, Submit};
use crate::text::yaml::Node;

/// The lists of edits to the input, to which a variant or a flag adds its own.
const APPENDED: [&str; 4] = ["patches", "parameters", "removeVolumes", "portableBindings"];

trait Overlay: Sized {
    /// Merges `upper` into `self`. `written` is `upper`'s YAML, which shows the keys that were set.
    /// By default, `upper` replaces the whole value.
    fn overlay(&mut self, upper: Self, _written: &Node) {
        *self = upper;
    }
}

/// Implements `Overlay` for a struct. It fails to compile if a field is not listed.
macro_rules! key_by_key {
    ($type:ident { $($field:ident),* $(; $($other:ident),*)? }) => {
        impl Overlay for $type {
            fn overlay(&mut self, upper: $type, written: &Node) {
                let $type { $($field,)* $($($other: _,)*)? } = upper;
                $(overlay_field(&mut self.$field, $field, stringify!($field), written);)*
            }
        }
    };
}

key_by_key!(Config {
    package, channels, default_channel, openshift_versions, labels, dockerfile_labels,
    dependencies, extra_service_accounts, webhook_ports, env, adopt_certs, serving_volumes,
    use_image_digests, scheduling, chart, csv, exclude, prune, keep, submit, findings,
    input, images, release, image_lock, output_dir, dockerfile;
    version, patches, parameters, remove_volumes, portable_bindings, variants, tree, folder
});
key_by_key!(Csv {
    container_image,
    skip_range,
    replaces,
    skips,
    min_kube_version,
    description_file,
    icon_file,
    annotations,
    labels,
    related_images,
    unique_related_images,
    describe_from_schemas,
    owned_order
});
key_by_key!(InputKeys {
    kustomize,
    helm,
    dir,
    values,
    namespace
});
key_by_key!(ReleaseKeys {
    bundle_image,
    catalogs,
    submit_to
});
key_by_key!(Findings { allow, deny });
key_by_key!(Scheduling {
    tolerations,
    node_selector
});
key_by_key!(Submit {
    reviewers,
    cert_project_id,
    start_with,
    templates,
    channels
});

fn overlay_field<T: Overlay + Default>(lower: &mut T, upper: T, field: &str, parent: &Node) {
    let letters = field.replace('_', "");
    let mut entries = parent.entries();
    match entries.find(|(key, _)| key.eq_ignore_ascii_case(&letters)) {
        Some((_, written)) if written.is_null() => *lower = T::default(),
        Some((_, written)) => lower.overlay(upper, written),
        None => {}
    }
}

impl Overlay for bool {}

impl<T> Overlay for Option<T> {}

impl<T> Overlay for Vec<T> {}

impl<T> Overlay for BTreeMap<String, T> {
    fn overlay(&mut self, upper: Self, written: &Node) {
        for (key, value) in upper {
            if written.get(&key).is_some_and(Node::is_null) {
                self.remove(&key);
            } else {
                self.insert(key, value);
            }
        }
    }
}

impl Config {
    pub(super) fn merge(&mut self, upper: &Config) {
        let lists = APPENDED.map(|key| {
            let mut nodes = self.tree.at(key).items().to_vec();
            append(&mut nodes, upper.tree.at(key).items(), upper.tree.get(key));
            (key, nodes)
        });
        let written = |key| upper.tree.get(key);
        append(&mut self.patches, &upper.patches, written("patches"));
        append(
            &mut self.parameters,
            &upper.parameters,
            written("parameters"),
        );
        append(
            &mut self.remove_volumes,
            &upper.remove_volumes,
            written("removeVolumes"),
        );
        append(
            &mut self.portable_bindings,
            &upper.portable_bindings,
            written("portableBindings"),
        );

        self.input.make_way_for(&upper.input);
        self.overlay(upper.clone(), &upper.tree);
        if upper.tree.is_map() {
            overlay_tree(&mut self.tree, &upper.tree);
        }
        for (key, nodes) in lists {
            self.tree.set(key, nodes);
        }
    }
}

/// Adds the items of `upper` to `lower`. If `upper` is written as `null`, it clears the list.
fn append<T: Clone>(lower: &mut Vec<T>, upper: &[T], written: Option<&Node>) {
    if written.is_some_and(Node::is_null) {
        lower.clear();
    }
    lower.extend_from_slice(upper);
}

/// Merges the YAML trees of two configs, so that findings point to where a value was last set.
fn overlay_tree(lower: &mut Node, upper: &Node) {
    if !lower.is_map() || !upper.is_map() {
        *lower = upper.clone();
        return;
    }
    for (key, value) in upper.entries() {
        let mut merged = lower.remove(key).unwrap_or_default();
        overlay_tree(&mut merged, value);
        lower.set(key, merged);
    }
}
