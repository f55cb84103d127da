//! Reads the crate's source, without its test code, into what the rules ask about.
//!
//! It reads tokens, so comments and strings do not count, and the arguments of macros do.

use std::fs;
use std::path::Path;

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};

/// What the rules need to know of one file.
pub struct Source {
    pub file: String,
    module: Vec<String>,
    /// Each with its line.
    pub mentions: Vec<(usize, Mention)>,
}

pub enum Mention {
    /// A path in a `use` or in code. One that starts with `super` or `self` starts with `crate`
    /// here.
    Path(String),
    /// A call of a method without arguments.
    Method(String),
    /// An index that is a string literal.
    Key(String),
    /// A module with a file of its own, by its path from the crate's root.
    Module(Vec<String>),
    /// The same for one that is written out in place.
    InlineModule(Vec<String>),
}

impl Mention {
    pub fn shown(&self) -> String {
        match self {
            Mention::Path(path) => path.clone(),
            Mention::Method(name) => format!(".{name}()"),
            Mention::Key(literal) => format!("[{literal}]"),
            Mention::Module(path) | Mention::InlineModule(path) => {
                format!("mod {}", path.join("::"))
            }
        }
    }
}

/// Follows the `mod` lines, and so leaves out the files that only tests compile.
pub fn all_sources() -> Vec<Source> {
    let mut sources = Vec::new();
    let mut files = vec!["src/lib.rs".to_owned(), "src/main.rs".to_owned()];
    while let Some(file) = files.pop() {
        let text = fs::read_to_string(&file).unwrap_or_else(|error| panic!("{file}: {error}"));
        let source = Source::parse(&file, &text);
        for (_, mention) in &source.mentions {
            if let Mention::Module(path) = mention {
                files.push(file_of(path));
            }
        }
        sources.push(source);
    }
    sources.sort_by_key(|source| source.file.clone());
    sources
}

fn file_of(module: &[String]) -> String {
    let stem = format!("src/{}", module.join("/"));
    let single = format!("{stem}.rs");
    if Path::new(&single).exists() {
        single
    } else {
        format!("{stem}/mod.rs")
    }
}

fn module_of(file: &str) -> Vec<String> {
    let stem = file.trim_start_matches("src/").trim_end_matches(".rs");
    if stem == "lib" || stem == "main" {
        return Vec::new();
    }
    let parts = stem.trim_end_matches("/mod").split('/');
    parts.map(str::to_owned).collect()
}

impl Source {
    pub fn parse(file: &str, text: &str) -> Source {
        let stream = text
            .parse()
            .unwrap_or_else(|error| panic!("{file}: {error}"));
        let module = module_of(file);
        let mut source = Source {
            file: file.to_owned(),
            module: module.clone(),
            mentions: Vec::new(),
        };
        source.scan(stream, &module);
        source
    }

    /// Empty for the crate's root.
    pub fn layer(&self) -> &str {
        self.module.first().map_or("", String::as_str)
    }

    fn add(&mut self, token: &TokenTree, mention: Mention) {
        self.mentions.push((token.span().start().line, mention));
    }

    fn scan(&mut self, stream: TokenStream, module: &[String]) {
        let tokens: Vec<_> = stream.into_iter().collect();
        let mut rest = tokens.as_slice();
        while !rest.is_empty() {
            self.scan_call_or_index(rest);
            let length = self.scan_next(rest, module);
            rest = &rest[length..];
        }
    }

    /// Reads what the tokens start with, and returns how many of them that took.
    fn scan_next(&mut self, tokens: &[TokenTree], module: &[String]) -> usize {
        match tokens {
            [hash, attribute, ..] if is(hash, "#") && marks_test_code(attribute) => {
                item_length(tokens)
            }
            [keyword, TokenTree::Ident(name), body, ..] if is(keyword, "mod") => {
                let path = [module, &[name.to_string()]].concat();
                if let Some(inside) = inside(body, Delimiter::Brace) {
                    self.scan(inside, &path);
                    self.add(keyword, Mention::InlineModule(path));
                } else {
                    self.add(keyword, Mention::Module(path));
                }
                3
            }
            [keyword, rest @ ..] if is(keyword, "use") => {
                // `use ::std::fs` is `use std::fs`.
                let colons = rest.iter().take_while(|token| is(token, ":")).count();
                1 + colons + self.scan_path(&rest[colons..], Vec::new(), module)
            }
            [TokenTree::Ident(_), rest @ ..] if starts_with_colons(rest) => {
                let length = self.scan_path(tokens, Vec::new(), module);
                // The path's last name may be indexed.
                self.scan_call_or_index(&tokens[length - 1..]);
                length
            }
            [TokenTree::Group(group), ..] => {
                self.scan(group.stream(), module);
                1
            }
            _ => 1,
        }
    }

