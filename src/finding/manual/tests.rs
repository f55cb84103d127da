//! Makes `docs/findings.md` from the table of codes, and checks that the file is up to date.

use std::collections::HashSet;
use std::{env, fs};

use minijinja::{Value, context};

use super::{entry, explanation};
use crate::finding::Code;
use crate::text::template;

const TEMPLATE: &str = include_str!("../../../templates/findings.md");
const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/findings.md");

fn findings_page() -> String {
    let mut sections = Vec::new();
    for &(title, codes) in Code::SECTIONS {
        let entries: Vec<Value> = codes
            .iter()
            .map(|&code| context! { name => code.name(), text => entry(code) })
            .collect();
        sections.push(context! { title, entries });
    }
    template::fill(TEMPLATE, context! { sections })
}

#[test]
fn findings_page_is_current() {
    let wanted = findings_page();
    if env::var_os("BUNDLESMITH_REWRITE").is_some() {
        fs::write(PAGE, &wanted).unwrap();
    }

    assert!(
        fs::read_to_string(PAGE).unwrap() == wanted,
        "docs/findings.md is stale: run `make manual`. \
         To change its words, edit src/finding/code/table.rs or templates/findings.md."
    );
}

#[test]
fn each_code_has_its_own_name_and_an_explanation() {
    let mut names = HashSet::new();
    for &code in Code::ALL {
        assert!(names.insert(code.name()), "two codes are named `{code}`");
        assert!(explanation(code).len() >= 20, "say more about `{code}`");
    }
}
