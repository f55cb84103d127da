//! Runs a program with no login, no cluster and no proxy but those in the folder.

use std::process::Command;

use crate::support::*;

pub fn isolated(work: &Work, program: &str, words: &str, input: &str) -> Ran {
    Ran::of(&mut isolated_command(work, program, words, input))
}

pub fn isolated_command(work: &Work, program: &str, words: &str, input: &str) -> Command {
    let mut command = work.program(program, input);
    for variable in [
        "REGISTRY_AUTH_FILE",
        "DOCKER_CONFIG",
        "CONTAINERS_REGISTRIES_CONF",
        "XDG_RUNTIME_DIR",
        "XDG_CONFIG_HOME",
        "KUBECONFIG",
        "KUBERNETES_SERVICE_HOST",
        "MAKEFLAGS",
    ] {
        command.env_remove(variable);
    }
    let path = format!(
        "{}:{}",
        work.path("bin").display(),
        std::env::var("PATH").unwrap()
    );
    command
        .args(words.split_whitespace())
        .env("HOME", work.path(""))
        .env("PATH", path)
        .envs([("NO_PROXY", "*"), ("no_proxy", "*")]);
    command
}
