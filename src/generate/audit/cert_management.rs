//! Finds the arguments and env vars that configure an operator's own certificate management.

use std::collections::{HashMap, HashSet};

use crate::check::runtime::self_made::{is_switched_off, switches_on};
use crate::finding::{Code, Root};
use crate::model::kube::workload::parameter::{Parameter, Source};
use crate::text::source::Placed;

const TOPICS: &[&str] = &[
    "cert",
    "certs",
    "certificate",
    "tls",
    "dns",
    "webhook",
    "webhooks",
    "mutating",
    "validating",
];

#[derive(PartialEq, Eq, Hash)]
enum ParameterOwner<'a> {
    Deployment(&'a str),
    ConfigMap(&'a str),
}

impl<'a> ParameterOwner<'a> {
    fn of(parameter: Parameter<'a>) -> ParameterOwner<'a> {
        match parameter.source {
            Source::Container(located, _) => ParameterOwner::Deployment(located.deployment),
            Source::ConfigMap(config_map, _) => ParameterOwner::ConfigMap(config_map.name()),
        }
    }
}

pub struct CertManagement<'a> {
    /// The first `cert-self-made` finding of each Deployment or ConfigMap that enables management.
    roots: HashMap<ParameterOwner<'a>, Root>,
    switched_off: HashSet<ParameterOwner<'a>>,
}

impl<'a> CertManagement<'a> {
    pub fn among(parameters: &[Parameter<'a>]) -> CertManagement<'a> {
        let mut roots = HashMap::new();
        for switch in switches_on(parameters) {
            roots.entry(ParameterOwner::of(switch)).or_insert(Root {
                code: Code::CertSelfMade,
                pos: switch.pos(),
            });
        }

        let mut switched_off = HashSet::new();
        for group in
            parameters.chunk_by(|one, other| ParameterOwner::of(*one) == ParameterOwner::of(*other))
        {
            let owner = ParameterOwner::of(group[0]);
            if is_switched_off(group) && !roots.contains_key(&owner) {
                switched_off.insert(owner);
            }
        }
        CertManagement {
            roots,
            switched_off,
        }
    }

    /// The `cert-self-made` finding whose fix would probably make this argument or env var unused.
    pub fn root_cause(&self, parameter: Parameter<'a>) -> Option<Root> {
        let root = self.roots.get(&ParameterOwner::of(parameter))?;
        parameter.is_about(TOPICS).then_some(*root)
    }

    /// Whether an argument or env var seems to configure certificate management that is turned off.
    pub fn is_unused(&self, parameter: Parameter<'a>) -> bool {
        self.switched_off.contains(&ParameterOwner::of(parameter)) && parameter.is_about(TOPICS)
    }

    /// Returns the only `cert-self-made` finding, or `None` if there are none or several.
    pub fn sole_root_cause(&self) -> Option<Root> {
        let root = self.roots.values().next()?;
        (self.roots.len() == 1).then_some(*root)
    }
}
