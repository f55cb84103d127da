//! A fuzz target for CEL validation rules: parsing, type checking, cost estimation and evaluation.

use std::sync::LazyLock;

use super::{assert_printable, first_document, split_input};
use crate::check::{SchemaValidator, check_cel};
use crate::finding::Report;
use crate::model::kube::Object;
use crate::model::kube::crd::Crd;
use crate::model::kube::crd::schema::Schema;
use crate::model::kube::version::KubeTarget;
use crate::text::yaml::{Node, map};

/// A test schema with one field of each CEL type. Its `default` is the value that rules run on.
static SCHEMA: LazyLock<Node> = LazyLock::new(|| {
    let text = "
type: object
properties:
  b: {type: boolean}
  i: {type: integer}
  f: {type: number}
  s: {type: string, maxLength: 20}
  t: {type: string, format: date-time}
  d: {type: string, format: duration}
  x: {type: string, format: byte}
  q: {x-kubernetes-int-or-string: true}
  l: {type: array, maxItems: 5, items: {type: integer}}
  w: {type: array, x-kubernetes-list-type: set, items: {type: string}}
  m: {type: object, additionalProperties: {type: string}}
  o: {type: object, properties: {a: {type: string}, z: {type: integer}}}
default:
  b: true
  i: -9223372036854775808
  f: 1.5
  s: aé😀 b
  t: '2030-01-31T12:00:00Z'
  d: 1h
  x: aGk=
  q: 5Mi
  l: [3, 0, 9223372036854775807]
  w: [a, '']
  m: {a: b, c: d}
  o: {a: b}
";
    first_document(text).unwrap()
});

/// Treats `text` as a CEL rule, optionally followed by a `---` line and a schema with a `default`.
///
/// Asserts that compiling does not panic, and that no value fails both the rule and its negation.
pub fn cel(text: &str) {
    let (rule, own_schema) = split_input(text);
    let schema = first_document(own_schema).filter(Node::is_map);
    let schema = schema.as_ref().unwrap_or(&SCHEMA);

    let ruled = with_rule(schema, rule);
    compile(&ruled);
    if is_broken(&ruled) {
        let negated = with_rule(schema, &format!("!({rule}\n)"));
        assert!(!is_broken(&negated), "{text:?}");
    }
}

const MESSAGE: &str = "the fuzzer's own";

fn with_rule(schema: &Node, rule: &str) -> Node {
    let entry = map! { "rule": rule, "message": MESSAGE, "messageExpression": rule };
    let mut schema = schema.clone();
    schema.set("x-kubernetes-validations", vec![entry]);
    schema
}

fn compile(schema: &Node) {
    let root = map! { "type": "object", "properties": map! { "spec": schema.clone() } };
    let version = map! { "name": "v1", "schema": map! { "openAPIV3Schema": root } };
    let object = Object::new(map! {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "spec": map! { "versions": vec![version] },
    });
    let crd: Crd = object.read_as().unwrap();

    let mut report = Report::default();
    report.extend(check_cel(crd, KubeTarget::default()));
    assert_printable(&report);
}

fn is_broken(schema: &Node) -> bool {
    let faults = SchemaValidator::default().default_faults(Schema::of(schema));
    faults.iter().any(|fault| fault.text.contains(MESSAGE))
}

#[test]
fn the_rules_are_evaluated() {
    assert!(is_broken(&with_rule(&SCHEMA, "self.l[0] == 4")));
    assert!(!is_broken(&with_rule(&SCHEMA, "self.l[0] == 3")));
}
