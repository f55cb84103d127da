//! `--adopt-certs`: hands the webhooks' certificates to OLM. It plans on the resolved input, then edits the objects.

use std::collections::{HashMap, HashSet};

use crate::finding::{Finding, list, say};
use crate::generate::resolve::certificates::{
    Certificates, Maker, Mounted, Server, is_ca_injection, private_key_in,
};
use crate::generate::resolve::webhooks::Route;
use crate::model::kube::{Collection, Kind, Object, ObjectId, pod};
use crate::model::olm::{self, WebhookKind};
use crate::text::source::Sources;
use crate::text::yaml::{Node, map};

/// In `--serving-volume`: the server reads OLM's own path, through no volume of its own.
const NO_VOLUME: &str = "none";

#[derive(Default)]
pub struct Plan {
    volumes: HashMap<ObjectId, Vec<Repoint>>,
    /// Each Secret that goes, with the names that a checksum of it may have.
    secrets: HashMap<ObjectId, Vec<String>>,
    /// CRDs that convert through a server that OLM does not know, and so need their own authority.
    foreign: HashSet<ObjectId>,
}

struct Repoint {
    volume: String,
    secret: String,
    /// The Secret's keys, where the input has it.
    keys: Vec<String>,
}

impl Plan {
    /// `named` are the volumes of `--serving-volume`, as `VOLUME` or `DEPLOYMENT/VOLUME`.
    pub fn new(
        objects: &Collection,
        routes: &[Route],
        named: &[String],
        sources: &Sources,
        findings: &mut Vec<Finding>,
    ) -> Plan {
        let (certificates, mut plan) = (Certificates::new(objects, routes), Plan::default());
        let mut going = Vec::new();
        for server in certificates.servers.values() {
            for mounted in serving(&certificates, server, named)
                .map_err(|finding| findings.push(finding))
                .unwrap_or_default()
            {
                let mut keys = Vec::new();
                if let Maker::Input(secret) = mounted.maker {
                    keys.extend(
                        secret["data"]
                            .entries()
                            .chain(secret["stringData"].entries())
                            .map(|(key, _)| key.to_owned()),
                    );
                    going.push(secret);
                }
                let repoint = Repoint {
                    volume: mounted.name().to_owned(),
                    secret: mounted.secret.str().to_owned(),
                    keys,
                };
                plan.volumes
                    .entry(server.deployment.id)
                    .or_default()
                    .push(repoint);
            }
        }
        let trusted: HashSet<_> = certificates
            .servers
            .values()
            .flat_map(|server| &server.authorities)
            .copied()
            .collect();
        let is_authority = |secret: &&Object| {
            let is_called_ca = secret.name().split(['-', '.']).any(|word| word == "ca")
                && private_key_in(secret).is_some();
            (is_called_ca && !certificates.servers.is_empty())
                || secret["data"]
                    .entries()
                    .any(|(_, value)| trusted.contains(value.str()))
        };
        let mentioned = mentioned_names(objects);
        going.extend(
            objects
                .of(Kind::Secret)
                .filter(is_authority)
                .filter(|secret| !mentioned.contains(secret.name())),
        );
        plan.secrets = going
            .into_iter()
            .map(|secret| (secret.id, checksum_names(secret, sources)))
            .collect();
        let unserved = routes
            .iter()
            .filter(|route| route.kind == WebhookKind::Conversion && route.backend.is_err());
        plan.foreign = unserved.map(|route| route.owner.id).collect();

        let is_known = |name: &str| {
            certificates
                .servers
                .values()
                .any(|server| names_volume(name, server.deployment).is_some())
        };
        findings.extend(
            named
                .iter()
                .filter(|name| !is_known(name))
                .map(|name| say::no_such_volume(Default::default(), name)),
        );
        plan
    }

