//! A CRD's spec and status descriptors, from the fields below its Go type.

use std::collections::{HashMap, HashSet};

use super::go::{Declared, Marker, Type};
use super::marker::{Arguments, NAME, Side, Target};
use super::packages::{Packages, Scope};
use super::wrapping::{Wrapping, same_words};
use crate::finding::{Code, Finding, say};
use crate::project::base::display_name;
use crate::text::yaml::{Node, map};

/// Types that each use the next one twice would otherwise take for ever.
const FIELD_LIMIT: usize = 200_000;
const DEPTH: usize = 200;

/// The arguments of each of our markers. Broken ones and near misses become findings.
pub fn arguments(
    markers: &[Marker],
    target: Target,
    findings: &mut Vec<Finding>,
) -> Vec<Arguments> {
    let mut all = Vec::new();
    for Marker { text, pos } in markers.iter().filter(|marker| {
        marker.text.starts_with("operator-sdk:")
            || marker.text.contains(":customresourcedefinitions")
    }) {
        let rest = text
            .strip_prefix(NAME)
            .and_then(|rest| rest.strip_prefix(':').or(rest.is_empty().then_some("")));
        match rest.map(|rest| Arguments::parse(rest, target)) {
            Some(Ok(parsed))
                if target == Target::Field && parsed.side.is_none() && parsed.doubts.is_empty() =>
            {
                findings.push(say::marker_without_side(*pos))
            }
            Some(Ok(parsed)) => {
                for doubt in &parsed.doubts {
                    let finding =
                        Code::MarkerIgnored.at(*pos, format!("this marker is doubtful: {doubt}"));
                    findings.push(
                        finding.help("write `type=spec` or `type=status`, and a resource as `{Kind,version,name}`"),
                    );
                }
                all.push(parsed);
            }
            Some(Err(error)) => findings.push(say::marker_malformed(*pos, error)),
            None => findings.push(say::marker_unknown(
                *pos,
                text.split('=').next().unwrap_or_default(),
            )),
        }
    }
    all
}

/// One side of a resource, field by field.
pub struct Fields<'a> {
    packages: &'a Packages,
    entered: Vec<&'a Declared>,
    found: Vec<Found<'a>>,
    visits: usize,
    /// The paths below which we cannot list the fields: maps, others' types and types that hold themselves.
    open: HashSet<String>,
}

struct Found<'a> {
    path: String,
    field: &'a Declared,
    /// Whether its package is under the APIs' folder, which is all that operator-sdk reads.
    is_api: bool,
}

