//! Finds the Secrets that hold webhook and API servers' certificates when installed without OLM.

use super::certificates::{Certificates, MountedSecret, SecretCreator};
use crate::model::kube::workload::deployment::Deployment;
use crate::text::source::Pos;

/// A server's original certificate Secret. It owns its data, as `--adopt-certs` edits the objects.
#[derive(Clone, Debug)]
pub struct OwnSecret {
    pub name: String,
    pub pos: Pos,
    /// The name of the Deployment that uses the Secret's certificate to serve TLS.
    pub server: String,
    pub origin: Origin,
    /// Whether the server will read OLM's certificate instead of this Secret.
    pub is_replaced: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    /// The input has the Secret with data, or a Certificate or annotated Service that creates it.
    Provided,
    /// The Secret is in the input but is empty, for a program to fill at run time.
    Blank,
    /// Nothing in the input creates the Secret, and the pod's volume marks it `optional`.
    Optional,
    /// Nothing in the input creates the Secret, and the pod cannot start without it.
    Awaited,
}

impl OwnSecret {
    /// Describes a Secret that `server` mounts. Returns `None` if OLM creates that Secret.
    pub fn of(server: Deployment, mounted: &MountedSecret, is_replaced: bool) -> Option<OwnSecret> {
        let origin = match mounted.creator {
            SecretCreator::Olm => return None,
            SecretCreator::Input(secret)
                if secret.entries().iter().all(|it| it.bytes.is_empty()) =>
            {
                Origin::Blank
            }
            SecretCreator::Nobody if mounted.source.optional().is_true() => Origin::Optional,
            SecretCreator::Nobody => Origin::Awaited,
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
    /// Returns the certificate Secrets, other than OLM's, that webhook and API servers mount.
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
