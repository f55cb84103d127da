//! Compares `fields.txt` with k8s-openapi, and prints the lines that would make the two agree.

use std::collections::BTreeSet;

use crate::field_table::{FIELDS_TXT, Field, Table, find, parse, print_type};
use crate::openapi;

/// The types in `fields.txt` that k8s-openapi lacks. `olm.` stands for every type in that package.
const NOT_IN_OPENAPI: [&str; 6] = [
    // opm's types.
    "catalog.",
    "template.",
    // The `v1beta1` CRD, which Kubernetes 1.22 removed.
    "crdbeta.",
    // OLM's types, and a Kubernetes type that only they use.
    "olm.",
    "meta.GroupVersionKind",
    // operator-sdk's types.
    "scorecard.",
];

/// The fields in which `fields.txt` differs from k8s-openapi on purpose.
const DELIBERATE_DIFFERENCES: [(&str, &str); 3] = [
    // The CSV drops it, so a placeholder that is not base64 must not be an error.
    ("admission.ClientConfig", "caBundle:string"),
    // The CSV drops it, so its contents do not matter.
    ("apps.Deployment", "status?:any"),
    // Older versions of Kubernetes had it, and tools built on them write `status: {}`.
    ("networking.NetworkPolicy", "status?:any"),
];

/// The types that only the fields in `DELIBERATE_DIFFERENCES` would use.
const LEFT_OUT_TYPES: [&str; 2] = ["apps.DeploymentCondition", "apps.DeploymentStatus"];

/// The `crdbeta` types whose fields changed in `v1`.
const CHANGED_SINCE_V1BETA1: [&str; 3] = [
    "CustomResourceColumnDefinition",
    "CustomResourceConversion",
    "CustomResourceDefinitionSpec",
];

#[test]
fn the_table_matches_k8s_openapi() {
    let corrections = corrections(FIELDS_TXT);
    assert!(
        corrections.is_empty(),
        "src/model/kube/fields/fields.txt needs these changes:\n\n{}\n\n\
         The marker (`?`, `!`, `~` or none) of a new field is a guess: see docs/maintaining.md.",
        corrections.join("\n\n")
    );
}

#[test]
fn fields_are_in_byte_order() {
    for (name, fields) in parse(FIELDS_TXT) {
        assert!(fields.is_sorted_by(|a, b| a.name < b.name), "{name}");
    }
}

#[test]
fn k8s_openapi_lacks_the_types_that_are_listed_as_lacking() {
    let ours = parse(FIELDS_TXT);
    let theirs = openapi::table();
    for entry in NOT_IN_OPENAPI {
        let is_in = |table: &Table| table.keys().any(|name| covers(entry, name));
        assert!(is_in(&ours), "fields.txt has no `{entry}`");
        assert!(!is_in(&theirs), "k8s-openapi has `{entry}`");
    }
}

#[test]
fn each_deliberate_difference_is_a_difference() {
    let theirs = openapi::table();
    for (name, word) in DELIBERATE_DIFFERENCES {
        let field = Field::parse(word);
        let their_shape = find(&theirs[name], &field.name).map(|it| &it.shape);
        assert_ne!(their_shape, Some(&field.shape), "{name} {word}");
    }
    for name in LEFT_OUT_TYPES {
        assert!(theirs.contains_key(name), "k8s-openapi has no `{name}`");
    }
}

/// Kubernetes still adds each new CRD field to its Go types for `v1beta1`.
#[test]
fn v1beta1_crds_have_the_fields_of_v1() {
    let table = parse(FIELDS_TXT);
    let mut changed = Vec::new();
    for (name, fields) in &table {
        let Some(short_name) = name.strip_prefix("crdbeta.") else {
            continue;
        };
        let v1_name = format!("crd.{short_name}");
        let as_v1 = |field: &Field| Field::parse(&field.word().replace("crdbeta.", "crd."));
        if Vec::from_iter(fields.iter().map(as_v1)) != table[&v1_name] {
            changed.push(short_name);
        }
    }
    let help = "give each other `crdbeta` type the fields of its `crd` namesake";
    assert_eq!(changed, CHANGED_SINCE_V1BETA1, "{help}");
}

