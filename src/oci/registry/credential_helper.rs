//! Runs a credential helper, by Docker's protocol.

use std::io::Write;
use std::process::{Command, Output, Stdio};

use serde::Deserialize;

use super::credentials::Secret;

/// What a helper prints, as it fails, if it has no login for a server.
const NO_LOGIN: &str = "credentials not found in native keychain";
/// The user's name with which a helper marks an identity token.
const TOKEN_USER: &str = "<token>";

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Reply {
    username: String,
    secret: String,
}

/// Returns the helper's secret for `server`. An error never quotes its output, which may hold one.
pub fn ask(name: &str, server: &str) -> Result<Option<Secret>, &'static str> {
    let output = run(name, server).ok_or("cannot be run")?;
    if output.stdout.trim_ascii() == NO_LOGIN.as_bytes() {
        return Ok(None);
    }
    let reply = serde_json::from_slice::<Reply>(&output.stdout).ok();
    let reply = reply
        .filter(|_| output.status.success())
        .ok_or("did not return one")?;
    Ok(match reply.username.as_str() {
        TOKEN_USER => Secret::identity_token(&reply.secret),
        user => Secret::password(user, &reply.secret),
    })
}

fn run(name: &str, server: &str) -> Option<Output> {
    let mut helper = Command::new(format!("docker-credential-{name}"))
        .arg("get")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .ok()?;
    // A helper with one fixed login may exit without reading the server's name. Its answer counts.
    let _ = helper.stdin.take()?.write_all(server.as_bytes());
    helper.wait_with_output().ok()
}
