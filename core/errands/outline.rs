//! A page in few tokens: its text and controls, without the tree around them.

use std::collections::{HashMap, HashSet};

use crate::base::text::{head, one_line};

/// Half of what the gate lets through whole.
const PART_BYTES: usize = 8000;
const LINE_BYTES: usize = 3000;
/// Fewer links in a row are not worth leaving out.
const SHORTEST_MENU: usize = 6;
/// How many lines apart a product's picture, heading and link may be.
const CARD_LINES: usize = 3;
const CART_NAMES: [&str; 5] = ["장바구니", "cart", "basket", "bag", "カート"];
const OPTIONS: &str = "; options: ";
/// They hold nothing that their children don't.
const CONTAINERS: [&str; 6] = ["ListMarker", "LineBreak", "LayoutTable", "LayoutTableRow", "row", "MenuListPopup"];
/// Their name is a caption, where that of others is their content.
const CAPTIONED: [&str; 8] = ["table", "grid", "region", "dialog", "form", "group", "list", "tabpanel"];
const TEXTS: [&str; 7] = ["StaticText", "LayoutTableCell", "cell", "columnheader", "rowheader", "listitem", "article"];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outline(Vec<String>);

/// A line such as `- textbox "이름" [required, ref=e4]: 김`.
struct Node<'a> {
    depth: usize,
    role: &'a str,
    name: String,
    marks: Vec<&'a str>,
    value: &'a str,
}

impl Outline {
    pub fn of(tree: &str) -> Self {
        let mut lines: Vec<String> = Vec::new();
        let mut above: Vec<Node> = Vec::new();
        // The lines that stand for an image, or for a link that is one.
        let mut pictures = HashSet::new();
        let mut previous_depth = 0;
        for node in tree.lines().filter_map(Node::read).filter(|node| !CONTAINERS.contains(&node.role)) {
            above.retain(|parent| parent.depth < node.depth);
            let is_content = (TEXTS.contains(&node.role) || node.role == "image") && !node.is_clickable();
            let is_choice = node.role == "option" && above.last().is_some_and(|parent| parent.role == "combobox");
            let names_control = is_content && !node.name.is_empty() && above.iter().any(Node::is_clickable);
            let is_wrapped =
                node.is_clickable() && previous_depth < node.depth && above.last().is_some_and(Node::is_clickable);
            previous_depth = node.depth;
            match lines.last_mut() {
                Some(line) if is_choice => {
                    let state = if node.marks.contains(&"disabled") { " (disabled)" } else { "" };
                    line.extend([if line.contains(OPTIONS) { " | " } else { OPTIONS }, &node.name, state])
                }
                // What can be clicked but has no name is named by its text.
                Some(line) if names_control && line.ends_with(" clickable") => line.extend([" ", &node.name]),
                _ if is_content && above.iter().any(|parent| parent.says(&node.name)) => {}
                // It was only a box around this one.
                Some(line) if is_wrapped && line.ends_with(" clickable") => *line = node.line().unwrap_or_default(),
                _ => lines.extend(node.line()),
            }
            if node.role == "image" && lines.last().is_some_and(|line| title_in(line) == node.name) {
                pictures.insert(lines.len() - 1);
            }
            above.push(node);
        }
        let kept = (0..lines.len()).filter(|at| !repeats_a_title(&lines, *at, &pictures));
        Self(kept.flat_map(|at| wrapped(&lines[at])).map(Into::into).collect())
    }

    /// With a note in place of each run of links that the page before had too. The way to the cart stays.
    pub fn without_menus_of(&self, before: &Self) -> Self {
        let known: HashSet<_> = before.0.iter().filter_map(|line| link_name(line)).collect();
        let is_known = |line: &String| link_name(line).is_some_and(|name| known.contains(name));
        let leads_to_cart = |line: &&String| CART_NAMES.iter().any(|name| line.to_lowercase().contains(name));
        let mut lines = Vec::new();
        for run in self.0.chunk_by(|one, next| is_known(one) && is_known(next)) {
            if run.len() < SHORTEST_MENU {
                lines.extend_from_slice(run);
            } else {
                let first = link_name(&run[0]).unwrap_or_default();
                lines.push(format!("[{} links from \"{first}\" on, as before. To see them: snapshot]", run.len()));
                lines.extend(run.iter().filter(leads_to_cart).cloned());
            }
        }
        Self(lines)
    }

    /// Parts count from 1.
    pub fn part(&self, number: usize) -> String {
        let mut parts = vec![String::new()];
        for line in &self.0 {
            match parts.last_mut().filter(|part| part.len() + line.len() < PART_BYTES) {
                Some(part) => part.extend([line, "\n"]),
                None => parts.push(format!("{line}\n")),
            }
        }
        let (count, number) = (parts.len(), number.clamp(1, parts.len()));
        let part = parts.swap_remove(number - 1);
        if count == 1 { part } else { format!("{part}[Part {number} of {count}. For another: snapshot N]\n") }
    }

