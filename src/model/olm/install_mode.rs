//! Install modes: which namespaces an operator can be told to watch.

pub const OWN_NAMESPACE: &str = "OwnNamespace";
const SINGLE_NAMESPACE: &str = "SingleNamespace";
pub const MULTI_NAMESPACE: &str = "MultiNamespace";
pub const ALL_NAMESPACES: &str = "AllNamespaces";

pub const INSTALL_MODES: [&str; 4] = [
    OWN_NAMESPACE,
    SINGLE_NAMESPACE,
    MULTI_NAMESPACE,
    ALL_NAMESPACES,
];

/// The install modes that an operator in `namespace` needs to watch the `targets` namespaces.
pub fn needed_modes(namespace: &str, targets: &[String]) -> &'static [&'static str] {
    let watches_own = targets.iter().any(|target| target == namespace);
    match targets.len() {
        0 => &[ALL_NAMESPACES],
        1 if watches_own => &[OWN_NAMESPACE],
        1 => &[SINGLE_NAMESPACE],
        _ if watches_own => &[MULTI_NAMESPACE, OWN_NAMESPACE],
        _ => &[MULTI_NAMESPACE],
    }
}
