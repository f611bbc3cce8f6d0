//! The model's command as a typed action. What has no type here cannot be asked of the browser.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use url::Url;

use super::links::Links;
use crate::base::web_address;
use crate::tool::ToolError;

const COMMANDS: &str = "The commands are: open URL, snapshot [PART], click|check|uncheck|hover @REF, \
    fill|type|select @REF TEXT, press KEY, scroll [up|down] [@REF], back, wait [MS], tab close, dialog accept|dismiss, \
    screenshot [send], login NAME, links SEARCH_URL ITEM | ITEM, close. Give one in each call. \
    There are no scripts, selectors, files or flags.";
const LONGEST_COMMAND: usize = 4000;
const LONGEST_WAIT: Duration = Duration::from_secs(15);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    Go(Navigation),
    Act(Interaction),
    Snapshot {
        part: usize,
    },
    Screenshot {
        send: bool,
    },
    Dialog {
        accept: bool,
    },
    Login(String),
    /// Opens an address although its site has turned the browser away.
    Retry(Url),
    Links(Links),
    Close,
}

/// It presses nothing on a page.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Navigation {
    Open(Url),
    Back,
    /// The page, or the list that an element is in.
    Scroll {
        down: bool,
        within: Option<Reference>,
    },
    Hover(Reference),
    Wait(Duration),
    CloseTab,
}

/// It may make the page send something.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Interaction {
    Click(Reference),
    Check(Reference, bool),
    Fill(Reference, String),
    Type(Reference, String),
    Select(Reference, String),
    Press(KeyboardKey),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reference(u32);

/// Named as browsers name them. There are no chords, which would copy and paste.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyboardKey {
    Enter,
    Space,
    Tab,
    Escape,
    Backspace,
    ArrowUp,
    ArrowDown,
}

impl Command {
    /// What the log may say of it.
    pub fn verb(&self) -> &'static str {
        match self {
            Self::Go(Navigation::Open(_)) | Self::Retry(_) => "open",
            Self::Links(_) => "links",
            Self::Go(_) => "move",
            Self::Act(Interaction::Click(_) | Interaction::Check(..)) => "click",
            Self::Act(Interaction::Fill(..) | Interaction::Type(..)) => "type",
            Self::Act(Interaction::Select(..)) => "select",
            Self::Act(Interaction::Press(_)) => "press",
            Self::Snapshot { .. } => "snapshot",
            Self::Screenshot { .. } => "screenshot",
            Self::Dialog { .. } => "dialog",
            Self::Login(_) => "login",
            Self::Close => "close",
        }
    }
}

impl FromStr for Command {
    type Err = ToolError;

    fn from_str(line: &str) -> Result<Self, ToolError> {
        let line = line.trim();
        // Typed into a field, a newline or tab would be a key that nobody judged.
        if line.len() > LONGEST_COMMAND || line.contains(char::is_control) {
            return Err(ToolError::new("A command is one line of at most 4,000 bytes. For a key, use press."));
        }
        let unknown = || ToolError::new(COMMANDS);
        let (verb, rest) = first_word(line.strip_prefix("agent-browser ").unwrap_or(line));
        let with_text = |act: fn(Reference, String) -> Interaction| {
            let (reference, text) = first_word(rest);
            reference.parse().map(|reference| Self::Act(act(reference, unquoted(text).into())))
        };
        Ok(match (verb, rest) {
            ("open", _) => Self::Go(Navigation::Open(address(unquoted(rest))?)),
            ("back", "") => Self::Go(Navigation::Back),
            ("retry", _) => Self::Retry(address(unquoted(rest))?),
            ("links", _) => Self::Links(rest.parse()?),
            ("scroll", _) => Self::Go(scroll(rest).ok_or_else(unknown)?),
            ("hover" | "scrollintoview", _) => Self::Go(Navigation::Hover(rest.parse()?)),
            ("wait", "") => Self::Go(Navigation::Wait(Duration::from_secs(2))),
            ("wait", _) => Self::Go(Navigation::Wait(
                Duration::from_millis(rest.parse().map_err(|_| unknown())?).min(LONGEST_WAIT),
            )),
            ("tab", "close") => Self::Go(Navigation::CloseTab),
            ("click", _) => Self::Act(Interaction::Click(rest.parse()?)),
            ("check" | "uncheck", _) => Self::Act(Interaction::Check(rest.parse()?, verb == "check")),
            ("fill", _) => with_text(Interaction::Fill)?,
            ("type", _) => with_text(Interaction::Type)?,
            ("select", _) => with_text(Interaction::Select)?,
            ("press", _) => Self::Act(Interaction::Press(unquoted(rest).parse()?)),
            // Models that know agent-browser add its flags from habit.
            ("snapshot", "" | "-i" | "-c") | ("get", "url" | "title" | "text body") => Self::Snapshot { part: 1 },
            ("snapshot", _) => Self::Snapshot { part: rest.parse().map_err(|_| unknown())? },
            ("screenshot", "" | "send") => Self::Screenshot { send: rest == "send" },
            ("dialog", "accept" | "dismiss") => Self::Dialog { accept: rest == "accept" },
            ("login", _) if !rest.is_empty() => Self::Login(unquoted(rest).into()),
            ("close", "") => Self::Close,
            _ => return Err(unknown()),
        })
    }
}

impl FromStr for Reference {
    type Err = ToolError;

    fn from_str(text: &str) -> Result<Self, ToolError> {
        let number = unquoted(text).trim_start_matches('@').strip_prefix('e').and_then(|number| number.parse().ok());
        number.map(Self).ok_or_else(|| ToolError::new("Name one element by its reference in the snapshot, as in @e7."))
    }
}

impl fmt::Display for Reference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "@e{}", self.0)
    }
}

impl FromStr for KeyboardKey {
    type Err = ToolError;

    fn from_str(name: &str) -> Result<Self, ToolError> {
        let keys = [Self::Enter, Self::Space, Self::Tab, Self::Escape, Self::Backspace, Self::ArrowUp, Self::ArrowDown];
        let key = keys.into_iter().find(|key| key.to_string().eq_ignore_ascii_case(name));
        key.ok_or_else(|| ToolError(format!("The keys are {keys:?}.")))
    }
}

impl fmt::Display for KeyboardKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// The words may come in any order. A distance is ignored: it always moves by most of what is in view.
fn scroll(words: &str) -> Option<Navigation> {
    let (mut down, mut within) = (true, None);
    for word in words.split_whitespace() {
        match word {
            "up" | "down" => down = word == "down",
            _ if word.parse::<u32>().is_ok() => {}
            _ => within = Some(word.parse().ok()?),
        }
    }
    Some(Navigation::Scroll { down, within })
}

fn address(text: &str) -> Result<Url, ToolError> {
    let url = web_address(text).filter(|url| url.username().is_empty() && url.password().is_none());
    url.ok_or_else(|| ToolError::new("Only http and https addresses, with no user name in them, can be opened."))
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(' ').map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

fn unquoted(text: &str) -> &str {
    ['"', '\''].into_iter().find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(text)
}
