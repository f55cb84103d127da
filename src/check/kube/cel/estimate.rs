//! A worst-case estimate of a size or cost in a CEL rule, with the causes that make it large.

use super::field::Field;

/// The maximum number of causes kept for one estimate, so that they fit into one message.
const MAX_DRIVERS: usize = 4;

#[derive(Clone, Debug, Default)]
pub struct Estimate<'a> {
    pub most: u64,
    pub drivers: Vec<CostDriver<'a>>,
}

/// A cause of a large size or cost estimate, such as a list without `maxItems`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CostDriver<'a> {
    Field(Field<'a>),
    /// The result of a function or operator, for which the API server has no size estimate.
    ResultOf(&'a str),
    /// A field or variable whose size the API server cannot look up in the schema.
    Untraced(&'a str),
}

impl<'a> Estimate<'a> {
    pub fn driven(most: u64, driver: CostDriver<'a>) -> Estimate<'a> {
        let mut estimate = Estimate::from(most);
        if most > 1 {
            estimate.drivers.push(driver);
        }
        estimate
    }

    pub fn unbounded(driver: CostDriver<'a>) -> Estimate<'a> {
        Estimate::driven(u64::MAX, driver)
    }

    pub fn is_unbounded(&self) -> bool {
        self.most == u64::MAX
    }

    pub fn plus(&self, other: impl Into<Estimate<'a>>) -> Estimate<'a> {
        let other = other.into();
        let most = self.most.saturating_add(other.most);
        // Keep a term's causes only if the term makes up at least a tenth of the sum.
        let mut sum = Estimate::from(most);
        for term in [self, &other] {
            if term.most >= most / 10 {
                sum.add_drivers_of(term);
            }
        }
        sum
    }

    pub fn times(&self, other: impl Into<Estimate<'a>>) -> Estimate<'a> {
        let other = other.into();
        let mut product = Estimate::from(self.most.saturating_mul(other.most));
        product.add_drivers_of(self);
        product.add_drivers_of(&other);
        product
    }

    /// Multiplies by `factor` and rounds up, in floating point, exactly as the API server does.
    pub fn scaled(&self, factor: f64) -> Estimate<'a> {
        Estimate {
            most: (self.most as f64 * factor).ceil() as u64,
            drivers: self.drivers.clone(),
        }
    }

    pub fn larger(&self, other: &Estimate<'a>) -> Estimate<'a> {
        std::cmp::max_by_key(self, other, |it| it.most).clone()
    }

    pub fn smaller(&self, other: &Estimate<'a>) -> Estimate<'a> {
        std::cmp::min_by_key(self, other, |it| it.most).clone()
    }

    fn add_drivers_of(&mut self, other: &Estimate<'a>) {
        for driver in &other.drivers {
            if self.drivers.len() < MAX_DRIVERS && !self.drivers.contains(driver) {
                self.drivers.push(*driver);
            }
        }
    }
}

impl From<u64> for Estimate<'_> {
    fn from(most: u64) -> Self {
        let drivers = Vec::new();
        Estimate { most, drivers }
    }
}

impl<'a> From<&Estimate<'a>> for Estimate<'a> {
    fn from(estimate: &Estimate<'a>) -> Self {
        estimate.clone()
    }
}
