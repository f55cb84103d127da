//! A worst-case size or cost, which remembers what made it large.

use super::field::Field;

/// More would not fit into a sentence.
const MOST_DRIVERS: usize = 4;

#[derive(Clone, Debug, Default)]
pub struct Amount<'a> {
    pub most: u64,
    pub drivers: Vec<Driver<'a>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Driver<'a> {
    Field(Field<'a>),
    /// The result of a function or operator, for which the server knows no size.
    ResultOf(&'a str),
    /// A field or variable that the server cannot trace to the schema.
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
        // A term that is lost beside the other is not worth a mention.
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

    /// Rounds up, after the same floating-point arithmetic as the server's.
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
