//! The real registry, on loopback, with its files in a temporary folder.

use std::fs;
use std::net::TcpStream;
use std::process::Command;

use tempfile::TempDir;

use crate::Result;
use crate::server::{Server, free_port};

pub struct Registry {
    pub host: String,
    _server: Server,
    _folder: TempDir,
}

impl Registry {
    pub fn start() -> Result<Registry> {
        let folder = tempfile::tempdir()?;
        let host = format!("127.0.0.1:{}", free_port());
        let config = format!(
            "version: 0.1\nstorage: {{filesystem: {{rootdirectory: data}}}}\nhttp: {{addr: '{host}'}}\n\
             log: {{level: error, accesslog: {{disabled: true}}}}\n"
        );
        fs::write(folder.path().join("config.yaml"), config)?;

        let mut command = Command::new("docker-registry");
        command.args(["serve", "config.yaml"]).current_dir(&folder);
        let mut server = Server::start(&mut command, folder.path().join("log"));
        server.wait_until(|| TcpStream::connect(&host).is_ok());
        Ok(Registry {
            host,
            _server: server,
            _folder: folder,
        })
    }
}
