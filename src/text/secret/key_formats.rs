//! Recognises private keys in binary formats, by their structure. None needs its password.

use memchr::memmem;

const INTEGER: u8 = 0x02;
const OCTET_STRING: u8 = 0x04;
const OBJECT_ID: u8 = 0x06;
const SEQUENCE: u8 = 0x30;

/// 1.2.840.113549.1, under which the PKCS standards have their identifiers.
const PKCS: &[u8] = b"\x2a\x86\x48\x86\xf7\x0d\x01";
/// The identifier of a PKCS #12 bag, with its tag and length, up to the number of its type.
const BAG: &[u8] = b"\x06\x0b\x2a\x86\x48\x86\xf7\x0d\x01\x0c\x0a\x01";
/// The types of bag for a plain key, an encrypted key and a symmetric key.
const KEY_BAGS: [u8; 3] = [1, 2, 5];

const JKS_MAGIC: u32 = 0xfeed_feed;
const JCEKS_MAGIC: u32 = 0xcece_cece;
const JAVA_PRIVATE_KEY: u32 = 1;
const JAVA_CERTIFICATE: u32 = 2;
const JAVA_SYMMETRIC_KEY: u32 = 3;

pub fn is_binary_key(bytes: &[u8]) -> bool {
    is_plain_der_key(bytes)
        || is_encrypted_pkcs8(bytes)
        || is_pkcs12_with_key(bytes)
        || java_store_has_key(bytes) == Some(true)
}

/// PKCS #1, PKCS #8 and SEC 1 are each a sequence that starts with version 0 or 1.
fn is_plain_der_key(bytes: &[u8]) -> bool {
    matches!(
        der_value(SEQUENCE, bytes),
        Some((
            [INTEGER, 1, 0 | 1, INTEGER | OCTET_STRING | SEQUENCE, ..],
            []
        ))
    )
}

/// A sequence of a password-based algorithm, from PKCS #5 or #12, and the encrypted bytes.
fn is_encrypted_pkcs8(bytes: &[u8]) -> bool {
    if let Some((content, [])) = der_value(SEQUENCE, bytes)
        && let Some((algorithm, [OCTET_STRING, ..])) = der_value(SEQUENCE, content)
        && let Some((id, _)) = der_value(OBJECT_ID, algorithm)
    {
        return matches!(id.strip_prefix(PKCS), Some([5 | 12, ..]));
    }
    false
}

/// Tools encrypt a key within its bag, so the bag's type shows. A trust store has no such bag.
fn is_pkcs12_with_key(bytes: &[u8]) -> bool {
    if bytes.first() != Some(&SEQUENCE) {
        return false;
    }
    let mut types = memmem::find_iter(bytes, BAG).filter_map(|at| bytes.get(at + BAG.len()));
    types.any(|bag| KEY_BAGS.contains(bag))
}

/// The content of the DER value that the bytes start with, and what follows it.
fn der_value(tag: u8, bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let (length, rest) = match bytes.strip_prefix(&[tag])? {
        [0x82, high, low, rest @ ..] => (u16::from_be_bytes([*high, *low]), rest),
        [0x81, length, rest @ ..] | [length @ ..=0x7f, rest @ ..] => (u16::from(*length), rest),
        _ => return None,
    };
    rest.split_at_checked(length.into())
}

/// Walks the entries of a JKS or JCEKS file. `None` if the bytes are no such file.
fn java_store_has_key(bytes: &[u8]) -> Option<bool> {
    let mut store = JavaReader(bytes);
    if !matches!(store.number()?, JKS_MAGIC | JCEKS_MAGIC) {
        return None;
    }
    let version = store.number()?;
    for _ in 0..store.number()? {
        match store.number()? {
            JAVA_PRIVATE_KEY | JAVA_SYMMETRIC_KEY => return Some(true),
            JAVA_CERTIFICATE => store.skip_certificate(version)?,
            _ => return None,
        }
    }
    Some(false)
}

/// Holds the bytes that are not read yet.
struct JavaReader<'a>(&'a [u8]);

impl JavaReader<'_> {
    fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        let (taken, rest) = self.0.split_first_chunk()?;
        self.0 = rest;
        Some(*taken)
    }

    fn number(&mut self) -> Option<u32> {
        self.take().map(u32::from_be_bytes)
    }

    fn skip(&mut self, length: usize) -> Option<()> {
        self.0 = self.0.get(length..)?;
        Some(())
    }

    fn skip_string(&mut self) -> Option<()> {
        let length = u16::from_be_bytes(self.take()?);
        self.skip(length.into())
    }

    /// The entry has an alias, a date, from version 2 a type, and then the certificate.
    fn skip_certificate(&mut self, version: u32) -> Option<()> {
        self.skip_string()?;
        self.skip(size_of::<u64>())?;
        if version >= 2 {
            self.skip_string()?;
        }
        let length = self.number()?;
        self.skip(length as usize)
    }
}
