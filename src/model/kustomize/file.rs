//! Views of a `kustomization.yaml`, and of the transformer configurations that it names.

use crate::model::view::{Any, Dict, Flag, Int, List, Text, views};
use crate::text::yaml::Node;

views! {
    /// A kustomization or a component.
    Kustomization {
        resources: List<Text> = "resources";
        bases: List<Text> = "bases";
        components: List<Text> = "components";
        config_maps: List<GeneratorEntry> = "configMapGenerator";
        secrets: List<GeneratorEntry> = "secretGenerator";
        generator_options: GeneratorOptions = "generatorOptions";
        merge_patches: List<Text> = "patchesStrategicMerge";
        patches: List<PatchEntry> = "patches";
        json_patches: List<PatchEntry> = "patchesJson6902";
        namespace: Text = "namespace";
        prefix: Text = "namePrefix";
        suffix: Text = "nameSuffix";
        labels: List<LabelsEntry> = "labels";
        common_labels: Dict<Text> = "commonLabels";
        common_annotations: Dict<Text> = "commonAnnotations";
        replicas: List<ReplicasEntry> = "replicas";
        images: List<ImageEntry> = "images";
        replacements: List<Replacement> = "replacements";
        vars: List<Var> = "vars";
        transformers: List<Text> = "transformers";
    }

    /// The configuration of a built-in transformer. Each kind has only some of these fields.
    Transformer {
        kind: Text = "kind";
        namespace: Text = "metadata"."namespace";
        prefix: Text = "prefix";
        suffix: Text = "suffix";
        labels: Dict<Text> = "labels";
        annotations: Dict<Text> = "annotations";
        fields: List<FieldSpec> = "fieldSpecs";
        paths: List<Text> = "paths";
        image: ImageEntry = "imageTag";
        replicas: ReplicasEntry = "replica";
        replacements: List<Replacement> = "replacements";
    }

    GeneratorEntry {
        name: Text = "name";
        namespace: Text = "namespace";
        behavior: Text = "behavior";
        secret_type: Text = "type";
        literals: List<Text> = "literals";
        files: List<Text> = "files";
        envs: List<Text> = "envs";
        env: Text = "env";
        options: GeneratorOptions = "options";
    }

    GeneratorOptions {
        labels: Dict<Text> = "labels";
        annotations: Dict<Text> = "annotations";
    }

    /// An item of `patches` or `patchesJson6902`.
    PatchEntry {
        path: Text = "path";
        text: Text = "patch";
        target: Selection = "target";
        allows_name_change: Flag = "options"."allowNameChange";
        allows_kind_change: Flag = "options"."allowKindChange";
    }

    LabelsEntry {
        pairs: Dict<Text> = "pairs";
        includes_selectors: Flag = "includeSelectors";
        includes_templates: Flag = "includeTemplates";
        fields: List<FieldSpec> = "fields";
    }

    FieldSpec {
        kind: Text = "kind";
        path: Text = "path";
        create: Flag = "create";
    }

    ReplicasEntry {
        name: Text = "name";
        count: Int = "count";
    }

    ImageEntry {
        name: Text = "name";
        new_name: Text = "newName";
        new_tag: Text = "newTag";
        digest: Text = "digest";
    }

    /// An item of `replacements`: the `path` of a file of replacements, or a source and targets.
    Replacement {
        path: Text = "path";
        source: Selection = "source";
        source_path: Text = "source"."fieldPath";
        source_options: ReplacementOptions = "source"."options";
        source_value: Any = "sourceValue";
        targets: List<ReplacementTarget> = "targets";
    }

    ReplacementTarget {
        select: Selection = "select";
        reject: List<Selection> = "reject";
        paths: List<Text> = "fieldPaths";
        options: ReplacementOptions = "options";
    }

    ReplacementOptions {
        delimiter: Text = "delimiter";
        index: Int = "index";
        create: Flag = "create";
    }

    Var {
        name: Text = "name";
        object: Selection = "objref";
        path: Text = "fieldref"."fieldPath";
        lowercase_path: Text = "fieldref"."fieldpath";
    }

    /// A map that selects objects, as a patch's `target` does.
    Selection {}
}

const CRITERIA: [&str; 7] = [
    "group",
    "version",
    "kind",
    "name",
    "namespace",
    "labelSelector",
    "annotationSelector",
];

impl Selection<'_> {
    /// Returns only the fields that a patch's `target` has too.
    pub fn criteria(self) -> Node {
        let entries = self.node().entries();
        let criteria = entries.filter(|(key, value)| CRITERIA.contains(key) && !value.is_null());
        criteria.collect()
    }
}
