//! Rewrites or removes a program's parameters: arguments, env vars and lines of a ConfigMap.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::container::{Container, Variable};
use super::deployment::Deployment;
use super::namespace_variable::{self, declare_first, from_downward_api};
use super::parameter::{LocatedContainer, Parameter, Part, Source};
use crate::model::kube::Object;
use crate::model::kube::secret::ConfigMap;
use crate::text::source::Pos;
use crate::text::words::{range_in, whole_word_matches};
use crate::text::yaml::Node;
use crate::text::yaml::edit::{self, Replacement};

/// In a container's new value, this placeholder stands for the namespace that the pod runs in.
pub const OWN_NAMESPACE: &str = "{namespace}";

/// What to do with a parameter.
#[derive(Clone, Copy, Debug)]
pub enum Rewrite<'a> {
    /// Replaces `old` in the values, where it is not part of a longer word. It does so only if
    /// `old` occurs as often as `times` says, since a new occurrence may mean something else.
    Replace {
        old: &'a str,
        new: &'a str,
        times: usize,
    },
    Set(&'a str),
    Remove,
}

/// The edits to the strings that hold parameters, which are identified by a key of type `K`.
struct Edits<K> {
    replaced: BTreeMap<K, Vec<Replacement>>,
    removed: BTreeSet<K>,
}

impl<K: Ord> Edits<K> {
    fn new() -> Edits<K> {
        Edits {
            replaced: BTreeMap::new(),
            removed: BTreeSet::new(),
        }
    }

    /// Whether these edits are what `rewrite` expects to find.
    fn fit(&self, rewrite: Rewrite) -> bool {
        match rewrite {
            Rewrite::Replace { times, .. } => self.replaced.values().flatten().count() == times,
            Rewrite::Set(_) => !self.replaced.is_empty(),
            Rewrite::Remove => !self.removed.is_empty(),
        }
    }

    fn replace(&mut self, key: K, range: Range<usize>, text: impl Into<String>) {
        let text = text.into();
        let replacements = self.replaced.entry(key).or_default();
        replacements.push(Replacement { range, text });
    }
}

impl Rewrite<'_> {
    /// Returns the ranges of the parameter's whole string that change, with their new text.
    fn replacements(self, parameter: Parameter) -> Vec<(Range<usize>, String)> {
        let whole = parameter.text.or_empty();
        let Some(value) = range_in(whole, parameter.value) else {
            return Vec::new();
        };
        match self {
            Rewrite::Replace { old, new, .. } => whole_word_matches(parameter.value, old)
                .map(|found| value.start + found.start..value.start + found.end)
                .map(|range| (range, new.to_owned()))
                .collect(),
            Rewrite::Set(new) => vec![(value, new.to_owned())],
            Rewrite::Remove => Vec::new(),
        }
    }

    /// Findings about a value that is set whole point at the setting, and others at the input.
    fn position(self, setting: Pos, input: Pos) -> Pos {
        match self {
            Rewrite::Set(_) => setting,
            Rewrite::Replace { .. } | Rewrite::Remove => input,
        }
    }
}

impl Object {
    /// Rewrites the chosen parameters of a Deployment or a ConfigMap, and returns whether any fit.
    /// `setting` is the position of the setting that asks for the change.
    pub fn rewrite_parameters(
        &mut self,
        is_chosen: &dyn Fn(Parameter) -> bool,
        rewrite: Rewrite,
        setting: Pos,
    ) -> bool {
        if let Some(config_map) = self.read_as::<ConfigMap>() {
            let edits = config_map_edits(config_map, is_chosen, rewrite);
            if !edits.fit(rewrite) {
                return false;
            }
            for (key, replacements) in edits.replaced {
                replace_in(self.node.make("data").make_key(&key), replacements);
            }
            return true;
        }
        let Some(deployment) = self.read_as::<Deployment>() else {
            return false;
        };

        let mut planned = Vec::new();
        for located in deployment.pod().located_containers(deployment.name()) {
            let edits = container_edits(located, is_chosen, rewrite);
            if edits.fit(rewrite) {
                planned.push((container_list(located), located.index, edits));
            }
        }
        let is_used = !planned.is_empty();
        for (list, index, edits) in planned {
            let container = &mut self.node.items_mut(list)[index];
            edit_container(container, edits, rewrite, setting);
        }
        is_used
    }
}

fn container_list(located: LocatedContainer) -> &'static str {
    if located.is_init {
        "spec.template.spec.initContainers"
    } else {
        "spec.template.spec.containers"
    }
}

fn config_map_edits(
    config_map: ConfigMap,
    is_chosen: &dyn Fn(Parameter) -> bool,
    rewrite: Rewrite,
) -> Edits<String> {
    let mut edits = Edits::new();
    for parameter in config_map.parameters() {
        if let Source::ConfigMap(_, key) = parameter.source
            && is_chosen(parameter)
        {
            for (range, text) in rewrite.replacements(parameter) {
                edits.replace(key.to_owned(), range, text);
            }
        }
    }
    edits
}

