//! Decides whether a string exists that matches some patterns and does not match others. It runs
//! their automata side by side, and visits each combination of states that some string leads to.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;

use regex_automata::hybrid::LazyStateID;
use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::nfa::thompson;
use regex_automata::{Anchored, Input, MatchKind};

use super::budget::Budget;

/// A higher least length is lowered to this one, which only lets more strings through.
const MAX_COUNTED_LENGTH: i64 = 1024;
const MAX_AUTOMATON_BYTES: usize = 1 << 20;
/// The cost of building an automaton, in steps of the budget.
const STEPS_TO_BUILD: usize = 500;

/// The description of a string to look for.
pub struct Wanted {
    lengths: RangeInclusive<i64>,
    /// Each pattern, and whether the string must match it or must not.
    patterns: Vec<(String, bool)>,
}

impl Wanted {
    pub fn of_length(lengths: RangeInclusive<i64>) -> Wanted {
        Wanted {
            lengths,
            patterns: Vec::new(),
        }
    }

    pub fn add(&mut self, pattern: &str, must_match: bool) {
        self.patterns.push((pattern.to_owned(), must_match));
    }

    /// Returns false only if there is no such string.
    pub fn may_exist(mut self, budget: &mut Budget) -> bool {
        self.patterns.sort();
        self.patterns.dedup();
        if self.patterns.windows(2).any(|pair| pair[0].0 == pair[1].0) {
            return false;
        }
        self.patterns.is_empty() || self.search(budget).unwrap_or(true)
    }

    /// Returns whether the string exists, or `None` if finding out is too much work.
    fn search(&self, budget: &mut Budget) -> Option<bool> {
        let mut product = Product::of(&self.patterns, budget)?;
        let bytes = product.distinct_bytes();
        let least = MAX_COUNTED_LENGTH.min(*self.lengths.start());

        // Of two strings that are long enough and reach the same states, the shorter is as good.
        let mut shortest = HashMap::new();
        let mut pending = vec![(product.start()?, 0)];
        while let Some((states, length)) = pending.pop() {
            if length >= least && product.accepts(&states)? {
                return Some(true);
            }
            budget.spend(bytes.len()).then_some(())?;

            for &byte in &bytes {
                let next = product.step(&states, byte)?;
                let length = length + i64::from(starts_character(byte));
                if length > *self.lengths.end() || product.is_dead(&next) {
                    continue;
                }
                let key = (next.clone(), length.min(least));
                let is_limited = *self.lengths.end() < i64::MAX;
                let known = shortest.get(&key);
                if known.is_none_or(|known| is_limited && length < *known) {
                    shortest.insert(key, length);
                    pending.push((next, length));
                }
            }
        }
        Some(false)
    }
}

fn starts_character(byte: u8) -> bool {
    !(0x80..0xC0).contains(&byte)
}

struct Automaton {
    dfa: DFA,
    cache: Cache,
    must_match: bool,
}

impl Automaton {
    /// Builds an automaton for the valid UTF-8 strings that hold a match of the pattern anywhere.
    fn new(pattern: &str, must_match: bool) -> Option<Automaton> {
        // Clearing the cache would make the states that we hold invalid, so fail instead.
        let config = DFA::config()
            .match_kind(MatchKind::All)
            .minimum_cache_clear_count(Some(0));
        let dfa = DFA::builder()
            .configure(config)
            .thompson(thompson::Config::new().nfa_size_limit(Some(MAX_AUTOMATON_BYTES)))
            .build(&format!("(?s:.*)(?:{pattern})(?s:.*)$"))
            .ok()?;
        Some(Automaton {
            cache: dfa.create_cache(),
            dfa,
            must_match,
        })
    }
}

/// Several automata that read the same string.
struct Product(Vec<Automaton>);

type States = Vec<LazyStateID>;

impl Product {
    fn of(patterns: &[(String, bool)], budget: &mut Budget) -> Option<Product> {
        // The empty pattern keeps out bytes that are not UTF-8, which match no pattern at all.
        let mut automata = vec![Automaton::new("", true)?];
        for (pattern, must_match) in patterns {
            budget.spend(STEPS_TO_BUILD).then_some(())?;
            automata.push(Automaton::new(pattern, *must_match)?);
        }
        Some(Product(automata))
    }

    /// One byte from each group of bytes that none of the automata tells apart.
    fn distinct_bytes(&self) -> Vec<u8> {
        let mut seen = HashSet::new();
        let is_new = |byte: &u8| {
            let classes = self.0.iter().map(|it| it.dfa.byte_classes().get(*byte));
            seen.insert(classes.collect::<Vec<_>>())
        };
        (0..=u8::MAX).filter(is_new).collect()
    }

    fn start(&mut self) -> Option<States> {
        let input = Input::new("").anchored(Anchored::Yes);
        let start = |it: &mut Automaton| it.dfa.start_state_forward(&mut it.cache, &input).ok();
        self.0.iter_mut().map(start).collect()
    }

    fn step(&mut self, states: &States, byte: u8) -> Option<States> {
        let each = self.0.iter_mut().zip(states);
        each.map(|(it, state)| it.dfa.next_state(&mut it.cache, *state, byte).ok())
            .collect()
    }

    /// Whether a pattern that must match no longer can, however the string goes on.
    fn is_dead(&self, states: &States) -> bool {
        let mut each = self.0.iter().zip(states);
        each.any(|(it, state)| it.must_match && state.is_dead())
    }

    /// Whether a string that ends in these states is the wanted one.
    fn accepts(&mut self, states: &States) -> Option<bool> {
        for (it, state) in self.0.iter_mut().zip(states) {
            let end = it.dfa.next_eoi_state(&mut it.cache, *state).ok()?;
            if end.is_match() != it.must_match {
                return Some(false);
            }
        }
        Some(true)
    }
}
