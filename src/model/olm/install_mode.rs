//! Install modes: which namespaces an operator can be told to watch.

pub const ALL_NAMESPACES: &str = "AllNamespaces";

pub const INSTALL_MODES: [&str; 4] = [
    "OwnNamespace",
    "SingleNamespace",
    "MultiNamespace",
    ALL_NAMESPACES,
];
