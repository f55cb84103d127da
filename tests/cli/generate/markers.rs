//! `generate kustomize manifests`

use crate::support::*;

const RUN: &str = "generate kustomize manifests -q";
const BASE: &str = "config/manifests/bases/gadget-operator.clusterserviceversion.yaml";
const TYPES: &str = "api/v1/gadget_types.go";

fn generated() -> Work {
    let work = Work::copy_of("gadget-project");
    work.run(RUN).clean();
    work
}

#[test]
fn markers_fill_the_base_and_the_rest_survives() {
    let work = generated();
    crate::snapshot!(work.read(BASE) + &work.read("config/manifests/kustomization.yaml"));
    let before = work.files();
    work.run("generate kustomize manifests --interactive")
        .clean()
        .says("up to date");
    assert_eq!(work.files(), before);
}

#[test]
fn the_base_follows_the_source() {
    let unmarked = "+operator-sdk:csv:customresourcedefinitions:type=status => +optional";
    let work = generated().edited(
        TYPES,
        &[
            unmarked,
            "something to sell => for sale",
            "`json:\"stock, => `json:\"count,",
        ],
    );
    work.run(RUN)
        .says("`ready` is removed")
        .says("`stock` is removed")
        .says("description of Gadget")
        .ok();
    let entry = &work.yaml(BASE)["spec"]["customresourcedefinitions"]["owned"][0];
    assert!(entry["statusDescriptors"].is_null());
    assert_eq!(entry["specDescriptors"][0]["path"], "count");
    assert_eq!(entry["description"], "Gadget is for sale.\nIt has parts.");
}

#[test]
fn a_base_with_joined_lines_keeps_them() {
    let work = Work::copy_of("gadget-project").edited(
        BASE,
        &["      kind: Gadget =>       description: Gadget is something to sell. It has parts.\n      kind: Gadget"],
    );
    work.edit(
        TYPES,
        &["// The part's number. => // The part's\n// number."],
    );
    work.run(RUN).clean();
    assert!(
        work.read(BASE).contains("sell. It has") && work.read(BASE).contains("The part's number.")
    );
}

#[test]
fn a_new_base_with_or_without_a_project_file() {
    let work = Work::copy_of("gadget-project");
    work.run(&format!("{RUN} --input-dir none --output-dir one"))
        .clean();
    std::fs::remove_file(work.path("PROJECT")).unwrap();
    work.run(&format!(
        "{RUN} --input-dir none --output-dir two --package gadget-operator"
    ))
    .clean();
    let text = work.read("one/bases/gadget-operator.clusterserviceversion.yaml");
    assert_eq!(
        work.read("two/bases/gadget-operator.clusterserviceversion.yaml"),
        text
    );
    assert!(
        text.contains("name: gadgets.shop.example.com")
            && text.contains("path: zone.region")
            && text.contains("Provider Name")
    );
}

#[test]
fn windows_files_and_flow_style() {
    let (clean, work) = (generated(), Work::copy_of("gadget-project"));
    for path in [TYPES, BASE, "PROJECT", "go.mod"] {
        work.write(
            path,
            format!("\u{feff}{}", work.read(path).replace('\n', "\r\n")),
        );
    }
    work.run(RUN).clean();
    assert_eq!(
        work.read(BASE),
        format!("\u{feff}{}", clean.read(BASE).replace('\n', "\r\n"))
    );

    let work = Work::copy_of("gadget-project");
    work.write(BASE, work.yaml(BASE).to_string());
    work.run(RUN).clean();
    let owned = |work: &Work| work.yaml(BASE)["spec"]["customresourcedefinitions"].clone();
    assert_eq!(owned(&work), owned(&clean));
}

