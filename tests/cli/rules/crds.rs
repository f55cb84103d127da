//! What the API server refuses in a CRD.

use super::*;

const INVALID: &str = "crd-invalid";

/// The edit that adds a field, `extra`, to the first version's `spec`.
pub fn field(schema: &str) -> String {
    format!("              colour: =>               extra: {{{schema}}}\n              colour:")
}

/// The edit that adds a line to the first version.
fn in_version(line: &str) -> String {
    format!("storage: true => storage: true\n    {line}")
}

/// The edit that adds keywords to the root of the second version's schema.
pub fn at_root(keywords: &str) -> String {
    format!("{{type: object, x-kub => {{{keywords}, type: object, x-kub")
}

#[track_caller]
fn assert_bad_schema(words: &str, edit: &str) {
    assert_error("crd-not-structural", words, &[edit]);
}

/// The innocent twins of all the cases below. `make test-cluster` makes its slips in them.
#[test]
fn every_feature_used_rightly_passes() {
    let crds = std::fs::read_to_string(testdata("slips/crds.yaml")).unwrap();
    let work = Work::new();
    work.generate("", &format!("{}---\n{crds}", widget())).ok();
    let ran = work.run(VALIDATE).ok();
    assert!(!ran.err.contains("[crd-"), "{}", ran.err);
    assert!(
        work.files()
            .contains_key("bundle/manifests/pottery.k8s.io_firings.yaml")
    );
}

#[test]
fn names() {
    let names = |more: &str| format!("plural: widgets => plural: widgets, {more}");
    assert_error(
        INVALID,
        "must be `gizmos.example.com`",
        &["plural: widgets => plural: gizmos"],
    );
    assert_error(
        INVALID,
        "spec.names.shortNames",
        &[&names("shortNames: [W]")],
    );
    assert_error(
        INVALID,
        "spec.names.listKind",
        &[&names("listKind: Widget List")],
    );
    assert_error(
        INVALID,
        "spec.scope",
        &["scope: Namespaced => scope: Global"],
    );

    let protected = "group: example.com => group: widgets.k8s.io";
    let approved = "Definition\nmetadata: => \
                    Definition\nmetadata:\n  annotations: {api-approved.kubernetes.io: soon}";
    assert_error(INVALID, "api-approved", &[protected]);
    assert_error(INVALID, "starts with `unapproved`", &[protected, approved]);
}

#[test]
fn clashes() {
    let other = |names: &str| {
        format!(
            "+ {{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, \
             metadata: {{name: wedges.example.com}}, spec: {{group: example.com, scope: Cluster, \
             names: {{plural: wedges, {names}}}, versions: [{{name: v2, served: true, \
             storage: true, schema: {{openAPIV3Schema: {{type: object}}}}}}]}}}}"
        )
    };
    assert_error(
        INVALID,
        "the name `widget`",
        &[&other("kind: Wedge, shortNames: [widget]")],
    );
    assert_error(
        INVALID,
        "the name `WidgetList`",
        &[&other("kind: WidgetList")],
    );
}

