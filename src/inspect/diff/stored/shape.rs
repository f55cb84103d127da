//! Which parts of a value the API server keeps under a schema, and which it prunes.

use std::sync::LazyLock;

use crate::check::schema_of_key;
use crate::model::kube::crd::Crd;
use crate::model::kube::crd::schema::Schema;
use crate::text::yaml::Node;

/// A field name that stands for all the names that no schema declares.
pub const UNDECLARED: &str = "\0";

/// What the API server demands of each resource, embedded or not, whatever its schema says.
static HEADER: LazyLock<Node> = LazyLock::new(|| {
    let header = r#"{
        "type": "object",
        "required": ["apiVersion", "kind"],
        "properties": {
            "apiVersion": {"type": "string", "minLength": 1},
            "kind": {"type": "string", "minLength": 1},
            "metadata": {"type": "object", "properties": {
                "name": {"type": "string"},
                "generateName": {"type": "string"},
                "namespace": {"type": "string"},
                "labels": {"type": "object", "additionalProperties": {"type": "string"}},
                "annotations": {"type": "object", "additionalProperties": {"type": "string"}},
                "finalizers": {"type": "array", "items": {"type": "string"}}
            }}
        }
    }"#;
    Node::from_json(header).unwrap_or_default()
});

static NO_SCHEMA: LazyLock<Node> = LazyLock::new(Node::default);

/// One place of a resource: its schema, and what it inherits from the places around it.
#[derive(Clone, Copy)]
pub struct Shape<'a> {
    /// The schema that the CRD declares. It is not set for a value that is kept as unknown.
    pub schema: Schema<'a>,
    /// The part of `HEADER` that applies here, if any.
    pub built_in: Schema<'a>,
    pruning: Pruning,
    position: Position,
}

#[derive(Clone, Copy, PartialEq)]
enum Pruning {
    On,
    /// Undeclared fields are kept, but declared ones are pruned by their own schemas.
    OffHere,
    /// Nothing is pruned at any depth.
    Off,
}

#[derive(Clone, Copy, PartialEq)]
enum Position {
    Root,
    Field,
    Item,
}

impl<'a> Shape<'a> {
    /// The shape of a whole resource, in a CRD that prunes unknown fields.
    pub fn of_resource(schema: Schema<'a>) -> Shape<'a> {
        let pruning = if schema.is_schema() {
            Pruning::On
        } else {
            Pruning::Off
        };
        Shape::new(schema, Schema::of(&HEADER), pruning, Position::Root)
    }

    /// The shape of a whole resource of `crd`, which may be one that never prunes.
    pub fn of_resource_in(crd: Crd, schema: Schema<'a>) -> Shape<'a> {
        let mut shape = Shape::of_resource(schema);
        if !crd.prunes_unknown_fields() {
            shape.pruning = Pruning::Off;
        }
        shape
    }

    fn new(schema: Schema<'a>, built_in: Schema<'a>, pruning: Pruning, at: Position) -> Shape<'a> {
        let mut shape = Shape {
            schema,
            built_in,
            pruning,
            position: at,
        };
        if !schema.is_schema() {
            shape.schema = Schema::of(&NO_SCHEMA);
        }
        if schema.embedded_resource().is_true() {
            shape.built_in = Schema::of(&HEADER);
        }
        if pruning == Pruning::On && schema.preserve_unknown_fields().is_true() {
            shape.pruning = Pruning::OffHere;
        }
        shape
    }

    /// The shape of a field's value, or `None` if the API server prunes or refuses that field.
    pub fn field(self, name: &str) -> Option<Shape<'a>> {
        let schema = schema_of_key(self.schema, name);
        let built_in = schema_of_key(self.built_in, name);
        let pruning = match self.pruning {
            _ if schema.is_forbidden() => return None,
            _ if built_in.is_set() => Pruning::Off,
            Pruning::Off => Pruning::Off,
            _ if schema.is_set() => Pruning::On,
            Pruning::OffHere => Pruning::Off,
            Pruning::On => return None,
        };
        Some(Shape::new(schema, built_in, pruning, Position::Field))
    }

    pub fn items(self) -> Shape<'a> {
        let schema = self.schema.items();
        let pruning = match self.pruning {
            Pruning::OffHere if !schema.is_schema() => Pruning::Off,
            inherited => inherited,
        };
        Shape::new(schema, self.built_in.items(), pruning, Position::Item)
    }

    /// The names of the fields that have a schema of their own. A name may come twice.
    pub fn field_names(self) -> impl Iterator<Item = &'a str> {
        let declared = self.schema.properties().keys();
        declared.chain(self.built_in.properties().keys())
    }

    /// Whether each stored object has this field, because it is required or has a default.
    pub fn always_has(self, name: &str) -> bool {
        self.schema.properties().at(name).default().is_set()
            || self.schema.required().contains(name)
            || self.built_in.required().contains(name)
            || (self.position == Position::Root && name == "metadata")
    }

    /// Whether the API server stores a null here, as opposed to dropping, replacing or refusing it.
    pub fn keeps_null(self) -> bool {
        let schema = self.schema;
        if !schema.is_schema() {
            return !self.built_in.has_type();
        }
        if schema.nullable().is_true() {
            return true;
        }
        // A null is never dropped from a list, so it stays unless a type or a default rules it out.
        self.position == Position::Item && !schema.has_type() && !schema.default().is_set()
    }

    pub fn is_resource(self) -> bool {
        std::ptr::eq(self.built_in.node(), &*HEADER)
    }

    /// Whether no schema at all restricts the value, at any depth.
    pub fn is_free(self) -> bool {
        !self.schema.is_schema() && !self.built_in.is_schema()
    }

    /// Whether any value at all is stored unchanged.
    pub fn keeps_everything(self) -> bool {
        !self.schema.is_schema() && self.pruning == Pruning::Off
    }

    /// Whether this shape has the same schema as `other`, and prunes no more than it.
    pub fn accepts_all_of(self, other: Shape) -> bool {
        (self.pruning == other.pruning || self.pruning == Pruning::Off)
            && self.schema.node() == other.schema.node()
            && self.built_in.node() == other.built_in.node()
    }
}
