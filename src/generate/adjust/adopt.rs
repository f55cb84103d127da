//! Implements `--adopt-certs`, which makes webhook servers use OLM's certificate instead of their
//! own. The edits are first planned from the resolved input, and then applied to the objects.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use indexmap::IndexSet;

use super::repoint::{Repoint, olm_key};
use crate::finding::{Code, Finding, list};
use crate::generate::resolve::certificates::{Certificates, MountedSecret, SecretCreator};
use crate::generate::resolve::own_secrets::OwnSecret;
use crate::generate::resolve::serving::ServerRoutes;
use crate::generate::resolve::webhooks::Route;
use crate::model::kube::edit::Removed;
use crate::model::kube::network::certificate::is_ca_injection;
use crate::model::kube::secret::{Secret, private_key_in};
use crate::model::kube::workload::deployment::Deployment;
use crate::model::kube::workload::volume::Volume;
use crate::model::kube::{Collection, Kind, Object, ObjectId};
use crate::project::config::Config;
use crate::text::source::{Pos, Sources};

/// The `--serving-volume` value for a server that reads OLM's certificate path and needs no volume.
const NO_VOLUME: &str = "none";

#[derive(Default)]
pub struct Plan {
    /// The volumes to point at OLM's Secret, keyed by Deployment.
    volumes: HashMap<ObjectId, Vec<Repoint>>,
    /// The Secrets to remove from the input.
    secrets: HashSet<ObjectId>,
    /// The keys of pod annotations that may hold a checksum of a removed Secret.
    checksums: HashSet<String>,
    /// CRDs that keep their CA, because their conversion webhook does not resolve to a Deployment.
    external_crds: HashSet<ObjectId>,
    /// The certificate Secrets that OLM's Secret replaces, which the audit checks later.
    pub replaced: Vec<OwnSecret>,
}

impl Plan {
    /// Plans the edits.
    pub fn new(
        objects: &Collection,
        routes: &[Route],
        config: &Config,
        sources: &Sources,
    ) -> Result<Plan, Vec<Finding>> {
        let named = &config.serving_volumes;
        let certificates = Certificates::new(objects, routes);
        let mut plan = Plan::default();
        let mut errors = Vec::new();
        for (&id, served) in &certificates.served {
            let volumes = serving_volumes(&certificates, served, named).unwrap_or_else(|error| {
                errors.push(error);
                Vec::new()
            });
            for mounted in volumes {
                plan.replaced
                    .extend(OwnSecret::of(served.deployment, &mounted, true));
                plan.volumes
                    .entry(id)
                    .or_default()
                    .push(Repoint::of(served.deployment.pod(), &mounted));
                if let SecretCreator::Input(secret) = mounted.creator {
                    plan.drop_secret(secret, sources);
                }
            }
        }
        for secret in unused_ca_secrets(objects, &certificates) {
            plan.drop_secret(secret, sources);
        }
        for route in routes {
            if route.kind.is_conversion() && route.backend.is_err() {
                plan.external_crds.insert(route.owner.id);
            }
        }
        for (index, name) in named.iter().enumerate() {
            let mut servers = certificates.served.values();
            if servers.all(|served| named_volume(name, served.deployment).is_none()) {
                errors.push(no_such_volume(
                    name,
                    config.item_pos("servingVolumes", index),
                ));
            }
        }
        if errors.is_empty() {
            Ok(plan)
        } else {
            Err(errors)
        }
    }

    /// Plans to remove a Secret and any `checksum/` annotation named after it or its Helm template.
    fn drop_secret(&mut self, secret: Secret, sources: &Sources) {
        self.secrets.insert(secret.id());
        self.checksums.insert(format!("checksum/{}", secret.name()));
        let place = sources.place(secret.object().node.pos);
        if let Some(template) = place.and_then(|place| place.template) {
            let path = Path::new(template);
            for name in [path.file_name(), path.file_stem()].into_iter().flatten() {
                self.checksums
                    .insert(format!("checksum/{}", name.display()));
            }
        }
    }

    pub fn apply(&self, objects: &mut Vec<Object>, findings: &mut Vec<Finding>) {
        for secret in objects.extract_if(.., |object| self.secrets.contains(&object.id)) {
            findings.push(Code::CertAdopted.at(secret.name_pos(), format!("{secret} is dropped")));
        }
        for object in objects {
            let removed = match object.kind {
                Kind::Deployment => self.change_deployment(object, findings),
                Kind::Crd if !self.external_crds.contains(&object.id) => remove_authority(object),
                _ => continue,
            };
            for Removed { key, pos } in removed {
                findings
                    .push(Code::CertAdopted.at(pos, format!("`{key}` is dropped from {object}")));
            }
        }
    }

    fn change_deployment(
        &self,
        deployment: &mut Object,
        findings: &mut Vec<Finding>,
    ) -> Vec<Removed> {
        for repoint in self.volumes.get(&deployment.id).into_iter().flatten() {
            repoint.apply(deployment, findings);
        }
        let mut pod = deployment.edit_pod();
        pod.remove_annotations(|key| self.checksums.contains(key))
    }
}

