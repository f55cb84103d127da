//! The arguments of a marker comment, as in `type=spec,xDescriptors={"a","b"}`.

use super::build_tags::skip;
use crate::finding::{list, nearest};

pub const NAME: &str = "operator-sdk:csv:customresourcedefinitions";

/// No marker of ours has more than a list of lists.
const DEPTH: usize = 2;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Text(String),
    List(Vec<Value>),
}

/// What the markers of one type or field say together.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Arguments {
    pub side: Option<Side>,
    pub display_name: Option<String>,
    pub order: Option<i64>,
    pub x_descriptors: Vec<String>,
    pub resources: Vec<Resource>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Spec,
    Status,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Resource {
    pub kind: String,
    pub version: String,
    pub name: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    Type,
    Field,
}

impl Side {
    pub const BOTH: [Side; 2] = [Side::Spec, Side::Status];

    pub fn name(self) -> &'static str {
        if self == Side::Spec { "spec" } else { "status" }
    }
}

impl Arguments {
    pub fn parse(text: &str, target: Target) -> Result<Arguments, String> {
        let known: &[&str] = match target {
            Target::Type => &["displayName", "order", "resources"],
            Target::Field => &["displayName", "order", "type", "xDescriptors"],
        };
        let mut arguments = Arguments::default();
        for (key, value) in pairs(text)? {
            match key {
                _ if !known.contains(&key) => {
                    let hint = nearest(key, known.iter().copied()).map(|meant| format!("did you mean `{meant}`?"));
                    return Err(format!(
                        "`{key}` is no argument here; {}",
                        hint.unwrap_or(format!("there are {}", list(known)))
                    ));
                }
                "displayName" => arguments.display_name = Some(value.text(key)?).filter(|name| !name.is_empty()),
                "order" => arguments.order = Some(value.text(key)?.parse().map_err(|_| "`order` must be an integer")?),
                "type" => {
                    let side = value.text(key)?;
                    arguments.side = Some(
                        Side::BOTH
                            .into_iter()
                            .find(|it| it.name() == side)
                            .ok_or("`type` must be `spec` or `status`")?,
                    );
                }
                "xDescriptors" => arguments.x_descriptors = value.texts(key)?,
                _ => arguments.resources = value.items().into_iter().map(resource).collect::<Result<_, _>>()?,
            }
        }
        Ok(arguments)
    }

    /// Lists add up, and the last order counts.
    pub fn absorb(&mut self, other: &Arguments) {
        self.display_name = self.display_name.take().or(other.display_name.clone());
        self.order = other.order.or(self.order);
        self.x_descriptors.extend_from_slice(&other.x_descriptors);
        self.resources.extend_from_slice(&other.resources);
    }
}

fn resource(value: Value) -> Result<Resource, String> {
    let parts = value.texts("resources")?;
    let part = |index: usize| parts.get(index).map_or("", |part| part.trim()).to_owned();
    let is_whole = matches!(parts.len(), 2 | 3);
    is_whole
        .then(|| Resource { kind: part(0), version: part(1), name: part(2) })
        .ok_or_else(|| "each resource must be `{Kind,version}` or `{Kind,version,name}`".to_owned())
}

impl Value {
    pub fn text(self, key: &str) -> Result<String, String> {
        if let Value::Text(text) = self { Ok(text) } else { Err(format!("`{key}` has a list where a string belongs")) }
    }

    fn items(self) -> Vec<Value> {
        if let Value::List(items) = self { items } else { vec![self] }
    }

    fn texts(self, key: &str) -> Result<Vec<String>, String> {
        self.items().into_iter().map(|item| item.text(key)).collect()
    }
}

/// `key=value,key=value`
pub fn pairs(mut rest: &str) -> Result<Vec<(&str, Value)>, String> {
    let mut pairs = Vec::new();
    while !rest.trim().is_empty() {
        let (key, after) = rest.split_once('=').ok_or_else(|| format!("`{}` has no `=`", rest.trim()))?;
        rest = after;
        let mut values = vec![value(&mut rest, 0)?];
        while skip(&mut rest, ";") {
            values.push(value(&mut rest, 0)?);
        }
        pairs.push((key.trim(), if values.len() == 1 { values.remove(0) } else { Value::List(values) }));
        if !skip(&mut rest, ",") && !rest.is_empty() {
            return Err(format!("a comma is missing before `{rest}`"));
        }
    }
    Ok(pairs)
}

fn value(rest: &mut &str, depth: usize) -> Result<Value, String> {
    if skip(rest, "{") {
        let mut items = Vec::new();
        while !skip(rest, "}") {
            if depth == DEPTH {
                return Err("its lists nest too deeply".to_owned());
            }
            items.push(value(rest, depth + 1)?);
            if !skip(rest, ",") && !rest.starts_with('}') {
                return Err("a list lacks a comma or its closing `}`".to_owned());
            }
        }
        return Ok(Value::List(items));
    }
    let (text, after) = if skip(rest, "`") {
        rest.split_once('`').map(|(text, after)| (text.to_owned(), after)).ok_or("a string is not closed")?
    } else if rest.starts_with('"') {
        // Go's escapes are JSON's, apart from some that no description needs.
        let mut strings = serde_json::Deserializer::from_str(rest).into_iter::<String>();
        let text = strings.next().and_then(Result::ok).ok_or("a string is not closed, or has an unknown escape")?;
        (text, &rest[strings.byte_offset()..])
    } else {
        let (text, after) = rest.split_at(rest.find([',', ';', '}']).unwrap_or(rest.len()));
        (text.trim().to_owned(), after)
    };
    *rest = after;
    Ok(Value::Text(text))
}

#[test]
fn arguments_in_each_spelling() {
    let parsed =
        Arguments::parse(r#"type=spec, displayName="A, \"b\"",xDescriptors=x:y;`z`,order=-2"#, Target::Field).unwrap();
    assert_eq!((parsed.side, parsed.order), (Some(Side::Spec), Some(-2)));
    assert_eq!(
        (parsed.display_name.unwrap(), parsed.x_descriptors),
        (r#"A, "b""#.into(), vec!["x:y".to_owned(), "z".into()])
    );
    let parsed =
        Arguments::parse(r#"resources={{Pod, v1},{Deployment,apps/v1,"web"},},displayName=Big Widget"#, Target::Type)
            .unwrap();
    assert_eq!((&*parsed.resources[1].version, &*parsed.resources[1].name), ("apps/v1", "web"));
    assert_eq!(parsed.display_name.unwrap(), "Big Widget");
    for broken in [
        "type",
        "type=both",
        "order=x",
        "displayName=\"a",
        "xDescriptors={a",
        "displayName={a}",
        "type=\"spec\" order=1",
        "resources={}",
    ] {
        assert!(Arguments::parse(broken, Target::Field).is_err(), "{broken}");
    }
    for broken in ["resources={{Pod}}", "resources={{{a}}}", "type=spec"] {
        assert!(Arguments::parse(broken, Target::Type).is_err(), "{broken}");
    }
}
