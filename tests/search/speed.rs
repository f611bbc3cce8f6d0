//! How long search takes as the documents grow. It measures, and so is not run with the tests.

use std::process::Command;
use std::time::{Duration, Instant};

use super::told;
use crate::support::discord::{GENERAL, MOM};
use crate::support::household::Household;

const DOCUMENT_BYTES: usize = 5_000;
const WORDS: u64 = 50_000;
const RUNS: usize = 9;

/// The word of this rank: Korean but for one in four.
fn word(rank: u64) -> String {
    let mut random = fastrand::Rng::with_seed(rank);
    if rank.is_multiple_of(4) {
        return (0..random.u8(3..9)).map(|_| random.lowercase()).collect();
    }
    // About a thousand syllables are in everyday use.
    (0..random.u8(2..4)).filter_map(|_| char::from_u32('가' as u32 + 11 * random.u32(0..1000))).collect()
}

/// Words by Zipf's law, some with a particle.
fn document(random: &mut fastrand::Rng) -> String {
    const AFTER: [&str; 8] = [" ", " ", " ", "을 ", "는 ", "에서 ", "의 ", ".\n"];
    let mut text = String::new();
    while text.len() < DOCUMENT_BYTES {
        text += &word((WORDS as f64).powf(random.f64()) as u64);
        text += AFTER[random.usize(..AFTER.len())];
    }
    text
}

fn median(mut measure: impl FnMut() -> Duration) -> Duration {
    let mut times: Vec<_> = (0..RUNS).map(|_| measure()).collect();
    times.sort();
    times[RUNS / 2]
}

fn timed<T>(work: impl FnOnce() -> T) -> Duration {
    let started = Instant::now();
    work();
    started.elapsed()
}

/// From the request that is answered with the call to the one that brings its result.
fn step(house: &Household, query: &str) -> Duration {
    told(house, MOM, GENERAL, query);
    let requests = house.home.model.requests();
    let [.., call, result] = requests.as_slice() else { panic!("no step was taken") };
    let time = result.at - call.at;
    house.discord.command(MOM, GENERAL, "new", &[]).answer();
    time
}

#[test]
#[ignore = "a measurement: see docs/search.md"]
fn search_against_ripgrep() {
    let question = [3, 41, 250, 1_201, 9_001].map(word).join(" ");
    let queries =
        [("rare word", word(30_001)), ("usual word", word(501)), ("commonest word", word(1)), ("question", question)];
    for documents in [100, 1_000, 10_000] {
        let house = Household::running();
        house.home.model.be_lenient();
        let mut random = fastrand::Rng::with_seed(1);
        (0..documents).for_each(|n| house.home.write(format!("doc/{}/{n}.md", n / 100), document(&mut random)));
        let indexing = timed(|| assert!(house.home.command(&["search", ""]).output().unwrap().status.success()));
        let empty = median(|| step(&house, ""));
        let changed = median(|| {
            house.home.write("doc/0/0.md", document(&mut random));
            step(&house, "")
        });
        println!("{documents} documents: indexed in {indexing:.1?}");
        println!("  a step with an empty query {empty:.1?}, after one changed file {changed:.1?}");
        for (kind, query) in &queries {
            let mut rg = Command::new("rg");
            rg.args(["-l", &query.replace(' ', "|")]).arg(house.home.path("doc"));
            let (ours, theirs) = (median(|| step(&house, query)), median(|| timed(|| rg.output().unwrap())));
            println!("  {kind}: step {ours:.1?}, rg -l {theirs:.1?}");
        }
    }
}