    pub fn apply(&self, objects: &mut Vec<Object>, findings: &mut Vec<Finding>) {
        let gone = objects.extract_if(.., |object| self.secrets.contains_key(&object.id));
        findings.extend(gone.map(|secret| say::adopted_secret(secret.name_pos(), secret.name())));
        let checksums: HashSet<_> = self
            .secrets
            .values()
            .flatten()
            .map(|name| format!("checksum/{name}"))
            .collect();
        for object in objects {
            if object.kind == Kind::Deployment {
                self.volumes
                    .get(&object.id)
                    .into_iter()
                    .flatten()
                    .for_each(|repoint| repoint.apply(object, findings));
                remove_annotations(
                    object,
                    "spec.template.metadata",
                    |key| checksums.contains(key),
                    findings,
                );
            } else if object.kind == Kind::Crd && !self.foreign.contains(&object.id) {
                remove_annotations(object, "metadata", is_ca_injection, findings);
                for path in [
                    "spec.conversion.webhook.clientConfig",
                    "spec.conversion.webhookClientConfig",
                ] {
                    let removed = object
                        .node
                        .get_mut(path)
                        .and_then(|client| client.remove("caBundle"));
                    findings.extend(
                        removed.map(|bundle| say::adopted_field(bundle.pos, "caBundle", &object)),
                    );
                }
            }
        }
    }
}

/// The volume that a `--serving-volume` names in this Deployment.
fn names_volume<'a>(name: &'a str, deployment: &Object) -> Option<&'a str> {
    let (owner, volume) = name.split_once('/').unwrap_or((deployment.name(), name));
    let holds_secret =
        |it: &Node| it["name"].str() == volume && pod::secrets_of(it).next().is_some();
    (owner == deployment.name()
        && (volume == NO_VOLUME || pod::volumes(deployment).iter().any(holds_secret)))
    .then_some(volume)
}

fn serving<'a>(
    certificates: &Certificates<'a>,
    server: &Server<'a>,
    named: &[String],
) -> Result<Vec<Mounted<'a>>, Finding> {
    let named: Vec<_> = named
        .iter()
        .filter_map(|name| names_volume(name, server.deployment))
        .collect();
    let all = certificates.mounted(server.deployment);
    let choices = list(
        all.iter()
            .map(Mounted::name)
            .collect::<indexmap::IndexSet<_>>(),
    );
    let has_choice = !all.is_empty();
    let mut chosen = if named.is_empty() {
        certificates.serving(server).1
    } else {
        all.into_iter()
            .filter(|it| named.contains(&it.name()))
            .collect()
    };
    // Of a projected volume's Secrets, only one with a key can be a server's.
    chosen.retain(|it| pod::secrets_of(it.volume).count() == 1 || may_hold_key(it));
    let volumes: HashSet<_> = chosen.iter().map(Mounted::name).collect();
    let is_clear = volumes.len() == chosen.len()
        && (!named.is_empty() || chosen.len() == usize::from(has_choice));
    if is_clear {
        Ok(chosen)
    } else {
        Err(say::serving_volume_unknown(
            server.deployment.name_pos(),
            server.deployment.name(),
            choices,
        ))
    }
}

fn may_hold_key(mounted: &Mounted) -> bool {
    let items = mounted.source["items"].items();
    match mounted.maker {
        Maker::Input(secret) => private_key_in(secret).is_some(),
        _ => {
            items.is_empty()
                || items
                    .iter()
                    .any(|item| olm_key(item["key"].str()) == Some("tls.key"))
        }
    }
}

/// The names by which anything that reaches the bundle may read a Secret.
fn mentioned_names(objects: &Collection) -> HashSet<&str> {
    let readers = objects.iter().filter(|it| !it.kind.is_webhooks());
    let mut found = HashSet::new();
    for reader in readers.filter(|it| {
        !matches!(
            it.kind,
            Kind::Secret | Kind::Crd | Kind::Certificate | Kind::Issuer | Kind::ClusterIssuer
        )
    }) {
        let is_part_of_name = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '.';
        reader.walk(&mut |node| found.extend(node.str().split(|c| !is_part_of_name(c))));
    }
    found
}

fn checksum_names(secret: &Object, sources: &Sources) -> Vec<String> {
    let template = sources
        .place(secret.pos)
        .and_then(|place| place.template)
        .map(std::path::Path::new);
    let parts = template
        .into_iter()
        .flat_map(|path| [path.file_name(), path.file_stem()])
        .flatten();
    parts
        .map(|part| part.to_string_lossy().into_owned())
        .chain([secret.name().to_owned()])
        .collect()
}

