//! Compiles the CEL rules of one CRD version's schema, and reports those the API server rejects.

use std::collections::HashMap;

use cel::IdedExpr;

use super::amount::Amount;
use super::budget::{self, Expense};
use super::compiler::Compiler;
use super::entry;
use super::fault::Fault;
use super::kube_versions::{Novelty, Refinement};
use super::sites::Site;
use super::sizes::Sizes;
use super::types::{Simple, Type};
use crate::finding::Finding;
use crate::model::kube::crd::schema::CelRule;
use crate::model::kube::version::KubeTarget;
use crate::model::view::Text;
use crate::text::source::Pos;

/// A cache of parsed CEL expressions, keyed by source text, which generated schemas often repeat.
pub type Trees<'a> = HashMap<&'a str, Result<Option<IdedExpr>, Fault>>;

/// Which expression of an `x-kubernetes-validations` entry is meant: `rule` or `messageExpression`.
#[derive(Clone, Copy)]
enum Purpose {
    Rule,
    Message,
}

impl Purpose {
    fn text(self, entry: CelRule) -> Text {
        match self {
            Purpose::Rule => entry.rule(),
            Purpose::Message => entry.message_expression(),
        }
    }

    fn result(self) -> Simple {
        match self {
            Purpose::Rule => Simple::Bool,
            Purpose::Message => Simple::Text,
        }
    }

    fn describe(self, site: &Site) -> String {
        match self {
            Purpose::Rule => format!("a rule on {}", site.field),
            Purpose::Message => format!("a `messageExpression` on {}", site.field),
        }
    }
}

/// A CEL expression that compiled without errors, and what the compiler learned about it.
struct Sound<'a> {
    tree: &'a IdedExpr,
    cost: Amount<'a>,
    uses_old_self: bool,
    refinements: Vec<Refinement>,
}

pub struct Check<'a> {
    crd: &'a str,
    target: KubeTarget,
    trees: &'a Trees<'a>,
    sizes: Sizes,
    expenses: Vec<Expense<'a>>,
    findings: Vec<Finding>,
}