#[test]
fn a_fault_in_the_table_is_reported_with_its_correction() {
    let host_alias = "core.HostAlias\n  hostnames:[string] ip!:string\n";
    let cases = [
        ("core.HostAlias\n  ip!:string\n", "add `hostnames:[string]`"),
        (
            "core.HostAlias\n  hostnames:[string] ip!:string mac:string\n",
            "remove `mac:string`",
        ),
        (
            "core.HostAlias\n  hostnames:[string] ip!:int\n",
            "change `ip!:int` to `ip!:string`",
        ),
        ("", "add this type"),
    ];
    for (faulty, change) in cases {
        let expected = format!("# {change}\n{}", host_alias.trim_end());
        let found = corrections(&FIELDS_TXT.replace(host_alias, faulty));
        assert!(found.contains(&expected), "{found:#?}");
    }

    let found = corrections(&format!("{FIELDS_TXT}core.Invented\n"));
    assert!(found.contains(&"# remove the type `core.Invented`".to_owned()));
}

/// Returns, for each type that is wrong in `text`, what to change and the lines that result.
fn corrections(text: &str) -> Vec<String> {
    let mut ours = parse(text);
    ours.retain(|name, _| !NOT_IN_OPENAPI.iter().any(|entry| covers(entry, name)));
    let expected = expected_table(&ours);

    let mut corrections = Vec::new();
    for (name, fields) in &expected {
        let changes = match ours.get(name) {
            Some(our_fields) => field_changes(our_fields, fields),
            None => vec!["add this type".to_owned()],
        };
        if !changes.is_empty() {
            let lines = print_type(name, fields);
            corrections.push(format!("# {}\n{lines}", changes.join(", ")));
        }
    }
    for name in ours.keys().filter(|name| !expected.contains_key(*name)) {
        corrections.push(format!("# remove the type `{name}`"));
    }
    corrections
}

fn covers(entry: &str, type_name: &str) -> bool {
    entry == type_name || (entry.ends_with('.') && type_name.starts_with(entry))
}

/// Returns k8s-openapi's table, with our deliberate differences and with the markers and flags of
/// `ours`, which OpenAPI does not give.
fn expected_table(ours: &Table) -> Table {
    let mut table = openapi::table();
    table.retain(|name, _| !LEFT_OUT_TYPES.contains(&name.as_str()));
    for (name, word) in DELIBERATE_DIFFERENCES {
        let field = Field::parse(word);
        let fields = table.entry(name.to_owned()).or_default();
        fields.retain(|it| it.name != field.name);
        fields.push(field);
    }

    for (name, fields) in &mut table {
        fields.sort_by(|a, b| a.name.cmp(&b.name));
        for field in fields {
            if let Some(our_field) = ours.get(name).and_then(|it| find(it, &field.name)) {
                field.marker = our_field.marker.clone();
                field.flags = our_field.flags.clone();
            }
        }
    }
    table
}

fn field_changes(ours: &[Field], expected: &[Field]) -> Vec<String> {
    let names: BTreeSet<_> = ours.iter().chain(expected).map(|it| &it.name).collect();
    let mut changes = Vec::new();
    for name in names {
        let old = find(ours, name).map(Field::word);
        let new = find(expected, name).map(Field::word);
        match (old, new) {
            (None, Some(new)) => changes.push(format!("add `{new}`")),
            (Some(old), None) => changes.push(format!("remove `{old}`")),
            (Some(old), Some(new)) if old != new => {
                changes.push(format!("change `{old}` to `{new}`"));
            }
            _ => {}
        }
    }
    changes
}
