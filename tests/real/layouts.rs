//! Makes an image of one layer, whatever that holds, and has crane push it.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::registry::isolated;
use crate::support::*;

const OCI: &str = "application/vnd.oci.image";

/// Pushes an image whose layer is the file `layer`, and which has these labels. The file is moved.
pub fn push_layer(work: &Work, layer: &str, compression: &str, labels: Value, image: &str) {
    work.write("source/oci-layout", r#"{"imageLayoutVersion": "1.0.0"}"#);
    let layer = store(work, layer, &format!("layer.v1.tar{compression}"));
    let config = json!({
        "os": "linux",
        "architecture": "amd64",
        "config": {"Labels": labels},
        "rootfs": {"type": "layers", "diff_ids": [layer["digest"]]},
    });
    work.write("config", config.to_string());
    let manifest = json!({
        "schemaVersion": 2,
        "mediaType": format!("{OCI}.manifest.v1+json"),
        "config": store(work, "config", "config.v1+json"),
        "layers": [layer],
    });
    work.write("manifest", manifest.to_string());
    let entry = store(work, "manifest", "manifest.v1+json");
    let index = json!({"schemaVersion": 2, "manifests": [entry]});
    work.write("source/index.json", index.to_string());

    isolated(work, "crane", &format!("push source {image}"), "").ok();
    std::fs::remove_dir_all(work.path("source")).unwrap();
}

/// Moves a file among the layout's blobs, and returns its descriptor.
fn store(work: &Work, file: &str, kind: &str) -> Value {
    let hash = sha256_of(&work.path(file));
    let size = work.path(file).metadata().unwrap().len();
    let blobs = work.path("source/blobs/sha256");
    std::fs::create_dir_all(&blobs).unwrap();
    std::fs::rename(work.path(file), blobs.join(&hash)).unwrap();
    json!({"mediaType": format!("{OCI}.{kind}"), "digest": format!("sha256:{hash}"), "size": size})
}

pub fn sha256_of(path: &Path) -> String {
    let mut file = BufReader::with_capacity(1 << 20, File::open(path).unwrap());
    let mut hasher = Sha256::new();
    while let chunk @ [_, ..] = file.fill_buf().unwrap() {
        let length = chunk.len();
        hasher.update(chunk);
        file.consume(length);
    }
    let hash = hasher.finalize();
    hash.iter().map(|byte| format!("{byte:02x}")).collect()
}
