//! Finds the Service that a webhook or APIService names, and then the Deployment behind it.

use std::collections::HashMap;

use super::backend::{Backend, Backends, RouteError};
use super::webhooks::Route;
use crate::finding::{Code, Finding, list};
use crate::model::kube::fields::misfit::missing_field;
use crate::model::kube::network::service::Service;
use crate::model::kube::{Collection, Kind, ObjectId, ObjectView};

const ADD_THE_SERVICE: &str = "add the Service to the input, or correct its name here";

pub struct Resolver<'a, 'f> {
    objects: &'a Collection,
    backends: Backends<'a>,
    /// A cache of results, keyed by Service and port, since many webhooks share both.
    cache: HashMap<(ObjectId, i64), Resolution<'a>>,
    findings: &'f mut Vec<Finding>,
}

#[derive(Clone, Copy)]
struct Resolution<'a> {
    backend: Result<Backend<'a>, RouteError>,
    has_port: bool,
}

impl<'a, 'f> Resolver<'a, 'f> {
    pub fn new(
        objects: &'a Collection,
        backends: Backends<'a>,
        findings: &'f mut Vec<Finding>,
    ) -> Self {
        Resolver {
            objects,
            backends,
            cache: HashMap::new(),
            findings,
        }
    }

    pub fn follow(&mut self, route: &mut Route<'a>) -> Result<Backend<'a>, RouteError> {
        if route.name.is_empty() {
            let owner = format!("{} of {}", self.backends.one_caller, route.owner);
            self.findings.push(missing_field(route.pos, owner, "name"));
        }
        let Some(name) = route.service_name().non_empty() else {
            return Err(self.without_reference(route));
        };
        let namespace = route.client.service().namespace().or_empty();
        let Some(service) = self.objects.find(Kind::Service, namespace, name) else {
            return self.without_service(route);
        };
        let service = Service::assume(service);
        route.service = Some(service);
        let resolution = self.resolution(service, route.service_port());
        if resolution.backend.is_ok() && !resolution.has_port {
            self.findings
                .push(no_service_port(route, service, &self.backends));
        }
        resolution.backend
    }

    fn resolution(&mut self, service: Service<'a>, number: i64) -> Resolution<'a> {
        *self.cache.entry((service.id(), number)).or_insert_with(|| {
            let port = service.tcp_port(number);
            Resolution {
                backend: self.backends.behind(service, port, self.findings),
                has_port: port.is_some(),
            }
        })
    }

    fn without_reference(&mut self, route: &Route) -> RouteError {
        let name = route.name;
        let url = route.client.url();
        if url.is_empty() {
            let owner = format!("{} `{name}`", self.backends.noun);
            let field = format!("{}.name", service_field(route));
            let finding = missing_field(route.client.service(), owner, &field);
            self.findings.push(finding);
            return RouteError::NoService;
        }
        let finding = if route.kind.is_conversion() {
            let cause = format!(
                "CRD `{name}` converts through a URL, so it is shipped as it is \
                 and gets no webhook entry"
            );
            Code::LeftOut.at(url, cause)
        } else {
            let cause = format!(
                "webhook `{name}` is reached by the URL `{url}`, which a CSV cannot describe"
            );
            let fix = "point `clientConfig.service` at a Service in the input, \
                       or pass `--allow webhook-url` to leave the webhook out";
            Code::WebhookUrl.at(url, cause).help(fix)
        };
        self.findings.push(finding);
        RouteError::Url
    }

    fn without_service(&mut self, route: &Route) -> Result<Backend<'a>, RouteError> {
        // No error here: operators often set up conversion at run time, so a later rule only warns.
        if route.kind.is_conversion() {
            return Err(RouteError::NoService);
        }
        let service = route.service_name();
        let absent = format!(
            "{} `{}` calls Service `{service}`, which is not in the input",
            self.backends.noun, route.name
        );
        let deployments = &self.backends.pods.deployments;
        if let [only] = deployments[..] {
            let cause = format!(
                "{absent}, so it goes to port {} of the only Deployment, `{}`",
                self.backends.default_port,
                only.name()
            );
            let finding = Code::WebhookDeploymentChosen.at(service, cause);
            self.findings.push(finding.help(ADD_THE_SERVICE));
            return Ok(self.backends.on_default_port(only));
        }
        let candidates = list(deployments.iter().map(|deployment| deployment.name()));
        let cause = format!("{absent}, so its Deployment is unknown (candidates: {candidates})");
        let finding = Code::WebhookNoService.at(service, cause);
        self.findings.push(finding.help(ADD_THE_SERVICE));
        Err(RouteError::NoService)
    }
}

fn no_service_port(route: &Route, service: Service, backends: &Backends) -> Finding {
    let cause = format!(
        "{} `{}` calls port {} of {service}, which has no such port, so `containerPort` is {}",
        backends.noun,
        route.name,
        route.service_port(),
        backends.default_port
    );
    let fix = format!(
        "add the port to the Service, or set `{}.port` to one that it has",
        service_field(route)
    );
    Code::WebhookDefaultPort
        .at(route.client.service().port(), cause)
        .help(fix)
}

fn service_field(route: &Route) -> &'static str {
    match route.kind.webhook() {
        Some(_) => "clientConfig.service",
        None => "spec.service",
    }
}
