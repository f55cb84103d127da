//! The Secrets that servers had their certificates from, before OLM.

use super::certificates::{Certificates, Maker, Mounted};
use crate::model::kube::workload::deployment::Deployment;
use crate::text::source::Pos;

/// It borrows nothing, since `--adopt-certs` goes on to change the objects.
#[derive(Clone, Debug)]
pub struct OwnSecret {
    pub name: String,
    pub pos: Pos,
    /// The Deployment that serves with it.
    pub server: String,
    pub origin: Origin,
    /// Whether the server gets OLM's certificate in its place.
    pub is_replaced: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    /// The input has it, or has a Certificate or a Service that asks for it.
    Provided,
    /// The input has it without a certificate, for a program to fill.
    Blank,
    /// Nothing in the input makes it, and the pod starts without it.
    Optional,
    /// Nothing in the input makes it, and the pod waits for it.
    Awaited,
}

impl OwnSecret {
    /// `None` for OLM's own.
    pub fn of(server: Deployment, mounted: &Mounted, is_replaced: bool) -> Option<OwnSecret> {
        let origin = match mounted.maker {
            Maker::Olm => return None,
            Maker::Input(secret) if secret.entries().iter().all(|it| it.bytes.is_empty()) => {
                Origin::Blank
            }
            Maker::Nobody if mounted.source.optional().is_true() => Origin::Optional,
            Maker::Nobody => Origin::Awaited,
            _ => Origin::Provided,
        };
        Some(OwnSecret {
            name: mounted.secret().to_string(),
            pos: mounted.secret().pos(),
            server: server.name().to_owned(),
            origin,
            is_replaced,
        })
    }
}

impl Certificates<'_> {
    /// Those that servers still mount.
    pub fn own_secrets(&self) -> Vec<OwnSecret> {
        let mut all = Vec::new();
        for served in self.served.values() {
            for mounted in self.serving(served).volumes {
                all.extend(OwnSecret::of(
                    served.deployment,
                    &mounted,
                    mounted.is_replaced_by_olm(),
                ));
            }
        }
        all
    }
}
