//! Renders the built-in Jinja templates in `templates/`.

use minijinja::syntax::SyntaxConfig;
use minijinja::{Environment, Value};

/// Renders a template without escaping. The caller must escape the values for the output format.
pub fn fill(template: &str, values: Value) -> String {
    fill_in(&environment(), template, values)
}

/// Returns a template environment with no filters and no escaping. Callers may add their own.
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
