//! Builds the patches that findings suggest, ready to paste under `patches` in `bundlesmith.yaml`.

use std::fmt;

use crate::finding::BEFORE_PATCH;
use crate::model::kube::network::admission::{AdmissionWebhook, WebhookConfiguration};
use crate::model::kube::rbac::{Binding, Subject};
use crate::model::kube::selector::Selector;
use crate::model::kube::workload::parameter::{LocatedContainer, Parameter, Part, Source};
use crate::model::view::Text;
use crate::text::secret::is_credential;
use crate::text::yaml::{Node, map};

/// No patch is suggested for a string longer than this, which is easier to edit in the manifest.
const LONGEST_TEXT: usize = 200;

/// The env var that a suggested patch adds to hold the pod's own namespace.
pub const NAMESPACE_VARIABLE: &str = "POD_NAMESPACE";

/// A suggested JSON patch and its target object. It prints as one item of a YAML list.
pub struct Suggestion {
    target: String,
    steps: Vec<String>,
}

impl Suggestion {
    pub fn for_deployment(name: &str) -> Suggestion {
        Suggestion::for_object("Deployment", name)
    }

    fn for_object(kind: &str, name: &str) -> Suggestion {
        Suggestion {
            target: format!("kind: {kind}, name: {name}"),
            steps: Vec::new(),
        }
    }

    pub fn for_csv() -> Suggestion {
        Suggestion {
            target: "kind: ClusterServiceVersion".to_owned(),
            steps: Vec::new(),
        }
    }

    /// Suggests a patch that sets one argument or env var of a container to `value`.
    pub fn changing(parameter: Parameter, value: &str) -> Option<Suggestion> {
        let mut suggestion = Suggestion::for_deployment(parameter.located()?.deployment);
        suggestion.change(parameter, value)?;
        Some(suggestion)
    }

    /// Adds an operation that sets an argument or env var to `value`. `None` for a ConfigMap line,
    /// for a string that is long or has whitespace (a script), or if it would reveal a credential.
    pub fn change(&mut self, parameter: Parameter, value: &str) -> Option<()> {
        let Source::Container(located, part) = parameter.source else {
            return None;
        };
        let text = parameter.text.or_empty();
        if text.len() > LONGEST_TEXT || text.contains(char::is_whitespace) {
            return None;
        }
        if is_credential(parameter.name, text) {
            return None;
        }
        let start = text.strip_suffix(parameter.value)?;
        let sign = if parameter.value.is_empty() { "=" } else { "" };
        let container = container_path(located);
        let path = match part {
            Part::Command(index) => format!("{container}/command/{index}"),
            Part::Argument(index) => format!("{container}/args/{index}"),
            Part::Variable(index) => {
                // Test the env var's name first, since another patch may have changed its index.
                let variable = format!("{container}/env/{index}");
                self.step("test", &format!("{variable}/name"), parameter.name);
                format!("{variable}/value")
            }
        };
        self.step("replace", &path, format!("{start}{sign}{value}"));
        Some(())
    }

    /// Inserts `POD_NAMESPACE` as the first env var, since `$(VAR)` can refer only to earlier ones.
    pub fn add_namespace_variable(&mut self, located: LocatedContainer) {
        let source = map! { "fieldRef": map! { "fieldPath": "metadata.namespace" } };
        let variable = map! { "name": NAMESPACE_VARIABLE, "valueFrom": source };
        let list = format!("{}/env", container_path(located));
        if located.container.variables().is_empty() {
            self.step("add", &list, vec![variable]);
        } else {
            self.step("add", &format!("{list}/0"), variable);
        }
    }

    pub(in crate::model) fn step(&mut self, verb: &str, path: &str, value: impl Into<Node>) {
        let value = value.into().to_json();
        self.steps
            .push(format!("{{op: {verb}, path: {path}, value: {value}}}"));
    }
}

/// A webhook that a suggested patch can change, in a webhook configuration or in a CSV.
pub struct WebhookEntry<'a> {
    pub(in crate::model) suggestion: Suggestion,
    pub(in crate::model) path: String,
    pub(in crate::model) name_key: &'static str,
    pub(in crate::model) name: Text<'a>,
    pub(in crate::model) selector: Selector<'a>,
}

impl<'a> AdmissionWebhook<'a> {
    /// Returns this webhook as a patch target. `index` is its position in `owner`'s `webhooks`.
    pub fn entry(self, owner: WebhookConfiguration, index: usize) -> WebhookEntry<'a> {
        WebhookEntry {
            suggestion: Suggestion::for_object(owner.object().kind_name(), owner.name()),
            path: format!("/webhooks/{index}"),
            name_key: "name",
            name: self.name(),
            selector: self.object_selector(),
        }
    }
}

impl WebhookEntry<'_> {
    /// Suggests an `objectSelector` that makes the webhook skip objects with this label.
    pub fn excluding_label(self, key: &str, value: &str) -> Suggestion {
        let mut terms: Vec<_> = self.selector.expressions().iter().map(Node::from).collect();
        terms.push(map! { "key": key, "operator": "NotIn", "values": vec![value] });
        let mut selector = Node::from(self.selector);
        selector.set("matchExpressions", terms);
        self.set_field("objectSelector", selector)
    }

    pub fn failing_open(self) -> Suggestion {
        self.set_field("failurePolicy", "Ignore".into())
    }

    /// Suggests setting `field`. The patch first tests the webhook's name, as its index may change.
    fn set_field(mut self, field: &str, value: Node) -> Suggestion {
        let path = self.path;
        self.suggestion
            .step("test", &format!("{path}/{}", self.name_key), self.name);
        self.suggestion
            .step("add", &format!("{path}/{field}"), value);
        self.suggestion
    }
}

impl Binding<'_> {
    /// Suggests a patch that removes the namespace from the binding's subject at `index`.
    pub fn without_namespace_of(self, index: usize, subject: Subject) -> Suggestion {
        let mut suggestion = Suggestion::for_object(self.object().kind_name(), self.name());
        let path = format!("/subjects/{index}");
        suggestion.step("test", &format!("{path}/name"), subject.name());
        let removal = format!("{{op: remove, path: {path}/namespace}}");
        suggestion.steps.push(removal);
        suggestion
    }
}

fn container_path(located: LocatedContainer) -> String {
    let list = if located.is_init {
        "initContainers"
    } else {
        "containers"
    };
    format!("/spec/template/spec/{list}/{}", located.index)
}

impl fmt::Display for Suggestion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let steps = self.steps.join(", ").replace('\'', "''");
        write!(f, "{{target: {{{}}}, patch: '[{steps}]'}}", self.target)
    }
}

/// Formats a finding's fix: the sentence in `words`, followed by the suggested patch if any.
pub fn offer(words: &str, suggestion: Option<Suggestion>) -> String {
    match suggestion {
        Some(patch) => format!("{words}{BEFORE_PATCH}- {patch}"),
        None => words.to_owned(),
    }
}
