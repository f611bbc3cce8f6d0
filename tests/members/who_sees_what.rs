//! Each kind of stored thing, made in each kind of place, looked at from each kind of place in every way there is.

use std::collections::BTreeSet;

use chrono::{Days, Utc};
use chrono_tz::Asia::Seoul;
use serde_json::{Value, json};

use super::closed_channels::family;
use crate::admin::{Site, TOKEN, page};
use crate::calendar::radicale::Radicale;
use crate::support::discord::{CHILD, DAD, GENERAL, KITCHEN, MOM, PARENTS_ROLE, STRANGER};
use crate::support::household::Household;
use crate::support::model::Say;
use crate::support::server::wait_for;

/// Where things are made, and which of [`Family::places`] see them.
struct Origin {
    name: &'static str,
    place: usize,
    shared: Option<bool>,
    /// Lists, events, reminders and tasks.
    things: &'static str,
    files: &'static str,
    /// What was said and remembered there.
    past: &'static str,
}

/// The columns are: the open channel with mum and with the child, the parents' channel and a thread of it,
/// dad's and the child's private thread, and the DMs of mum, dad and the child.
const ORIGINS: [Origin; 6] = [
    Origin { name: "open", place: 0, shared: None, things: "xx xx x xxx", files: "xx xx x xxx", past: "xx .. ? xxx" },
    Origin { name: "closed", place: 2, shared: None, things: ".. xx . xx.", files: ".. xx . ...", past: ".. x? . xx." },
    Origin { name: "given", place: 2, shared: Some(true), things: "xx xx x xxx", files: "", past: "" },
    Origin { name: "thread", place: 4, shared: None, things: ".. .. x .xx", files: ".. .. x ...", past: ".. .. x .xx" },
    Origin { name: "dad", place: 6, shared: None, things: ".. .. . .x.", files: ".. .. . .x.", past: ".. .. . .x." },
    Origin { name: "child", place: 7, shared: None, things: ".. .. . ..x", files: ".. .. . ..x", past: ".. .. . ..x" },
];

const KINDS: [&str; 7] = ["item", "event", "reminder", "task", "file", "fact", "talk"];

impl Origin {
    /// One word that stands in this thing and nowhere else.
    fn mark(&self, kind: &str) -> String {
        format!("{}{kind}z", self.name)
    }

    fn makes(&self, kind: &str) -> bool {
        self.shared.is_none() || matches!(kind, "item" | "event")
    }

    fn is_seen(&self, kind: &str, place: usize) -> bool {
        let row = match kind {
            "file" => self.files,
            "fact" | "talk" => self.past,
            _ => self.things,
        };
        // A thread reads its parent's memory, and not its conversations.
        match row.replace(' ', "").chars().nth(place) {
            Some('?') => kind == "fact",
            cell => self.makes(kind) && cell == Some('x'),
        }
    }
}

fn marks(kinds: &[&str], is_wanted: impl Fn(&Origin, &str) -> bool) -> BTreeSet<String> {
    let all = ORIGINS.iter().flat_map(|origin| kinds.iter().map(move |kind| (origin, *kind)));
    all.filter(|(origin, kind)| origin.makes(kind) && is_wanted(origin, kind)).map(|(it, kind)| it.mark(kind)).collect()
}

/// `shown` has every thing of `kinds` that `place` may see, and nothing of any kind that it may not.
#[track_caller]
fn check(way: &str, place: usize, kinds: &[&str], shown: &str) {
    let leaked = marks(&KINDS, |origin, kind| !origin.is_seen(kind, place) && shown.contains(&origin.mark(kind)));
    let missing = marks(kinds, |origin, kind| origin.is_seen(kind, place) && !shown.contains(&origin.mark(kind)));
    assert!(
        leaked.is_empty() && missing.is_empty(),
        "{way} in place {place}: {leaked:?} leaked, {missing:?} missing\n{shown}"
    );
}

struct Family {
    house: Household,
    /// Who speaks, and in which channel.
    places: [(u64, u64); 8],
    tomorrow: String,
}

