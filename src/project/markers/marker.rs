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
    /// The older spelling of a list, `a;b`.
    Joined(Vec<Value>),
}

/// What the markers of one type or field say together.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Arguments {
    pub side: Option<Side>,
    pub display_name: Option<String>,
    pub order: Option<i64>,
    pub x_descriptors: Vec<String>,
    pub resources: Vec<Resource>,
    /// What operator-sdk takes, and most likely reads otherwise than was meant.
    pub doubts: Vec<String>,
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
                    let hint = nearest(key, known.iter().copied())
                        .map(|meant| format!("did you mean `{meant}`?"));
                    return Err(format!(
                        "`{key}` is no argument here; {}",
                        hint.unwrap_or(format!("there are {}", list(known)))
                    ));
                }
                "displayName" => {
                    arguments.display_name = Some(value.text(key)?).filter(|name| !name.is_empty())
                }
                "order" => {
                    arguments.order = Some(
                        value
                            .text(key)?
                            .parse()
                            .map_err(|_| "`order` must be an integer")?,
                    )
                }
                "type" => {
                    let side = value.text(key)?;
                    arguments.side = Side::BOTH.into_iter().find(|it| it.name() == side);
                    if arguments.side.is_none() {
                        arguments.doubts.push(format!(
                            "`type={side}` is neither `spec` nor `status`, so it has no effect"
                        ));
                    }
                }
                "xDescriptors" => arguments.x_descriptors = value.texts(key)?,
                _ => arguments.resources = resources(value, &mut arguments.doubts)?,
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

fn resources(value: Value, doubts: &mut Vec<String>) -> Result<Vec<Resource>, String> {
    let items = if matches!(value, Value::Joined(_)) {
        vec![value]
    } else {
        value.items()
    };
    let mut resources = Vec::new();
    for item in items {
        let parts = item.texts("resources")?;
        let [kind, version, rest @ ..] = &parts[..] else {
            return Err(
                "each resource must be `{Kind,version}` or `{Kind,version,name}`".to_owned(),
            );
        };
        if rest.len() > 1 {
            doubts
                .push(format!("its resource `{kind}` has more than a kind, a version and a name, so it gets no name"));
        }
        let name = if let [name] = rest { name.trim() } else { "" };
        resources.push(Resource {
            kind: kind.trim().into(),
            version: version.trim().into(),
            name: name.into(),
        });
    }
    Ok(resources)
}

impl Value {
    pub fn text(self, key: &str) -> Result<String, String> {
        if let Value::Text(text) = self {
            Ok(text)
        } else {
            Err(format!("`{key}` has a list where a string belongs"))
        }
    }

    fn items(self) -> Vec<Value> {
        match self {
            Value::List(items) | Value::Joined(items) => items,
            Value::Text(text) if text.is_empty() => Vec::new(),
            text => vec![text],
        }
    }

    fn texts(self, key: &str) -> Result<Vec<String>, String> {
        self.items()
            .into_iter()
            .map(|item| item.text(key))
            .collect()
    }
}

/// `key=value,key=value`
pub fn pairs(mut rest: &str) -> Result<Vec<(&str, Value)>, String> {
    let mut pairs = Vec::new();
    while !rest.trim().is_empty() {
        let (key, after) = rest
            .split_once('=')
            .ok_or_else(|| format!("`{}` has no `=`", rest.trim()))?;
        rest = after;
        pairs.push((key.trim(), joined(&mut rest, 0)?));
        if !skip(&mut rest, ",") && !rest.is_empty() {
            return Err(format!("a comma is missing before `{rest}`"));
        }
    }
    Ok(pairs)
}

fn joined(rest: &mut &str, depth: usize) -> Result<Value, String> {
    let first = value(rest, depth)?;
    if !rest.trim_start().starts_with(';') {
        return Ok(first);
    }
    let mut values = vec![first];
    while skip(rest, ";") && !rest.is_empty() && !rest.starts_with([',', '}']) {
        values.push(value(rest, depth)?);
    }
    Ok(Value::Joined(values))
}