#[test]
fn broken_source_changes_nothing() {
    let run = |(finding, edit): (&str, &str)| {
        let work = Work::copy_of("gadget-project").edited(TYPES, &[edit]);
        let (before, fails) = (work.files(), finding.starts_with("error"));
        let ran = work.run(RUN).says(finding).exits(fails.into());
        assert_eq!(work.files() == before, fails);
        ran.err
    };
    crate::snapshot!(
        [
            (
                "error[marker-invalid]",
                "displayName=Number => displayname=Number"
            ),
            ("error[marker-invalid]", "{Service,v1} => {Service}"),
            ("error[go-syntax]", "Ready bool => Ready bool bool"),
            (
                "warning[marker-ignored]",
                "definitions:type=status => definitions.type=status"
            ),
            (
                "warning[marker-ignored]",
                "type Gadget struct => type Gizmo struct"
            ),
        ]
        .map(run)
        .concat()
    );
}

#[test]
fn what_the_author_wrote_in_the_base_survives() {
    let work = generated();
    let paths = [
        "parts[1].id",
        "parts.2.id",
        "parts[0]",
        "spares.left.id",
        "parts[0].inner[0].inner[3].id",
    ];
    let descriptors: String = paths
        .iter()
        .map(|path| format!("      # About {path}\n      - {{path: '{path}'}}\n"))
        .collect();
    let other = "{apiVersion: v1, kind: ConfigMap, metadata: {name: defaults}} # Shipped too.";
    work.edit(
        BASE,
        &[
            &format!(
                "        path: resources.limits\n =>         path: resources.limits\n{descriptors}"
            ),
            &format!("+ {other}"),
        ],
    );
    let before = work.read(BASE);
    work.edit(TYPES, &["on sale => sold"]);
    work.run(RUN).clean();
    assert_eq!(work.read(BASE), before.replace("on sale", "sold"));
}

#[test]
fn a_base_that_cannot_be_edited_is_left_alone() {
    let work = generated();
    work.edit(BASE, &["    owned: =>     owned: &all"]);
    work.edit(
        BASE,
        &["\n\n  # One for => \n    required: *all\n\n  # One for"],
    );
    work.edit(TYPES, &["on sale => sold"]);
    let before = work.files();
    work.run(RUN).says("error[uneditable]").exits(1);
    assert_eq!(work.files(), before);
}

#[test]
fn files_that_go_leaves_out_are_not_read() {
    let work = Work::copy_of("gadget-project");
    let old = work.read(TYPES).replace("something to sell", "retired");
    for name in ["v1/_old.go", "_v0/types.go", "v1/zz_windows.go"] {
        work.write(&format!("api/{name}"), &old);
    }
    work.write("api/v1/zz.go", format!("//go:build ignore\n\n{old}"));
    work.run(RUN).clean();
    assert_eq!(work.read(BASE), generated().read(BASE));
}

#[test]
fn the_packages_of_a_vendored_api_find_each_other() {
    let work = Work::new();
    for (name, text) in files_under(&testdata("gadget-project")) {
        let folder = if name.ends_with(".go") {
            "vendor/example.com/gadget/"
        } else {
            ""
        };
        work.write(
            &format!("{folder}{name}"),
            text.replace("module example.com/gadget", "module example.com/user"),
        );
    }
    work.run(&format!("{RUN} --apis-dir vendor/example.com/gadget"))
        .clean();
    assert_eq!(work.read(BASE), generated().read(BASE));
}

#[test]
fn descriptors_inside_a_type_that_we_cannot_see_survive() {
    let work = generated();
    let fields = "type GadgetSpec struct {\n => type GadgetSpec struct {
	Cache Optional[Volume] `json:\"cache\"`
	Disk Imported `json:\"disk\"`\n";
    let types = "\ntype Optional[Volume any] struct {\n	On bool `json:\"on\"`\n	\
                 Value Volume `json:\"value\"`\n}\n\ntype Volume struct{}\n";
    work.write(TYPES, edited(&work.read(TYPES), &[fields]) + types);
    let kept = "      - {path: cache.value.class}\n      - {path: disk.size}\n";
    let gone = "      - {path: cache.on.class}\n";
    let last = "        path: resources.limits\n";
    work.edit(BASE, &[&format!("{last} => {last}{kept}{gone}")]);

    work.run(RUN).says("`cache.on.class` is removed").ok();
    assert!(work.read(BASE).contains(kept));
}
