//! The signatures of the CEL functions and operators for CRD rules, up to `NEWEST_KUBERNETES`.
//!
//! Kubernetes accepts a function in new CRDs one minor version after it first ships the function,
//! so that clusters can roll back. `since` gives that later version.

use super::price::Price::*;
use super::signature::Shape::{self, Dyn, Just, K, List, Map, Optional, T};
use super::signature::{Signature, function, method};
use super::types::Simple::{self, *};

const BOOL: Shape = Just(Bool);
const INT: Shape = Just(Int);
const UINT: Shape = Just(Uint);
const DOUBLE: Shape = Just(Double);
const TEXT: Shape = Just(Text);
const BYTES: Shape = Just(Bytes);
const DURATION: Shape = Just(Duration);
const TIME: Shape = Just(Timestamp);
const URL: Shape = Just(Url);
const QUANTITY: Shape = Just(Quantity);
const IP: Shape = Just(Ip);
const CIDR: Shape = Just(Cidr);
const FORMAT: Shape = Just(Format);
const SEMVER: Shape = Just(Semver);
const LIST: Shape = List(&T);
const MAP: Shape = Map(&K, &T);
const MAYBE: Shape = Optional(&T);
const TEXTS: Shape = List(&TEXT);

const NUMBERS: &[Simple] = &[Int, Uint, Double];
const SUMMABLE: &[Simple] = &[Int, Uint, Double, Duration];
const STRINGS: &[Simple] = &[Text, Bytes];
const SCALARS: &[Simple] = &[Bool, Int, Uint, Double, Duration, Timestamp];
pub const ORDERED: &[Simple] = &[Bool, Int, Uint, Double, Duration, Timestamp, Text, Bytes];

const ORDER: &[&str] = &["_<_", "_<=_", "_>_", "_>=_"];
const COMPARISONS: &[&str] = &["isGreaterThan", "isLessThan"];
const SEARCHES: &[&str] = &["indexOf", "lastIndexOf"];
pub const CLOCK_PARTS: &[&str] = &["getHours", "getMinutes", "getSeconds", "getMilliseconds"];
#[rustfmt::skip]
pub const DATE_PARTS: &[&str] = &[
    "getFullYear", "getMonth", "getDate", "getDayOfYear", "getDayOfMonth", "getDayOfWeek",
];
const URL_PARTS: &[&str] = &[
    "getScheme",
    "getHost",
    "getHostname",
    "getPort",
    "getEscapedPath",
];
#[rustfmt::skip]
const IP_TESTS: &[&str] = &[
    "isUnspecified", "isLoopback", "isLinkLocalMulticast", "isLinkLocalUnicast", "isGlobalUnicast",
];
#[rustfmt::skip]
const NAMED_FORMATS: &[&str] = &[
    "format.dns1123Label", "format.dns1123Subdomain", "format.dns1035Label", "format.qualifiedName",
    "format.dns1123LabelPrefix", "format.dns1123SubdomainPrefix", "format.dns1035LabelPrefix",
    "format.labelValue", "format.uri", "format.uuid", "format.byte", "format.date", "format.datetime",
];

#[rustfmt::skip]
const OPERATORS: &[Signature] = &[
    function(&["_&&_", "_||_"], &[BOOL, BOOL], BOOL).at(Free),
    function(&["!_"], &[BOOL], BOOL),
    function(&["_?_:_"], &[BOOL, T, T], T).at(Choice),
    function(&["_==_"], &[T, T], BOOL).at(Equality),
    function(&["_!=_"], &[T, T], BOOL).at(Comparison),
    function(ORDER, &[T, T], BOOL).each(SCALARS),
    function(ORDER, &[T, T], BOOL).each(STRINGS).at(Comparison),
    function(ORDER, &[INT, T], BOOL).each(NUMBERS).since(29),
    function(ORDER, &[UINT, T], BOOL).each(NUMBERS).since(29),
    function(ORDER, &[DOUBLE, T], BOOL).each(NUMBERS).since(29),
    function(&["_+_", "_-_"], &[T, T], T).each(SUMMABLE),
    function(&["_+_", "_-_"], &[TIME, DURATION], TIME),
    function(&["_+_"], &[DURATION, TIME], TIME),
    function(&["_+_"], &[T, T], T).each(STRINGS).at(Concatenation),
    function(&["_+_"], &[LIST, LIST], LIST).at(Append),
    function(&["_-_"], &[TIME, TIME], DURATION),
    function(&["_*_", "_/_"], &[T, T], T).each(NUMBERS),
    function(&["_%_"], &[T, T], T).each(&[Int, Uint]),
    function(&["-_"], &[T], T).each(&[Int, Double]),
    function(&["@in"], &[T, LIST], BOOL).at(Membership),
    function(&["@in"], &[K, MAP], BOOL),
    function(&["_[_]"], &[LIST, INT], T).at(Lookup),
    function(&["_[_]"], &[MAP, K], T).at(Lookup),
    function(&["_[_]", "_[?_]"], &[Optional(&LIST), INT], MAYBE).since(29),
    function(&["_[_]", "_[?_]"], &[Optional(&MAP), K], MAYBE).since(29),
    function(&["_[?_]"], &[LIST, INT], MAYBE).since(29),
    function(&["_[?_]"], &[MAP, K], MAYBE).since(29),
];

