//! What a bundle tells its programs.

use std::collections::HashMap;

use indexmap::IndexSet;

use super::csv::Csv;
use super::strategy::DeploymentEntry;
use crate::model::kube::secret::ConfigMap;
use crate::model::kube::workload::setting::{Seat, Setting};

pub struct Settings<'a> {
    csv: Csv<'a>,
    config_maps: Vec<ConfigMap<'a>>,
    by_name: HashMap<&'a str, ConfigMap<'a>>,
}

impl<'a> Settings<'a> {
    pub fn new(csv: Csv<'a>, config_maps: impl Iterator<Item = ConfigMap<'a>>) -> Settings<'a> {
        let config_maps: Vec<_> = config_maps.collect();
        let by_name = config_maps.iter().map(|it| (it.name(), *it)).collect();
        Settings {
            csv,
            config_maps,
            by_name,
        }
    }

    /// Every ConfigMap counts, since an operator may read one through the API.
    pub fn all(&self) -> Vec<Setting<'a>> {
        let seats = self
            .csv
            .deployments()
            .iter()
            .flat_map(DeploymentEntry::seats);
        let mut all: Vec<_> = seats.flat_map(Seat::settings).collect();
        all.extend(self.config_maps.iter().flat_map(|it| it.settings()));
        all
    }

    /// Those of its containers, and of the ConfigMaps that they mount or take variables from.
    pub fn of(&self, deployment: DeploymentEntry<'a>) -> Vec<Setting<'a>> {
        let mut all: Vec<_> = deployment
            .seats()
            .into_iter()
            .flat_map(Seat::settings)
            .collect();
        let names: IndexSet<_> = deployment.pod().config_maps().into_iter().collect();
        for config_map in names.iter().filter_map(|name| self.by_name.get(name)) {
            all.extend(config_map.settings());
        }
        all
    }
}

impl<'a> DeploymentEntry<'a> {
    pub fn seats(self) -> Vec<Seat<'a>> {
        self.pod().seats(self.name().or_empty())
    }
}
