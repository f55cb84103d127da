//! Implements the functions that Kubernetes adds to CEL, and regex functions that match as Go's do.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use cel::common::types::DYN_TYPE;
use cel::common::value::CowVal;
use cel::objects::{Opaque, OptionalValue};
use cel::{Env, ExecutionError, Value};

use super::meter::{GIVE_UP, Meter};
use super::zones;
use crate::check::kube::conform::formats::Format;
use crate::model::kube::syntax::names::Form;
use crate::model::kube::syntax::quantity;
use crate::text::re2::{self, Regex};

type Outcome = Result<Value, ExecutionError>;
type Function = fn(&[Value]) -> Outcome;

/// The cost of compiling a regular expression, in evaluation steps.
const PATTERN_COST: usize = 1000;

/// Each CEL function's name, operand count (including a method's receiver) and implementation.
#[rustfmt::skip]
const FUNCTIONS: &[(&str, usize, Function)] = &[
    ("isSorted", 1, |args| Ok(items(&args[0])?.is_sorted().into())),
    ("min", 1, |args| extreme(items(&args[0])?, Ordering::Less)),
    ("max", 1, |args| extreme(items(&args[0])?, Ordering::Greater)),
    ("sum", 1, |args| sum(items(&args[0])?)),

    ("isQuantity", 1, |args| Ok(read_quantity(text(&args[0])?)?.is_some().into())),
    ("quantity", 1, |args| parsed("quantity", read_quantity(text(&args[0])?)?)),
    ("sign", 1, |args| Ok(Value::Int(amount(&args[0])?.signum() as i64))),
    ("compareTo", 2, |args| Ok(Value::Int(compare(args)? as i64))),
    ("isLessThan", 2, |args| Ok(compare(args)?.is_lt().into())),
    ("isGreaterThan", 2, |args| Ok(compare(args)?.is_gt().into())),

    ("isURL", 1, |args| Ok(read_url(text(&args[0])?).is_some().into())),
    ("url", 1, |args| parsed("url", read_url(text(&args[0])?))),
    ("getScheme", 1, |args| Ok(url(&args[0])?.scheme.as_str().into())),
    ("getHost", 1, |args| Ok(url(&args[0])?.host.as_str().into())),
    ("getHostname", 1, |args| Ok(url(&args[0])?.name_and_port().0.into())),
    ("getPort", 1, |args| Ok(url(&args[0])?.name_and_port().1.into())),

    ("format.dns1035Label", 0, |_| Ok(KubeValue::Form(Form::DnsLabelFromLetter).into())),
    ("format.dns1123Label", 0, |_| Ok(KubeValue::Form(Form::DnsLabel).into())),
    ("format.dns1123Subdomain", 0, |_| Ok(KubeValue::Form(Form::Subdomain).into())),
    ("format.labelValue", 0, |_| Ok(KubeValue::Form(Form::LabelValue).into())),
    ("format.qualifiedName", 0, |_| Ok(KubeValue::Form(Form::Key).into())),
    ("validate", 2, |args| validate(&args[0], text(&args[1])?)),

    (zones::WALL_CLOCK, 2, zones::wall_clock),
];

type Search = fn(&Regex, &str) -> Value;

const SEARCHES: [(&str, Search); 2] = [
    ("matches", |regex, text| regex.is_match(text).into()),
    ("find", |regex, text| {
        regex.find(text).map_or("", |it| it.as_str()).into()
    }),
];

/// Returns the internal name of our version of a function, which cannot clash with a built-in one.
pub fn override_name(function: &str) -> String {
    format!("@k8s_{function}")
}

pub fn register(env: &mut Env, meter: &Arc<Meter>) {
    for &(name, operands, function) in FUNCTIONS {
        define(env, name, operands, function);
    }
    for (name, search) in SEARCHES {
        let meter = Arc::clone(meter);
        let matchers = Mutex::new(HashMap::new());
        define(env, name, 2, move |args| {
            let subject = text(&args[0])?;
            let pattern = text(&args[1])?;
            meter.pay(subject.len().saturating_mul(pattern.len()) / 16)?;

            let mut matchers = matchers.lock().map_err(|_| GIVE_UP)?;
            if !matchers.contains_key(pattern) {
                meter.pay(PATTERN_COST)?;
                matchers.insert(pattern.to_owned(), re2::compile(pattern));
            }
            let regex = matchers[pattern].as_ref().ok_or(GIVE_UP)?;
            Ok(search(regex, subject))
        });
    }
}

fn define<F>(env: &mut Env, name: &str, operands: usize, function: F)
where
    F: Fn(&[Value]) -> Outcome + Send + Sync + 'static,
    F: std::panic::UnwindSafe + std::panic::RefUnwindSafe,
{
    let name = override_name(name);
    let signature: Vec<_> = (0..operands).map(|_| DYN_TYPE).collect();
    env.add_overload_with(&name, &name, signature, move |args| {
        let values = args.iter().map(|arg| Value::try_from(arg.as_ref()));
        let values = values.collect::<Result<Vec<_>, _>>()?;
        Ok(CowVal::Owned(function(&values)?.try_into()?))
    })
    .expect("each function is listed once");
}