#[rustfmt::skip]
const CONVERSIONS: &[Signature] = &[
    function(&["type"], &[T], Just(TypeName)),
    function(&["dyn"], &[T], Dyn).at(Unchanged),
    function(&["bool"], &[T], BOOL).each(&[Bool, Text]),
    function(&["int"], &[T], INT).each(&[Int, Uint, Double, Text, Duration, Timestamp]),
    function(&["uint"], &[T], UINT).each(&[Int, Uint, Double, Text]),
    function(&["double"], &[T], DOUBLE).each(&[Int, Uint, Double, Text]),
    function(&["string"], &[T], TEXT).each(SCALARS),
    function(&["string"], &[TEXT], TEXT),
    function(&["string"], &[BYTES], TEXT).at(Copy),
    function(&["string"], &[T], TEXT).each(&[Ip, Cidr]).since(31),
    function(&["bytes"], &[BYTES], BYTES),
    function(&["bytes"], &[TEXT], BYTES).at(Encoding),
    function(&["duration"], &[T], DURATION).each(&[Duration, Text, Int]),
    function(&["timestamp"], &[T], TIME).each(&[Timestamp, Text, Int]),
];

#[rustfmt::skip]
const TIMES: &[Signature] = &[
    method(CLOCK_PARTS, &[T], INT).each(&[Timestamp, Duration]),
    method(CLOCK_PARTS, &[TIME, TEXT], INT),
    method(DATE_PARTS, &[TIME], INT),
    method(DATE_PARTS, &[TIME, TEXT], INT),
];

#[rustfmt::skip]
const TEXT_FUNCTIONS: &[Signature] = &[
    function(&["size"], &[T], INT).each(STRINGS),
    method(&["size"], &[T], INT).each(STRINGS),
    method(&["contains"], &[TEXT, TEXT], BOOL).at(Substring),
    method(&["startsWith", "endsWith"], &[TEXT, TEXT], BOOL).at(ScanOfArgument),
    function(&["matches"], &[TEXT, TEXT], BOOL),
    method(&["matches"], &[TEXT, TEXT], BOOL).at(Match),
    method(&["find"], &[TEXT, TEXT], TEXT).at(Find),
    method(&["findAll"], &[TEXT, TEXT], TEXTS).at(Find),
    method(&["findAll"], &[TEXT, TEXT, INT], TEXTS).at(Find),
    method(&["charAt"], &[TEXT, INT], TEXT),
    method(SEARCHES, &[TEXT, TEXT], INT).at(Scan),
    method(SEARCHES, &[TEXT, TEXT, INT], INT).at(Scan),
    method(&["lowerAscii", "upperAscii", "trim"], &[TEXT], TEXT).at(Copy),
    method(&["substring"], &[TEXT, INT], TEXT).at(Copy),
    method(&["substring"], &[TEXT, INT, INT], TEXT).at(Copy),
    method(&["replace"], &[TEXT, TEXT, TEXT], TEXT).at(Replace),
    method(&["replace"], &[TEXT, TEXT, TEXT, INT], TEXT).at(Replace),
    method(&["split"], &[TEXT, TEXT], TEXTS).at(Split),
    method(&["split"], &[TEXT, TEXT, INT], TEXTS).at(Split),
    method(&["join"], &[TEXTS], TEXT).at(Join),
    method(&["join"], &[TEXTS, TEXT], TEXT).at(Join),
    method(&["format"], &[TEXT, List(&Dyn)], TEXT).at(Scan).since(30),
    function(&["strings.quote"], &[TEXT], TEXT).at(Quote).since(30),
];

#[rustfmt::skip]
const COLLECTIONS: &[Signature] = &[
    function(&["size"], &[LIST], INT),
    function(&["size"], &[MAP], INT),
    method(&["size"], &[LIST], INT),
    method(&["size"], &[MAP], INT),
    method(&["isSorted"], &[LIST], BOOL).each(ORDERED).at(ListScan),
    method(&["min", "max"], &[LIST], T).each(ORDERED).at(ListScan),
    method(&["sum"], &[LIST], T).each(SUMMABLE).at(ListScan),
    method(SEARCHES, &[LIST, T], INT).at(ListScan),
    function(&["sets.contains", "sets.intersects"], &[LIST, LIST], BOOL).at(Pairs(1)).since(30),
    function(&["sets.equivalent"], &[LIST, LIST], BOOL).at(Pairs(2)).since(30),
    function(&["lists.range"], &[INT], List(&INT)).at(Range).since(35),
    method(&["slice"], &[LIST, INT, INT], LIST).at(Slice).since(35),
    method(&["reverse"], &[LIST], LIST).at(Rebuild).since(35),
    method(&["flatten"], &[List(&LIST)], LIST).at(Rebuild).since(35),
    method(&["flatten"], &[LIST, INT], List(&Dyn)).at(Rebuild).since(35),
    method(&["distinct"], &[LIST], LIST).at(Sort).since(35),
    method(&["sort"], &[LIST], LIST).each(ORDERED).at(Sort).since(35),
];

