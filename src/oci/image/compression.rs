//! Decompresses a layer.

use std::io::{self, BufRead, Read};

use flate2::bufread::MultiGzDecoder;

/// The endings of OCI's and Docker's media types for layers.
const LAYER_TYPES: [&str; 3] = ["tar", "gzip", "zstd"];

/// Returns a layer's tar archive. As for opm, the first bytes say how it is compressed, because
/// some tools give every layer the same media type.
pub fn decompress<'a>(
    media_type: &str,
    mut content: impl BufRead + 'a,
) -> io::Result<Box<dyn Read + 'a>> {
    if !LAYER_TYPES.iter().any(|it| media_type.ends_with(it)) {
        let cause = format!("it has a layer of the unsupported type `{media_type}`");
        return Err(io::Error::other(cause));
    }
    Ok(match content.fill_buf()? {
        [0x1f, 0x8b, ..] => Box::new(MultiGzDecoder::new(content)),
        // A zstd stream starts with a frame of data, or with one to skip.
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
            Box::new(zstd::Decoder::with_buffer(content)?)
        }
        _ => Box::new(content),
    })
}

#[cfg(test)]
mod tests {
    use super::super::pack::gzip;
    use super::*;

    fn text_of(media_type: &str, content: &[u8]) -> io::Result<String> {
        io::read_to_string(decompress(media_type, content)?)
    }

    fn zstd(text: &str) -> Vec<u8> {
        zstd::encode_all(text.as_bytes(), 0).unwrap()
    }

    #[test]
    fn the_content_says_how_it_is_compressed() {
        for content in [b"files".to_vec(), gzip(b"files").unwrap(), zstd("files")] {
            for media_type in ["layer.tar", "layer.tar+gzip", "layer.tar+zstd"] {
                assert_eq!(text_of(media_type, &content).unwrap(), "files");
            }
            let error = text_of("layer.tar+gzip+encrypted", &content).unwrap_err();
            assert!(error.to_string().contains("unsupported type"));
        }
    }

    /// Podman's `zstd:chunked` has a frame for each file, and its index in frames to skip.
    #[test]
    fn zstd_may_have_many_frames() {
        let skipped = b"\x50\x2a\x4d\x18\x02\0\0\0{}".to_vec();
        let content = [skipped.clone(), zstd("one "), zstd("two"), skipped].concat();
        assert_eq!(text_of("tar+zstd", &content).unwrap(), "one two");
    }

    #[test]
    fn zstd_that_is_cut_off_is_an_error() {
        let content = zstd("files");
        assert!(text_of("tar+zstd", &content[..content.len() - 1]).is_err());
    }
}
