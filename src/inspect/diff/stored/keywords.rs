//! Translates the keywords of a schema into claims, as the API server applies them.

use std::rc::Rc;

use super::claim::Claim;
use super::constraint::{Constraint, Type};
use super::defaults::{Defaults, filled_default, gains_defaults, is_accepted};
use super::formats::StringFormat;
use super::numbers::{self, Limit};
use super::shape::Shape;
use crate::model::kube::crd::schema::Schema;
use crate::model::view::{Int, List};
use crate::text::re2;

/// The most new defaults in one object whose effect on its number of fields is worked out.
const MAX_COUNTED_DEFAULTS: usize = 8;

/// The keywords that restrict a value, apart from `required` and those that hold child schemas.
#[derive(Clone, Copy, PartialEq)]
pub enum Keyword {
    Type,
    Enum,
    Minimum,
    Maximum,
    MultipleOf,
    MinLength,
    MaxLength,
    MinItems,
    MaxItems,
    MinProperties,
    MaxProperties,
    Pattern,
    Format,
    AllOf,
    AnyOf,
    OneOf,
    Not,
}

const KEYS: [(&str, Keyword); 17] = [
    ("type", Keyword::Type),
    ("enum", Keyword::Enum),
    ("minimum", Keyword::Minimum),
    ("maximum", Keyword::Maximum),
    ("multipleOf", Keyword::MultipleOf),
    ("minLength", Keyword::MinLength),
    ("maxLength", Keyword::MaxLength),
    ("minItems", Keyword::MinItems),
    ("maxItems", Keyword::MaxItems),
    ("minProperties", Keyword::MinProperties),
    ("maxProperties", Keyword::MaxProperties),
    ("pattern", Keyword::Pattern),
    ("format", Keyword::Format),
    ("allOf", Keyword::AllOf),
    ("anyOf", Keyword::AnyOf),
    ("oneOf", Keyword::OneOf),
    ("not", Keyword::Not),
];

impl Keyword {
    /// The keyword that a key of a schema sets or modifies.
    pub fn of_key(key: &str) -> Option<Keyword> {
        match key {
            "x-kubernetes-int-or-string" => Some(Keyword::Type),
            "exclusiveMinimum" => Some(Keyword::Minimum),
            "exclusiveMaximum" => Some(Keyword::Maximum),
            _ => KEYS.iter().find(|it| it.0 == key).map(|it| it.1),
        }
    }

    pub(super) fn is_for_numbers(self) -> bool {
        use Keyword::{Format, Maximum, Minimum, MultipleOf};
        matches!(self, Minimum | Maximum | MultipleOf | Format)
    }

    /// The claim that a value meets this keyword of `schema`, once it is given any `defaults`.
    pub(super) fn claim<'a>(self, schema: Schema<'a>, defaults: Defaults<'a>) -> Claim<'a> {
        let branches = |list: List<'a, Schema<'a>>| -> Vec<_> {
            list.iter().map(|it| fits(it, defaults)).collect()
        };
        let min_size = |of, limit| size(Constraint::MinSize, of, limit, defaults);
        let max_size = |of, limit| size(Constraint::MaxSize, of, limit, defaults);

        match self {
            Keyword::Type => Claim::is(Type::allowed_by(schema)),
            Keyword::Enum => among_choices(schema, defaults),
            Keyword::Minimum => meets_all(Limit::minimum(schema).map(Constraint::Minimum)),
            Keyword::Maximum => meets_all(Limit::maximum(schema).map(Constraint::Maximum)),
            Keyword::MultipleOf => {
                let factor = schema.multiple_of().get();
                meets_all(factor.map(Constraint::MultipleOf))
            }
            Keyword::MinLength => min_size(Type::String, schema.min_length()),
            Keyword::MaxLength => max_size(Type::String, schema.max_length()),
            Keyword::MinItems => min_size(Type::List, schema.min_items()),
            Keyword::MaxItems => max_size(Type::List, schema.max_items()),
            Keyword::MinProperties => min_size(Type::Object, schema.min_properties()),
            Keyword::MaxProperties => max_size(Type::Object, schema.max_properties()),
            Keyword::Pattern => matches_pattern(schema),
            Keyword::Format => has_format(schema),
            Keyword::AllOf if !schema.all_of().is_empty() => {
                unless_null(Claim::all(branches(schema.all_of())))
            }
            Keyword::AnyOf if !schema.any_of().is_empty() => {
                unless_null(Claim::any(branches(schema.any_of())))
            }
            Keyword::OneOf if !schema.one_of().is_empty() => {
                unless_null(Claim::exactly_one(&branches(schema.one_of())))
            }
            Keyword::Not if schema.not().is_schema() => unless_null(!fits(schema.not(), defaults)),
            Keyword::AllOf | Keyword::AnyOf | Keyword::OneOf | Keyword::Not => Claim::always(),
        }
    }
}

