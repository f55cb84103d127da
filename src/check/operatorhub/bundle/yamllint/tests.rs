//! The expected results here come from yamllint 1.38, configured as in OperatorHub's pipeline.

use super::faults_in;

#[rustfmt::skip]
const PASSED: &[&str] = &[
    "",
    "\n",
    "a:\n- 1\nb:\n  - 2\nc:\n  d: {e: [1, 2], f: {}}\n",
    "a:\n    b:\n        - c: 1\n          d: 2\n",
    "a:   # why\n  b: 1\n\n\nc: |\n      x  :  [ y ]\n",
    "a: [\n  1,\n  {b: 2,\n   c: 3}\n]\n",
    "a: &x\n  b: 1\nc:\n  <<: *x\n  <<: *x\n",
    "- a: 1\n- a: 2\n-\n  a: 3\n-\n- - é: [1,\n        2]\n",
    "? long\n: b: 1\n  c: 2\n",
    "a: \"b\tc\"  # d\te\nf: |\n  g\th\n",
    "a: 1\nb: 2\r\n",
    "a: yes #warnings only\n---\na: [b: 1, b: 2]\n",
    "# yamllint disable-file\na:   1",
    "a:   1  # yamllint disable-line rule:colons\n# yamllint disable-line\nb: [ ]\n",
];

/// YAML texts that yamllint rejects, each with the line number and rule name of every error.
#[rustfmt::skip]
const FAILED: &[(&str, &[(usize, &str)])] = &[
    ("a: 1 \nb: |\n  c \n", &[(1, "trailing-spaces"), (3, "trailing-spaces")]),
    ("a: 1", &[(1, "new-line-at-end-of-file")]),
    ("a: 1\r\nb: 2\r\n", &[(1, "new-lines")]),
    ("\na: |\n  b\n\n\n\n  c\n\n", &[(1, "empty-lines"), (6, "empty-lines"), (8, "empty-lines")]),
    ("a: { b: 1}\nc: [1 ]\nd: [ ]\n", &[(1, "braces"), (2, "brackets"), (3, "brackets")]),
    ("a : 1\nb:  |\n  c\n", &[(1, "colons"), (2, "colons")]),
    ("a: [1,2]\nb: [1 , 2]\nc: [1\n    , 2]\n", &[(1, "commas"), (2, "commas"), (4, "commas")]),
    ("-  a\n", &[(1, "hyphens")]),
    ("a:\n  b:\n     c: 1\n     d: 2\ne:\n    - f\n", &[(3, "indentation"), (6, "indentation")]),
    ("a: [\n  '',\n  b\n]\n", &[(2, "indentation")]),
    ("a: |\na: |\n  b\n", &[(2, "key-duplicates")]),
    ("a: 1\n# yamllint disable-line", &[(2, "new-line-at-end-of-file")]),
    ("  a: 1\n", &[(1, "indentation")]),
    ("a: [1,\n  2]\nb: [\n  1\n  ]\n", &[(2, "indentation"), (5, "indentation")]),
    ("a:\n  b: &x\n      c: 1\n", &[(3, "indentation")]),
    ("a: 1\nb: {c: 1, c: 2}\n'a': 2\n", &[(2, "key-duplicates"), (3, "key-duplicates")]),
    ("a: b\tc\n", &[(1, "syntax")]),
    ("a: 1\nb: c: d\n", &[(2, "syntax")]),
    ("# yamllint disable rule:colons\na:  [ ]\n# yamllint enable\nb:  1\n", &[(2, "brackets"), (4, "colons")]),
];

fn verdict(text: &str) -> Vec<(usize, &'static str)> {
    let line = |offset: usize| text[..offset].matches('\n').count() + 1;
    let faults = faults_in(text).into_iter();
    faults.map(|it| (line(it.offset), it.rule.name())).collect()
}

#[test]
fn what_yamllint_passes_draws_nothing() {
    for text in PASSED {
        assert_eq!(verdict(text), [], "{text:?}");
    }
}

#[test]
fn each_error_has_its_line_and_rule() {
    for (text, errors) in FAILED {
        assert_eq!(verdict(text), *errors, "{text:?}");
    }
}

#[test]
fn any_part_of_a_text_gets_places_within_it() {
    let texts = PASSED.iter().chain(FAILED.iter().map(|(text, _)| text));
    for text in texts {
        for (cut, _) in text.char_indices() {
            for part in [&text[..cut], &text[cut..]] {
                let faults = faults_in(part);
                assert!(
                    faults.iter().all(|it| part.is_char_boundary(it.offset)),
                    "{part:?}"
                );
            }
        }
    }
}
