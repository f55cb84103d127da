//! Reads and changes the objects of one type.

use std::time::Duration;

use kube::api::{DeleteParams, GetParams, ListParams, LogParams, Patch, PatchParams, PostParams};
use kube::core::{ApiResource, GroupVersionKind};

use super::{Cluster, Error, Reason, Request};
use crate::model::live::resource::{POD, Resource, SERVICE};
use crate::model::live::{Listing, Live};
use crate::text::yaml::Node;

const FIELD_MANAGER: &str = "bundlesmith";
const NOT_FOUND: u16 = 404;
const LOG_LINES: i64 = 1000;
const LOG_BYTES: i64 = 4 << 20;
const PROXY_TIMEOUT: Duration = Duration::from_secs(5);

/// The objects of one type, in one namespace or in all.
pub struct Api<'a> {
    cluster: &'a Cluster,
    resource: Resource<'a>,
    requests: kube::core::Request,
}

/// What becomes of the objects that a deleted object owns.
#[derive(Clone, Copy)]
pub enum Dependents {
    Deleted,
    Kept,
}

/// The name of a resource in URLs and in roles.
pub fn plural_of(resource: Resource) -> String {
    let regular = || ApiResource::from_gvk(&GroupVersionKind::gvk("", "", resource.kind)).plural;
    resource.plural.map_or_else(regular, str::to_owned)
}

fn path_of(resource: Resource) -> String {
    match resource.group_and_version() {
        ("", version) => format!("/api/{version}"),
        (group, version) => format!("/apis/{group}/{version}"),
    }
}

impl Cluster {
    pub fn api<'a>(&'a self, resource: Resource<'a>, namespace: Option<&str>) -> Api<'a> {
        let within = namespace
            .map(|name| format!("/namespaces/{name}"))
            .unwrap_or_default();
        let path = format!("{}{within}/{}", path_of(resource), plural_of(resource));
        Api {
            cluster: self,
            resource,
            requests: kube::core::Request::new(path),
        }
    }

    /// The objects with the type and the namespace of `object`.
    pub fn api_of<'a>(&'a self, object: Live<'a>) -> Api<'a> {
        self.api(Resource::of(object), object.namespace())
    }

    /// Whether the cluster has the API group and version of `resource`.
    pub fn serves(&self, resource: Resource) -> Result<bool, Error> {
        let request = http::Request::get(path_of(resource)).body(Vec::new());
        let request = request.map_err(kube::core::request::Error::BuildRequest);
        Ok(if_found(self.send_for_object(request))?.is_some())
    }

    /// Creates `object`, or sets the fields that it has and removes those that we set before.
    pub fn apply(&self, object: &Node) -> Result<(), Error> {
        let live = Live::of(object);
        let options = PatchParams::apply(FIELD_MANAGER).force();
        let request =
            self.api_of(live)
                .requests
                .patch(live.name(), &options, &Patch::Apply(object));
        self.send_for_object(request)?;
        Ok(())
    }

    /// Deletes `object`, and what it owns. An object that is already gone is no error.
    pub fn delete(&self, object: Live) -> Result<(), Error> {
        self.api_of(object)
            .delete(object.name(), Dependents::Deleted)
    }

    /// The last lines that a container has printed.
    pub fn log(&self, pod: Live, container: &str) -> Result<String, Error> {
        let options = LogParams {
            container: Some(container.to_owned()),
            tail_lines: Some(LOG_LINES),
            limit_bytes: Some(LOG_BYTES),
            ..LogParams::default()
        };
        let request = self
            .api(POD, pod.namespace())
            .requests
            .logs(pod.name(), &options);
        self.send(self.built(request)?)
    }

    /// Posts `body` over HTTPS to a Service, through the API server, and returns the answer.
    pub fn post_to_service(
        &self,
        namespace: &str,
        name: &str,
        port: i64,
        path: &str,
        body: String,
    ) -> Result<String, Error> {
        let requests = self.api(SERVICE, Some(namespace)).requests;
        let service = format!("https:{name}:{port}");
        let request = requests.create_subresource(
            &proxy_to(path),
            &service,
            &PostParams::default(),
            body.into_bytes(),
        );
        self.send_within(self.built(request)?, PROXY_TIMEOUT)
    }

    /// Gets `path` from a pod, through the API server. `scheme` is `http` or `https`.
    pub fn get_from_pod(
        &self,
        pod: Live,
        scheme: &str,
        port: i64,
        path: &str,
    ) -> Result<String, Error> {
        let requests = self.api(POD, pod.namespace()).requests;
        let target = format!("{scheme}:{}:{port}", pod.name());
        let request = requests.get_subresource(&proxy_to(path), &target);
        self.send_within(self.built(request)?, PROXY_TIMEOUT)
    }

