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
enum Holder<'a> {
    Deployment(&'a str),
    ConfigMap(&'a str),
}

impl<'a> Holder<'a> {
    fn of(parameter: Parameter<'a>) -> Holder<'a> {
        match parameter.source {
            Source::Container(located, _) => Holder::Deployment(located.deployment),
            Source::ConfigMap(config_map) => Holder::ConfigMap(config_map.name()),
        }
    }
}

pub struct Upkeep<'a> {
    /// For each Deployment or ConfigMap, the `cert-self-made` finding at its first enabling flag.
    roots: HashMap<Holder<'a>, Root>,
    switched_off: HashSet<Holder<'a>>,
}

impl<'a> Upkeep<'a> {
    pub fn among(parameters: &[Parameter<'a>]) -> Upkeep<'a> {
        let mut roots = HashMap::new();
        for switch in switches_on(parameters) {
            roots.entry(Holder::of(switch)).or_insert(Root {
                code: Code::CertSelfMade,
                pos: switch.pos(),
            });
        }

        let mut switched_off = HashSet::new();
        for held in parameters.chunk_by(|one, other| Holder::of(*one) == Holder::of(*other)) {
            let holder = Holder::of(held[0]);
            if is_switched_off(held) && !roots.contains_key(&holder) {
                switched_off.insert(holder);
            }
        }
        Upkeep {
            roots,
            switched_off,
        }
    }

    /// Returns the `cert-self-made` finding whose fix would probably make this parameter unused.
    pub fn behind(&self, parameter: Parameter<'a>) -> Option<Root> {
        let root = self.roots.get(&Holder::of(parameter))?;
        parameter.is_about(TOPICS).then_some(*root)
    }

    /// Whether a parameter seems to configure certificate management that is turned off.
    pub fn leaves_idle(&self, parameter: Parameter<'a>) -> bool {
        self.switched_off.contains(&Holder::of(parameter)) && parameter.is_about(TOPICS)
    }

    /// Returns the only `cert-self-made` finding, or `None` if there are none or several.
    pub fn only(&self) -> Option<Root> {
        let root = self.roots.values().next()?;
        (self.roots.len() == 1).then_some(*root)
    }
}
