//! What is sent to a conversion webhook, and what it answers.

use crate::model::view::{Any, List, Text, views};
use crate::text::yaml::{Node, map};

views! {
    ConversionReview {
        outcome: Text = "response"."result"."status";
        message: Text = "response"."result"."message";
        converted: List<Any> = "response"."convertedObjects";
    }
}

/// Asks for `object` in `api_version`, in the form that the API server uses.
pub fn conversion_review(review_version: &str, object: &Node, api_version: &str) -> Node {
    let request = map! {
        "uid": "00000000-0000-4000-8000-000000000000",
        "desiredAPIVersion": api_version,
        "objects": vec![object],
    };
    map! {
        "apiVersion": format!("apiextensions.k8s.io/{review_version}"),
        "kind": "ConversionReview",
        "request": request,
    }
}

/// A merge patch after which the API server converts a CRD's objects without calling a webhook.
pub fn conversion_removal() -> Node {
    let conversion = map! { "strategy": "None" }.with("webhook", Node::default());
    map! { "spec": map! { "conversion": conversion } }
}