#[test]
fn versions() {
    let schema = "openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}";
    assert_error(INVALID, "exactly one", &["storage: false => storage: true"]);
    assert_error(INVALID, "different names", &["name: v1beta1 => name: v1"]);
    assert_error(
        INVALID,
        "each has a schema",
        &[&format!("{schema} => {{}}")],
    );
    let preserving = "  scope: =>   preserveUnknownFields: true\n  scope:";
    assert_error(INVALID, "preserveUnknownFields", &[preserving]);

    let warning = |text| in_version(&format!("deprecated: true\n    deprecationWarning: {text}"));
    assert_error(
        INVALID,
        "`deprecated: true`",
        &[&in_version("deprecationWarning: Old.")],
    );
    assert_error(INVALID, "256 bytes", &[&warning("é".repeat(129))]);
    assert_error(INVALID, "one line", &[&warning(r#""Old.\n""#.into())]);
}

#[test]
fn paths() {
    for (key, column) in [
        ("type", "name: A, jsonPath: .a, type: text"),
        ("name", "jsonPath: .a, type: date"),
        ("jsonPath", "name: A, jsonPath: a, type: date"),
        ("format", "name: A, jsonPath: .a, type: string, format: uri"),
    ] {
        let edit = in_version(&format!("additionalPrinterColumns: [{{{column}}}]"));
        assert_error(
            INVALID,
            &format!("additionalPrinterColumns.{key}"),
            &[&edit],
        );
    }

    let scale = in_version(
        "subresources: {scale: {specReplicasPath: .a, statusReplicasPath: .b, labelSelectorPath: .c}}",
    );
    for key in [
        "specReplicasPath",
        "statusReplicasPath",
        "labelSelectorPath",
    ] {
        assert_error(INVALID, &format!("`{key}` must be a path under"), &[&scale]);
    }

    let selectable = |paths: &[&str]| {
        let paths = paths.join("'}, {jsonPath: '");
        in_version(&format!("selectableFields: [{{jsonPath: '{paths}'}}]"))
    };
    assert_error(INVALID, "a dot before each", &[&selectable(&["spec.size"])]);
    assert_error(
        INVALID,
        "outside `.metadata`",
        &[&selectable(&[".metadata.name"])],
    );
    assert_error(
        INVALID,
        "a boolean or an integer",
        &[&selectable(&[".spec"])],
    );
    assert_error(
        INVALID,
        "in the version's schema",
        &[&selectable(&[".spec.shape"])],
    );
    assert_error(
        INVALID,
        "different paths",
        &[&selectable(&[".spec.size"; 2])],
    );

    let map = field("type: object, additionalProperties: {type: string}");
    let nine: Vec<_> = (0..9).map(|key| format!(".spec.extra.k{key}")).collect();
    let nine: Vec<_> = nine.iter().map(String::as_str).collect();
    assert_error(INVALID, "at most 8", &[&map, &selectable(&nine)]);
}

#[test]
fn conversion() {
    let reviews =
        |list| format!("conversionReviewVersions: [v1] => conversionReviewVersions: {list}");
    assert_error(
        INVALID,
        "as a webhook is given",
        &["strategy: Webhook => strategy: None"],
    );
    assert_error(INVALID, "with `v1` or `v1beta1`", &[&reviews("[]")]);
    assert_error(INVALID, "different names", &[&reviews("[v1, v1]")]);
    assert_error(
        INVALID,
        "service.path",
        &["path: /convert => path: /Convert"],
    );
    assert_error(
        INVALID,
        "service.port",
        &["path: /convert => path: /convert, port: 0"],
    );

    let service = "service: {name: widget-admission, namespace: widget-system, path: /convert}";
    let both = format!("{service} => {service}\n        url: https://example.com");
    assert_error(INVALID, "either a `service` or a `url`", &[&both]);
    for url in [
        "http://example.com",
        "https://example.com:port",
        "https://[::x]/a",
        "https://example.com/%z",
        "https://me@example.com",
        "https://example.com/?a",
    ] {
        assert_error(
            INVALID,
            "clientConfig.url",
            &[&format!("{service} => url: {url}")],
        );
    }
}

#[test]
fn size() {
    let described = |bytes| field(&format!("type: string, description: {}", "x".repeat(bytes)));
    assert_error(INVALID, "that etcd stores", &[&described(1_600_000)]);
    Work::new()
        .generate("", &widget_with(&[&described(1_500_000)]))
        .clean();
}

#[test]
fn types_and_keywords() {
    for (words, schema) in [
        ("`extra` has no `type`", ""),
        ("unknown type `int`", "type: int"),
        ("no schema for its `items`", "type: array"),
        ("a list of schemas", "type: array, items: [{type: string}]"),
        ("`$ref`", "type: integer, $ref: other"),
        ("`$schema`", "type: integer, $schema: other"),
        ("a lookahead", "type: string, pattern: '^(?!-)'"),
        (
            "has both",
            "type: object, additionalProperties: false, properties: {a: {type: string}}",
        ),
        (
            "has both",
            "x-kubernetes-int-or-string: true, x-kubernetes-preserve-unknown-fields: true",
        ),
    ] {
        assert_bad_schema(words, &field(schema));
    }
}

#[test]
fn branches() {
    for (words, schema) in [
        ("sets `default` inside", "anyOf: [{default: 1}]"),
        (
            "sets `type` inside",
            "anyOf: [{type: string}, {type: integer}]",
        ),
        (
            "sets `type` inside",
            "oneOf: [{type: integer}, {type: string}]",
        ),
        (
            "sets `type` inside",
            "allOf: [{}, {anyOf: [{type: integer}, {type: string}]}]",
        ),
        (
            "sets `x-kubernetes-map-type`",
            "not: {items: {x-kubernetes-map-type: atomic}}",
        ),
        ("a backreference", r"not: {pattern: '(a)\1'}"),
        (
            "`metadata` is restricted",
            "not: {properties: {metadata: {}}}",
        ),
    ] {
        assert_bad_schema(
            words,
            &field(&format!("x-kubernetes-int-or-string: true, {schema}")),
        );
    }
    assert_bad_schema(
        "described only inside",
        &at_root("not: {properties: {a: {}}}"),
    );
}

#[test]
fn list_and_map_types() {
    assert_bad_schema(
        "not of type `array`",
        &field("type: string, x-kubernetes-list-type: set"),
    );
    assert_bad_schema(
        "not of type `object`",
        &field("type: string, x-kubernetes-map-type: atomic"),
    );
    assert_bad_schema(
        "unknown map type",
        &field("type: object, x-kubernetes-map-type: set"),
    );

    let list = |rest: &str| field(&format!("type: array, x-kubernetes-list-type: {rest}"));
    for (words, rest) in [
        ("unknown list type", "bag, items: {type: string}"),
        ("not atomic", "set, items: {type: object}"),
        ("may be null", "set, items: {type: string, nullable: true}"),
        (
            "not a keyed list",
            "set, x-kubernetes-list-map-keys: [a], items: {type: string}",
        ),
        (
            "items are not of type",
            "map, x-kubernetes-list-map-keys: [a], items: {type: string}",
        ),
        (
            "without `x-kubernetes-list-map-keys`",
            "map, items: {type: object}",
        ),
    ] {
        assert_bad_schema(words, &list(rest));
    }

    let items = "{type: object, required: [a, b, c], properties: {a: {type: string}, \
                 b: {type: object}, c: {type: string, nullable: true}, d: {type: string}}}";
    let keyed = list(&format!(
        "map, x-kubernetes-list-map-keys: [a, a, b, c, d, e], items: {items}"
    ));
    for words in [
        "`a`, which is listed twice",
        "`b`, which is not a scalar",
        "`c`, which may be null",
        "`d`, which an item may lack",
        "`e`, which is not a field",
    ] {
        assert_bad_schema(words, &keyed);
    }
}

#[test]
fn resources() {
    assert_bad_schema(
        "at its root",
        "{type: object, x-kub => {type: string, x-kub",
    );
    for (words, keywords) in [
        ("sets `nullable` at its root", "nullable: true"),
        (
            "not of type `string`",
            "properties: {kind: {type: integer}}",
        ),
        (
            "`default` in the",
            "properties: {kind: {type: string, default: A}}",
        ),
        (
            "sets `description`",
            "properties: {metadata: {type: object, description: A}}",
        ),
        (
            "describes `uid`",
            "properties: {metadata: {type: object, properties: {uid: {type: string}}}}",
        ),
    ] {
        assert_bad_schema(words, &at_root(keywords));
    }
    let status = "storage: false => storage: false\n    subresources: {status: {}}";
    assert_error(
        "crd-not-structural",
        "`status` subresource",
        &[status, &at_root("minProperties: 1")],
    );

    for (words, schema) in [
        ("with no fields", "type: object"),
        ("but not of type `object`", "type: string"),
        (
            "with `additionalProperties`",
            "type: object, additionalProperties: true",
        ),
        (
            "`metadata` of a resource",
            "type: object, properties: {metadata: {type: string}}",
        ),
    ] {
        assert_bad_schema(
            words,
            &field(&format!("x-kubernetes-embedded-resource: true, {schema}")),
        );
    }
}

#[test]
fn defaults() {
    let object = "type: object, properties: {a: {type: string, default: b}}";
    for (words, schema) in [
        (
            "`default` must be an integer",
            "type: integer, default: '3'".to_owned(),
        ),
        (
            "`default.a` is required",
            format!("{object}, required: [a], default: {{}}"),
        ),
        (
            "`default.c` is not in the schema",
            format!("{object}, default: {{c: d}}"),
        ),
    ] {
        assert_error(INVALID, words, &[&field(&schema)]);
    }
    assert_error(
        INVALID,
        "`apiVersion` is required",
        &[&at_root("default: {kind: Widget}")],
    );

    let rooted = "openAPIV3Schema:\n => openAPIV3Schema:\n        default: {apiVersion: v1, kind: A, b: c}\n";
    assert_error(INVALID, "`default.b` is not in", &[rooted]);

    let embedded = |metadata: &str| {
        field(&format!(
            "type: object, x-kubernetes-embedded-resource: true, \
             properties: {{metadata: {{type: object, {metadata}}}}}"
        ))
    };
    let named = embedded("properties: {name: {type: string, default: a/b}}");
    assert_error(INVALID, "`metadata.name` must be", &[&named]);
    let open = embedded("additionalProperties: {type: string, default: a}");
    assert_bad_schema("for the values of a map", &open);

    let unchecked = field("type: object, additionalProperties: {type: integer, default: a}");
    Work::new()
        .generate("", &widget_with(&[&unchecked]))
        .clean();
}

#[test]
fn one_cause_gives_one_finding() {
    for edit in [
        at_root("properties: {metadata: {}}"),
        field("type: list, x-kubernetes-list-type: set, default: []"),
        field(
            "type: object, x-kubernetes-embedded-resource: true, \
             properties: {kind: {type: string, default: 1}}",
        ),
    ] {
        let ran = Work::new().generate("", &widget_with(&[&edit])).ok();
        ran.says("\n1 warning");
    }
}

#[test]
fn selectable_fields_are_shared_as_schemas_are() {
    let crd = |second_type: &str, second_fields: &str| {
        let schema = |kind| {
            format!("{{openAPIV3Schema: {{type: object, properties: {{a: {{type: {kind}}}}}}}}}")
        };
        format!(
            "+ {{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, \
             metadata: {{name: wedges.example.com}}, spec: {{group: example.com, scope: Cluster, \
             names: {{plural: wedges, kind: Wedge}}, versions: [\
             {{name: v1, served: true, storage: true, schema: {}, selectableFields: [{{jsonPath: .a}}]}}, \
             {{name: v2, served: true, schema: {}, selectableFields: [{second_fields}]}}]}}}}",
            schema("string"),
            schema(second_type)
        )
    };
    assert_error(INVALID, "the same in all versions", &[&crd("string", "")]);
    assert_error(
        INVALID,
        "different in some version",
        &[&crd("integer", "{jsonPath: .a}")],
    );
    for twin in [crd("string", "{jsonPath: .a}"), crd("integer", "")] {
        let work = Work::new();
        work.generate("", &widget_with(&[&twin])).ok();
        work.run(VALIDATE).ok();
    }
}
