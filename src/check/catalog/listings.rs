//! Checks that each channel's head has the CSV from which OLM v0 builds the package's listing.

use super::heads::{Head, heads_of};
use crate::finding::{Code, Finding};
use crate::model::catalog::Package;

pub fn check(package: &Package, out: &mut Vec<Finding>) {
    let heads = heads_of(package);
    let has_listed_head = heads.iter().any(|head| head.release.has_listing());
    for head in heads.iter().filter(|head| !head.release.has_listing()) {
        let loss = if has_listed_head {
            head.channels_in_words()
        } else {
            format!("package `{}`", package.name)
        };
        out.push(unlisted(head, &loss));
    }
}

fn unlisted(head: &Head, loss: &str) -> Finding {
    let name = head.release.name();
    let cause = format!(
        "the head `{name}` has neither `olm.csv.metadata` nor a CSV among its objects, \
         so OLM v0 does not list {loss}"
    );
    let fix = "run `bundlesmith catalog add` with its bundle, or render its image again";
    Code::HeadUnlisted.at(name, cause).help(fix)
}
