//! The defaults of a new schema, which the API server fills into stored values as it reads them.

use super::shape::{Shape, UNDECLARED};
use crate::check::{Faults, Path, SchemaValidator};
use crate::model::kube::crd::schema::Schema;
use crate::text::yaml::Node;

pub type Defaults<'a> = Option<NewDefaults<'a>>;

/// The defaults that the new schema fills into the values that the old one stored at one place.
#[derive(Clone, Copy)]
pub struct NewDefaults<'a> {
    pub old: Shape<'a>,
    pub new: Shape<'a>,
}

impl<'a> NewDefaults<'a> {
    pub fn fills(self, name: &str) -> bool {
        self.new.schema.properties().at(name).default().is_set() && !self.old.always_has(name)
    }

    pub fn field(self, name: &str) -> Defaults<'a> {
        Some(NewDefaults {
            old: self.old.field(name)?,
            new: self.new.field(name)?,
        })
    }
}

/// Whether the new schema fills a default into a stored value, at any depth.
pub fn gains_defaults(old: Shape, new: Shape) -> bool {
    if !new.schema.is_schema() {
        return false;
    }
    let defaults = NewDefaults { old, new };
    let only_old = old.field_names();
    let only_old = only_old.filter(|name| !new.schema.properties().contains(name));
    let mut names = (new.schema.properties().keys())
        .chain(only_old)
        .chain([UNDECLARED]);

    let is_changed = |name| {
        let inner = defaults.field(name);
        defaults.fills(name) || inner.is_some_and(|it| gains_defaults(it.old, it.new))
    };
    names.any(is_changed) || gains_defaults(old.items(), new.items())
}

/// Whether a schema has a default that it refuses, as it is or with its fields' defaults.
pub fn refuses_own_default(schema: Schema) -> bool {
    let Some(default) = schema.default().if_set() else {
        return false;
    };
    !is_accepted(default.node(), schema) || !is_accepted(&filled_default(schema), schema)
}

pub fn filled_default(schema: Schema) -> Node {
    let mut value = schema.default().node().clone();
    SchemaValidator::default().apply_defaults(&mut value, schema, &mut Faults::default());
    value
}

pub fn is_accepted(value: &Node, schema: Schema) -> bool {
    let misfit = SchemaValidator::default().misfit(value, schema, Path::Root);
    misfit.is_none()
}