/// What holds for each value stored in `shape`, apart from the fields that it has and lacks.
pub fn premises(shape: Shape<'_>) -> Claim<'_> {
    let mut premises = own_claims(shape.schema, None);
    premises.extend(own_claims(shape.built_in, None));
    if !shape.keeps_null() {
        premises.push(!Claim::is(&[Type::Null]));
    }
    Claim::all(premises)
}

fn own_claims<'a>(schema: Schema<'a>, defaults: Defaults<'a>) -> Vec<Claim<'a>> {
    let keys = schema.node().entries().map(|(key, _)| key);
    let keywords = keys.filter_map(Keyword::of_key);
    keywords.map(|it| it.claim(schema, defaults)).collect()
}

/// The claim that a value fits a branch of `allOf`, `anyOf`, `oneOf` or `not`.
pub fn fits<'a>(branch: Schema<'a>, defaults: Defaults<'a>) -> Claim<'a> {
    let mut parts = own_claims(branch, defaults);
    for name in branch.required().strs() {
        if defaults.is_none_or(|it| !it.fills(name)) {
            parts.push(Claim::Meets(Constraint::Required(name)));
        }
    }
    for (name, schema) in branch.properties().iter() {
        parts.push(field_fits(name, schema, defaults));
    }

    if branch.items().is_schema() {
        let claim = Claim::Meets(Constraint::Items(branch.items()));
        parts.push(unless_changed_by(defaults, claim));
    }
    if branch.additional_properties().is_set() {
        parts.push(Claim::Unknown);
    }
    Claim::all(parts)
}

fn field_fits<'a>(name: &'a str, branch: Schema<'a>, defaults: Defaults<'a>) -> Claim<'a> {
    let inner = defaults.and_then(|it| it.field(name));
    let has_no_misfit = !Claim::field(name, !fits(branch, inner));

    if let Some(defaults) = defaults.filter(|it| it.fills(name)) {
        let value = filled_default(defaults.new.schema.properties().at(name));
        if !is_accepted(&value, branch) {
            return Claim::all([!Claim::lacks(name), has_no_misfit]);
        }
    }
    has_no_misfit
}

/// The API server does not apply `allOf`, `anyOf`, `oneOf` or `not` to a null.
fn unless_null(claim: Claim) -> Claim {
    Claim::any([Claim::is(&[Type::Null]), claim])
}

/// Gives up on a claim about a whole object or list, if new defaults can change a part of it.
fn unless_changed_by<'a>(defaults: Defaults<'a>, claim: Claim<'a>) -> Claim<'a> {
    match defaults {
        Some(it) if gains_defaults(it.old, it.new) => Claim::Unknown,
        _ => claim,
    }
}

fn among_choices<'a>(schema: Schema<'a>, defaults: Defaults<'a>) -> Claim<'a> {
    let values = schema.choices().node().items();
    if values.is_empty() {
        return Claim::always();
    }
    let choices = values.iter().map(|value| (value.to_json(), value));
    let claim = Claim::Meets(Constraint::Enum(Rc::new(choices.collect())));
    unless_changed_by(defaults, claim)
}

fn meets_all<'a>(constraints: impl IntoIterator<Item = Constraint<'a>>) -> Claim<'a> {
    Claim::all(constraints.into_iter().map(Claim::Meets))
}

fn matches_pattern(schema: Schema<'_>) -> Claim<'_> {
    match schema.pattern().non_empty().map(re2::compile) {
        None => Claim::always(),
        Some(None) => Claim::Unknown,
        Some(Some(regex)) => Claim::Meets(Constraint::Pattern(regex)),
    }
}

fn has_format(schema: Schema<'_>) -> Claim<'_> {
    if matches!(schema.type_name().or_empty(), "integer" | "number") {
        return meets_all(numbers::limits_of_format(schema));
    }
    let Some(format) = StringFormat::named(schema.format().or_empty()) else {
        return Claim::always();
    };

    let claim = Claim::Meets(Constraint::Format(format));
    if schema.has_type() {
        return claim;
    }
    // Without a `type`, the API server takes the format for one, which only lists get past.
    Claim::all([claim, Claim::is(&[Type::Null, Type::String, Type::List])])
}

type SizeLimit<'a> = fn(Type, i64) -> Constraint<'a>;

fn size<'a>(kind: SizeLimit<'a>, of: Type, limit: Int, defaults: Defaults<'a>) -> Claim<'a> {
    let Some(limit) = limit.get() else {
        return Claim::always();
    };
    let Some(defaults) = defaults.filter(|_| of == Type::Object) else {
        return Claim::Meets(kind(of, limit));
    };

    let names = defaults.new.schema.properties().keys();
    let filled: Vec<_> = names.filter(|name| defaults.fills(name)).collect();
    if filled.len() > MAX_COUNTED_DEFAULTS {
        return Claim::Unknown;
    }
    size_with_fields(kind, limit, &filled)
}

/// The claim that an object keeps to a limit once it is given those of `names` that it lacks.
fn size_with_fields<'a>(kind: SizeLimit<'a>, limit: i64, names: &[&'a str]) -> Claim<'a> {
    let [name, rest @ ..] = names else {
        return Claim::Meets(kind(Type::Object, limit));
    };
    let as_it_is = size_with_fields(kind, limit, rest);
    let with_one_more = size_with_fields(kind, limit.saturating_sub(1), rest);
    Claim::any([
        Claim::all([!Claim::lacks(name), as_it_is]),
        Claim::all([Claim::lacks(name), with_one_more]),
    ])
}
