//! A pod's volumes, and the Secrets in them.

use crate::model::view::{Any, Flag, List, Text, views};

views! {
    Volume in "core.Volume" {
        name: Text = "name";
        csi: Any = "csi";
        secret: SecretSource = "secret";
        projections: List<Projection> = "projected"."sources";
    }

    Projection in "core.VolumeProjection" {
        secret: SecretSource = "secret";
    }

    KeyFile in "core.KeyToPath" {
        key: Text = "key";
        path: Text = "path";
    }
}

views! {
    /// A volume's `secret`, or that of one of its projected sources. They spell the name differently.
    SecretSource {
        own_name: Text = "secretName";
        projected_name: Text = "name";
        items: List<KeyFile> = "items";
        optional: Flag = "optional";
    }
}

impl<'a> Volume<'a> {
    pub fn secrets(self) -> impl Iterator<Item = SecretSource<'a>> {
        let projected = self.projections().iter().map(Projection::secret);
        let sources = [self.secret()].into_iter().chain(projected);
        sources.filter(|source| !source.name().is_empty())
    }
}

impl<'a> SecretSource<'a> {
    pub fn name(self) -> Text<'a> {
        self.own_name().if_set().unwrap_or(self.projected_name())
    }
}
