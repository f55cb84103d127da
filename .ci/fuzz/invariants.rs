//! One binary for all targets, since each takes minutes to link. `FUZZ_TARGET` picks one.

#![no_main]

use std::sync::LazyLock;

use bundlesmith::invariants;

static TARGET: LazyLock<fn(&str)> =
    LazyLock::new(|| match std::env::var("FUZZ_TARGET").as_deref() {
        Ok("yaml_text") => invariants::yaml_text,
        Ok("yaml_string") => invariants::yaml_string,
        Ok("quantity") => invariants::quantity,
        Ok("marker") => invariants::marker,
        _ => panic!("set FUZZ_TARGET to yaml_text, yaml_string, quantity or marker"),
    });

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(text) = str::from_utf8(bytes) {
        TARGET(text);
    }
});
