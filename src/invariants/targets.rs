//! The fuzz targets. Each one's seeds and past failing inputs are in `testdata/fuzz/NAME/`.

use super::{catalog, cel, layout, prose, settings, short_text};

pub type Target = fn(&str);

pub const TARGETS: &[(&str, Target)] = &[
    ("catalog", catalog::catalog),
    ("cel", cel::cel),
    ("marker", super::marker),
    ("prose", prose::prose),
    ("quantity", super::quantity),
    ("settings", settings::settings),
    ("short_text", short_text::short_text),
    ("yaml_layout", layout::yaml_layout),
    ("yaml_string", super::yaml_string),
    ("yaml_text", super::yaml_text),
];

pub fn target(name: &str) -> Target {
    let Some((_, target)) = TARGETS.iter().find(|(known, _)| *known == name) else {
        let names: Vec<_> = TARGETS.iter().map(|(known, _)| known).collect();
        panic!("`{name}` is none of the targets {names:?}");
    };
    *target
}
