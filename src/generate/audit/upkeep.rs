//! Settings that are there for an operator's own upkeep of certificates, and end with it.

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
    /// Where `cert-self-made` would be reported: at the first switch that is on.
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

    /// The switch beside a setting, if the setting seems to be there for it.
    pub fn behind(&self, parameter: Parameter<'a>) -> Option<Root> {
        let root = self.roots.get(&Holder::of(parameter))?;
        parameter.is_about(TOPICS).then_some(*root)
    }

    /// Whether a setting seems to be there for an upkeep that is turned off.
    pub fn leaves_idle(&self, parameter: Parameter<'a>) -> bool {
        self.switched_off.contains(&Holder::of(parameter)) && parameter.is_about(TOPICS)
    }

    /// A right does not tell which switch it is for, unless there is no choice.
    pub fn only(&self) -> Option<Root> {
        let root = self.roots.values().next()?;
        (self.roots.len() == 1).then_some(*root)
    }
}
