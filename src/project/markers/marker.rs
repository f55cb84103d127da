//! Parses and validates `+operator-sdk:csv:customresourcedefinitions` markers on types and fields.

use super::go::Marker;
use super::values::{Value, parse_pairs};
use crate::finding::{Code, Finding, list, nearest};
use crate::model::olm::descriptor::Side;
use crate::model::olm::owned_crd::Resource;

const NAME: &str = "operator-sdk:csv:customresourcedefinitions";

/// The parsed arguments of one CSV marker, or the merged arguments of several.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Arguments {
    pub side: Option<Side>,
    pub display_name: Option<String>,
    pub order: Option<i64>,
    pub x_descriptors: Vec<String>,
    pub resources: Vec<Resource>,
    /// Warnings about arguments that operator-sdk accepts but that are probably mistakes.
    pub doubts: Vec<String>,
}

/// Whether a marker is attached to a Go type or to a struct field.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    Type,
    Field,
}

impl Target {
    fn keys(self) -> &'static [&'static str] {
        match self {
            Target::Type => &["displayName", "order", "resources"],
            Target::Field => &["displayName", "order", "type", "xDescriptors"],
        }
    }
}

/// Parses the `+operator-sdk:csv` markers in `markers`, and reports malformed or misspelt ones.
pub fn read_markers(
    markers: &[Marker],
    target: Target,
    findings: &mut Vec<Finding>,
) -> Vec<Arguments> {
    let mut all = Vec::new();
    for marker in markers.iter().filter(|marker| looks_like_ours(marker)) {
        match read_marker(marker, target) {
            Ok(arguments) => {
                for doubt in &arguments.doubts {
                    findings.push(doubtful(marker, doubt));
                }
                all.push(arguments);
            }
            Err(finding) => findings.push(finding),
        }
    }
    all
}

fn looks_like_ours(marker: &Marker) -> bool {
    marker.text.starts_with("operator-sdk:") || marker.text.contains(":customresourcedefinitions")
}

fn read_marker(marker: &Marker, target: Target) -> Result<Arguments, Finding> {
    let text = after_name(marker).ok_or_else(|| unknown(marker))?;
    let arguments = Arguments::parse(text, target).map_err(|error| malformed(marker, &error))?;

    if target == Target::Field && arguments.side.is_none() && arguments.doubts.is_empty() {
        let cause = "this marker has no `type`, so it has no effect";
        let fix = "add `type=spec` or `type=status`";
        return Err(Code::MarkerIgnored.at(marker.pos, cause).help(fix));
    }
    Ok(arguments)
}

/// Returns the marker's argument text, or `None` if the marker's name is not `NAME`.
fn after_name(marker: &Marker) -> Option<&str> {
    match marker.text.strip_prefix(NAME)? {
        "" => Some(""),
        rest => rest.strip_prefix(':'),
    }
}

fn unknown(marker: &Marker) -> Finding {
    let name = marker.text.split('=').next().unwrap_or_default();
    let cause = format!("`+{name}` is not a marker, so it has no effect");
    Code::MarkerIgnored
        .at(marker.pos, cause)
        .help(format!("start it with `+{NAME}:`"))
}

fn malformed(marker: &Marker, error: &str) -> Finding {
    let fix = "write a field's like `type=spec,displayName=\"Size\",xDescriptors={\"a\",\"b\"}`, \
               and a type's like `resources={{Pod,v1}}`";
    Code::MarkerInvalid
        .at(marker.pos, format!("this marker cannot be read: {error}"))
        .help(fix)
}

fn doubtful(marker: &Marker, doubt: &str) -> Finding {
    Code::MarkerIgnored
        .at(marker.pos, format!("this marker looks wrong: {doubt}"))
        .help("write `type=spec` or `type=status`, and a resource as `{Kind,version,name}`")
}

impl Arguments {
    pub fn parse(text: &str, target: Target) -> Result<Arguments, String> {
        let mut arguments = Arguments::default();
        for (key, value) in parse_pairs(text)? {
            check_key(key, target.keys())?;
            arguments.set(key, value)?;
        }
        Ok(arguments)
    }

    /// Merges several markers: lists are joined, and the first `displayName` and last `order` win.
    pub fn merged(all: &[Arguments]) -> Arguments {
        let mut merged = Arguments::default();
        for one in all {
            if merged.display_name.is_none() {
                merged.display_name = one.display_name.clone();
            }
            merged.order = one.order.or(merged.order);
            merged.x_descriptors.extend_from_slice(&one.x_descriptors);
            merged.resources.extend_from_slice(&one.resources);
        }
        merged
    }