    fn built(
        &self,
        request: Result<Request, kube::core::request::Error>,
    ) -> Result<Request, Error> {
        request.map_err(|error| self.error(Reason::refusal(400, &error.to_string())))
    }

    fn send_for_object(
        &self,
        request: Result<Request, kube::core::request::Error>,
    ) -> Result<Node, Error> {
        let text = self.send(self.built(request)?)?;
        Node::from_json(&text).map_err(|_| self.error(Reason::NotKubernetes))
    }
}

impl Api<'_> {
    pub fn get(&self, name: &str) -> Result<Option<Node>, Error> {
        let request = self.requests.get(name, &GetParams::default());
        if_found(self.cluster.send_for_object(request))
    }

    /// Gets an object without its `spec`, its `status` or a Secret's data.
    pub fn get_metadata(&self, name: &str) -> Result<Option<Node>, Error> {
        let request = self.requests.get_metadata(name, &GetParams::default());
        let object = if_found(self.cluster.send_for_object(request))?;
        Ok(object.map(|it| self.typed(it)))
    }

    pub fn has(&self, name: &str) -> Result<bool, Error> {
        Ok(self.get_metadata(name)?.is_some())
    }

    pub fn list(&self) -> Result<Vec<Node>, Error> {
        self.list_with(&ListParams::default())
    }

    pub fn labelled(&self, selector: &str) -> Result<Vec<Node>, Error> {
        self.list_with(&ListParams::default().labels(selector))
    }

    pub fn with_fields(&self, selector: &str) -> Result<Vec<Node>, Error> {
        self.list_with(&ListParams::default().fields(selector))
    }

    pub fn first(&self, count: u32) -> Result<Vec<Node>, Error> {
        self.list_with(&ListParams::default().limit(count))
    }

    fn list_with(&self, options: &ListParams) -> Result<Vec<Node>, Error> {
        let listing = self.cluster.send_for_object(self.requests.list(options))?;
        let items = Listing::of(&listing).items().iter();
        Ok(items.map(|item| self.typed(item.into())).collect())
    }

    /// Neither an object's metadata nor an item in a list of a built-in kind says what it is.
    fn typed(&self, object: Node) -> Node {
        object
            .with("apiVersion", self.resource.api_version)
            .with("kind", self.resource.kind)
    }

    /// Takes `object` through admission without storing it, and returns what would be stored.
    pub fn create_in_dry_run(&self, object: &Node) -> Result<Node, Error> {
        self.post(object, true)
    }

    /// Posts a review, which is a question to the API server that stores nothing.
    pub(super) fn review(&self, review: &Node) -> Result<Node, Error> {
        self.post(review, false)
    }

    fn post(&self, object: &Node, dry_run: bool) -> Result<Node, Error> {
        let options = PostParams {
            dry_run,
            field_manager: Some(FIELD_MANAGER.to_owned()),
        };
        let request = self
            .requests
            .create(&options, object.to_json().into_bytes());
        self.cluster.send_for_object(request)
    }

    pub fn merge(&self, name: &str, patch: &Node) -> Result<(), Error> {
        let request = self
            .requests
            .patch(name, &PatchParams::default(), &Patch::Merge(patch));
        self.cluster.send_for_object(request)?;
        Ok(())
    }

    pub fn merge_status(&self, name: &str, patch: &Node) -> Result<(), Error> {
        let options = PatchParams::default();
        let request =
            self.requests
                .patch_subresource("status", name, &options, &Patch::Merge(patch));
        self.cluster.send_for_object(request)?;
        Ok(())
    }

    pub fn delete(&self, name: &str, dependents: Dependents) -> Result<(), Error> {
        let options = match dependents {
            Dependents::Deleted => DeleteParams::background(),
            Dependents::Kept => DeleteParams::orphan(),
        };
        if_found(
            self.cluster
                .send_for_object(self.requests.delete(name, &options)),
        )?;
        Ok(())
    }
}

fn if_found(result: Result<Node, Error>) -> Result<Option<Node>, Error> {
    match result {
        Err(error) if error.code() == Some(NOT_FOUND) => Ok(None),
        result => result.map(Some),
    }
}

/// The subresource that passes a request for `path` on. The path is another author's text, so a
/// `..` in it must not lead to some other part of the API.
fn proxy_to(path: &str) -> String {
    format!("proxy/{}", path.trim_start_matches('/').replace("..", "."))
}
