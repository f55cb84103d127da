//! What a bundle cannot carry.

findings! {
    wrong_folder(object) => ObjectDropped, "{object} is left out: CRDs come from `--crds-dir` alone, and all else from `--deploy-dir`",
        "move it to the other folder";
    related_image_indirect(variable) => RelatedImageDropped,
        "`{variable}` takes its value from elsewhere, so its image is missing from `relatedImages`", "give it a literal `value`";
}
