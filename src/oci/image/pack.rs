//! Files to an image. Nothing in it depends on the time, the user or the machine.

use std::collections::{BTreeSet, HashMap};
use std::error::Error;
use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use oci_spec::image::{
    Arch, ConfigBuilder, ImageConfigurationBuilder, ImageManifestBuilder, MediaType, Os,
    RootFsBuilder,
};
use tar::{Builder, EntryType, Header};

use super::{Blob, Image};
use crate::model::olm::bundle::Files;
use crate::text::yaml::Node;

pub fn pack(files: &Files, labels: &Node) -> Result<Image, Box<dyn Error>> {
    let archive = Blob::new(archive(files)?);
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(&archive.content)?;
    let layer = Blob::new(encoder.finish()?);

    let labels: HashMap<_, _> = labels
        .entries()
        .map(|(key, value)| (key.to_owned(), value.str().to_owned()))
        .collect();
    // An image must name a platform, although this one runs on none.
    let config = ImageConfigurationBuilder::default()
        .os(Os::Linux)
        .architecture(Arch::Amd64)
        .config(ConfigBuilder::default().labels(labels).build()?)
        .rootfs(
            RootFsBuilder::default()
                .typ("layers")
                .diff_ids(vec![archive.digest])
                .build()?,
        )
        .build()?;
    let config = sorted_json(&config);
    let manifest = ImageManifestBuilder::default()
        .schema_version(2_u32)
        .media_type(MediaType::ImageManifest)
        .config(config.descriptor(MediaType::ImageConfig))
        .layers(vec![layer.descriptor(MediaType::ImageLayerGzip)])
        .build()?;
    Ok(Image {
        manifest: sorted_json(&manifest),
        config,
        layer,
    })
}

fn sorted_json(value: &impl serde::Serialize) -> Blob {
    Blob::new(Node::of(value).to_json().into_bytes())
}

fn archive(files: &Files) -> std::io::Result<Vec<u8>> {
    let folders: BTreeSet<_> = files
        .keys()
        .flat_map(|path| path.match_indices('/').map(|(end, _)| &path[..=end]))
        .collect();
    let folders = folders
        .into_iter()
        .map(|path| (path, EntryType::Directory, 0o755, &[][..]));
    let mut builder = Builder::new(Vec::new());
    for (path, kind, mode, content) in folders.chain(
        files
            .iter()
            .map(|(path, content)| (&**path, EntryType::Regular, 0o644, &**content)),
    ) {
        let mut header = Header::new_gnu();
        header.set_entry_type(kind);
        header.set_mode(mode);
        header.set_size(content.len() as u64);
        header.set_uid(0);
        header.set_gid(0);
        builder.append_data(&mut header, path, content)?;
    }
    builder.into_inner()
}

/// Users pin these digests, so a new release of ours or of a dependency must not move them.
#[test]
fn the_digest_is_fixed() {
    let text: String = (0..9000)
        .map(|number| format!("line {}: {}\n", number % 97, number * 31 % 1009))
        .collect();
    let files = Files::from([("manifests/a.yaml".to_owned(), text.into_bytes())]);
    let image = pack(&files, &crate::text::yaml::map! { "b": "1", "a": "2" }).unwrap();
    assert_eq!(
        image.manifest.digest,
        "sha256:f0beda20edbc3dc67f16dcdb0f4f02d5f7c3c85c456748f2bc7e977c18cd07be"
    );
    assert_eq!(
        super::unpack(&[("tar+gzip".into(), image.layer.content)]).unwrap(),
        files
    );
}
