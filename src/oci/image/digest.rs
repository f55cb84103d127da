//! Checks content against its digest, a piece at a time.

use std::io::{self, Write};

use sha2::{Digest, Sha256, Sha512};

use super::{digest_of, hex};

pub struct DigestCheck {
    wanted: String,
    hasher: Hasher,
}

enum Hasher {
    Sha256(Sha256),
    Sha512(Sha512),
}

impl DigestCheck {
    /// Nothing matches a digest whose algorithm is neither SHA-256 nor SHA-512.
    pub fn new(digest: &str) -> DigestCheck {
        let hasher = match digest.starts_with("sha512:") {
            true => Hasher::Sha512(Sha512::new()),
            false => Hasher::Sha256(Sha256::new()),
        };
        let wanted = digest.to_owned();
        DigestCheck { wanted, hasher }
    }

    pub fn update(&mut self, bytes: &[u8]) {
        match &mut self.hasher {
            Hasher::Sha256(hasher) => hasher.update(bytes),
            Hasher::Sha512(hasher) => hasher.update(bytes),
        }
    }

    /// Whether the bytes so far have the digest.
    pub fn matches(&self) -> bool {
        let digest = match &self.hasher {
            Hasher::Sha256(hasher) => digest_of(hasher.clone()),
            Hasher::Sha512(hasher) => format!("sha512:{}", hex(&hasher.clone().finalize())),
        };
        digest == self.wanted
    }
}

impl Write for DigestCheck {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.update(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
