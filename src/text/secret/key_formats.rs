//! Recognises private keys in binary formats by their structure, without decrypting them.

use memchr::memmem;

const INTEGER: u8 = 0x02;
const OCTET_STRING: u8 = 0x04;
const OBJECT_ID: u8 = 0x06;
const SEQUENCE: u8 = 0x30;

/// The DER encoding of the OID 1.2.840.113549.1, the prefix of all PKCS object identifiers.
const PKCS: &[u8] = b"\x2a\x86\x48\x86\xf7\x0d\x01";
/// The DER encoding of a PKCS #12 bag's OID, without the last byte, which gives the bag's type.
const BAG: &[u8] = b"\x06\x0b\x2a\x86\x48\x86\xf7\x0d\x01\x0c\x0a\x01";
/// The PKCS #12 bag types that hold a plain key, an encrypted key and a symmetric key.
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

/// Whether `bytes` are a PKCS #1, PKCS #8 or SEC 1 key: a DER sequence that has version 0 or 1.
fn is_plain_der_key(bytes: &[u8]) -> bool {
    matches!(
        der_value(SEQUENCE, bytes),
        Some((
            [INTEGER, 1, 0 | 1, INTEGER | OCTET_STRING | SEQUENCE, ..],
            []
        ))
    )
}

/// Whether `bytes` are an encrypted PKCS #8 key: a PKCS #5 or #12 algorithm id, then ciphertext.
fn is_encrypted_pkcs8(bytes: &[u8]) -> bool {
    if let Some((content, [])) = der_value(SEQUENCE, bytes)
        && let Some((algorithm, [OCTET_STRING, ..])) = der_value(SEQUENCE, content)
        && let Some((id, _)) = der_value(OBJECT_ID, algorithm)
    {
        return matches!(id.strip_prefix(PKCS), Some([5 | 12, ..]));
    }
    false
}

/// Whether `bytes` are a PKCS #12 file with a key, unlike a trust store. Tools encrypt a key inside
/// its bag, so the bag's type is readable without a password.
fn is_pkcs12_with_key(bytes: &[u8]) -> bool {
    if bytes.first() != Some(&SEQUENCE) {
        return false;
    }
    let mut types = memmem::find_iter(bytes, BAG).filter_map(|at| bytes.get(at + BAG.len()));
    types.any(|bag| KEY_BAGS.contains(bag))
}

/// Parses a leading DER value with the given tag, and returns its content and the remaining bytes.
fn der_value(tag: u8, bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let (length, rest) = match bytes.strip_prefix(&[tag])? {
        [0x82, high, low, rest @ ..] => (u16::from_be_bytes([*high, *low]), rest),
        [0x81, length, rest @ ..] | [length @ ..=0x7f, rest @ ..] => (u16::from(*length), rest),
        _ => return None,
    };
    rest.split_at_checked(length.into())
}

/// Whether a Java keystore (JKS or JCEKS) contains a key. `None` if `bytes` are not a keystore.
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

    /// Skips a certificate entry: its alias, date, type (from keystore version 2) and content.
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
