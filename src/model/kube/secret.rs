//! Secrets and ConfigMaps, and the private keys that may lie in any object.

use crate::model::view::{Dict, Flag, Text, objects};
use crate::text::source::{Pos, holds_private_key};
use crate::text::yaml::Node;

objects! {
    Secret[Secret] {
        /// In base64.
        data: Dict<Text> = "data";
        string_data: Dict<Text> = "stringData";
        type_name: Text = "type";
        immutable: Flag = "immutable";
    }

    ConfigMap[ConfigMap] {
        data: Dict<Text> = "data";
        /// In base64.
        binary_data: Dict<Text> = "binaryData";
        immutable: Flag = "immutable";
    }
}

/// Where a tree has a private key.
pub fn private_key_in(tree: &Node) -> Option<Pos> {
    let mut found = None;
    tree.walk(&mut |node| {
        if found.is_none() && holds_private_key(node.str()) {
            found = Some(node.pos);
        }
    });
    found
}