/// What follows the opening quote of a Go string: its text, and the rest.
fn quoted(source: &str) -> Option<(String, &str)> {
    let mut bytes = Vec::new();
    let mut rest = source;
    loop {
        let (plain, special) = rest.split_at(rest.find(['"', '\\'])?);
        bytes.extend(plain.bytes());
        let Some(escape) = special.strip_prefix('\\') else {
            return Some((String::from_utf8_lossy(&bytes).into_owned(), &special[1..]));
        };
        let (digits, radix) = match *escape.as_bytes().first()? {
            b'x' => (1..3, 16),
            b'u' => (1..5, 16),
            b'U' => (1..9, 16),
            b'0'..=b'7' => (0..3, 8),
            letter => {
                let index = b"abfnrtv\\\"".iter().position(|known| *known == letter)?;
                bytes.push(b"\x07\x08\x0c\n\r\t\x0b\\\""[index]);
                rest = &escape[1..];
                continue;
            }
        };
        let code = u32::from_str_radix(escape.get(digits.clone())?, radix).ok()?;
        if escape.starts_with(['u', 'U']) {
            bytes.extend(char::from_u32(code)?.to_string().bytes());
        } else {
            bytes.push(code.try_into().ok()?);
        }
        rest = &escape[digits.end..];
    }
}

fn value(rest: &mut &str, depth: usize) -> Result<Value, String> {
    if skip(rest, "{") {
        let mut items = Vec::new();
        while !skip(rest, "}") {
            if depth == DEPTH {
                return Err("its lists nest too deeply".to_owned());
            }
            items.push(joined(rest, depth + 1)?);
            if !skip(rest, ",") && !rest.starts_with('}') {
                return Err("a list lacks a comma or its closing `}`".to_owned());
            }
        }
        return Ok(Value::List(items));
    }
    let (text, after) = if skip(rest, "`") {
        rest.split_once('`')
            .map(|(text, after)| (text.to_owned(), after))
            .ok_or("a string is not closed")?
    } else if skip(rest, "\"") {
        quoted(rest).ok_or("a string is not closed, or has an unknown escape")?
    } else {
        let (text, after) = rest.split_at(rest.find([',', ';', '}']).unwrap_or(rest.len()));
        (text.trim().to_owned(), after)
    };
    *rest = after;
    Ok(Value::Text(text))
}

#[test]
fn arguments_in_each_spelling() {
    let parsed = Arguments::parse(
        r#"type=spec, displayName="A, \"b\"",xDescriptors=x:y;`z`,order=-2"#,
        Target::Field,
    )
    .unwrap();
    assert_eq!((parsed.side, parsed.order), (Some(Side::Spec), Some(-2)));
    assert_eq!(
        (parsed.display_name.unwrap(), parsed.x_descriptors),
        (r#"A, "b""#.into(), vec!["x:y".to_owned(), "z".into()])
    );
    let parsed = Arguments::parse(
        r#"resources={{Pod, v1},{Deployment,apps/v1,"web"},},displayName=Big Widget"#,
        Target::Type,
    )
    .unwrap();
    assert_eq!(
        (&*parsed.resources[1].version, &*parsed.resources[1].name),
        ("apps/v1", "web")
    );
    assert_eq!(parsed.display_name.unwrap(), "Big Widget");
    for broken in [
        "type",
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

#[test]
fn what_operator_sdk_takes_is_taken() {
    let field = |text| Arguments::parse(text, Target::Field).unwrap();
    assert_eq!(
        field(r#"displayName="\x41\101\U00000041\t""#)
            .display_name
            .unwrap(),
        "AAA\t"
    );
    assert_eq!(field("xDescriptors=,order=1").x_descriptors, [""; 0]);
    assert_eq!(field("xDescriptors=a;b;").x_descriptors, ["a", "b"]);
    assert_eq!(
        (field("type=Spec").side, field("type=Spec").doubts.len()),
        (None, 1)
    );
    for (text, doubts) in [
        ("resources=Pod;v1", 0),
        ("resources={Pod;v1}", 0),
        ("resources={{Pod,v1,a,b}}", 1),
    ] {
        let parsed = Arguments::parse(text, Target::Type).unwrap();
        assert_eq!(
            parsed.resources,
            [Resource {
                kind: "Pod".into(),
                version: "v1".into(),
                name: String::new()
            }]
        );
        assert_eq!(parsed.doubts.len(), doubts);
    }
}