impl<'a> Check<'a> {
    pub fn new(crd: &'a str, target: KubeTarget, trees: &'a Trees<'a>) -> Check<'a> {
        Check {
            crd,
            target,
            trees,
            sizes: Sizes::default(),
            expenses: Vec::new(),
            findings: Vec::new(),
        }
    }

    pub fn run(mut self, sites: &[Site<'a>]) -> Vec<Finding> {
        for site in sites {
            self.site(site);
        }
        budget::check(self.crd, &self.expenses, &mut self.findings);
        self.findings
    }

    fn site(&mut self, site: &Site<'a>) {
        let (None, Some(own_type)) = (site.hidden_by, site.field.cel_type()) else {
            let hidden = site.hidden_by.unwrap_or(site.field);
            let cause = format!("cannot see {hidden}, for lack of a type");
            let fault = Fault::new(cause, "give that field and its entries a `type`");
            return self.refuse(site.rules.pos(), Purpose::Rule, site, fault);
        };

        let runs = site.runs(&mut self.sizes);
        for entry in site.rules {
            for flaw in entry::flaws(entry, site.schema) {
                self.refuse(flaw.pos, Purpose::Rule, site, flaw.fault);
            }
            if let Some(rule) = self.compile(entry, Purpose::Rule, site, &own_type) {
                self.check_old_self(entry, &rule, site);
                self.check_older_estimates(entry, &rule, site, &own_type);
                self.spend(entry, Purpose::Rule, site, runs.times(rule.cost));
            }
            if let Some(message) = self.compile(entry, Purpose::Message, site, &own_type) {
                // The API server counts a `messageExpression` once, even on the items of a list.
                self.spend(entry, Purpose::Message, site, message.cost);
            }
        }
    }

    fn compile(
        &mut self,
        entry: CelRule,
        purpose: Purpose,
        site: &Site<'a>,
        own_type: &Type<'a>,
    ) -> Option<Sound<'a>> {
        let text = purpose.text(entry);
        let tree = match self.trees.get(text.or_empty())? {
            Ok(tree) => tree.as_ref()?,
            Err(fault) => {
                self.refuse(text.pos(), purpose, site, fault.clone());
                return None;
            }
        };

        let mut compiler = self.compiler(entry, site, own_type, None);
        let cost = match compiler.compile_to(tree, purpose.result()) {
            Ok(value) => value.cost,
            Err(fault) => {
                self.refuse(text.pos(), purpose, site, fault);
                return None;
            }
        };
        let sound = Sound {
            tree,
            cost,
            uses_old_self: compiler.uses_old_self,
            refinements: compiler.refinements,
        };
        if let Some(novelty) = compiler.novelty {
            self.note(&novelty, text);
        }
        Some(sound)
    }

    fn compiler(
        &mut self,
        entry: CelRule,
        site: &Site<'a>,
        own_type: &Type<'a>,
        before: Option<Refinement>,
    ) -> Compiler<'_, 'a> {
        let mut compiler = Compiler::new(site.field, &mut self.sizes);
        compiler.before = before;
        compiler.declare_own("self", own_type.clone());
        if entry.optional_old_self().is_true() {
            compiler.declare_own("oldSelf", Type::optional(own_type.clone()));
            compiler.uses(Novelty::optional_old_self());
        } else {
            compiler.declare_own("oldSelf", own_type.clone());
        }
        compiler
    }

    fn note(&mut self, novelty: &Novelty, text: Text) {
        let refusal = novelty.refusal(self.target, self.crd, text.pos());
        self.findings.extend(refusal);
    }

    /// Reports a rule that exceeds the cost limit only by an older targeted Kubernetes' estimate.
    fn check_older_estimates(
        &mut self,
        entry: CelRule,
        rule: &Sound<'a>,
        site: &Site<'a>,
        own_type: &Type<'a>,
    ) {
        let runs = site.runs(&mut self.sizes);
        if !budget::affords(&runs.times(&rule.cost)) {
            return;
        }
        for refinement in Refinement::NEWEST_FIRST {
            let is_targeted = self.target.older_than(refinement.since()).is_some();
            if !is_targeted || !rule.refinements.contains(&refinement) {
                continue;
            }
            let mut compiler = self.compiler(entry, site, own_type, Some(refinement));
            if let Ok(value) = compiler.compile(rule.tree)
                && !budget::affords(&runs.times(value.cost))
            {
                return self.note(&Novelty::needing(refinement), entry.rule());
            }
        }
    }

    fn check_old_self(&mut self, entry: CelRule, rule: &Sound, site: &Site) {
        let flag = entry.optional_old_self();
        if !rule.uses_old_self && flag.is_set() {
            let cause = "sets `optionalOldSelf` and does not use `oldSelf`";
            let fault = Fault::new(cause, "remove `optionalOldSelf`");
            self.refuse(flag.pos(), Purpose::Rule, site, fault);
        }

        if rule.uses_old_self
            && let Some(list) = site.unkeyed_list()
        {
            let cause = format!("uses `oldSelf` within {list}, a list whose items have no keys");
            let fix = "move the rule up to the list, or set `x-kubernetes-list-type: map` on it";
            let fault = Fault::new(cause, fix);
            self.refuse(entry.rule().pos(), Purpose::Rule, site, fault);
        }
    }

    fn spend(&mut self, entry: CelRule, purpose: Purpose, site: &Site, cost: Amount<'a>) {
        self.expenses.push(Expense {
            pos: purpose.text(entry).pos(),
            what: purpose.describe(site),
            cost,
        });
    }

    fn refuse(&mut self, pos: Pos, purpose: Purpose, site: &Site, fault: Fault) {
        let what = purpose.describe(site);
        let cause = format!("in CRD `{}`, {what} {}", self.crd, fault.cause);
        let finding = fault.code.at(pos, cause).help(fault.fix);
        self.findings.push(finding);
    }
}
