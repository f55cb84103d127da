//! Each format of private key is refused, and its twin without a key is not. The keys are filler.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use crate::support::*;

const MATERIAL: &str = "c2FtcGxlLXNhbXBsZS1zYW1wbGU";
const PKCS: &[u8] = b"\x2a\x86\x48\x86\xf7\x0d\x01";

fn der(tag: u8, parts: &[&[u8]]) -> Vec<u8> {
    let content = parts.concat();
    let length = u8::try_from(content.len()).unwrap();
    [&[tag, 0x81, length], &content[..]].concat()
}

fn pkcs12(bag: u8) -> Vec<u8> {
    let id = [&[6, 11], PKCS, &[12, 10, 1, bag]].concat();
    der(0x30, &[&[2, 1, 3], &der(0x30, &[&id, &[0; 40]])])
}

/// A public key has the same shape, with another algorithm and a string of bits.
fn algorithm_and_bytes(algorithm: [u8; 2], tag: u8) -> Vec<u8> {
    let id = der(6, &[PKCS, &algorithm]);
    der(0x30, &[&der(0x30, &[&id]), &der(tag, &[&[0; 40]])])
}

/// A certificate, and then an entry with this tag.
fn java_store(magic: u32, second_tag: u8) -> Vec<u8> {
    let entry = |tag| {
        let alias_and_date = b"\0\x01a\0\0\0\0\0\0\0\0";
        let certificate = b"\0\x05X.509\0\0\0\x04\0\0\0\x01";
        [&[0, 0, 0, tag][..], alias_and_date, certificate].concat()
    };
    let header = [magic, 2, 2].map(u32::to_be_bytes).concat();
    [header, entry(2), entry(second_tag)].concat()
}

fn web_key(kind: &str, member: &str) -> Vec<u8> {
    format!(r#"{{"keys": [{{"kty": "{kind}", "{member}": "{MATERIAL}"}}]}}"#).into_bytes()
}

fn generate_with(content: &[u8]) -> Ran {
    let encoded = BASE64_STANDARD.encode(content);
    let object = format!(
        "+ {{apiVersion: v1, kind: ConfigMap, metadata: {{name: a}}, binaryData: {{a: {encoded}}}}}"
    );
    Work::new().generate("", &widget_with(&[&object]))
}

#[test]
fn a_key_is_refused_in_each_format() {
    for key in [
        pkcs12(1),
        pkcs12(2),
        algorithm_and_bytes([5, 13], 4),
        java_store(0xfeed_feed, 1),
        java_store(0xcece_cece, 3),
        web_key("EC", "d"),
        web_key("oct", "k"),
        format!("AGE-SECRET-KEY-1{MATERIAL}").into_bytes(),
        format!("PuTTY-User-Key-File-3: a\nPrivate-Lines: 1\n{MATERIAL}").into_bytes(),
    ] {
        generate_with(&key).says("error[private-key]").exits(1);
    }
}

#[test]
fn trust_stores_and_public_keys_pass() {
    for public in [
        pkcs12(3),
        algorithm_and_bytes([1, 1], 3),
        java_store(0xfeed_feed, 2),
        web_key("RSA", "n"),
    ] {
        generate_with(&public).clean();
    }
}

#[test]
fn a_web_key_may_be_a_map_of_a_sample() {
    let sample = format!(
        "+ {{apiVersion: example.com/v1, kind: Widget, metadata: {{name: b}}, \
         spec: {{signer: {{kty: OKP, d: {MATERIAL}}}}}}}"
    );
    let ran = Work::new().generate("", &widget_with(&[&sample]));
    ran.says("warning[private-key-in-csv]");
}
