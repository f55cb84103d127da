//! `Chart.yaml`, and the annotations that Artifact Hub reads in it.

use crate::model::olm::listing::Maintainer;
use crate::model::view::{Any, List, Text, views};

views! {
    ChartFile {
        name: Text = "name";
        description: Text = "description";
        keywords: List<Any> = "keywords";
        home: Text = "home";
        sources: List<Text> = "sources";
        icon: Text = "icon";
        maintainers: List<Maintainer> = "maintainers";
        kube_range: Any = "kubeVersion";
        capabilities: Text = "annotations"."artifacthub.io/operatorCapabilities";
        category: Text = "annotations"."artifacthub.io/category";
        /// This annotation and the next three each hold a YAML list inside a string.
        hub_links: Any = "annotations"."artifacthub.io/links";
        hub_maintainers: Any = "annotations"."artifacthub.io/maintainers";
        hub_crds: Any = "annotations"."artifacthub.io/crds";
        hub_examples: Any = "annotations"."artifacthub.io/crdsExamples";
    }
}

impl ChartFile<'_> {
    /// Maps the chart's Artifact Hub category to the matching OperatorHub category.
    pub fn operator_hub_category(self) -> Option<&'static str> {
        match self.category().get()?.trim() {
            "ai-machine-learning" => Some("AI/Machine Learning"),
            "database" => Some("Database"),
            "integration-delivery" => Some("Integration & Delivery"),
            "monitoring-logging" => Some("Monitoring"),
            "networking" => Some("Networking"),
            "security" => Some("Security"),
            "storage" => Some("Storage"),
            "streaming-messaging" => Some("Streaming & Messaging"),
            _ => None,
        }
    }
}