#[rustfmt::skip]
const OPTIONALS: &[Signature] = &[
    function(&["optional.of", "optional.ofNonZeroValue"], &[T], MAYBE).since(29),
    function(&["optional.none"], &[], MAYBE).since(29),
    method(&["hasValue"], &[MAYBE], BOOL).since(29),
    method(&["value"], &[MAYBE], T).since(29),
    method(&["or"], &[MAYBE, MAYBE], MAYBE).since(29),
    method(&["orValue"], &[MAYBE, T], T).since(29),
    method(&["first", "last"], &[LIST], MAYBE).since(33),
    function(&["optional.unwrap"], &[List(&MAYBE)], LIST).since(33),
    method(&["unwrapOpt"], &[List(&MAYBE)], LIST).since(33),
];

#[rustfmt::skip]
const KUBERNETES_TYPES: &[Signature] = &[
    function(&["url"], &[TEXT], URL).at(Copy),
    function(&["isURL"], &[TEXT], BOOL),
    method(URL_PARTS, &[URL], TEXT),
    method(&["getQuery"], &[URL], Map(&TEXT, &TEXTS)),
    function(&["quantity"], &[TEXT], QUANTITY).at(Scan).since(29),
    function(&["isQuantity"], &[TEXT], BOOL).at(Scan).since(29),
    function(&["sign"], &[QUANTITY], INT).since(29),
    method(COMPARISONS, &[QUANTITY, QUANTITY], BOOL).since(29),
    method(&["compareTo"], &[QUANTITY, QUANTITY], INT).since(29),
    method(&["isInteger"], &[QUANTITY], BOOL).since(29),
    method(&["asInteger"], &[QUANTITY], INT).since(29),
    method(&["asApproximateFloat"], &[QUANTITY], DOUBLE).since(29),
    method(&["add", "sub"], &[QUANTITY, T], QUANTITY).each(&[Quantity, Int]).since(29),
    function(&["ip"], &[TEXT], IP).at(Scan).since(31),
    function(&["cidr"], &[TEXT], CIDR).at(Scan).since(31),
    function(&["isIP", "isCIDR"], &[TEXT], BOOL).at(Scan).since(31),
    function(&["ip.isCanonical"], &[TEXT], BOOL).at(TwoScans).since(31),
    method(&["family"], &[IP], INT).since(31),
    method(IP_TESTS, &[IP], BOOL).since(31),
    method(&["containsIP"], &[CIDR, T], BOOL).each(&[Ip, Text]).at(Subnet(4)).since(31),
    method(&["containsCIDR"], &[CIDR, T], BOOL).each(&[Cidr, Text]).at(Subnet(7)).since(31),
    method(&["ip"], &[CIDR], IP).since(31),
    method(&["masked"], &[CIDR], CIDR).since(31),
    method(&["prefixLength"], &[CIDR], INT).since(31),
    function(NAMED_FORMATS, &[], FORMAT).since(32),
    function(&["format.named"], &[TEXT], Optional(&FORMAT)).since(32),
    method(&["validate"], &[FORMAT, TEXT], Optional(&TEXTS)).at(Validation).since(32),
    function(&["semver"], &[TEXT], SEMVER).at(Scan).since(34),
    function(&["semver"], &[TEXT, BOOL], SEMVER).at(Scan).since(34),
    function(&["isSemver"], &[TEXT], BOOL).at(Scan).since(34),
    function(&["isSemver"], &[TEXT, BOOL], BOOL).at(Scan).since(34),
    method(COMPARISONS, &[SEMVER, SEMVER], BOOL).since(34),
    method(&["compareTo"], &[SEMVER, SEMVER], INT).since(34),
    method(&["major", "minor", "patch"], &[SEMVER], INT).since(34),
];

const ALL: [&[Signature]; 7] = [
    OPERATORS,
    CONVERSIONS,
    TIMES,
    TEXT_FUNCTIONS,
    COLLECTIONS,
    OPTIONALS,
    KUBERNETES_TYPES,
];

pub fn signatures(name: &str) -> impl Iterator<Item = &'static Signature> {
    let all = ALL.into_iter().flatten();
    all.filter(move |signature| signature.names.contains(&name))
}

pub fn names() -> impl Iterator<Item = &'static str> {
    let all = ALL.into_iter().flatten();
    all.flat_map(|signature| signature.names).copied()
}
