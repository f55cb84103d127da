//! Tests that the YAML editor preserves comments and layout.

use super::*;
use crate::text::source::Sources;
use crate::text::yaml::parse;

/// Edits `text` to have the same content as the YAML in `wanted`, and returns the edited text.
fn edited(text: &str, wanted: &str) -> String {
    let start = Sources::default().mention("");
    let read = |text: &str| parse(text, start).unwrap().documents.remove(0);
    let old = read(text);
    let offset = old.pos.offset_from(start).unwrap();
    let by_name = |item: &Node| item["name"].as_str().map(str::to_owned);
    let editor = Editor::new(text).identifying(by_name);
    let replacement = editor.edit(offset, &old, &read(wanted)).unwrap();
    let result = apply(text, vec![replacement]).unwrap();
    assert_eq!(read(&result), read(wanted), "{result}");
    result
}

#[test]
fn comments_stay_with_their_items() {
    let text = "# Top\nz: 'one' # Beside\nlist: # Oldest first\n    # About a\n    \
                -   name: a\n\n    # About b\n    - name: b\n      gone: 1\nempty: []\nnone:\n";
    let wanted = "{z: two, list: [{name: b}, {name: a, new: [1]}, c], empty: [1], \
                  none: {a: b}, added: \"x\\ny\"}";
    insta::assert_snapshot!(edited(text, wanted), @r"
    # Top
    z: two # Beside
    list: # Oldest first

        # About b
        - name: b
        # About a
        -   name: a
            new:
            - 1
        - c
    empty:
    - 1
    none:
      a: b
    added: |-
      x
      y
    ");
}

#[test]
fn brackets_and_json_keep_their_form() {
    assert_eq!(
        edited("{a: [x, z,], b: 1} # c\n", "{a: [x, z, w], b: 2}"),
        "{a: [x, z, \"w\",], b: 2} # c\n"
    );
    assert_eq!(
        edited(
            "{\r\n\t\"b\": 1,\r\n\t\"a\": []\r\n}\r\n",
            "{b: 1, a: [2], c: 3}"
        ),
        "{\r\n\t\"b\": 1,\r\n\t\"a\": [\r\n\t\t2\r\n\t],\r\n\t\"c\": 3\r\n}\r\n"
    );
}

#[test]
fn a_sign_in_a_string_is_no_comment() {
    let text = "a: 'x # y' # one\nb: |\n  # text\n# two\nc: d#e\n";
    assert_eq!(comments(text), [(11, "# one"), (31, "# two")]);
    assert_eq!(lost_comments(text, "# two\n"), [11]);
}

#[test]
fn an_item_is_known_by_its_identity_before_its_other_fields() {
    let text = "a:\n- name: b # B\n  after: a\n- name: c # C\n  after: b\n";
    let wanted = "a: [{name: c, after: a}]";
    assert_eq!(edited(text, wanted), "a:\n- name: c # C\n  after: a\n");
    let wanted = "a: [{name: d, after: a}]";
    assert_eq!(edited(text, wanted), "a:\n- after: a\n  name: d\n");
}

#[test]
fn comments_above_and_below_an_item_go_where_it_goes() {
    let text = "a:\n# Heading\n\n# Above b\n- name: b\n- name: c\n  # Below c\nz: 1\n";
    assert_eq!(
        edited(text, "{a: [{name: c}, {name: d}], z: 1}"),
        "a:\n# Heading\n\n- name: c\n  # Below c\n- name: d\nz: 1\n"
    );
}

#[test]
fn comments_in_brackets_stay_with_their_items() {
    let text = "a: [ # Heading\n  b, # B\n  # Above c\n  c, # C\n  d # D\n  ]\n";
    assert_eq!(
        edited(text, "a: [c, d, e]"),
        "a: [ # Heading\n  # Above c\n  c, # C\n  d, # D\n  \"e\"\n  ]\n"
    );
}
