//! Converts untrusted Markdown to HTML that runs no scripts and loads no external resources.

use pulldown_cmark::{
    Alignment, CodeBlockKind, Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd, html,
};
use url::Url;

/// Returns the normalized URL if its scheme is `http`, `https` or `mailto`, and otherwise `None`.
pub fn safe_url(address: &str) -> Option<String> {
    let url = Url::parse(address).ok()?;
    matches!(url.scheme(), "http" | "https" | "mailto").then(|| url.into())
}

pub fn to_html(markdown: &str) -> String {
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
    let mut rewriter = Rewriter::default();
    for event in Parser::new_ext(markdown, options) {
        rewriter.take(event);
    }

    let mut output = String::new();
    html::push_html(&mut output, rewriter.events.into_iter());
    output
}

#[derive(Default)]
struct Rewriter<'a> {
    events: Vec<Event<'a>>,
    /// The number of Markdown links and images that enclose the current event.
    depth: usize,
    /// The `depth` at which the open `<a>` began, if any. HTML does not allow nested links.
    linked_at: Option<usize>,
}

impl<'a> Rewriter<'a> {
    fn take(&mut self, event: Event<'a>) {
        match event {
            Event::Start(Tag::Link {
                link_type: LinkType::Email,
                dest_url,
                ..
            }) => self.open_link(&format!("mailto:{dest_url}")),
            Event::Start(Tag::Link { dest_url, .. }) => self.open_link(&dest_url),
            Event::Start(Tag::Image { dest_url, .. }) => {
                self.open_link(&dest_url);
                self.events.push(Event::Text("[image] ".into()));
            }
            Event::End(TagEnd::Link | TagEnd::Image) => self.close_link(),
            other => self.events.push(sanitize(other)),
        }
    }

    fn open_link(&mut self, address: &str) {
        self.depth += 1;
        if self.linked_at.is_none()
            && let Some(url) = safe_url(address)
        {
            self.linked_at = Some(self.depth);
            self.events.push(Event::Start(Tag::Link {
                link_type: LinkType::Inline,
                dest_url: url.into(),
                title: "".into(),
                id: "".into(),
            }));
        }
    }

    fn close_link(&mut self) {
        if self.linked_at == Some(self.depth) {
            self.linked_at = None;
            self.events.push(Event::End(TagEnd::Link));
        }
        self.depth -= 1;
    }
}

/// Sanitizes an event: raw HTML becomes text, and attributes that the author set are dropped.
fn sanitize(event: Event) -> Event {
    match event {
        Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
        Event::Start(Tag::HtmlBlock) => Event::Start(Tag::Paragraph),
        Event::End(TagEnd::HtmlBlock) => Event::End(TagEnd::Paragraph),
        Event::Start(Tag::CodeBlock(_)) => Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)),
        Event::Start(Tag::Table(columns)) => {
            Event::Start(Tag::Table(vec![Alignment::None; columns.len()]))
        }
        Event::Start(Tag::Heading { level, .. }) => Event::Start(Tag::Heading {
            level: demote_heading(level),
            id: None,
            classes: Vec::new(),
            attrs: Vec::new(),
        }),
        Event::End(TagEnd::Heading(level)) => Event::End(TagEnd::Heading(demote_heading(level))),
        other => other,
    }
}

/// Demotes a heading by two levels, because the preview page itself uses `<h1>` and `<h2>`.
fn demote_heading(level: HeadingLevel) -> HeadingLevel {
    HeadingLevel::try_from(level as usize + 2).unwrap_or(HeadingLevel::H6)
}

#[test]
fn only_safe_markup_is_made() {
    let link = |text| format!(r#"<p><a href="https://example.com/">{text}</a></p>"#);
    for (markdown, expected) in [
        ("# A *b*", "<h3>A <em>b</em></h3>".to_owned()),
        ("a <b>c", "<p>a &lt;b&gt;c</p>".into()),
        (
            "<script>a</script>",
            "<p>&lt;script&gt;a&lt;/script&gt;</p>".into(),
        ),
        ("```x\"y\n<\n```", "<pre><code>&lt;\n</code></pre>".into()),
        ("[a](https://example.com 'title')", link("a")),
        ("![a](https://example.com)", link("[image] a")),
        (
            "[![a](https://example.com/b) c](https://example.com)",
            link("[image] a c"),
        ),
        (
            "<a@example.com>",
            r#"<p><a href="mailto:a@example.com">a@example.com</a></p>"#.into(),
        ),
        ("[a](JavaScript:b)", "<p>a</p>".into()),
        ("[a](java&#9;script:b)", "<p>a</p>".into()),
        ("[a](//example.com)", "<p>a</p>".into()),
        ("[a](file:///b)", "<p>a</p>".into()),
        ("![a](data:image/png,b)", "<p>[image] a</p>".into()),
    ] {
        assert_eq!(to_html(markdown).trim_end(), expected, "{markdown}");
    }
}
