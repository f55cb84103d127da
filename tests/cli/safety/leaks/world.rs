//! A project with everything that a command can read, and a registry that redirects.

use crate::http::{Http, Reply, Request};
use crate::isolation::isolated;
use crate::operatorhub::submit::{hub, make};
use crate::registry::replies::{asks_for_token, takes_uploads};
use crate::support::*;

use super::mark::Mark;
use super::plants::Plant;

/// Each sees what those before it have written.
pub const COMMANDS: [&str; 34] = [
    "generate kustomize manifests --package widget-operator --interactive=false",
    "generate bundle --package widget-operator --version 0.2.0 --input-dir deploy --check",
    "generate bundle --package widget-operator --version 0.2.0 --stdout",
    "generate bundle --package widget-operator --version 0.2.0 --input-dir deploy",
    "generate bundle --package widget-operator --version 0.2.0 --input-dir deploy --fix --check",
    "generate bundle --package widget-operator --version 0.2.0 --input-dir deploy --fix",
    "explain webhooks --input-dir deploy",
    "bundle validate bundle --select-optional name=good-practices",
    "bundle validate REGISTRY/a:1 -o json-alpha1",
    "bundle render bundle --namespace a",
    "bundle preview bundle --output preview.html",
    "bundle images bundle -o json",
    "bundle diff old bundle",
    "bundle push bundle --oci-layout bundle-image",
    "bundle push bundle REGISTRY/a:1",
    "bundle install bundle --image REGISTRY/a:1 --olm v1 --dry-run",
    "bundle uninstall widget-operator",
    "explain install widget-operator",
    "bundle submit bundle --repo repo",
    "catalog render bundle --image example.com/a:2 --migrate-level none",
    "catalog template semver.yaml --bundle example.com/a:2=bundle",
    "catalog add catalog bundle --image example.com/a:2",
    "catalog validate catalog",
    "catalog promote catalog widget-operator.v0.1.0 --channel fast",
    "catalog deprecate catalog widget-operator.v0.1.0 --message Old",
    "catalog path catalog --from widget-operator.v0.1.0",
    "catalog graph catalog",
    "catalog list catalog -o json",
    "catalog remove catalog widget-operator.v0.1.0",
    "catalog push catalog REGISTRY/b:1 --base scratch",
    "catalog import REGISTRY/b:1 imported",
    "catalog add catalog bundle --image example.com/a:2 --migrate-level none --dry-run",
    "release 0.3.0 --package widget-operator --input-dir deploy --set release.submitTo=repo --prune",
    "release 0.4.0 --package widget-operator --set release.bundleImage=REGISTRY/a:4 -o json",
];

/// The files of a project with no secret, on which every command gets far.
pub fn template() -> Work {
    let work = hub();
    make(&work, "0.1.0", "");
    std::fs::rename(work.path("bundle"), work.path("old")).unwrap();
    work.run("catalog add catalog old --image example.com/a:1 --migrate-level none")
        .ok();
    make(&work, "0.2.0", "");
    work.write("deploy/widget.yaml", widget());
    work.write(
        "bundlesmith.yaml",
        "channels: [stable]\nopenshiftVersions: v4.15\n",
    );
    let semver = "{schema: olm.semver, stable: {bundles: [{image: 'example.com/a:2'}]}}";
    work.write("semver.yaml", semver);
    work
}

pub struct World {
    work: Work,
    /// What is piped to each command.
    stream: String,
    registry: Http,
    tokens: std::sync::Arc<Http>,
    /// The registry's store, which redirects once more within itself.
    store: Http,
}

impl World {
    pub fn new(template: &Work, plant: &Plant, text: &str) -> World {
        let store = Http::serve(|request| match request.target.as_str() {
            "/second" => takes_uploads(request, ""),
            _ => Reply::new(307, "").with("Location", "/second"),
        });
        let tokens = std::sync::Arc::new(Http::serve(|_| Reply::new(200, r#"{"token": "a"}"#)));
        let realm = tokens.clone();
        let elsewhere = format!("//{}/first", store.host);
        let registry = Http::serve(move |request| match request.header("authorization") {
            None => asks_for_token(&realm),
            Some(_) if request.method == "POST" => takes_uploads(request, "/blob"),
            Some(_) => Reply::new(307, "").with("Location", &elsewhere),
        });

        let work = template.edited("bundlesmith.yaml", &[]);
        for (file, text) in plant.beside {
            work.write(file, text);
        }
        work.write(plant.file, text.replace("REGISTRY", &registry.host));
        let is_input = plant.file.starts_with("deploy/");
        let stream = widget() + "---\n" + if is_input { text } else { "" };
        World {
            work,
            stream,
            registry,
            tokens,
            store,
        }
    }

    pub fn run(&self, words: &str) -> Ran {
        let words = words.replace("REGISTRY", &self.registry.host);
        isolated(&self.work, BINARY, &words, &self.stream)
    }

    /// Apart from the one that it was planted in.
    pub fn files_with(&self, mark: &Mark, planted: &str) -> Vec<String> {
        let mut names: Vec<_> = self.work.files().into_keys().collect();
        let has_mark = |name: &str| mark.is_in(&std::fs::read(self.work.path(name)).unwrap());
        names.retain(|name| name != planted && has_mark(name));
        names
    }

    pub fn registry_has(&self, mark: &Mark) -> bool {
        let requests = [self.registry.requests(), self.store.requests()].concat();
        requests.iter().any(|request| shows(request, mark))
    }

    pub fn token_server_has(&self, mark: &Mark) -> bool {
        self.tokens
            .requests()
            .iter()
            .any(|request| shows(request, mark))
    }

    pub fn store_has_a_login(&self) -> bool {
        let requests = self.store.requests();
        requests
            .iter()
            .any(|it| it.header("authorization").is_some())
    }
}

fn shows(request: &Request, mark: &Mark) -> bool {
    mark.is_in(&request.body) || mark.is_in(format!("{request:?}").as_bytes())
}
