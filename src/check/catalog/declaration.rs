//! Checks that a package has an `olm.package` blob, with a valid name and default channel.

use crate::finding::{Code, Finding, list};
use crate::model::catalog::Package;
use crate::model::kube::syntax::names::Form;

pub fn check_is_declared(package: &Package, out: &mut Vec<Finding>) {
    if !package.declarations.is_empty() {
        return;
    }
    let in_channel = package.channels.first().map(|it| it.package());
    let in_release = package.releases.first().map(|it| it.package());
    let in_deprecations = package.deprecations.first().map(|it| it.package());
    let Some(mention) = in_channel.or(in_release).or(in_deprecations) else {
        return;
    };

    let cause = format!("package `{mention}` has no `olm.package` entry");
    let fix = "add one, or correct this name";
    out.push(Code::CatalogInvalid.at(mention, cause).help(fix));
}

pub fn check_package_name(package: &Package, out: &mut Vec<Finding>) {
    if let Some(declaration) = package.declarations.first()
        && !Form::DnsLabel.allows(package.name)
    {
        out.push(Form::DnsLabel.refusal(declaration.name(), "package", package.name));
    }
}

pub fn check_default_channel(package: &Package, out: &mut Vec<Finding>) {
    let Some(declaration) = package.declarations.first() else {
        return;
    };
    let default = declaration.default_channel();
    let channels: Vec<_> = package.channels.iter().map(|it| it.name()).collect();
    if channels.contains(&default) {
        return;
    }

    let cause = format!(
        "the default channel `{default}` of package `{}` is not among its channels ({})",
        package.name,
        list(channels)
    );
    let fix = "set `defaultChannel` to one of them";
    out.push(Code::CatalogInvalid.at(default, cause).help(fix));
}