    fn set(&mut self, key: &str, value: Value) -> Result<(), String> {
        match key {
            "displayName" => {
                let name = value.into_text(key)?;
                self.display_name = Some(name).filter(|name| !name.is_empty());
            }
            "order" => {
                let order = value.into_text(key)?.parse();
                self.order = Some(order.map_err(|_| "`order` must be an integer")?);
            }
            "type" => self.set_side(&value.into_text(key)?),
            "xDescriptors" => self.x_descriptors = value.into_texts(key)?,
            _ => self.set_resources(value)?,
        }
        Ok(())
    }

    fn set_side(&mut self, name: &str) {
        self.side = Side::BOTH.into_iter().find(|side| side.name() == name);
        if self.side.is_none() {
            self.doubts.push(format!(
                "`type={name}` is neither `spec` nor `status`, so it has no effect"
            ));
        }
    }

    fn set_resources(&mut self, value: Value) -> Result<(), String> {
        let items = match value {
            // `Pod;v1` is the kind and version of one resource, not a list of two resources.
            Value::Joined(_) => vec![value],
            _ => value.into_items(),
        };

        self.resources.clear();
        for item in items {
            self.add_resource(&item.into_texts("resources")?)?;
        }
        Ok(())
    }

    fn add_resource(&mut self, parts: &[String]) -> Result<(), String> {
        let [kind, version, rest @ ..] = parts else {
            let error = "each resource must be `{Kind,version}` or `{Kind,version,name}`";
            return Err(error.to_owned());
        };
        if rest.len() > 1 {
            self.doubts.push(format!(
                "its resource `{kind}` has more than a kind, a version and a name, \
                 so it gets no name"
            ));
        }

        let name = if let [name] = rest { name.trim() } else { "" };
        self.resources.push(Resource {
            kind: kind.trim().into(),
            version: version.trim().into(),
            name: name.into(),
        });
        Ok(())
    }
}

fn check_key(key: &str, known: &[&str]) -> Result<(), String> {
    if known.contains(&key) {
        return Ok(());
    }

    let hint = match nearest(key, known.iter().copied()) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => format!("there are {}", list(known)),
    };
    Err(format!("`{key}` is not a valid argument here; {hint}"))
}

#[test]
fn arguments_in_each_spelling() {
    let text = r#"type=spec, displayName="A, \"b\"",xDescriptors=x:y;`z`,order=-2"#;
    let parsed = Arguments::parse(text, Target::Field).unwrap();
    assert_eq!(parsed.side, Some(Side::Spec));
    assert_eq!(parsed.order, Some(-2));
    assert_eq!(parsed.display_name.unwrap(), r#"A, "b""#);
    assert_eq!(parsed.x_descriptors, ["x:y", "z"]);

    let text = r#"resources={{Pod, v1},{Deployment,apps/v1,"web"},},displayName=Big Widget"#;
    let parsed = Arguments::parse(text, Target::Type).unwrap();
    assert_eq!(parsed.resources[1].version, "apps/v1");
    assert_eq!(parsed.resources[1].name, "web");
    assert_eq!(parsed.display_name.unwrap(), "Big Widget");
}

#[test]
fn broken_arguments_are_refused() {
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
    let escaped = field(r#"displayName="\x41\101\U00000041\t""#);
    assert_eq!(escaped.display_name.unwrap(), "AAA\t");
    assert!(field("xDescriptors=,order=1").x_descriptors.is_empty());
    assert_eq!(field("xDescriptors=a;b;").x_descriptors, ["a", "b"]);
    assert_eq!(field("type=Spec").side, None);
    assert_eq!(field("type=Spec").doubts.len(), 1);

    let pod = [Resource {
        kind: "Pod".into(),
        version: "v1".into(),
        name: String::new(),
    }];
    for (text, doubts) in [
        ("resources=Pod;v1", 0),
        ("resources={Pod;v1}", 0),
        ("resources={{Pod,v1,a,b}}", 1),
    ] {
        let parsed = Arguments::parse(text, Target::Type).unwrap();
        assert_eq!(parsed.resources, pod);
        assert_eq!(parsed.doubts.len(), doubts);
    }
}
