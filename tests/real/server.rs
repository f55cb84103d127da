//! A program that serves on loopback for as long as a test holds it.

use std::fs::File;
use std::net::TcpListener;
use std::path::PathBuf;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

pub fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap()
        .port()
}

pub struct Server {
    child: Child,
    log: PathBuf,
}

impl Server {
    pub fn start(command: &mut Command, log: PathBuf) -> Server {
        let file = File::create(&log).unwrap();
        let child = command
            .stdout(file.try_clone().unwrap())
            .stderr(file)
            .spawn();
        Server {
            child: child.unwrap_or_else(|error| panic!("cannot start {command:?}: {error}")),
            log,
        }
    }

    /// Fails with the log if the server stops, or is not there in two minutes.
    pub fn wait_until(&mut self, mut is_ready: impl FnMut() -> bool) {
        let start = Instant::now();
        while !is_ready() {
            let is_hopeless = self.child.try_wait().unwrap().is_some()
                || start.elapsed() > Duration::from_secs(120);
            assert!(!is_hopeless, "the server is not ready:\n{}", self.log());
            std::thread::sleep(Duration::from_millis(200));
        }
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(&self.log).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
