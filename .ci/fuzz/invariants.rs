//! One binary for all targets, since each takes minutes to link. `FUZZ_TARGET` picks one.

#![no_main]

use std::sync::LazyLock;

use bundlesmith::invariants;

static TARGET: LazyLock<invariants::Target> =
    LazyLock::new(|| invariants::target(&std::env::var("FUZZ_TARGET").unwrap_or_default()));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(text) = str::from_utf8(bytes) {
        TARGET(text);
    }
});
