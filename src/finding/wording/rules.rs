//! Rules for a bundle.

findings! {
    conversion_install_mode(webhook, modes) => ConversionInstallMode,
        "conversion webhook `{webhook}` needs `AllNamespaces` as the only install mode, but the CSV supports {modes}",
        "set `supported: true` for `AllNamespaces` and `false` for the other modes";
}
