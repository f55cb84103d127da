//! Collects the API groups and packages that a bundle ships or says that it needs.

use std::collections::HashSet;

use super::bundle::Bundle;
use super::property::{Constraint, Property, PropertyType};
use crate::model::kube::crd::Crd;
use crate::model::view::Text;

#[derive(Default)]
pub struct Declared {
    pub groups: HashSet<String>,
    pub packages: Vec<String>,
}

impl Declared {
    pub fn by(bundle: &Bundle) -> Declared {
        let csv = bundle.csv();
        let mut groups = Vec::new();
        groups.extend(csv.required_crds().iter().map(|it| it.api().group));
        groups.extend(csv.native_apis().iter().map(|it| it.group().or_empty()));
        groups.extend(bundle.all::<Crd>().map(|it| it.group().or_empty()));
        let api_services = csv.api_services().iter().chain(csv.required_api_services());
        groups.extend(api_services.map(|it| it.api().group));
        let mut declared = Declared {
            groups: groups.into_iter().map(str::to_owned).collect(),
            packages: Vec::new(),
        };

        let properties = bundle.properties();
        let required = properties
            .iter()
            .map(Property::of)
            .filter(|it| it.is_requirement());
        for entry in required.chain(bundle.metadata.dependencies.iter().map(Property::of)) {
            declared.add(entry.group(), entry.package());
            if entry.has_type(PropertyType::Constraint) {
                declared.add_constraint(entry.value().read_as());
            }
        }
        declared
    }

    fn add(&mut self, group: Text, package: Text) {
        self.groups.extend(group.non_empty().map(str::to_owned));
        self.packages.extend(package.non_empty().map(str::to_owned));
    }

    fn add_constraint(&mut self, constraint: Constraint) {
        self.add(constraint.group(), constraint.package_name());
        for part in constraint
            .all()
            .parts()
            .iter()
            .chain(constraint.any().parts())
        {
            self.add_constraint(part);
        }
    }
}
