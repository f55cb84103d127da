//! Fills in the files under `templates/`.

use minijinja::syntax::SyntaxConfig;
use minijinja::{Environment, Value};

/// The caller escapes each value for the kind of file that it goes into.
pub fn fill(template: &str, values: Value) -> String {
    fill_in(&environment(), template, values)
}

/// One with no filters and no escaping, to which a caller may add its own.
pub fn environment() -> Environment<'static> {
    let mut environment = Environment::empty();
    let syntax = SyntaxConfig::builder()
        .trim_blocks(true)
        .keep_trailing_newline(true)
        .build();
    environment.set_syntax(syntax.expect("the default delimiters are valid"));
    environment
}

pub fn fill_in(environment: &Environment, template: &str, values: Value) -> String {
    environment
        .render_str(template, values)
        .expect("the templates are built in, and tested")
}