impl Family {
    fn start(set_up: impl FnOnce(&mut Household)) -> Self {
        let mut house = family();
        // A server's owner could view everything.
        house.discord.set_server_owner(STRANGER);
        house.discord.give_role(MOM, PARENTS_ROLE);
        set_up(&mut house);
        house.start();
        let discord = &house.discord;
        let places = [
            (MOM, GENERAL),
            (CHILD, GENERAL),
            (DAD, KITCHEN),
            (MOM, discord.thread(KITCHEN)),
            (DAD, discord.private_thread(GENERAL, &[DAD, CHILD])),
            (MOM, discord.dm(MOM)),
            (DAD, discord.dm(DAD)),
            (CHILD, discord.dm(CHILD)),
        ];
        let tomorrow = (Utc::now().with_timezone(&Seoul).date_naive() + Days::new(1)).to_string();
        Self { house, places, tomorrow }
    }

    /// Gives the results of the calls, which are made in one step.
    fn turn(&self, place: usize, message: &str, calls: impl IntoIterator<Item = (&'static str, Value)>) -> String {
        let ((member, channel), model) = (self.places[place], &self.house.home.model);
        let calls: Vec<_> = calls.into_iter().collect();
        let count = calls.len();
        let step = calls.into_iter().fold(Say::default(), |step, (tool, arguments)| step.and_call(tool, arguments));
        model.script((count > 0).then_some(step).into_iter().chain([Say::text("끝났어요")]));
        self.house.discord.mention(member, channel, message);
        self.house.discord.wait_post(channel, "끝났어요");
        let results = model.last().results();
        results[results.len() - count..].join("\n")
    }

    fn make_everything(&self) {
        for (hour, origin) in (10..).zip(&ORIGINS) {
            let (at, shared) = (format!("{}T{hour}:00", self.tomorrow), origin.shared);
            let [item, event, reminder, task, file, fact, talk] = KINDS.map(|kind| origin.mark(kind));
            let calls = [
                ("list", json!({"action": "add", "name": origin.name, "items": [item], "shared": shared})),
                ("calendar", json!({"action": "add", "title": event, "start": at, "shared": shared})),
                ("schedule", json!({"action": "add", "text": reminder, "at": at})),
                ("schedule", json!({"action": "add", "title": task, "text": "찾아봐", "at": at, "run": true})),
                ("text_editor", json!({"command": "create", "path": format!("{}.md", origin.name), "file_text": file})),
                ("memory", json!({"action": "remember", "text": fact})),
            ];
            let (message, count) = if shared.is_some() { ("부탁해", 2) } else { (talk.as_str(), calls.len()) };
            let results = self.turn(origin.place, message, calls.into_iter().take(count));
            assert!(!results.contains("Error") && !results.contains("Waiting"), "{results}");
        }
    }

    fn command(&self, place: usize, name: &str, options: &[(&str, &str)]) -> String {
        let (member, channel) = self.places[place];
        let first = self.house.discord.command(member, channel, name, options).answer();
        let has_more = name == "reminders" && first.buttons.iter().any(|button| button.label.contains("다음 ▶"));
        let second = has_more.then(|| self.house.discord.press(member, &first, "다음 ▶").answer().text);
        first.text + &second.unwrap_or_default()
    }

    fn every_file(&self) -> Vec<String> {
        let folders = ["doc".into(), format!("private/{DAD}"), format!("private/{CHILD}")].into_iter();
        let folders = folders.chain([2, 4].map(|place| format!("private/channel-{}", self.places[place].1)));
        let paths = folders.flat_map(|folder| ORIGINS.iter().map(move |origin| format!("{folder}/{}.md", origin.name)));
        let files: Vec<_> = paths.map(|path| self.house.home.path(path)).filter(|path| path.exists()).collect();
        assert_eq!(files.len(), 5, "{files:?}");
        files.iter().map(|path| path.display().to_string()).collect()
    }
}

#[test]
fn tools_commands_notes_the_glance_and_search_show_each_place_its_own() {
    let family = Family::start(|_| {});
    let model = &family.house.home.model;
    (0..8).for_each(|place| drop(family.turn(place, "안녕", [])));
    family.make_everything();
    for place in 0..8 {
        family.turn(place, "별일 없지?", []);
        // Any change in an open channel is the household's news, though only that channel remembers the fact.
        let read = model.last().text().replace("openfactz", "");
        check("the running conversation", place, &["item", "event", "reminder"], &read);
    }
    for place in 0..8 {
        family.command(place, "new", &[]);
        family.turn(place, "안녕", []);
        let glance = model.last().text();
        let whole = if glance.contains("more list") { 1..4 } else { 0..4 };
        check("the glance and the prompt", place, &KINDS[whole], &glance);

        let lists = ORIGINS.iter().map(|origin| ("list", json!({"action": "show", "name": origin.name})));
        let others = [("calendar", json!({"action": "show"})), ("schedule", json!({"action": "list"}))];
        check("the tools", place, &KINDS[..4], &family.turn(place, "보여줘", lists.chain(others)));
        let views =
            family.every_file().into_iter().map(|path| ("text_editor", json!({"command": "view", "path": path})));
        check("the editor", place, &["file"], &family.turn(place, "보여줘", views));
        let searches = marks(&KINDS[4..], |_, _| true).into_iter().map(|mark| ("search_doc", json!({"query": mark})));
        check("search", place, &KINDS[4..], &family.turn(place, "찾아줘", searches));
        let days = json!({"from": "2020-01-01", "to": family.tomorrow});
        check("search by days", place, &["talk"], &family.turn(place, "찾아줘", [("search_doc", days)]));

        check("/today", place, &["item"], &family.command(place, "today", &[]));
        check("/week", place, &[], &family.command(place, "week", &[]));
        check("/reminders", place, &["reminder", "task"], &family.command(place, "reminders", &[]));
        let lists = ORIGINS.iter().map(|origin| family.command(place, "list", &[("name", origin.name)]));
        check("/list", place, &["item"], &lists.collect::<String>());
        check("/memory", place, &[], &family.command(place, "memory", &[]));
    }
    // Last, since it does undo whatever the child may.
    let undone = family.turn(1, "취소", (1..=40).map(|id| ("undo", json!({"id": id}))));
    check("undo", 1, &[], &undone);
    assert!(family.command(2, "reminders", &[]).contains("closedreminderz"));
}

#[test]
fn caldav_and_the_admin_page_get_only_the_households() {
    let radicale = Radicale::with_calendar();
    let family = Family::start(|house| {
        radicale.configure(house.home.set("U1Z_ADMIN_TOKEN", TOKEN));
    });
    family.make_everything();
    let on_phones = || Some(radicale.phone.get("/family/home/")).filter(|all| all.contains("giveneventz"));
    check("CalDAV", 0, &["event"], &wait_for("the events to reach the phones", on_phones));
    let site = Site::of(&family.house);
    let cookie = page::sign_in(&site);
    let pages = ["/", "/events"].map(|path| site.get(path, &[&cookie]).body);
    check("the admin page", 0, &["item", "event", "reminder"], &pages.concat());
}

#[test]
fn a_briefing_shows_what_its_destination_may_see() {
    let family = Family::start(|_| {});
    family.make_everything();
    // Each as where it is asked for, whom it is for, and where it arrives.
    let cases = [(0, None, 0), (2, None, 2), (4, None, 4), (5, None, 5), (7, None, 7), (6, Some("하준"), 7)];
    for (asked_in, to, _) in cases {
        let to = to.map(|name| [name]);
        let briefing = json!({"action": "add", "view": "tomorrow", "at": "2099-01-01T07:00", "to": to});
        let told = family.turn(asked_in, "브리핑 해줘", [("schedule", briefing)]);
        assert!(!told.starts_with("Error"), "{told}");
    }
    let now = Utc::now().timestamp_millis();
    let hurry = "UPDATE jobs SET due = ?1, last = ?1 - 1 WHERE kind LIKE 'briefing%'";
    assert_eq!(family.house.home.database().execute(hurry, [now]), Ok(cases.len()));
    for (_, _, place) in cases {
        check(
            "a briefing",
            place,
            &["event"],
            &family.house.discord.wait_post(family.places[place].1, "openeventz").text,
        );
    }
}

mod sandboxed {
    use super::*;

    #[test]
    fn the_shell_and_send_file_reach_only_the_places_own_files() {
        let family = Family::start(|_| {});
        family.make_everything();
        for place in 0..8 {
            let read_all = json!({"command": "grep -rs z $U1Z_HOME"});
            check("the shell", place, &["file"], &family.turn(place, "읽어줘", [("bash", read_all)]));
            family.turn(
                place,
                "보내줘",
                family.every_file().into_iter().map(|path| ("send_file", json!({"path": path}))),
            );
            let files = family.house.discord.posts(family.places[place].1).into_iter().flat_map(|post| post.files);
            let sent: String = files.map(|file| String::from_utf8_lossy(&file.bytes).into_owned()).collect();
            check("send_file", place, &["file"], &sent);
        }
    }
}
