//! What an event says besides its times: title, place, note and who goes.
//!
//! Who goes is the first line of DESCRIPTION, `👤 아빠, 하준`, which every phone shows and every server keeps.
//! As ATTENDEE it would need an e-mail address, and servers would send invitations.

use calcard::icalendar::{ICalendarComponent, ICalendarProperty as Property};

use super::component::{Component, escaped};
use super::properties::{own_texts, text};
use crate::base::text::{clean, one_line, preview};
use crate::base::{Member, UserId};
use crate::members::Members;

const WHO_MARK: &str = "👤";
/// `<id> <name>` for each member in the line, so that a change of name loses nobody.
const MEMBER: &str = "X-U1Z-MEMBER";
/// Google names a shared calendar itself as the organizer of what is entered in it.
const GOOGLE_CALENDAR: &str = "@group.calendar.google.com";
const LONGEST_TEXT: usize = 1000;

#[derive(Debug, PartialEq, Eq)]
pub struct Details {
    pub title: String,
    pub place: String,
    pub note: String,
    pub who: Vec<Participant>,
    /// It has an organizer, who may be a stranger.
    pub invitation: bool,
}

/// Someone who goes, who may be no member: a small child, or a grandmother.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Participant {
    pub name: String,
    member: Option<UserId>,
}

/// What to change. An empty text or list removes that part.
#[derive(Debug, Default)]
pub struct DetailsEdit {
    pub title: Option<String>,
    pub place: Option<String>,
    pub note: Option<String>,
    pub who: Option<Vec<Member>>,
    /// The names of those who go with `who` and are no members.
    pub others: Vec<String>,
}

impl Details {
    pub(super) fn read(event: &ICalendarComponent) -> Self {
        let stated = |name| text(event, &name).unwrap_or_default();
        let tidy = |text: &str| clean(&preview(text.trim(), LONGEST_TEXT));
        let (names, note) = split_description(stated(Property::Description), "\n");
        let members = own_texts(event, MEMBER);
        let member_named = |name: &str| {
            let (id, _) = members.iter().filter_map(|line| line.split_once(' ')).find(|(_, known)| *known == name)?;
            id.parse().ok()
        };
        let participant = |name: String| Participant { member: member_named(&name), name };
        let is_own_entry =
            stated(Property::Organizer).ends_with(GOOGLE_CALENDAR) && !event.has_property(&Property::Attendee);
        Self {
            title: tidy(stated(Property::Summary)),
            place: tidy(stated(Property::Location)),
            note: tidy(note),
            who: tidy(names).split(',').map(one_line).filter(|name| !name.is_empty()).map(participant).collect(),
            invitation: event.has_property(&Property::Organizer) && !is_own_entry,
        }
    }

    /// The members among those who go.
    pub fn members(&self, members: &Members) -> Vec<UserId> {
        self.who.iter().filter_map(|participant| participant.member(members)).map(|member| member.id).collect()
    }

    /// What people read of it.
    pub(super) fn texts(&self) -> [String; 4] {
        [self.title.clone(), self.place.clone(), self.note.clone(), self.names()]
    }

    /// `아빠, 하준`
    pub fn names(&self) -> String {
        self.who.iter().map(|participant| participant.name.as_str()).collect::<Vec<_>>().join(", ")
    }
}

impl Participant {
    pub fn member(&self, members: &Members) -> Option<Member> {
        match self.member {
            Some(id) => members.get(id),
            None => members.all().into_iter().find(|member| listed_name(&member.name) == self.name),
        }
    }
}

impl DetailsEdit {
    /// With `master`, only the parts in which `event` still follows it.
    pub(super) fn apply(&self, event: &mut Component, master: Option<&Component>) {
        let before = event.clone();
        let follows = |part: fn(&Component) -> Option<&str>| master.is_none_or(|master| part(master) == part(&before));
        if let Some(title) = self.title.as_ref().filter(|_| follows(|event| event.value("SUMMARY"))) {
            set_text(event, "SUMMARY", &escaped(&one_line(title)));
        }
        if let Some(place) = self.place.as_ref().filter(|_| follows(|event| event.value("LOCATION"))) {
            set_text(event, "LOCATION", &escaped(&one_line(place)));
            // Or a phone's map would still lead to the old place.
            event.remove(&["GEO", "X-APPLE-STRUCTURED-LOCATION"]);
        }
        let who = self.who.as_ref().filter(|_| follows(|event| Some(description(event).0)));
        let note = self.note.as_ref().filter(|_| follows(|event| Some(description(event).1)));
        if let Some(who) = who {
            event.remove(&[MEMBER]);
            let lines = who.iter().map(|member| format!("{MEMBER}:{} {}", member.id, listed_name(&member.name)));
            event.lines.extend(lines);
        }
        if who.is_some() || note.is_some() {
            let (old_names, old_note) = description(&before);
            let listed = |who: &Vec<Member>| {
                let names = who.iter().map(|member| &member.name).chain(&self.others);
                escaped(&names.map(|name| listed_name(name)).collect::<Vec<_>>().join(", "))
            };
            let names = who.map_or_else(|| old_names.into(), listed);
            let note = note.map_or_else(|| old_note.into(), |note| escaped(note));
            set_text(event, "DESCRIPTION", &join_description(&names, &note));
            // Outlook would show this older copy instead.
            event.remove(&["X-ALT-DESC"]);
        }
    }
}

/// Without the characters that part names or need escaping.
fn listed_name(name: &str) -> String {
    one_line(&name.replace([',', ';', '\\', '<'], " "))
}

/// The names and the note, still escaped.
fn description(event: &Component) -> (&str, &str) {
    split_description(event.value("DESCRIPTION").unwrap_or_default(), "\\n")
}

fn split_description<'a>(description: &'a str, line_break: &str) -> (&'a str, &'a str) {
    let Some(rest) = description.trim_start().strip_prefix(WHO_MARK) else { return ("", description) };
    // Google's web page saves a description as HTML.
    let splits = [line_break, "<br>"].into_iter().filter_map(|mark| rest.split_once(mark));
    let (names, note) = splits.min_by_key(|(names, _)| names.len()).unwrap_or((rest, ""));
    (names.trim(), note)
}

fn join_description(names: &str, note: &str) -> String {
    match (names, note) {
        ("", note) if !note.starts_with(WHO_MARK) => note.into(),
        (names, "") => format!("{WHO_MARK} {names}"),
        (names, note) => format!("{WHO_MARK} {names}\\n{note}"),
    }
}

fn set_text(event: &mut Component, name: &str, escaped: &str) {
    event.remove(&[name]);
    if !escaped.is_empty() {
        event.lines.push(format!("{name}:{escaped}"));
    }
}
