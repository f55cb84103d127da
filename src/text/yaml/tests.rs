//! Tests the YAML reader and writer on examples, and against recorded reference output.

use serde_json::{Value as Json, json};

use super::*;
use crate::text::source::Pos;

fn read(text: &str) -> Result<Vec<Node>, Error> {
    Ok(parse_stream(text, Pos::NONE)?.documents)
}

fn reference(name: &str) -> Vec<Json> {
    let shared =
        std::env::var("BUNDLESMITH_SHARED").expect("BUNDLESMITH_SHARED names the shared folder");
    let text = std::fs::read_to_string(format!("{shared}/reference/{name}")).unwrap();
    text.split('\n')
        .filter(|line| !line.is_empty())
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[test]
#[ignore = "needs the shared reference files"]
fn reference_reads_agree() {
    let mut cases = reference("yaml-read.jsonl");
    assert!(!cases.is_empty());
    cases.retain(|case| match read(case["yaml"].as_str().unwrap()) {
        Ok(documents) => documents != [Node::from(case["json"].clone())],
        Err(_) => case["error"] != true,
    });
    assert_eq!(cases, [] as [Json; 0]);
}

#[test]
#[ignore = "needs the shared reference files"]
fn reference_writes_agree() {
    let cases = reference("yaml-write.jsonl");
    assert!(!cases.is_empty());
    for case in cases {
        assert_eq!(
            write(&case["json"].clone().into()),
            case["yaml"].as_str().unwrap()
        );
    }
}

#[test]
fn plain_scalars_follow_yaml_1_1() {
    let got =
        read("[yes, Off, 0644, 0x1F, 1_000, 1.0, 1e3, 1.5, 08, '1', 1:20, 2024-01-02, ~, 1e999]")
            .unwrap();
    let want = json!([
        true,
        false,
        420,
        31,
        1000,
        1,
        1000,
        1.5,
        8,
        "1",
        "1:20",
        "2024-01-02",
        null,
        "1e999"
    ]);
    assert_eq!(got, [want.into()]);
}

#[test]
fn streams_split_into_documents() {
    let want = [Node::from(json!({"a": 1})), json!({"a": 2}).into()];
    for text in [
        "a: 1\n---\n# nothing\n---\na: 2\n",
        "%YAML 1.1\n---\na: 1\n...\n%YAML 1.1\n---\na: 2\n...\n",
        "a: 1\r\n--- # two\r\na: 2",
        "{\"a\": 1}{\"a\": 2}",
        "---\n{\"a\": 1}\n\u{feff}{\"a\": 2}",
        "---#one\na: 1\n---# two: 2\na: 2\n",
        "a: 1\n---\u{a0}\na: 2\n",
        "a: 1\n---\n\u{feff}a: 2\n",
        "a: 1\n\u{feff}---\na: 2\n",
        "a: 1\n---\n\u{feff}---\na: 2\n",
        "a: 1\n---\n# Source: b.yaml\n\u{feff}# two\na: 2\n",
        "{\n\t\"a\": 1\n}\n{\n\t\"a\": 2\n}\n",
    ] {
        assert_eq!(read(text).unwrap(), want, "{text:?}");
    }
}

#[test]
fn stray_bytes_are_named() {
    for (text, cause) in [
        ("a: 1\n\u{feff}b: 2\n", "BOM"),
        ("a\0:\0", "UTF-16"),
        ("a:\n\t- b\n", "tab"),
    ] {
        assert!(
            read(text).unwrap_err().problem.to_string().contains(cause),
            "{text:?}"
        );
    }
}

#[test]
fn json_escapes_are_read() {
    assert_eq!(
        read(r#"{"a":"\ud83d\ude00\/"}"#).unwrap(),
        [json!({"a": "😀/"}).into()]
    );
}

#[test]
fn unicode_line_breaks_are_followed_by_indentation() {
    let want = [Node::from(
        json!({"a": "b\u{2028}c", "d": "e\u{2029}f\n", "g": "h\u{2028} i"}),
    )];
    assert_eq!(
        read("a: 'b\u{2028}  c'\nd: |\n  e\u{2029}  f\ng: \"h\\L i\"\n").unwrap(),
        want
    );
}

#[test]
fn limits_hold() {
    let nested = |levels| format!("{}{}", "[".repeat(levels), "]".repeat(levels));
    assert!(read(&nested(256)).is_ok());
    for text in [
        nested(257),
        nested(100_000),
        "- ".repeat(100_000),
        format!("a: &a {}\nb: [[*a]]", nested(255)),
    ] {
        assert!(matches!(read(&text).unwrap_err().problem, Problem::TooDeep));
    }

    let mut bomb = "a0: &a0 x\n".to_owned();
    for level in 1..20 {
        let aliases = format!("*a{},", level - 1).repeat(9);
        bomb += &format!("a{level}: &a{level} [{aliases}]\n");
    }
    assert!(matches!(
        read(&bomb).unwrap_err().problem,
        Problem::TooManyAliases
    ));
}

#[test]
fn writer_orders_quotes_and_folds() {
    let tree = json!({
        "a10": ["yes", "2024-01-02", "a: b", "tab\t", "😀", 1e-7, {}, [1]],
        "a2": "one\ntwo\n",
        "<<": "word ".repeat(20).trim(),
    });
    insta::assert_snapshot!(write(&tree.into()), @r#"
    "<<": word word word word word word word word word word word word word word word word
      word word word word
    a2: |
      one
      two
    a10:
    - "yes"
    - "2024-01-02"
    - 'a: b'
    - "tab\t"
    - "\U0001F600"
    - 1e-07
    - {}
    - - 1
    "#);
}

#[test]
fn json_is_written_as_go_writes_it() {
    let tree = Node::from(json!(["<a>&", 0.000001, 1e-7, 1e21]));
    assert_eq!(
        to_json_pretty(&tree),
        "[\n  \"\\u003ca\\u003e\\u0026\",\n  0.000001,\n  1e-7,\n  1e+21\n]"
    );
}
