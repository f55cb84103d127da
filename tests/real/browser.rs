//! Headless Chromium, which can reach nothing but the test's own server.

use std::os::unix::fs::MetadataExt;

use serde::Deserialize;

use crate::http::{Http, Reply};
use crate::support::*;

/// Shows the page in a narrow frame, does to it what a reader might, and prints what it saw.
const READER: &str = r#"<!DOCTYPE html><link rel="icon" href="data:,">
<script>
function read(frame) {
  const page = frame.contentDocument;
  const links = [...page.links];
  const root = page.documentElement;
  const seen = {
    text: page.body.innerText,
    schemes: links.map(link => link.protocol),
    drawn_images: [...page.images].filter(image => image.naturalWidth > 0).length,
    overflow: root.scrollWidth - root.clientWidth,
    style_sheets: page.styleSheets.length,
  };
  document.querySelector('output').textContent = encodeURIComponent(JSON.stringify(seen));
  for (const element of page.querySelectorAll('*')) element.dispatchEvent(new Event('mouseover'));
  for (const link of links) if (link.protocol == 'javascript:') link.click();
}
</script>
<output></output><iframe src="/page" width="360" height="800" onload="read(this)"></iframe>"#;

const FLAGS: [&str; 11] = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    // This clock stands still while a request is open, so the machine's speed plays no part.
    "--virtual-time-budget=5000",
    "--dump-dom",
];

#[derive(Debug, Deserialize)]
pub struct Seen {
    pub text: String,
    /// Of each link.
    pub schemes: Vec<String>,
    pub drawn_images: usize,
    /// How many pixels the page is wider than its frame.
    pub overflow: i64,
    pub style_sheets: usize,
    /// The paths that the page asked the server for, sorted and each once.
    #[serde(skip)]
    pub requests: Vec<String>,
}

pub fn visit(page: String) -> Seen {
    let server = Http::serve(move |request| {
        let body = match request.target.as_str() {
            "/" => READER,
            "/page" => &page,
            _ => "",
        };
        // The page is made before the server has a port.
        let body = body.replace("server.invalid", request.header("host").unwrap_or_default());
        Reply::new(200, body).with("Content-Type", "text/html")
    });

    let dom = dump_dom(&format!("http://{}/", server.host));
    let (_, rest) = dom.split_once("<output>").expect(&dom);
    let (encoded, _) = rest.split_once("</output>").unwrap();
    let (json, _) = url::form_urlencoded::parse(encoded.as_bytes())
        .next()
        .expect(&dom);
    let mut seen: Seen = serde_json::from_str(&json).unwrap();

    seen.requests = server.requests().into_iter().map(|it| it.target).collect();
    seen.requests.retain(|path| path != "/" && path != "/page");
    seen.requests.sort();
    seen.requests.dedup();
    seen
}

fn dump_dom(url: &str) -> String {
    let work = Work::new();
    let mut command = work.program("chromium", "");
    command.args(FLAGS).env("HOME", work.path(""));
    command.arg(format!(
        "--user-data-dir={}",
        work.path("profile").display()
    ));
    // Chromium does not start as root with its sandbox. A new folder tells who we are.
    if work.path("").metadata().unwrap().uid() == 0 {
        command.arg("--no-sandbox");
    }
    Ran::of(command.arg(url)).ok().out
}
