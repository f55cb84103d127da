//! Compiles the CEL rules of one CRD version's schema, and reports those the API server rejects.

use std::collections::HashMap;

use cel::IdedExpr;

use super::budget::{self, ExpressionCost};
use super::compiler::Compiler;
use super::entry;
use super::estimate::Estimate;
use super::fault::Fault;
use super::kube_versions::{EstimatorChange, Feature};
use super::sites::RuleSite;
use super::sizes::Sizes;
use super::types::{Simple, Type};
use crate::finding::Finding;
use crate::model::kube::crd::schema::CelRule;
use crate::model::kube::version::KubeTarget;
use crate::model::view::Text;
use crate::text::source::Pos;

/// A cache of parsed CEL expressions, keyed by source text, which generated schemas often repeat.
pub type ParseCache<'a> = HashMap<&'a str, Result<Option<IdedExpr>, Fault>>;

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

    fn describe(self, site: &RuleSite) -> String {
        match self {
            Purpose::Rule => format!("a rule on {}", site.field),
            Purpose::Message => format!("a `messageExpression` on {}", site.field),
        }
    }
}

/// A CEL expression that compiled without errors, and what the compiler learned about it.
struct CompiledExpression<'a> {
    tree: &'a IdedExpr,
    cost: Estimate<'a>,
    uses_old_self: bool,
    refinements: Vec<EstimatorChange>,
}

pub struct RuleChecker<'a> {
    crd: &'a str,
    target: KubeTarget,
    trees: &'a ParseCache<'a>,
    sizes: Sizes,
    expenses: Vec<ExpressionCost<'a>>,
    findings: Vec<Finding>,
}

impl<'a> RuleChecker<'a> {
    pub fn new(crd: &'a str, target: KubeTarget, trees: &'a ParseCache<'a>) -> RuleChecker<'a> {
        RuleChecker {
            crd,
            target,
            trees,
            sizes: Sizes::default(),
            expenses: Vec::new(),
            findings: Vec::new(),
        }
    }

    pub fn run(mut self, sites: &[RuleSite<'a>]) -> Vec<Finding> {
        for site in sites {
            self.site(site);
        }
        budget::check(self.crd, &self.expenses, &mut self.findings);
        self.findings
    }

    fn site(&mut self, site: &RuleSite<'a>) {
        let (None, Some(own_type)) = (site.hidden_by, site.field.cel_type()) else {
            let hidden = site.hidden_by.unwrap_or(site.field);
            let cause = format!("cannot see {hidden}, for lack of a type");
            let fault = Fault::new(cause, "give that field and its entries a `type`");
            return self.refuse(site.rules.pos(), Purpose::Rule, site, fault);
        };

        let runs = site.runs(&mut self.sizes);
        for entry in site.rules {
            for found in entry::faults(entry, site.schema) {
                self.refuse(found.pos, Purpose::Rule, site, found.fault);
            }
            if let Some(rule) = self.compile(entry, Purpose::Rule, site, &own_type) {
                self.check_old_self(entry, &rule, site);
                self.check_older_estimates(entry, &rule, site, &own_type);
                self.record_cost(entry, Purpose::Rule, site, runs.times(rule.cost));
            }
            if let Some(message) = self.compile(entry, Purpose::Message, site, &own_type) {
                // The API server counts a `messageExpression` once, even on the items of a list.
                self.record_cost(entry, Purpose::Message, site, message.cost);
            }
        }
    }

    fn compile(
        &mut self,
        entry: CelRule,
        purpose: Purpose,
        site: &RuleSite<'a>,
        own_type: &Type<'a>,
    ) -> Option<CompiledExpression<'a>> {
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
        let compiled = CompiledExpression {
            tree,
            cost,
            uses_old_self: compiler.uses_old_self,
            refinements: compiler.refinements,
        };
        if let Some(feature) = compiler.newest_feature {
            self.report_if_too_new(&feature, text);
        }
        Some(compiled)
    }

    fn compiler(
        &mut self,
        entry: CelRule,
        site: &RuleSite<'a>,
        own_type: &Type<'a>,
        before: Option<EstimatorChange>,
    ) -> Compiler<'_, 'a> {
        let mut compiler = Compiler::new(site.field, &mut self.sizes);
        compiler.before = before;
        compiler.declare_own("self", own_type.clone());
        if entry.optional_old_self().is_true() {
            compiler.declare_own("oldSelf", Type::optional(own_type.clone()));
            compiler.uses(Feature::optional_old_self());
        } else {
            compiler.declare_own("oldSelf", own_type.clone());
        }
        compiler
    }

    fn report_if_too_new(&mut self, feature: &Feature, text: Text) {
        let refusal = feature.refusal(self.target, self.crd, text.pos());
        self.findings.extend(refusal);
    }

    /// Reports a rule that exceeds the cost limit only by an older targeted Kubernetes' estimate.
    fn check_older_estimates(
        &mut self,
        entry: CelRule,
        rule: &CompiledExpression<'a>,
        site: &RuleSite<'a>,
        own_type: &Type<'a>,
    ) {
        let runs = site.runs(&mut self.sizes);
        if !budget::is_within_limit(&runs.times(&rule.cost)) {
            return;
        }
        for refinement in EstimatorChange::NEWEST_FIRST {
            let is_targeted = self.target.older_than(refinement.since()).is_some();
            if !is_targeted || !rule.refinements.contains(&refinement) {
                continue;
            }
            let mut compiler = self.compiler(entry, site, own_type, Some(refinement));
            if let Ok(value) = compiler.compile(rule.tree)
                && !budget::is_within_limit(&runs.times(value.cost))
            {
                return self.report_if_too_new(&Feature::needing(refinement), entry.rule());
            }
        }
    }

    fn check_old_self(&mut self, entry: CelRule, rule: &CompiledExpression, site: &RuleSite) {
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

    fn record_cost(
        &mut self,
        entry: CelRule,
        purpose: Purpose,
        site: &RuleSite,
        cost: Estimate<'a>,
    ) {
        self.expenses.push(ExpressionCost {
            pos: purpose.text(entry).pos(),
            what: purpose.describe(site),
            cost,
        });
    }

    fn refuse(&mut self, pos: Pos, purpose: Purpose, site: &RuleSite, fault: Fault) {
        let fault = match self.target.named {
            Some(version) => fault.on_kubernetes(version),
            None => fault,
        };
        let what = purpose.describe(site);
        let cause = format!("in CRD `{}`, {what} {}", self.crd, fault.cause);
        let finding = fault.code.at(pos, cause).help(fault.fix);
        self.findings.push(finding);
    }
}