    /// Reads `a::b`, `a::*` or `a::{b, c::d}`, and returns how many tokens that took.
    fn scan_path(
        &mut self,
        tokens: &[TokenTree],
        mut path: Vec<String>,
        module: &[String],
    ) -> usize {
        let Some(first) = tokens.first() else {
            return 0;
        };
        if let Some(list) = inside(first, Delimiter::Brace) {
            let list: Vec<_> = list.into_iter().collect();
            for branch in list.split(|token| is(token, ",")) {
                self.scan_path(branch, path.clone(), module);
            }
            return 1;
        }

        let is_segment = matches!(first, TokenTree::Ident(_)) || is(first, "*");
        if !is_segment {
            self.add(first, Mention::Path(resolve(&path, module)));
            return 0;
        }
        path.push(first.to_string());
        if starts_with_colons(&tokens[1..]) {
            return 3 + self.scan_path(&tokens[3..], path, module);
        }
        self.add(first, Mention::Path(resolve(&path, module)));
        1
    }

    fn scan_call_or_index(&mut self, tokens: &[TokenTree]) {
        if let [dot, name, arguments, ..] = tokens
            && is(dot, ".")
            && inside(arguments, Delimiter::Parenthesis).is_some_and(|inside| inside.is_empty())
        {
            self.add(name, Mention::Method(name.to_string()));
        }
        if let [value, index, ..] = tokens
            && ends_a_value(value)
            && let Some(literal) = string_in_brackets(index)
        {
            self.add(index, Mention::Key(literal));
        }
    }
}

/// Writes a path that starts with `super` or `self` from the crate's root.
fn resolve(path: &[String], module: &[String]) -> String {
    let mut resolved = Vec::new();
    if path
        .first()
        .is_some_and(|first| first == "super" || first == "self")
    {
        resolved.push("crate");
        resolved.extend(module.iter().map(String::as_str));
    }
    for segment in path {
        if segment == "super" {
            resolved.pop();
        } else if segment != "self" {
            resolved.push(segment);
        }
    }
    resolved.join("::")
}

fn marks_test_code(attribute: &TokenTree) -> bool {
    let Some(inside) = inside(attribute, Delimiter::Bracket) else {
        return false;
    };
    let text = inside.to_string().replace(' ', "");
    ["test", "cfg(test)", "cfg(any(test,fuzzing))"].contains(&text.as_str())
}

/// An item ends with its body or with a semicolon.
fn item_length(tokens: &[TokenTree]) -> usize {
    let is_end = |token| is(token, ";") || inside(token, Delimiter::Brace).is_some();
    tokens
        .iter()
        .position(is_end)
        .map_or(tokens.len(), |end| end + 1)
}

/// Whether brackets after this token are an index, and not an array.
fn ends_a_value(token: &TokenTree) -> bool {
    const BEFORE_ARRAYS: [&str; 7] = ["break", "if", "in", "let", "match", "mut", "return"];

    match token {
        TokenTree::Ident(name) => !BEFORE_ARRAYS.iter().any(|keyword| name == keyword),
        TokenTree::Group(group) => group.delimiter() != Delimiter::Brace,
        TokenTree::Punct(_) => is(token, "?"),
        // As in `self.0["key"]`.
        TokenTree::Literal(_) => true,
    }
}

fn string_in_brackets(token: &TokenTree) -> Option<String> {
    let tokens: Vec<_> = inside(token, Delimiter::Bracket)?.into_iter().collect();
    let [TokenTree::Literal(literal)] = tokens.as_slice() else {
        return None;
    };
    let text = literal.to_string();
    text.starts_with(['"', 'r']).then_some(text)
}

fn starts_with_colons(tokens: &[TokenTree]) -> bool {
    match tokens {
        // In `name: ::std::fs::File`, the first two colons stand apart.
        [TokenTree::Punct(first), second, ..] => {
            first.as_char() == ':' && first.spacing() == Spacing::Joint && is(second, ":")
        }
        _ => false,
    }
}

fn inside(token: &TokenTree, delimiter: Delimiter) -> Option<TokenStream> {
    match token {
        TokenTree::Group(group) if group.delimiter() == delimiter => Some(group.stream()),
        _ => None,
    }
}

fn is(token: &TokenTree, text: &str) -> bool {
    match token {
        TokenTree::Ident(name) => name == text,
        TokenTree::Punct(punct) => text.chars().eq([punct.as_char()]),
        _ => false,
    }
}
