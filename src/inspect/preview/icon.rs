//! Turns the CSV's icon into a `data:` URL. In an `<img>`, an SVG cannot run or load anything.

use base64::Engine;
use base64::prelude::{BASE64_STANDARD, BASE64_STANDARD_NO_PAD};
use memchr::memmem;

use crate::finding::list;
use crate::model::olm::listing::{ICON_TYPES, Icon};

const SVG_NAMESPACE: &str = "http://www.w3.org/2000/svg";

/// The magic bytes of PNG, JPEG, GIF, WebP, BMP and ICO. Browsers go by these, not the media type.
const RASTER_STARTS: [&[u8]; 6] = [
    b"\x89PNG",
    b"\xff\xd8\xff",
    b"GIF8",
    b"RIFF",
    b"BM",
    b"\0\0\x01\0",
];

/// Returns the icon as a `data:` URL, or the reason why a browser could not display the icon.
pub fn data_url(icon: Icon) -> Result<String, String> {
    let media_type = icon.media_type().or_empty();
    if !ICON_TYPES.contains(&media_type) {
        return Err(format!("its `mediatype` is not among {}", list(ICON_TYPES)));
    }

    let encoded: String = icon.data().or_empty().split_ascii_whitespace().collect();
    let Ok(bytes) = BASE64_STANDARD_NO_PAD.decode(encoded.trim_end_matches('=')) else {
        return Err("its `base64data` is not base64".to_owned());
    };

    if media_type == "image/svg+xml" {
        if memmem::find(&bytes, SVG_NAMESPACE.as_bytes()).is_none() {
            return Err("its data is not an SVG with an `xmlns`".to_owned());
        }
    } else if !RASTER_STARTS.iter().any(|start| bytes.starts_with(start)) {
        return Err(format!("its data is not `{media_type}`"));
    }
    Ok(format!(
        "data:{media_type};base64,{}",
        BASE64_STANDARD.encode(bytes)
    ))
}