fn container_edits(
    located: LocatedContainer,
    is_chosen: &dyn Fn(Parameter) -> bool,
    rewrite: Rewrite,
) -> Edits<Part> {
    let mut edits = Edits::new();
    for parameter in located.parameters() {
        let Source::Container(_, part) = parameter.source else {
            continue;
        };
        if !is_chosen(parameter) {
            continue;
        }
        match (rewrite, part) {
            (Rewrite::Remove, Part::Variable(_)) => edits.removed.extend([part]),
            (Rewrite::Remove, _) => edits
                .removed
                .extend(items_of_flag(located, parameter, part)),
            (Rewrite::Set(new), Part::Command(_) | Part::Argument(_))
                if needs_equals_sign(parameter, new) =>
            {
                if let Some((part, end)) = end_of_flag(located, parameter, part) {
                    edits.replace(part, end..end, format!("={new}"));
                }
            }
            _ => {
                for (range, text) in rewrite.replacements(parameter) {
                    edits.replace(part, range, text);
                }
            }
        }
    }
    edits
}

/// Whether a flag has no value yet. The word after a boolean flag is another argument.
fn needs_equals_sign(flag: Parameter, new: &str) -> bool {
    let is_boolean = |value: &str| value.to_lowercase().parse::<bool>().is_ok();
    let whole = flag.text.or_empty();
    let name = range_in(whole, flag.name);
    let has_sign = name.is_some_and(|name| whole[name.end..].starts_with('='));
    !has_sign && (flag.value.is_empty() || is_boolean(new) && !is_boolean(flag.value))
}

/// Finds where a flag's name ends: in the item `part` that holds its value, or in the one before.
fn end_of_flag(located: LocatedContainer, flag: Parameter, part: Part) -> Option<(Part, usize)> {
    let mut candidates = [Some(part), part.previous()].into_iter().flatten();
    candidates.find_map(|part| {
        let item = &located.container.node()[part.list()].items()[part.index()];
        Some((part, range_in(item.str(), flag.name)?.end))
    })
}

/// Returns the one or two items that hold a flag and its value, or none if the flag is in a script.
fn items_of_flag(located: LocatedContainer, flag: Parameter, part: Part) -> Vec<Part> {
    let Some((name_part, end)) = end_of_flag(located, flag, part) else {
        return Vec::new();
    };
    if flag.is_in_script() || end != flag.name.len() {
        return Vec::new();
    }
    vec![name_part, part]
}

impl Part {
    fn list(self) -> &'static str {
        match self {
            Part::Command(_) => "command",
            Part::Argument(_) => "args",
            Part::Variable(_) => "env",
        }
    }

    fn index(self) -> usize {
        let (Part::Command(index) | Part::Argument(index) | Part::Variable(index)) = self;
        index
    }

    fn previous(self) -> Option<Part> {
        match self {
            Part::Command(index) => index.checked_sub(1).map(Part::Command),
            Part::Argument(index) => index.checked_sub(1).map(Part::Argument),
            Part::Variable(_) => None,
        }
    }
}

fn edit_container(container: &mut Node, edits: Edits<Part>, rewrite: Rewrite, setting: Pos) {
    let variable = namespace_variable::name_in(Container::of(container));
    let mut uses_variable = false;
    for (part, mut replacements) in edits.replaced {
        let item = &mut container.items_mut(part.list())[part.index()];
        let is_variable = matches!(part, Part::Variable(_));
        if is_variable && becomes_namespace(Variable::of(item), &replacements) {
            item.remove("value");
            item.set("valueFrom", from_downward_api());
            continue;
        }

        for Replacement { text, .. } in &mut replacements {
            uses_variable |= text.contains(OWN_NAMESPACE);
            *text = text.replace(OWN_NAMESPACE, &format!("$({variable})"));
        }
        let string = if is_variable {
            item.make("value")
        } else {
            item
        };
        replace_in(string, replacements);
        string.pos = rewrite.position(setting, string.pos);
    }

    // Remove the last item first, so that the other indexes stay valid.
    for part in edits.removed.into_iter().rev() {
        let mut items = container[part.list()].items().to_vec();
        items.remove(part.index());
        container.set_or_remove(part.list(), items);
    }
    if uses_variable {
        declare_first(container, &variable);
    }
}

fn replace_in(string: &mut Node, replacements: Vec<Replacement>) {
    if let Some(text) = edit::apply(string.str(), replacements) {
        *string = Node::from(text).placed(string.pos);
    }
}

/// Whether an env var's whole value is replaced by the pod's namespace.
fn becomes_namespace(variable: Variable, replacements: &[Replacement]) -> bool {
    let whole = 0..variable.value().or_empty().len();
    matches!(replacements, [only] if only.range == whole && only.text == OWN_NAMESPACE)
}