fn remove_annotations(
    object: &mut Object,
    path: &str,
    goes: impl Fn(&str) -> bool,
    findings: &mut Vec<Finding>,
) {
    let (gone, kept): (Vec<_>, Vec<_>) = object.at(path)["annotations"]
        .entries()
        .partition(|(key, _)| goes(key));
    if !gone.is_empty() {
        findings.extend(
            gone.iter()
                .map(|(key, value)| say::adopted_field(value.pos, key, &object)),
        );
        let kept: Node = kept.into_iter().collect();
        object.node.make(path).set_or_remove("annotations", kept);
    }
}

/// The key of OLM's Secret that stands for one of the old Secret's. It has none for the authority.
fn olm_key(old: &str) -> Option<&'static str> {
    let old = old.to_lowercase();
    if old.starts_with("ca") || old.contains("-ca") {
        None
    } else if old.contains("key") {
        Some("tls.key")
    } else {
        ["crt", "cert", "pem"]
            .iter()
            .any(|part| old.contains(part))
            .then_some("tls.crt")
    }
}

impl Repoint {
    fn apply(&self, deployment: &mut Object, findings: &mut Vec<Finding>) {
        let (owner, own) = (
            deployment.name().to_owned(),
            olm::secret_name(deployment.name()),
        );
        if own != olm::v1_secret_name(&owner) {
            findings.push(say::secret_name_shortened(
                deployment.name_pos(),
                &owner,
                &own,
            ));
        }
        let is_free = |name: &String| {
            pod::volumes(deployment)
                .iter()
                .all(|volume| volume["name"].str() != name)
        };
        let mut names = (1..).map(|number| {
            if number == 1 {
                "serving-cert".to_owned()
            } else {
                format!("serving-cert-{number}")
            }
        });
        let renamed = olm::is_cert_volume(&self.volume)
            .then(|| names.find(is_free))
            .flatten();
        let spec = deployment.node.make(pod::SPEC);
        for volume in spec
            .items_mut("volumes")
            .iter_mut()
            .filter(|volume| volume["name"].str() == self.volume)
        {
            let pos = volume.pos_of("name");
            volume
                .get_mut("secret")
                .into_iter()
                .for_each(|source| self.point(source, "secretName", &own, findings));
            let projected = volume
                .items_mut("projected.sources")
                .iter_mut()
                .filter_map(|source| source.get_mut("secret"));
            projected.for_each(|source| self.point(source, "name", &own, findings));
            findings.extend(
                (own != self.secret)
                    .then(|| say::adopted_volume(pos, &self.volume, &owner, &own, &self.secret)),
            );
            if let Some(name) = &renamed {
                volume.set("name", name);
                findings.push(say::adopted_name(pos, &self.volume, name));
            }
        }
        for list in ["containers", "initContainers"]
            .into_iter()
            .filter(|_| renamed.is_some())
        {
            let mounts = spec
                .items_mut(list)
                .iter_mut()
                .flat_map(|container| container.items_mut("volumeMounts"));
            mounts
                .filter(|mount| mount["name"].str() == self.volume)
                .for_each(|mount| mount.set("name", renamed.as_ref()));
        }
    }

    /// Points a source at OLM's Secret, and keeps the names of the files that the server reads.
    fn point(&self, source: &mut Node, key: &str, own: &str, findings: &mut Vec<Finding>) {
        if source[key].str() != self.secret {
            return;
        }
        source.set(key, own);
        let is_usual = self.keys.is_empty()
            || olm::WEBHOOK_CERT
                .files
                .iter()
                .all(|file| self.keys.iter().any(|key| key == file));
        let mut items = source["items"].items().to_vec();
        if items.is_empty() && !is_usual {
            items = self
                .keys
                .iter()
                .map(|key| map! { "key": key, "path": key })
                .collect();
        }
        items.retain_mut(|item| {
            let key = olm_key(item["key"].str());
            match key {
                Some(key) => item.set("key", key),
                None => findings.push(say::adopted_without(
                    item.pos.or(source.pos),
                    item["path"].str(),
                    &self.volume,
                )),
            }
            key.is_some()
        });
        source.set_or_remove("items", items);
    }
}
