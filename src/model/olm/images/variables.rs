//! Finds the `RELATED_IMAGE_` env vars whose values containers take from a ConfigMap.

use super::VARIABLE_PREFIX;
use crate::model::kube::secret::ConfigMap;
use crate::model::kube::workload::container::Container;
use crate::model::olm::csv::Csv;
use crate::model::view::Text;

/// An env var whose value comes from a ConfigMap, with the ConfigMap's key and value.
pub struct FedVariable<'a> {
    pub name: String,
    pub key: &'a str,
    pub value: Text<'a>,
}

impl Csv<'_> {
    pub fn image_variables_from<'a>(self, config_map: ConfigMap<'a>) -> Vec<FedVariable<'a>> {
        let pods = self.deployments().iter().map(|it| it.pod());
        let mut fed = Vec::new();
        for container in pods.flat_map(|pod| pod.all_containers()) {
            fed.extend(variables_from(container, config_map));
        }
        fed.retain(|it| it.name.starts_with(VARIABLE_PREFIX) && !it.value.is_empty());
        fed
    }
}

fn variables_from<'a>(container: Container, config_map: ConfigMap<'a>) -> Vec<FedVariable<'a>> {
    let mut fed = Vec::new();
    for variable in container.variables() {
        let source = variable.config_map();
        if source.name() == config_map.name() {
            let mut entries = config_map.data().iter();
            let entry = entries.find(|(key, _)| source.key() == *key);
            let name = variable.name().to_string();
            fed.extend(entry.map(|(key, value)| FedVariable { name, key, value }));
        }
    }

    for source in container.variable_sources() {
        if source.config_map().name() != config_map.name() {
            continue;
        }
        for (key, value) in config_map.data().iter() {
            let name = format!("{}{key}", source.prefix());
            // An env var in the container's `env` overrides one of the same name from `envFrom`.
            if !container.variables().iter().any(|it| it.name() == &*name) {
                fed.push(FedVariable { name, key, value });
            }
        }
    }
    fed
}
