//! Collects the arguments, env vars and ConfigMap lines that a bundle passes to its containers.

use std::cell::OnceCell;
use std::collections::HashMap;

use indexmap::IndexSet;

use super::csv::Csv;
use super::strategy::DeploymentEntry;
use crate::model::kube::secret::ConfigMap;
use crate::model::kube::workload::parameter::{LocatedContainer, Parameter};

pub struct Parameters<'a> {
    csv: Csv<'a>,
    config_maps: Vec<ConfigMap<'a>>,
    /// Each ConfigMap is parsed on first use, since many Deployments may share one.
    by_name: HashMap<&'a str, (ConfigMap<'a>, OnceCell<Vec<Parameter<'a>>>)>,
}

impl<'a> Parameters<'a> {
    pub fn new(csv: Csv<'a>, config_maps: impl Iterator<Item = ConfigMap<'a>>) -> Parameters<'a> {
        let config_maps: Vec<_> = config_maps.collect();
        let by_name = config_maps
            .iter()
            .map(|it| (it.name(), (*it, OnceCell::new())))
            .collect();
        Parameters {
            csv,
            config_maps,
            by_name,
        }
    }

    /// The parameters of all containers and all ConfigMaps. An operator may read even an unmounted
    /// ConfigMap, through the API.
    pub fn all(&self) -> Vec<Parameter<'a>> {
        let deployments = self.csv.deployments().iter();
        let mut all: Vec<_> = deployments.flat_map(of_containers).collect();
        all.extend(self.config_maps.iter().flat_map(|it| it.parameters()));
        all
    }

    /// The parameters of one Deployment's containers, and of the ConfigMaps that its pod uses.
    pub fn of(&self, deployment: DeploymentEntry<'a>) -> Vec<Parameter<'a>> {
        let mut all = of_containers(deployment);
        let names: IndexSet<_> = deployment.pod().config_maps().into_iter().collect();
        for (config_map, parsed) in names.iter().filter_map(|name| self.by_name.get(name)) {
            all.extend(parsed.get_or_init(|| config_map.parameters()));
        }
        all
    }
}

fn of_containers(deployment: DeploymentEntry<'_>) -> Vec<Parameter<'_>> {
    let containers = deployment.located_containers().into_iter();
    containers.flat_map(LocatedContainer::parameters).collect()
}

impl<'a> DeploymentEntry<'a> {
    pub fn located_containers(self) -> Vec<LocatedContainer<'a>> {
        self.pod().located_containers(self.name().or_empty())
    }
}
