//! A worst-case estimate of a size or cost in a CEL rule, with the causes that make it large.

use super::field::Field;

/// The maximum number of causes kept for one estimate, so that they fit into one message.
const MOST_DRIVERS: usize = 4;

#[derive(Clone, Debug, Default)]
pub struct Amount<'a> {
    pub most: u64,
    pub drivers: Vec<Driver<'a>>,
}

/// A cause of a large size or cost estimate, such as a list without `maxItems`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Driver<'a> {
    Field(Field<'a>),
    /// The result of a function or operator, for which the API server has no size estimate.
    ResultOf(&'a str),
    /// A field or variable whose size the API server cannot look up in the schema.
    Untraced(&'a str),
}

impl<'a> Amount<'a> {
    pub fn driven(most: u64, driver: Driver<'a>) -> Amount<'a> {
        let mut amount = Amount::from(most);
        if most > 1 {
            amount.drivers.push(driver);
        }
        amount
    }

    pub fn endless(driver: Driver<'a>) -> Amount<'a> {
        Amount::driven(u64::MAX, driver)
    }

    pub fn is_endless(&self) -> bool {
        self.most == u64::MAX
    }

    pub fn plus(&self, other: impl Into<Amount<'a>>) -> Amount<'a> {
        let other = other.into();
        let most = self.most.saturating_add(other.most);
        // Keep a term's causes only if the term makes up at least a tenth of the sum.
        let mut sum = Amount::from(most);
        for term in [self, &other] {
            if term.most >= most / 10 {
                sum.blame(term);
            }
        }
        sum
    }

    pub fn times(&self, other: impl Into<Amount<'a>>) -> Amount<'a> {
        let other = other.into();
        let mut product = Amount::from(self.most.saturating_mul(other.most));
        product.blame(self);
        product.blame(&other);
        product
    }

    /// Multiplies by `factor` and rounds up, in floating point, exactly as the API server does.
    pub fn scaled(&self, factor: f64) -> Amount<'a> {
        Amount {
            most: (self.most as f64 * factor).ceil() as u64,
            drivers: self.drivers.clone(),
        }
    }

    pub fn larger(&self, other: &Amount<'a>) -> Amount<'a> {
        std::cmp::max_by_key(self, other, |it| it.most).clone()
    }

    pub fn smaller(&self, other: &Amount<'a>) -> Amount<'a> {
        std::cmp::min_by_key(self, other, |it| it.most).clone()
    }

    fn blame(&mut self, other: &Amount<'a>) {
        for driver in &other.drivers {
            if self.drivers.len() < MOST_DRIVERS && !self.drivers.contains(driver) {
                self.drivers.push(*driver);
            }
        }
    }
}

impl From<u64> for Amount<'_> {
    fn from(most: u64) -> Self {
        let drivers = Vec::new();
        Amount { most, drivers }
    }
}

impl<'a> From<&Amount<'a>> for Amount<'a> {
    fn from(amount: &Amount<'a>) -> Self {
        amount.clone()
    }
}
