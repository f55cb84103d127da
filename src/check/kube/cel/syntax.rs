//! Parses a CEL expression into a syntax tree, within limits on its length and depth.

use cel::IdedExpr;
use cel::parser::PrattParser;
use cel::parser::pratt_parser::{Lexer, TokenKind};

use super::fault::Fault;

/// The API server's limit on the length of a CEL expression, in characters.
const MAX_LENGTH: usize = 100_000;
/// The deepest nesting that we parse and check, to bound recursion. The API server allows 250.
const MAX_DEPTH: usize = 100;

/// The name that replaces `existsOne` before parsing. Otherwise the parser would expand its
/// one-variable form too, which Kubernetes does not support.
pub const EXISTS_ONE: &str = "existsOn_";

/// Parses a CEL expression. Returns `Ok(None)` if it is nested too deeply for us to check.
pub fn parse(text: &str) -> Result<Option<IdedExpr>, Fault> {
    if text.chars().count() > MAX_LENGTH {
        let cause = format!("is longer than {MAX_LENGTH} characters");
        return Err(Fault::new(cause, "split it into several rules"));
    }
    if is_too_deep(text) {
        return Ok(None);
    }

    let parser = PrattParser::new()
        .enable_optional_syntax(true)
        .max_recursion_depth(u16::MAX);
    let text = text.replace(".existsOne(", &format!(".{EXISTS_ONE}("));
    let errors = match parser.parse(&text) {
        Ok(tree) => return Ok(Some(tree)),
        Err(failure) => failure.errors,
    };

    let mut cause = "is not valid CEL".to_owned();
    let mut fix = "correct its syntax".to_owned();
    if let Some(first) = errors.first() {
        let (line, column) = first.pos;
        cause += &format!(": {}", first.msg.trim_start_matches("Syntax error: "));
        fix += &match line {
            ..=0 => String::new(),
            1 => format!(" at character {column}"),
            _ => format!(" at character {column} of line {line} of the expression"),
        };
    }
    Err(Fault::new(cause, fix))
}

/// Tracks the depth of the syntax tree for the tokens inside one pair of brackets.
#[derive(Default)]
struct Group {
    /// The number of `?` tokens so far. Each one puts the rest of the group one level deeper.
    choices: usize,
    /// The number of operators since the last `&&`, `||`, `,` or `:`. Each adds a tree level.
    operators: usize,
    /// The depth of the deepest bracketed group since the last `&&`, `||`, `,` or `:`.
    inner: usize,
    deepest_term: usize,
}

impl Group {
    fn end_term(&mut self) {
        self.deepest_term = self.deepest_term.max(self.operators + self.inner);
        self.operators = 0;
        self.inner = 0;
    }

    fn depth(&self) -> usize {
        1 + self.choices + self.deepest_term.max(self.operators + self.inner)
    }
}

/// Whether the syntax tree would be too deep. The parser's own limit misses long `a + b` chains.
fn is_too_deep(text: &str) -> bool {
    use TokenKind::*;

    if text.len() < MAX_DEPTH {
        return false;
    }
    let mut lexer = Lexer::new(text);
    let mut around = Vec::new();
    let mut group = Group::default();
    while around.len() + group.depth() <= MAX_DEPTH {
        match lexer.lex().kind {
            TokEnd => return false,
            TokLeftParen | TokLeftBracket | TokLeftBrace => {
                group.operators += 1;
                around.push(std::mem::take(&mut group));
            }
            TokRightParen | TokRightBracket | TokRightBrace => {
                if let Some(mut outer) = around.pop() {
                    outer.inner = outer.inner.max(group.depth());
                    group = outer;
                }
            }
            TokLogicalAnd | TokLogicalOr | TokComma | TokColon => group.end_term(),
            TokQuestion => group.choices += 1,
            TokWhitespace | TokComment | TokIdent | TokString | TokInt => {}
            _ => group.operators += 1,
        }
    }
    true
}
