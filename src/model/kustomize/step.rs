//! Lists what a kustomization does to its resources, in the order in which kustomize does it.

use super::edit::{ANNOTATION_FIELDS, Edit, MapField, common_label_fields, label_fields};
use super::file::{FieldSpec, Kustomization, PatchEntry, Replacement, Transformer};
use crate::model::view::{List, Text};

/// One transformation of a kustomization's resources.
pub enum Step<'a> {
    /// An item of `patchesStrategicMerge`, which is a file's name or the text of a patch.
    MergePatch(Text<'a>),
    Patch(PatchEntry<'a>),
    Edit(Edit<'a>),
    Replacement(Replacement<'a>),
}

impl<'a> Kustomization<'a> {
    /// Returns the steps that run after the generators and components, and before `transformers`.
    pub fn steps(self) -> Vec<Step<'a>> {
        let mut steps: Vec<_> = self.merge_patches().iter().map(Step::MergePatch).collect();
        steps.extend(self.patches().iter().map(Step::Patch));
        steps.push(Step::Edit(Edit::Namespace(self.namespace())));
        steps.push(Step::Edit(Edit::Rename {
            prefix: self.prefix(),
            suffix: self.suffix(),
            kinds: vec![""],
        }));
        steps.extend(self.label_edits().into_iter().map(Step::Edit));
        steps.extend(self.json_patches().iter().map(Step::Patch));
        steps.extend(self.replicas().iter().map(Edit::Replicas).map(Step::Edit));
        steps.extend(self.images().iter().map(Edit::Image).map(Step::Edit));
        steps.extend(self.replacements().iter().map(Step::Replacement));
        steps
    }

    fn label_edits(self) -> Vec<Edit<'a>> {
        let mut edits = Vec::new();
        for entry in self.labels() {
            let mut fields = label_fields(entry);
            fields.extend(map_fields(entry.fields()));
            edits.push(Edit::Pairs(entry.pairs(), fields));
        }
        let common_fields = common_label_fields();
        edits.push(Edit::Pairs(self.common_labels(), common_fields));
        let annotations = self.common_annotations();
        edits.push(Edit::Pairs(annotations, ANNOTATION_FIELDS.to_vec()));
        edits
    }
}

impl<'a> Transformer<'a> {
    /// Returns the transformer's steps. A plugin has none, since only running it would show them.
    pub fn steps(self) -> Vec<Step<'a>> {
        let edit = |edit| vec![Step::Edit(edit)];
        match self.kind().or_empty() {
            "PatchTransformer" | "PatchJson6902Transformer" => {
                vec![Step::Patch(PatchEntry::of(self.node()))]
            }
            "PatchStrategicMergeTransformer" => self.paths().iter().map(Step::MergePatch).collect(),
            "ReplacementTransformer" => self.replacements().iter().map(Step::Replacement).collect(),
            "NamespaceTransformer" => edit(Edit::Namespace(self.namespace())),
            "PrefixSuffixTransformer" | "PrefixTransformer" | "SuffixTransformer" => {
                let fields = self.fields().iter();
                let names = fields.filter(|field| field.path() == "metadata/name");
                edit(Edit::Rename {
                    prefix: self.prefix(),
                    suffix: self.suffix(),
                    kinds: names.map(|field| field.kind().or_empty()).collect(),
                })
            }
            "LabelTransformer" => edit(Edit::Pairs(self.labels(), map_fields(self.fields()))),
            "AnnotationsTransformer" => {
                edit(Edit::Pairs(self.annotations(), map_fields(self.fields())))
            }
            "ImageTagTransformer" => edit(Edit::Image(self.image())),
            "ReplicaCountTransformer" => edit(Edit::Replicas(self.replicas())),
            _ => Vec::new(),
        }
    }
}

fn map_fields<'a>(specs: List<'a, FieldSpec<'a>>) -> Vec<MapField<'a>> {
    let field = |spec: FieldSpec<'a>| MapField {
        kinds: spec.kind().or_empty(),
        path: spec.path().or_empty(),
        is_created: spec.create().is_true(),
    };
    specs.iter().map(field).collect()
}
