//! Reads one file of a bundle's `metadata/`. Like opm, this goes by content, not by file name.

use super::bundle::Metadata;
use super::metadata::PACKAGE;
use crate::finding::Report;
use crate::model::kube::fields::misfit::wrong_type;
use crate::model::view::{Any, Dict, views};
use crate::text::yaml::{Node, scalar_text};

views! {
    MetadataFile {
        annotations: Dict<Any> = "annotations";
        dependencies: Any = "dependencies";
        properties: Any = "properties";
    }
}

impl MetadataFile<'_> {
    pub fn names_a_package(self) -> bool {
        self.annotations().contains(PACKAGE)
    }
}

impl Metadata {
    /// Replaces the annotations with those in `file`, converting each value to a string.
    pub fn read_annotations(&mut self, file: MetadataFile, report: &mut Report) {
        let mut annotations = Vec::new();
        for (key, value) in file.annotations().iter() {
            let node = value.node();
            if node.is_map() || node.is_seq() {
                report.add(wrong_type(node, key, "a string"));
            }
            let text = scalar_text(&node.value).unwrap_or_default();
            annotations.push((key, Node::from(text).placed(node.pos)));
        }
        self.annotations = Node::from_iter(annotations).placed(file.annotations().pos());
    }

    /// Adds a file's dependencies and properties to those of earlier files.
    pub fn read_lists(&mut self, file: MetadataFile, report: &mut Report) {
        let dependencies = items_of(file.dependencies(), "dependencies", report);
        self.dependencies.extend_from_slice(dependencies);

        let properties = items_of(file.properties(), "properties", report);
        self.properties.extend_from_slice(properties);
    }
}

fn items_of<'a>(list: Any<'a>, field: &str, report: &mut Report) -> &'a [Node] {
    if list.is_set() && !list.node().is_seq() {
        report.add(wrong_type(list.node(), field, "a list"));
    }
    list.node().items()
}
