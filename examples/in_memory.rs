//! Generates a bundle without touching the disk, and lists its files.

use bundlesmith::{Failure, Options};

const MANIFESTS: &str = "
apiVersion: apps/v1
kind: Deployment
metadata: {name: widget}
spec:
  selector: {matchLabels: {app: widget}}
  template:
    metadata: {labels: {app: widget}}
    spec: {containers: [{name: manager, image: 'example.com/widget:1.2.3'}]}
";

fn main() -> Result<(), Failure> {
    let mut options = Options::new("widget-operator", "1.2.3");
    options.settings = "{channels: [stable], csv: {minKubeVersion: 1.28.0}}".to_owned();
    let bundle = bundlesmith::generate(MANIFESTS, &options)?;
    for finding in &bundle.findings {
        eprintln!("{finding}");
    }
    for (path, content) in &bundle.files {
        println!("{path} ({} bytes)", content.len());
    }
    Ok(())
}
