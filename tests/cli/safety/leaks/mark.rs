//! A secret that can be found again, also in base64 and in a compressed layer.

use std::io::Read;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use fastrand::Rng;

pub struct Mark {
    text: String,
    forms: Vec<String>,
}

impl Mark {
    pub fn new(random: &mut Rng) -> Mark {
        let letters = std::iter::repeat_with(|| random.alphabetic());
        let text: String = letters.take(24).collect();
        let mut forms = vec![text.clone()];
        for once in in_base64(&text) {
            forms.extend(in_base64(&once));
            forms.push(once);
        }
        Mark { text, forms }
    }

    /// Replaces `MARK`, `MARK64` for its base64, and `LOGIN64` for that of a login with it.
    pub fn fill(&self, text: &str) -> String {
        let login = BASE64_STANDARD.encode(format!("author:{}", self.text));
        text.replace("MARK64", &BASE64_STANDARD.encode(&self.text))
            .replace("MARK", &self.text)
            .replace("LOGIN64", &login)
    }

    pub fn is_in(&self, bytes: &[u8]) -> bool {
        let mut unpacked = Vec::new();
        let is_packed = flate2::read::GzDecoder::new(bytes)
            .read_to_end(&mut unpacked)
            .is_ok();
        let bytes = if is_packed { &unpacked } else { bytes };
        let has = |form: &String| memchr::memmem::find(bytes, form.as_bytes()).is_some();
        self.forms.iter().any(has)
    }
}

/// What a text becomes at each of the three offsets that base64 tells apart, without the ends,
/// which depend on its neighbours.
fn in_base64(text: &str) -> [String; 3] {
    [0, 1, 2].map(|offset| {
        let encoded = BASE64_STANDARD.encode(" ".repeat(offset) + text);
        encoded[4..encoded.len() - 4].to_owned()
    })
}
