//! Limits the work of a search, which `oneOf` or a pattern could otherwise make exponential.

const STEPS_FOR_A_QUESTION: usize = 300_000;
/// After this many steps in one schema, each further question gets only `STEPS_WHEN_SPENT`.
const STEPS_FOR_A_SCHEMA: usize = 5_000_000;
const STEPS_WHEN_SPENT: usize = 500;

#[derive(Default)]
pub struct Budget {
    spent: usize,
    limit: usize,
}

impl Budget {
    pub fn start_question(&mut self) {
        let allowed = if self.spent < STEPS_FOR_A_SCHEMA {
            STEPS_FOR_A_QUESTION
        } else {
            STEPS_WHEN_SPENT
        };
        self.limit = self.spent.saturating_add(allowed);
    }

    /// Adds `steps` to the work done, and returns whether the current question may go on.
    pub fn spend(&mut self, steps: usize) -> bool {
        self.spent = self.spent.saturating_add(steps);
        self.spent <= self.limit
    }
}
