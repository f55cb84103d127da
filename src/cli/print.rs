//! The two streams that a command prints on.

use std::io::{ErrorKind, Write};

use anyhow::Context;

/// Prints on standard output.
pub fn output(text: &str) -> anyhow::Result<()> {
    write_to(std::io::stdout(), text)
}

/// Prints on standard error, without the colours unless that is a terminal.
pub fn findings(text: &str) -> anyhow::Result<()> {
    write_to(anstream::stderr(), text)
}

/// Writes and flushes `text`. A closed pipe, as in `| head`, is not an error.
fn write_to(mut stream: impl Write, text: &str) -> anyhow::Result<()> {
    let written = stream.write_all(text.as_bytes());
    match written.and_then(|()| stream.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot print"),
    }
}