impl<'a> Fields<'a> {
    /// `None` if the type has too many fields to list.
    pub fn below(
        packages: &'a Packages,
        scope: Scope<'a>,
        kind: &'a Declared,
        side: Side,
    ) -> Option<Fields<'a>> {
        let mut fields = Fields {
            packages,
            entered: Vec::new(),
            found: Vec::new(),
            visits: 0,
            open: HashSet::new(),
        };
        if let Type::Struct(own) = &kind.shape
            && let Some(field) = own
                .iter()
                .find(|field| field.tag.split(',').next() == Some(side.name()))
        {
            fields.walk(scope, &field.shape, "");
        }
        (fields.visits < FIELD_LIMIT).then_some(fields)
    }

    fn walk(&mut self, scope: Scope<'a>, shape: &'a Type, path: &str) {
        self.visits += 1;
        match shape {
            _ if self.visits >= FIELD_LIMIT => {}
            Type::List(inner) if path.is_empty() || path.ends_with(']') => {
                self.walk(scope, inner, path)
            }
            Type::List(inner) => self.walk(scope, inner, &format!("{path}[0]")),
            Type::Map(inner) => {
                self.open.insert(path.to_owned());
                self.walk(scope, inner, path);
            }
            Type::Through(inner) => self.walk(scope, inner, path),
            Type::Named { import, name } => {
                match self.packages.resolve(scope, import.as_deref(), name) {
                    Some((scope, declared))
                        if self.entered.len() < DEPTH
                            && !self.entered.iter().any(|it| std::ptr::eq(*it, declared)) =>
                    {
                        self.entered.push(declared);
                        self.walk(scope, &declared.shape, path);
                        self.entered.pop();
                    }
                    None if import.is_none() && name != "any" => {}
                    _ => drop(self.open.insert(path.to_owned())),
                }
            }
            Type::Struct(fields) => fields
                .iter()
                .for_each(|field| self.field(scope, field, path)),
            Type::Other => drop(self.open.insert(path.to_owned())),
        }
    }

    fn field(&mut self, scope: Scope<'a>, field: &'a Declared, parent: &str) {
        let (name, options) = field.tag.split_once(',').unwrap_or((&field.tag, ""));
        let name = if name.is_empty() { &field.name } else { name };
        if field.tag == "-" || field.name.starts_with(char::is_lowercase) {
            return;
        } else if name.is_empty() || options.split(',').any(|option| option == "inline") {
            return self.walk(scope, &field.shape, parent);
        }
        let path = if parent.is_empty() {
            name.to_owned()
        } else {
            format!("{parent}.{name}")
        };
        self.walk(scope, &field.shape, &path);
        self.found.push(Found {
            path,
            field,
            is_api: scope.package.is_api,
        });
    }

    /// The descriptors of the marked fields, and after them those that the author wrote in the base.
    pub fn descriptors(
        &self,
        side: Side,
        wrapping: Wrapping,
        old: &[Node],
        findings: &mut Vec<Finding>,
    ) -> Vec<Node> {
        let mut old_by_path: HashMap<_, Vec<_>> = HashMap::new();
        old.iter().for_each(|entry| {
            old_by_path
                .entry(entry["path"].str())
                .or_default()
                .push(entry)
        });
        let mut marked = Vec::new();
        for Found {
            path,
            field,
            is_api,
        } in &self.found
        {
            let mut faults = Vec::new();
            let mut own = arguments(&field.markers, Target::Field, &mut faults)
                .into_iter()
                .filter(|it| it.side == Some(side));
            findings.extend(
                faults
                    .into_iter()
                    .map(|fault| if *is_api { fault } else { fault.tolerated() }),
            );
            let Some(mut merged) = own.next() else {
                continue;
            };
            own.for_each(|more| merged.absorb(&more));
            let mut entry = map! { "path": path };
            let copies = old_by_path
                .get(path.as_str())
                .map_or(&[][..], Vec::as_slice);
            let before = copies
                .iter()
                .max_by_key(|it| same_words(&field.doc, it["description"].str()));
            let own_name = if field.name.is_empty() {
                path.rsplit('.').next().unwrap_or_default()
            } else {
                &field.name
            };
            entry.set(
                "displayName",
                merged
                    .display_name
                    .unwrap_or_else(|| display_name(own_name)),
            );
            entry.set_or_remove(
                "description",
                wrapping.description(&field.doc, before.map(|it| &it["description"])),
            );
            entry.set_or_remove("x-descriptors", merged.x_descriptors);
            entry.set_or_remove("value", before.map(|it| &it["value"]));
            // operator-sdk lists a field twice where two packages have a type of one name. That does no harm.
            let entries = if copies.contains(&&entry) {
                copies.iter().copied().cloned().collect()
            } else {
                vec![entry]
            };
            marked.extend(
                entries
                    .into_iter()
                    .map(|entry| (merged.order.unwrap_or(i64::MAX), path.as_str(), entry)),
            );
        }
        marked.sort_by(|a, b| (a.0, a.1).cmp(&(b.0, b.1)));
        let marked_paths: HashSet<_> = marked.iter().map(|(_, path, _)| *path).collect();
        let unmarked = old
            .iter()
            .filter(|entry| !marked_paths.contains(entry["path"].str()));
        let by_path: HashMap<_, _> = self
            .found
            .iter()
            .map(|it| (it.path.as_str(), it.field))
            .collect();
        let (written, outdated): (Vec<_>, Vec<_>) =
            unmarked.partition(|entry| self.is_handwritten(entry, &by_path));
        findings.extend(
            outdated
                .iter()
                .map(|entry| say::descriptor_removed(entry.pos_of("path"), entry["path"].str())),
        );
        marked
            .into_iter()
            .map(|(.., entry)| entry)
            .chain(written.into_iter().cloned())
            .collect()
    }

    /// One that repeats its field's comment came from a marker that is gone, and one without a field is of no use.
    fn is_handwritten(&self, entry: &Node, by_path: &HashMap<&str, &Declared>) -> bool {
        let path = entry["path"].str();
        if let Some(field) = by_path.get(path) {
            let says_more = entry["displayName"].str() != display_name(&field.name)
                || !entry["x-descriptors"].is_empty()
                || !entry["value"].is_null();
            return (field.doc.is_empty() && says_more)
                || !same_words(&field.doc, entry["description"].str());
        }
        let general = with_first_items(path);
        let mut parents = general
            .match_indices(['.', '['])
            .map(|(end, _)| &general[..end])
            .chain([""]);
        self.found.is_empty()
            || by_path.contains_key(general.trim_end_matches("[0]"))
            || parents.any(|parent| self.open.contains(parent))
    }
}

/// `parts[1].id` and `parts.1.id` as a marker would give them: `parts[0].id`.
fn with_first_items(path: &str) -> String {
    let mut general = String::new();
    for step in path.split(['.', '[', ']']).filter(|step| !step.is_empty()) {
        if step == "*" || step.bytes().all(|byte| byte.is_ascii_digit()) {
            general.truncate(general.trim_end_matches("[0]").len());
            general += "[0]";
        } else {
            general.extend([if general.is_empty() { "" } else { "." }, step]);
        }
    }
    general
}
