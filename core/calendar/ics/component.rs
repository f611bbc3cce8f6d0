//! iCalendar text as a tree of untouched lines.
//!
//! calcard reads the values. Its writer would change some of them, such as the comma in Apple's `geo:` locations,
//! so what goes back to a server is put together from these lines.

use std::fmt;

use crate::base::text::{head, one_line};

const LINE_BYTES: usize = 75;
const DEEPEST: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadFile {
    #[error(
        "it is not an iCalendar file in UTF-8, which begins with BEGIN:VCALENDAR; if it is a .zip, unpack it first"
    )]
    NotCalendar,
    #[error("it is not UTF-8 text; save it again with the encoding UTF-8")]
    NotUtf8,
    #[error("it is cut short or damaged: its BEGIN and END lines don't pair up; export it again")]
    Unbalanced,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Component {
    pub name: String,
    /// Unfolded.
    pub lines: Vec<String>,
    pub children: Vec<Component>,
}

impl Component {
    pub fn new(name: &str, lines: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { name: name.into(), lines: lines.into_iter().map(Into::into).collect(), children: Vec::new() }
    }

    /// The components at the top of the text.
    pub fn parse(text: &[u8]) -> Result<Vec<Self>, BadFile> {
        let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text).trim_ascii();
        if !text.get(..6).is_some_and(|start| start.eq_ignore_ascii_case(b"BEGIN:")) {
            return Err(BadFile::NotCalendar);
        }
        let (mut done, mut open) = (Vec::new(), Vec::<Self>::new());
        for line in unfold(text) {
            let line = String::from_utf8(line).map_err(|_| BadFile::NotUtf8)?;
            if is_named(&line, "BEGIN") && open.len() < DEEPEST {
                open.push(Self::new(&value(&line).trim().to_uppercase(), [""; 0]));
            } else if is_named(&line, "END") {
                let ended = open.pop().filter(|ended| ended.name.eq_ignore_ascii_case(value(&line).trim()));
                let ended = ended.ok_or(BadFile::Unbalanced)?;
                open.last_mut().map_or(&mut done, |parent| &mut parent.children).push(ended);
            } else if let Some(component) = open.last_mut().filter(|_| line.contains(':')) {
                component.lines.push(line);
            }
        }
        if open.is_empty() { Ok(done) } else { Err(BadFile::Unbalanced) }
    }

    pub fn is_event(&self) -> bool {
        self.name == "VEVENT"
    }

    pub fn line(&self, name: &str) -> Option<&str> {
        self.lines.iter().map(String::as_str).find(|line| is_named(line, name))
    }

    /// Still escaped.
    pub fn value(&self, name: &str) -> Option<&str> {
        self.line(name).map(value).map(str::trim).filter(|value| !value.is_empty())
    }

    pub fn sequence(&self) -> u32 {
        self.value("SEQUENCE").and_then(|number| number.parse().ok()).unwrap_or(0)
    }

    pub fn remove(&mut self, names: &[&str]) {
        self.lines.retain(|line| !names.iter().any(|name| is_named(line, name)));
    }

    /// Puts `line` in the place of all with its name.
    pub fn set(&mut self, line: String) {
        self.remove(&[name(&line)]);
        self.lines.push(line);
    }
}

impl fmt::Display for Component {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "BEGIN:{}\r\n", self.name)?;
        for line in &self.lines {
            let mut rest = line.as_str();
            while rest.len() >= LINE_BYTES {
                let piece = head(rest, LINE_BYTES - 1);
                write!(f, "{piece}\r\n ")?;
                rest = &rest[piece.len()..];
            }
            write!(f, "{rest}\r\n")?;
        }
        self.children.iter().try_for_each(|child| child.fmt(f))?;
        write!(f, "END:{}\r\n", self.name)
    }
}

pub fn calendar_of(children: impl IntoIterator<Item = Component>) -> Component {
    let empty = Component::new("VCALENDAR", ["VERSION:2.0", "PRODID:-//u1z//Calendar//EN"]);
    Component { children: children.into_iter().collect(), ..empty }
}

/// Text as the value of a line.
pub fn escaped(text: &str) -> String {
    let lines: Vec<_> = text.lines().map(one_line).collect();
    lines.join("\n").replace('\\', "\\\\").replace(';', "\\;").replace(',', "\\,").replace('\n', "\\n")
}

/// On bytes, because some programs fold a line in the middle of a character.
fn unfold(text: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let mut pieces = text.split(|byte| matches!(byte, b'\r' | b'\n')).filter(|piece| !piece.is_empty()).peekable();
    std::iter::from_fn(move || {
        let mut line = pieces.next()?.to_vec();
        while let Some(piece) = pieces.next_if(|piece| matches!(piece[0], b' ' | b'\t')) {
            line.extend(&piece[1..]);
        }
        line.truncate(line.trim_ascii_end().len());
        Some(line)
    })
}

pub fn is_named(line: &str, wanted: &str) -> bool {
    name(line).eq_ignore_ascii_case(wanted)
}

pub fn name(line: &str) -> &str {
    line.split([';', ':']).next().unwrap_or(line)
}

/// What follows the first colon outside quotes.
pub fn value(line: &str) -> &str {
    let mut quoted = false;
    let colon = line.find(|character| {
        quoted ^= character == '"';
        character == ':' && !quoted
    });
    colon.map_or("", |at| &line[at + 1..])
}