    /// What is new since `before`, unless so much changed that the page reads better whole.
    pub fn changes_since(&self, before: &Self) -> Option<String> {
        // How often each old line has not been met again.
        let mut left = HashMap::<&str, usize>::new();
        for line in &before.0 {
            *left.entry(line).or_default() += 1;
        }
        let mut new = Vec::new();
        for line in &self.0 {
            let count = left.entry(line).or_default();
            new.push(*count == 0);
            *count = count.saturating_sub(1);
        }
        // The line before a change says what it belongs to.
        let shown = self.0.iter().enumerate().filter(|(at, _)| new[*at] || new.get(at + 1) == Some(&true));
        let text: String = shown.map(|(at, line)| format!("{} {line}\n", if new[at] { '+' } else { ' ' })).collect();
        let (added, gone) = (new.iter().filter(|new| **new).count(), left.values().sum::<usize>());
        if text.len() > PART_BYTES || added.max(gone) * 2 > self.0.len() {
            return None;
        }
        Some(match (added, gone) {
            (0, 0) => "[The page shows no change.]\n".into(),
            (_, 0) => format!("{text}[The rest is as it was.]\n"),
            _ => format!("{text}[Lines replaced or gone: {gone}. The rest is as it was.]\n"),
        })
    }
}

impl<'a> Node<'a> {
    fn read(line: &'a str) -> Option<Self> {
        let item = line.trim_start().strip_prefix("- ")?;
        let (role, rest) = item.split_at(item.find([' ', ':']).unwrap_or(item.len()));
        let mut quoted = serde_json::Deserializer::from_str(rest).into_iter::<String>();
        let name = quoted.next().and_then(Result::ok);
        let rest = if name.is_some() { &rest[quoted.byte_offset()..] } else { rest };
        let (marks, value) = rest.split_once(": ").unwrap_or((rest, ""));
        let marks = marks.split(['[', ']', ',', ' ']).filter(|mark| !mark.is_empty()).collect();
        let name = one_line(&name.unwrap_or_default());
        Some(Self { depth: line.len() - item.len(), role, name, marks, value })
    }

    fn is_clickable(&self) -> bool {
        self.marks.contains(&"clickable")
    }

    fn says(&self, text: &str) -> bool {
        text.is_empty() || !CAPTIONED.contains(&self.role) && (self.name.contains(text) || self.value.contains(text))
    }

    fn line(&self) -> Option<String> {
        let reference = self.marks.iter().find_map(|mark| mark.strip_prefix("ref="));
        let clickable = self.is_clickable();
        let Some(reference) = reference.filter(|_| clickable || self.role != "heading" && !TEXTS.contains(&self.role))
        else {
            let mark = if self.role == "heading" { "# " } else { "" };
            return (!self.name.is_empty()).then(|| format!("{mark}{}", self.name));
        };
        let states = ["checked", "selected", "expanded", "disabled"].into_iter();
        let states = states.filter(|state| self.marks.iter().any(|mark| mark.trim_end_matches("=true") == *state));
        let mut line = format!("@{reference} {}", if clickable { "clickable" } else { self.role });
        line.extend((!self.name.is_empty()).then(|| format!(" {}", self.name)));
        line.extend(states.map(|state| format!(" ({state})")));
        line.extend((!self.value.is_empty()).then(|| format!(" = {}", self.value)));
        Some(line)
    }
}

/// `우유` of `@e4 link 우유`.
fn link_name(line: &str) -> Option<&str> {
    line.strip_prefix("@e")?.split_once(' ')?.1.strip_prefix("link ")
}

fn title_in(line: &str) -> &str {
    link_name(line).or_else(|| line.strip_prefix("# ")).unwrap_or(line)
}

/// A product is often named by its picture, its heading and its link. The link says it all, or else the heading.
fn repeats_a_title(lines: &[String], at: usize, pictures: &HashSet<usize>) -> bool {
    let worth = |at: usize| match (link_name(&lines[at]).is_some(), pictures.contains(&at)) {
        (true, false) => Some(3),
        (true, true) => Some(2),
        (false, true) => Some(0),
        (false, false) => lines[at].starts_with("# ").then_some(1),
    };
    let mut near = at.saturating_sub(CARD_LINES)..lines.len().min(at + CARD_LINES + 1);
    let is_said_again = lines.get(at + 1).and_then(|next| next.strip_prefix("# ")) == Some(&lines[at]);
    is_said_again
        || worth(at).is_some()
            && near.any(|other| title_in(&lines[other]) == title_in(&lines[at]) && worth(other) > worth(at))
}

/// A long line in pieces, cut between words where it can be.
fn wrapped(mut line: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let most = head(line, LINE_BYTES);
        let end = most.rfind(' ').filter(|_| most.len() < line.len()).map_or(most.len(), |space| space + 1);
        let piece;
        (piece, line) = line.split_at(end);
        (!piece.is_empty()).then_some(piece)
    })
}
