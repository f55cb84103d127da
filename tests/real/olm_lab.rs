//! The cluster with OLM that `KUBECONFIG` names, and a small operator to install on it.
//!
//! `REGISTRY` is a registry that we and the cluster's nodes reach by the same name. `OPM_IMAGE`,
//! if set, is the base for catalogs.

use std::env;
use std::io::{BufRead, BufReader, Read};
use std::process::Stdio;
use std::sync::LazyLock;
use std::time::Instant;

use crate::support::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Olm {
    V0,
    V1,
}

static REGISTRY: LazyLock<String> = LazyLock::new(|| {
    env::var("REGISTRY").expect("set REGISTRY to a registry that the cluster can pull from")
});

/// Builds and pushes the operator's image.
static IMAGE: LazyLock<String> = LazyLock::new(|| {
    let work = Work::copy_of("gadget-operator");
    let run = |program, words: &str| {
        Ran::of(
            work.program(program, "")
                .args(words.split(' '))
                .env("CGO_ENABLED", "0"),
        )
        .ok()
    };
    let image = format!("{}/gadget-operator:test", *REGISTRY);
    run("go", "build -o manager main.go");
    run("tar", "-cf layer.tar manager");
    run(
        "crane",
        &format!("append --insecure --oci-empty-base --new_layer layer.tar --new_tag {image}"),
    );
    let architecture = run("go", "env GOARCH").out;
    run(
        "crane",
        &format!(
            "mutate --insecure --set-platform linux/{} {image}",
            architecture.trim()
        ),
    );
    image
});

/// Runs `test` under each OLM that the cluster has.
pub fn under_each_olm(name: &str, test: impl Fn(&Lab)) {
    let labs: Vec<_> = [Olm::V0, Olm::V1]
        .into_iter()
        .filter_map(|olm| Lab::under(olm, name))
        .collect();
    assert!(!labs.is_empty(), "the cluster of KUBECONFIG has no OLM");
    labs.iter().for_each(test);
}

/// A package, with a namespace and an API group of the same name, which no other test uses.
pub struct Lab {
    pub work: Work,
    pub olm: Olm,
    pub package: String,
    pub namespace: String,
}

impl Lab {
    /// Returns `None` if the cluster lacks this OLM, or if `OLM` names the other.
    pub fn under(olm: Olm, name: &str) -> Option<Lab> {
        // Nobody sets this by accident, so a stray filter of tests cannot reach a user's cluster.
        LazyLock::force(&REGISTRY);
        let package = format!("{name}-{olm:?}-{:04x}", fastrand::u16(..)).to_lowercase();
        let lab = Lab {
            work: Work::new(),
            olm,
            namespace: package.clone(),
            package,
        };
        let group = match olm {
            Olm::V0 => "operators.coreos.com/v1alpha1",
            Olm::V1 => "olm.operatorframework.io/v1",
        };
        let is_chosen = env::var("OLM")
            .ok()
            .is_none_or(|it| it.eq_ignore_ascii_case(&format!("{olm:?}")));
        let is_there = is_chosen && lab.kubectl("api-versions").ok().out.contains(group);
        if !is_there {
            eprintln!("{name}: skipped under OLM {olm:?}");
        }
        is_there.then_some(lab)
    }

    /// Puts the package's name, the operator's image and the registry into `text`.
    pub fn filled(&self, text: &str) -> String {
        text.replace("PACKAGE", &self.package)
            .replace("IMAGE", &IMAGE)
            .replace("REGISTRY", &REGISTRY)
    }

    /// Generates `./VERSION` from the operator's manifests with `edits`. `release` is the version,
    /// and perhaps more flags.
    pub fn generate(&self, release: &str, edits: &[&str]) -> Ran {
        let manifests =
            std::fs::read_to_string(testdata("gadget-operator/manifests.yaml")).unwrap();
        let version = release.split(' ').next().unwrap();
        let words =
            format!("generate bundle --package PACKAGE --output-dir {version} --version {release}");
        let input = self.filled(&edited(&manifests, edits));
        Ran::of(&mut self.work.command(&self.filled(&words), input)).ok()
    }

