//! A valid catalog of any size.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use crate::Result;

/// Writes a folder for each package, as the community's catalogs have it.
pub fn write(catalog: &Path, packages: usize, releases: usize) -> Result<()> {
    for number in 0..packages {
        let package = format!("part{number}");
        let folder = catalog.join(&package);
        fs::create_dir_all(&folder)?;

        let mut file = BufWriter::new(File::create(folder.join("catalog.yaml"))?);
        write_package(&mut file, &package, releases)?;
        for release in 0..releases {
            write_bundle(&mut file, &package, release)?;
        }
        file.flush()?;
    }
    Ok(())
}

/// Each release replaces the one before, and its range covers all that are older.
fn write_package(file: &mut impl Write, package: &str, releases: usize) -> Result<()> {
    writeln!(
        file,
        "\
schema: olm.package
name: {package}
defaultChannel: stable
---
schema: olm.channel
package: {package}
name: stable
entries:
- name: {package}.v1.0.0"
    )?;
    for release in 1..releases {
        let before = release - 1;
        writeln!(file, "- name: {package}.v1.{release}.0")?;
        writeln!(file, "  replaces: {package}.v1.{before}.0")?;
        writeln!(file, "  skipRange: '>=1.0.0 <1.{release}.0'")?;
    }
    Ok(())
}

fn write_bundle(file: &mut impl Write, package: &str, release: usize) -> Result<()> {
    writeln!(
        file,
        "\
---
schema: olm.bundle
package: {package}
name: {package}.v1.{release}.0
image: example.com/{package}-bundle:1.{release}.0
properties:
- type: olm.package
  value:
    packageName: {package}
    version: 1.{release}.0
- type: olm.gvk
  value:
    group: {package}.example.com
    kind: Part
    version: v1"
    )?;
    Ok(())
}
