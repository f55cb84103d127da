//! The rules for a bundle. Each is a small function, and all are listed here.

mod webhooks;

use crate::bundle::Bundle;
use crate::finding::Finding;

type Rule = fn(&Bundle, &mut Vec<Finding>);

const DEFAULT: &[Rule] = &[webhooks::conversion_install_mode];

pub fn check(bundle: &Bundle) -> Vec<Finding> {
    let mut findings = Vec::new();
    DEFAULT.iter().for_each(|rule| rule(bundle, &mut findings));
    findings
}
