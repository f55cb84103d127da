//! A plain HTTP server on loopback, which answers as a test tells it to.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

pub struct Http {
    /// With the port.
    pub host: String,
    seen: Arc<Mutex<Vec<Request>>>,
}

#[derive(Clone, Debug)]
pub struct Request {
    pub method: String,
    /// The path and the query.
    pub target: String,
    pub body: Vec<u8>,
    headers: Vec<String>,
}

pub struct Reply {
    status: u16,
    headers: String,
    body: Box<dyn Read>,
}

impl Http {
    pub fn serve(reply: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> Http {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let host = listener.local_addr().unwrap().to_string();
        let seen = Arc::new(Mutex::new(Vec::new()));

        let log = seen.clone();
        let answer = Arc::new(move |mut socket: TcpStream| match Request::read(&socket) {
            Some(request) => {
                log.lock().unwrap().push(request.clone());
                reply(&request).write(&mut socket)
            }
            None => Reply::new(400, "").write(&mut socket),
        });
        std::thread::spawn(move || {
            for socket in listener.incoming().flatten() {
                let answer = answer.clone();
                std::thread::spawn(move || answer(socket));
            }
        });
        Http { host, seen }
    }

    pub fn requests(&self) -> Vec<Request> {
        self.seen.lock().unwrap().clone()
    }
}

impl Request {
    fn read(socket: &TcpStream) -> Option<Request> {
        let mut reader = BufReader::new(socket);
        // A TLS handshake starts with no letter, and has no line to wait for.
        if !reader.fill_buf().ok()?.first()?.is_ascii_uppercase() {
            return None;
        }
        let mut lines = reader.by_ref().lines().map_while(Result::ok);
        let first = lines.next()?;
        let mut words = first.split(' ');
        let mut request = Request {
            method: words.next()?.to_owned(),
            target: words.next()?.to_owned(),
            headers: lines.take_while(|line| !line.is_empty()).collect(),
            body: Vec::new(),
        };
        let length = request.header("content-length").unwrap_or("0");
        request.body = vec![0; length.parse().ok()?];
        reader.read_exact(&mut request.body).ok()?;
        Some(request)
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        let mut headers = self.headers.iter().filter_map(|line| line.split_once(':'));
        let (_, value) = headers.find(|(key, _)| key.eq_ignore_ascii_case(name))?;
        Some(value.trim())
    }

    /// The values of a parameter, from the query or from a form.
    pub fn parameter(&self, name: &str) -> Vec<String> {
        let encoded = match self.target.split_once('?') {
            Some((_, query)) => query.as_bytes(),
            None => &self.body,
        };
        url::form_urlencoded::parse(encoded)
            .filter(|(key, _)| key == name)
            .map(|(_, value)| value.into_owned())
            .collect()
    }
}

impl Reply {
    pub fn new(status: u16, body: impl Into<Vec<u8>>) -> Reply {
        let body = body.into();
        let length = body.len().to_string();
        Reply::streaming(status, std::io::Cursor::new(body)).with("Content-Length", &length)
    }

    /// A reply that does not tell its length.
    pub fn streaming(status: u16, body: impl Read + 'static) -> Reply {
        Reply {
            status,
            headers: String::new(),
            body: Box::new(body),
        }
    }

    pub fn with(mut self, name: &str, value: &str) -> Reply {
        self.headers += &format!("{name}: {value}\r\n");
        self
    }

    fn write(mut self, socket: &mut TcpStream) -> std::io::Result<u64> {
        let head = format!(
            "HTTP/1.1 {} Reply\r\n{}Connection: close\r\n\r\n",
            self.status, self.headers
        );
        socket.write_all(head.as_bytes())?;
        std::io::copy(&mut self.body, socket)
    }
}
