//! Parses YAML the way Kubernetes does, and writes it the way Go's `sigs.k8s.io/yaml` does.

mod block;
mod convert;
mod dialect;
pub mod edit;
mod embedded;
mod json;
mod map;
mod mistake;
mod node;
mod order;
mod outline;
mod read;
pub mod readable;
mod scalar;
mod stream;
mod style;
mod tags;
mod timestamp;
pub mod tokens;
mod write;

#[cfg(test)]
mod tests;

pub(crate) use convert::map;
pub use dialect::{GoRejection, find_go_rejection, first_value_end};
pub use embedded::parse_embedded;
pub use json::{indented, to_json_pretty, with_go_escapes};
pub use map::{Map, byte_order};
pub use node::{Node, Value};
pub use outline::{comments, written_nulls};
pub use read::{Error, MAX_DEPTH, Parsed, Problem};
pub use scalar::{resolve, scalar_text};
pub use stream::{body_offset, parse, parse_stream, split};
pub use write::{inline, write, write_sized, write_v3};
#[cfg(any(test, fuzzing))]
pub use {block::parse as parse_block, read::parse_any};
