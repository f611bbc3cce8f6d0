//! u1z and its peers, driven alike.

mod nanobot;
mod peer;
mod step;
mod u1z;
mod zeroclaw;

use std::path::{Path, PathBuf};
use std::process::Command;

use serde::Deserialize;

pub use step::Step;
pub use u1z::U1z;

use crate::director::Director;
use crate::process::Process;
use crate::support::model::Say;
use crate::timing::printed;

/// What the model answers when it is asked, unbidden, to remember a conversation.
const SUMMARY: &str = "- 엄마는 주말에 할머니 댁에 가져갈 반찬을 금요일 저녁까지 준비하기로 했다.";

#[derive(Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Room {
    Mom,
    Dad,
    Family,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Parent {
    #[default]
    Mom,
    Dad,
}

/// An assistant in a throwaway home, with a stand-in model of its own.
pub trait Assistant {
    fn director(&self) -> &Director;

    /// The file or folder that installing it leaves.
    fn installed(&self) -> PathBuf;

    /// The working folder of [`Room::Family`].
    fn folder(&self) -> PathBuf;

    /// Gives every conversation this memory, for a day in which [`Self::fall_silent`] ends each.
    fn remember(&self, memory: &str);

    /// Makes every web search find these titles and texts.
    fn publish(&self, pages: &[(String, String)]);

    /// The call with which its model would take `step`.
    fn call(&self, step: &Step) -> Say;

    /// What its model says, call by call, in a turn that takes `steps` and ends with `answer`.
    fn script(&self, steps: &[Step], answer: &str) -> Vec<Say> {
        steps.iter().map(|step| self.call(step)).chain([Say::text(answer)]).collect()
    }

    /// Answers once, from the command line.
    fn once(&self, text: &str) -> Command;

    /// Starts its server, and waits until that listens.
    fn serve(&mut self) -> Process;

    /// Writes to the server, and waits for the end of the turn.
    fn tell(&mut self, room: Room, by: Parent, text: &str);

    /// Lets it do what it does when a conversation has fallen silent, `hours` before the next one begins.
    fn fall_silent(&mut self, room: Room, hours: std::ops::Range<u32>);
}

/// Makes u1z, ZeroClaw and nanobot in turn, and measures those that are installed.
pub fn each<T>(mut measure: impl FnMut(&mut dyn Assistant) -> T) -> Figures<T> {
    let u1z = measure(&mut U1z::new());
    let zeroclaw = program("ZEROCLAW").map(|program| measure(&mut zeroclaw::ZeroClaw::new(program)));
    let nanobot = program("NANOBOT").map(|program| measure(&mut nanobot::Nanobot::new(program)));
    Figures { u1z, zeroclaw, nanobot }
}

pub struct Figures<T> {
    pub u1z: T,
    pub zeroclaw: Option<T>,
    pub nanobot: Option<T>,
}

impl<T> Figures<T> {
    pub fn cells(&self, show: impl Fn(&T) -> String) -> [String; 3] {
        let figures = [Some(&self.u1z), self.zeroclaw.as_ref(), self.nanobot.as_ref()];
        figures.map(|figure| figure.map_or("not installed".into(), &show))
    }
}

pub fn versions() -> Vec<String> {
    let home = tempfile::tempdir().unwrap();
    let version = |program| {
        let said = printed(Command::new(program).arg("--version").env_clear().env("HOME", home.path()));
        said.trim().trim_start_matches(|letter: char| !letter.is_ascii_alphabetic()).to_owned()
    };
    ["U1Z_TEST_BINARY", "ZEROCLAW", "NANOBOT"].into_iter().filter_map(program).map(version).collect()
}

fn program(variable: &str) -> Option<PathBuf> {
    let named = std::env::var_os(variable).filter(|path| !path.is_empty())?;
    Some(std::fs::canonicalize(&named).unwrap_or_else(|error| panic!("{variable}={named:?}: {error}")))
}

pub fn write(path: &Path, text: &str) {
    std::fs::create_dir_all(path.parent().unwrap()).and_then(|()| std::fs::write(path, text)).unwrap();
}
