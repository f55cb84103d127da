//! Images that no cluster can pull.

use super::*;

fn running(image: &str) -> String {
    format!("example.com/widget-webhook:0.1.0 => {image}")
}

#[test]
fn a_malformed_name_is_an_error_only_when_published() {
    let push = "bundle push bundle --oci-layout image";
    for image in [
        "${IMG}",
        "example.com/Widget:1",
        &format!("example.com/widget@{:064}", 7),
    ] {
        let work = generate_with_warning("image-malformed", image, &[&running(image)]);
        work.run(VALIDATE).says("warning[image-malformed]").ok();
        work.run(push).says("error[image-malformed]").exits(1);
        work.run(&format!("{push} --allow image-malformed")).ok();
    }
}

#[test]
fn a_registry_that_is_gone() {
    let proxy = "gcr.io/kubebuilder/kube-rbac-proxy:v0.15.0";
    assert_warning("image-gone", "registry.k8s.io", &[&running(proxy)]);
    assert_warning(
        "image-gone",
        proxy,
        &[&in_server(&format!("args: [--proxy-image={proxy}]"))],
    );
    assert_warning(
        "image-gone",
        "another registry",
        &[&running("gcr.io/kubebuilder/other:1")],
    );
    assert_quiet(&[&running("gcr.io/kubebuilder-fans/proxy:1")]);

    // The fix joins the entries that `images` already has.
    let work = Work::new();
    work.write(
        "bundlesmith.yaml",
        "images:\n  example.com/widget-agent: example.com/agent\n",
    );
    work.generate("--fix", &widget_with(&[&running(proxy)]))
        .says("fixed")
        .ok();
    let csv = work.read("bundle/manifests/widget-operator.clusterserviceversion.yaml");
    assert!(csv.contains("registry.k8s.io/kubebuilder/kube-rbac-proxy:v0.15.0"));
    assert!(csv.contains("example.com/agent:2.0"));
}

#[test]
fn the_scaffolds_image_is_left_to_the_suite() {
    let work = Work::new();
    work.generate("", &widget_with(&[&running("controller:latest")]))
        .clean();
    work.run(VALIDATE).clean();
    let suite = format!("{VALIDATE} --select-optional suite=operatorframework");
    work.run(&suite).says("warning[image-placeholder]").ok();
}
