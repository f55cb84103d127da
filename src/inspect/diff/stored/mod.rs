//! Answers questions about all the values that a CRD's schema lets the API server store.
//!
//! A question is a `Claim`, such as "it is a string that does not match this pattern". `search`
//! looks for a way in which a stored value could satisfy it. The answer "none can" is a proof,
//! while "one can" is also given if the question is too hard. So an error is only a false alarm.

mod budget;
mod claim;
mod constraint;
mod defaults;
mod facts;
mod formats;
mod keywords;
mod numbers;
mod patterns;
mod search;
mod shape;
mod strings;

use crate::model::kube::crd::schema::Schema;
use budget::Budget;
use claim::Claim;
use constraint::{Constraint, Type};
use defaults::NewDefaults;
pub use defaults::{gains_defaults, refuses_own_default};
pub use keywords::Keyword;
pub use numbers::refuses_all_numbers;
pub use shape::{Shape, UNDECLARED};

/// The cost of turning one schema or branch into claims, in steps of the budget.
const STEPS_TO_READ: usize = 10;

/// The values that the old schema stores at one place of a resource.
#[derive(Clone)]
pub struct Stored<'a> {
    pub shape: Shape<'a>,
    /// The outermost object whose own keywords, such as `oneOf`, may restrict these values too.
    root: Shape<'a>,
    /// The names of the fields that lead from `root` to this place.
    path: Vec<&'a str>,
}

impl<'a> Stored<'a> {
    pub fn at(shape: Shape<'a>) -> Stored<'a> {
        Stored {
            shape,
            root: shape,
            path: Vec::new(),
        }
    }

    /// The values of a field, or `None` if the API server prunes that field.
    pub fn field(&self, name: &'a str) -> Option<Stored<'a>> {
        let shape = self.shape.field(name)?;
        let schema = self.shape.schema;
        let restricts_fields = schema.has_branches() || schema.max_properties().is_set();
        if self.path.is_empty() && !restricts_fields {
            return Some(Stored::at(shape));
        }

        let mut field = self.clone();
        field.shape = shape;
        field.path.push(name);
        Some(field)
    }

    pub fn items(&self) -> Stored<'a> {
        Stored::at(self.shape.items())
    }
}

/// Answers questions about stored values. It limits their total work, so use one for each schema.
#[derive(Default)]
pub struct Solver {
    budget: Budget,
}

impl Solver {
    pub fn can_exist(&mut self, stored: &Stored) -> bool {
        self.can_satisfy(stored, Claim::always())
    }

    pub fn can_be_object(&mut self, stored: &Stored) -> bool {
        self.can_satisfy(stored, Claim::is(&[Type::Object]))
    }

    pub fn can_be_null(&mut self, stored: &Stored) -> bool {
        self.can_satisfy(stored, Claim::is(&[Type::Null]))
    }

    /// Whether a stored value can be a list of at least `count` items.
    pub fn can_have_items(&mut self, stored: &Stored, count: i64) -> bool {
        let is_shorter = Claim::Meets(Constraint::MaxSize(Type::List, count - 1));
        self.can_satisfy(stored, !is_shorter)
    }

    /// Whether a stored value can be an object without the field `name`.
    pub fn can_lack<'a>(&mut self, stored: &Stored<'a>, name: &'a str) -> bool {
        self.can_satisfy(stored, !Claim::Meets(Constraint::Required(name)))
    }

    /// Whether a stored value, as it is, can break one keyword of the new schema.
    pub fn can_break<'a>(&mut self, stored: &Stored<'a>, keyword: Keyword, new: Shape<'a>) -> bool {
        let starts_to_refuse_all =
            refuses_all_numbers(new.schema) && !refuses_all_numbers(stored.shape.schema);
        if starts_to_refuse_all && keyword.is_for_numbers() {
            return self.can_satisfy(stored, Claim::is(&[Type::Integer, Type::Float]));
        }
        self.can_satisfy(stored, !keyword.claim(new.schema, None))
    }

    /// Like `can_break`, but for a stored value into which the new schema's defaults are filled.
    pub fn can_break_by_default<'a>(
        &mut self,
        stored: &Stored<'a>,
        keyword: Keyword,
        new: Shape<'a>,
    ) -> bool {
        let old = stored.shape;
        let defaults = NewDefaults { old, new };
        self.can_satisfy(stored, !keyword.claim(new.schema, Some(defaults)))
    }

    fn can_satisfy<'a>(&mut self, stored: &Stored<'a>, mut claim: Claim<'a>) -> bool {
        for name in stored.path.iter().rev() {
            claim = Claim::field(name, claim);
        }
        self.budget.start_question();
        let is_affordable = self.pay_to_read(stored.root.schema);
        !is_affordable || search::is_satisfiable(stored.root, claim, &mut self.budget)
    }

    /// Spends the steps that reading a schema's branches and counting its fields take. An object
    /// is read again for each of its fields, which would otherwise be quadratic.
    fn pay_to_read(&mut self, schema: Schema) -> bool {
        let is_counted = schema.min_properties().is_set() || schema.max_properties().is_set();
        let fields = if is_counted {
            schema.properties().keys().count()
        } else {
            0
        };
        let lists = [schema.all_of(), schema.any_of(), schema.one_of()];
        let mut branches = lists.into_iter().flatten().chain(schema.not().if_set());
        self.budget.spend(STEPS_TO_READ + fields) && branches.all(|it| self.pay_to_read(it))
    }
}
