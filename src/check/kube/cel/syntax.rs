//! The text of an expression to its tree.

use cel::IdedExpr;
use cel::parser::PrattParser;
use cel::parser::pratt_parser::{Lexer, TokenKind};

use super::fault::Fault;

/// The API server's limit, in characters.
const LONGEST: usize = 100_000;
/// The parser and our checks recurse this deep at most. The server allows 250.
const DEEPEST: usize = 100;

/// What `existsOne` is called in a tree. Under its own name the parser would expand it with one
/// variable too, which Kubernetes does not.
pub const EXISTS_ONE: &str = "existsOn_";

/// There is no tree for an expression that is too deep for us to check.
pub fn parse(text: &str) -> Result<Option<IdedExpr>, Fault> {
    if text.chars().count() > LONGEST {
        let cause = format!("is longer than {LONGEST} characters");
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
            _ => format!(" at character {column} of its line {line}"),
        };
    }
    Err(Fault::new(cause, fix))
}

/// What stands between a pair of brackets.
#[derive(Default)]
struct Group {
    /// Each `?` nests all that follows it.
    choices: usize,
    /// The operators of the current term, each of which nests those before it.
    operators: usize,
    /// The depth of the deepest group in the current term.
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

/// The parser limits only brackets, and a long chain such as `a + b + ...` is as deep a tree.
fn is_too_deep(text: &str) -> bool {
    use TokenKind::*;

    if text.len() < DEEPEST {
        return false;
    }
    let mut lexer = Lexer::new(text);
    let mut around = Vec::new();
    let mut group = Group::default();
    while around.len() + group.depth() <= DEEPEST {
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