/// A value of one of the types that Kubernetes adds to CEL.
#[derive(Debug, PartialEq)]
enum KubeValue {
    /// A resource quantity, in billionths of a unit.
    Quantity(i128),
    Url(Url),
    Form(Form),
}

impl Eq for KubeValue {}

impl Opaque for KubeValue {
    fn runtime_type_name(&self) -> &str {
        "kubernetes"
    }
}

impl From<KubeValue> for Value {
    fn from(kube_value: KubeValue) -> Value {
        Value::Opaque(Arc::new(kube_value))
    }
}

fn parsed(function: &str, kube_value: Option<KubeValue>) -> Outcome {
    let unreadable = || ExecutionError::function_error(function, "unreadable");
    kube_value.map(Value::from).ok_or_else(unreadable)
}

fn kube_value(value: &Value) -> Option<&KubeValue> {
    match value {
        Value::Opaque(opaque) => opaque.downcast_ref(),
        _ => None,
    }
}

fn text(value: &Value) -> Result<&str, ExecutionError> {
    match value {
        Value::String(text) => Ok(text),
        _ => Err(GIVE_UP),
    }
}

fn items(value: &Value) -> Result<&[Value], ExecutionError> {
    match value {
        Value::List(items) => Ok(items),
        _ => Err(GIVE_UP),
    }
}

fn extreme(items: &[Value], wanted: Ordering) -> Outcome {
    let mut best = items.first().ok_or(GIVE_UP)?;
    for item in items {
        if item.partial_cmp(best).ok_or(GIVE_UP)? == wanted {
            best = item;
        }
    }
    Ok(best.clone())
}

fn sum(items: &[Value]) -> Outcome {
    let Some((first, rest)) = items.split_first() else {
        return Ok(Value::Int(0));
    };
    let mut total = first.clone();
    for item in rest {
        total = match (total, item) {
            (Value::Int(a), Value::Int(b)) => Value::Int(a.checked_add(*b).ok_or(GIVE_UP)?),
            (Value::Float(a), Value::Float(b)) => Value::Float(a + b),
            _ => return Err(GIVE_UP),
        };
    }
    Ok(total)
}

fn read_quantity(text: &str) -> Result<Option<KubeValue>, ExecutionError> {
    if let Some(amount) = quantity::billionths(text) {
        return Ok(Some(KubeValue::Quantity(amount)));
    }
    // Give up on quantities that only the API server can parse: huge numbers, or a unit on its own.
    let digits = text.bytes().filter(u8::is_ascii_digit).count();
    let is_huge = digits > 9 || (text.contains(['e', 'E']) && digits > 1);
    let as_unit = format!("0{}", text.trim_start_matches(['+', '-']));
    let is_bare_unit = !text.is_empty() && quantity::billionths(&as_unit).is_some();
    if is_huge || is_bare_unit {
        return Err(GIVE_UP);
    }
    Ok(None)
}

fn amount(value: &Value) -> Result<i128, ExecutionError> {
    match kube_value(value) {
        Some(KubeValue::Quantity(amount)) => Ok(*amount),
        _ => Err(GIVE_UP),
    }
}

fn compare(args: &[Value]) -> Result<Ordering, ExecutionError> {
    Ok(amount(&args[0])?.cmp(&amount(&args[1])?))
}

#[derive(Debug, PartialEq)]
struct Url {
    scheme: String,
    host: String,
    rest: String,
}

impl Url {
    fn name_and_port(&self) -> (&str, &str) {
        let split = self
            .host
            .rsplit_once(':')
            .filter(|_| !self.host.ends_with(']'));
        let (name, port) = split.unwrap_or((&self.host, ""));
        (name.trim_matches(['[', ']']), port)
    }
}

fn read_url(text: &str) -> Option<KubeValue> {
    Format::named("uri").filter(|format| format.allows(text))?;
    let with_scheme = text.split_once(':').filter(|_| !text.starts_with('/'));
    let (scheme, rest) = with_scheme.unwrap_or(("", text));
    let after_slashes = rest.strip_prefix("//").unwrap_or_default();
    let authority = after_slashes.split(['/', '?', '#']).next()?;
    Some(KubeValue::Url(Url {
        scheme: scheme.to_ascii_lowercase(),
        host: authority.rsplit('@').next()?.to_owned(),
        rest: rest.to_owned(),
    }))
}

fn url(value: &Value) -> Result<&Url, ExecutionError> {
    match kube_value(value) {
        Some(KubeValue::Url(url)) => Ok(url),
        _ => Err(GIVE_UP),
    }
}

/// Implements CEL's `format.validate(name)`: an empty optional if valid, or else a list of errors.
fn validate(format: &Value, name: &str) -> Outcome {
    let Some(KubeValue::Form(form)) = kube_value(format) else {
        return Err(GIVE_UP);
    };
    let complaints = if form.allows(name) {
        OptionalValue::none()
    } else {
        OptionalValue::of(vec![form.description()].into())
    };
    Ok(Value::Opaque(Arc::new(complaints)))
}