    /// The command that installs `./VERSION`.
    pub fn install_command(&self, version: &str) -> String {
        let base = env::var("OPM_IMAGE").ok().filter(|_| self.olm == Olm::V0);
        let base = base
            .map(|image| format!("--base {image}"))
            .unwrap_or_default();
        format!("bundle install {version} --image REGISTRY/PACKAGE:{version} --use-http {base}")
    }

    pub fn install(&self, release: &str, edits: &[&str]) -> Ran {
        self.generate(release, edits);
        self.run(&self.install_command(release.split(' ').next().unwrap()))
    }

    /// Runs bundlesmith on this install. What it prints goes to the test's output too, with times.
    pub fn run(&self, words: &str) -> Ran {
        let olm = format!("{:?}", self.olm).to_lowercase();
        let words = self.filled(&format!(
            "{words} --namespace {} --olm {olm}",
            self.namespace
        ));
        let mut command = self.work.command(&words, "");
        let mut child = command
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();

        let began = Instant::now();
        let (mut out, mut err, mut log) = (String::new(), String::new(), format!("$ {words}\n"));
        for line in BufReader::new(child.stderr.take().unwrap()).lines() {
            let line = line.unwrap() + "\n";
            log += &format!("{:5.1} {line}", began.elapsed().as_secs_f32());
            err += &line;
        }
        child
            .stdout
            .take()
            .unwrap()
            .read_to_string(&mut out)
            .unwrap();
        eprintln!("{log}{:5.1} {out}", began.elapsed().as_secs_f32());
        let code = child.wait().unwrap().code().unwrap_or(-1);
        Ran { code, out, err }
    }

    pub fn kubectl(&self, words: &str) -> Ran {
        self.kubectl_with(words, "")
    }

    fn kubectl_with(&self, words: &str, input: &str) -> Ran {
        let words = format!(
            "--namespace {} {}",
            self.namespace,
            words.replace("PACKAGE", &self.package)
        );
        Ran::of(self.work.program("kubectl", input).args(words.split(' ')))
    }

    /// Applies objects in the namespace, which it creates first.
    pub fn apply(&self, objects: &str) -> Ran {
        self.kubectl(&format!("create namespace {}", self.namespace));
        self.kubectl_with("apply --filename -", &self.filled(objects))
    }

    /// The names of the objects of these kinds, in any namespace, that have the package's name.
    pub fn objects_named_after_package(&self, kinds: &str) -> Vec<String> {
        let all = self
            .kubectl(&format!("get {kinds} --all-namespaces --output name"))
            .ok()
            .out;
        all.lines()
            .filter(|name| name.contains(&self.package))
            .map(str::to_owned)
            .collect()
    }
}

impl Drop for Lab {
    /// The cluster may be a shared one, so a test leaves nothing on it unless the test has failed.
    fn drop(&mut self) {
        if !std::thread::panicking() {
            let words = format!(
                "bundle uninstall {} --delete-crds --namespace {}",
                self.package, self.namespace
            );
            self.work.run(&words);
            self.kubectl("delete crd gadgets.PACKAGE.test --wait=false");
            self.kubectl(&format!("delete namespace {} --wait=false", self.namespace));
        }
    }
}

/// An edit that gives the operator more flags.
pub fn flags(more: &str) -> String {
    format!("--group=PACKAGE.test] => --group=PACKAGE.test, {more}]")
}

/// An edit that adds a field to the operator's container.
pub fn container(field: &str) -> String {
    format!("        ports: =>         {field}\n        ports:")
}

/// An edit that adds a field to the operator's pod.
pub fn pod(field: &str) -> String {
    format!("      containers: =>       {field}\n      containers:")
}

/// An edit that adds a field to the CSV's `spec`.
pub fn csv(field: &str) -> String {
    format!("  installModes: =>   {field}\n  installModes:")
}

pub const GADGET: &str =
    "{apiVersion: PACKAGE.test/v1, kind: Gadget, metadata: {name: kept}, spec: {size: 7}}";