fn remove_authority(crd: &mut Object) -> Vec<Removed> {
    let mut removed = crd.remove_annotations(is_ca_injection);
    removed.extend(crd.remove_conversion_authority());
    removed
}

/// Returns the volume name in a `--serving-volume` value, if the value applies to this Deployment.
fn named_volume<'a>(name: &'a str, deployment: Deployment) -> Option<&'a str> {
    let (owner, wanted) = name.split_once('/').unwrap_or((deployment.name(), name));
    let holds_secret =
        |volume: Volume| volume.name() == wanted && volume.secrets().next().is_some();
    let exists = wanted == NO_VOLUME || deployment.pod().volumes().iter().any(holds_secret);
    (owner == deployment.name() && exists).then_some(wanted)
}

fn serving_volumes<'a>(
    certificates: &Certificates<'a>,
    served: &ServerRoutes<'a>,
    named: &[String],
) -> Result<Vec<MountedSecret<'a>>, Finding> {
    let deployment = served.deployment;
    let named = named
        .iter()
        .filter_map(|name| named_volume(name, deployment));
    let named: Vec<_> = named.collect();
    let mut chosen = certificates.mounted(deployment);
    let choices: IndexSet<_> = chosen.iter().map(MountedSecret::volume_name).collect();
    if named.is_empty() {
        chosen = served.best_claim(chosen).volumes;
    } else {
        chosen.retain(|mounted| named.contains(&mounted.volume_name()));
    }
    // If a volume projects several Secrets, keep only the Secrets that may hold a private key.
    chosen.retain(|mounted| mounted.volume.secrets().count() == 1 || may_hold_key(mounted));

    let volumes: HashSet<_> = chosen.iter().map(MountedSecret::volume_name).collect();
    let has_one_secret_each = volumes.len() == chosen.len();
    let is_settled = !named.is_empty() || choices.is_empty() || served.is_unambiguous(&chosen);
    if has_one_secret_each && is_settled {
        return Ok(chosen);
    }
    if !named.is_empty() {
        let cause = format!(
            "volume {} of {deployment} holds several Secrets that may have the server's key",
            list(named)
        );
        let fix = "give the server's Secret a volume of its own, or list the other's `items`";
        return Err(Code::ServingVolumeUnknown.at(deployment, cause).help(fix));
    }
    let cause = format!(
        "it is not clear which volume of {deployment} holds the {} certificate: \
         it mounts Secrets in {}",
        served.owners(),
        list(choices)
    );
    let fix = "name it with `--serving-volume NAME`, or pass `--serving-volume none`";
    Err(Code::ServingVolumeUnknown.at(deployment, cause).help(fix))
}

fn no_such_volume(name: &str, place: Pos) -> Finding {
    let cause =
        format!("no Deployment with webhooks or API services has a Secret in a volume `{name}`");
    Code::ServingVolumeUnknown
        .at(place, cause)
        .help("correct `--serving-volume`; `bundlesmith explain webhooks` shows the Deployments")
}

fn may_hold_key(mounted: &MountedSecret) -> bool {
    if let SecretCreator::Input(secret) = mounted.creator {
        return private_key_in(&secret.object().node).is_some();
    }
    let items = mounted.source.items();
    let mut keys = items.iter().map(|item| olm_key(item.key().or_empty()));
    items.is_empty() || keys.any(|key| key == Some("tls.key"))
}

/// Returns the Secrets that hold the webhooks' old CA and that nothing in the bundle refers to.
fn unused_ca_secrets<'a>(objects: &'a Collection, certificates: &Certificates) -> Vec<Secret<'a>> {
    if certificates.served.is_empty() {
        return Vec::new();
    }
    let trusted = certificates
        .served
        .values()
        .flat_map(|served| &served.authorities);
    let trusted: HashSet<_> = trusted.copied().collect();
    let mentioned = mentioned_names(objects);
    let mut unused = Vec::new();
    for secret in objects.all::<Secret>() {
        let is_called_ca = secret.name().split(['-', '.']).any(|word| word == "ca");
        let is_signer = is_called_ca && private_key_in(&secret.object().node).is_some();
        let is_trusted = secret
            .data()
            .iter()
            .any(|(_, value)| trusted.contains(value.or_empty()));
        if (is_signer || is_trusted) && !mentioned.contains(secret.name()) {
            unused.push(secret);
        }
    }
    unused
}

/// Collects every word in the objects that may read Secrets, as any word could be a Secret's name.
fn mentioned_names(objects: &Collection) -> HashSet<&str> {
    let is_border = |c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '.';
    let mut found = HashSet::new();
    for reader in objects
        .iter()
        .filter(|object| may_read_secrets(object.kind))
    {
        reader
            .node
            .walk(&mut |node| found.extend(node.str().split(is_border)));
    }
    found
}

fn may_read_secrets(kind: Kind) -> bool {
    let is_cert_managers = matches!(kind, Kind::Certificate | Kind::Issuer | Kind::ClusterIssuer);
    !is_cert_managers
        && !kind.is_webhooks()
        && !matches!(kind, Kind::Secret | Kind::Crd | Kind::ApiService)
}
