//! `kill -9` at random instants under traffic. `U1Z_KILLS` says how often, and `U1Z_SEED` picks the instants.

use std::thread::sleep;
use std::time::Duration;

use fastrand::Rng;
use serde_json::json;

use crate::support::discord::{DAD, Fault, GENERAL, KITCHEN, MOM, Message};
use crate::support::household::Household;
use crate::support::model::{Asked, Kind, Say};

const SET_ASIDE: &str = "세 번이나 꺼져서";

struct Question {
    channel: u64,
    id: u64,
    mark: String,
}

#[derive(Debug, Default)]
struct Tally {
    answered: usize,
    set_aside: usize,
    lost: Vec<String>,
    doubled: Vec<String>,
    out_of_order: Vec<String>,
}

#[test]
fn no_message_is_lost_and_no_reply_doubled() {
    let setting = |name, default| std::env::var(name).map_or(default, |value| value.parse().expect(name));
    let (kills, seed) = (setting("U1Z_KILLS", 15), setting("U1Z_SEED", 1));
    let mut rng = Rng::with_seed(seed);
    let mut house = Household::new();
    house.home.config(&format!("family_channels = [{KITCHEN}]\n[discord]\ntimeout_seconds = 3"));
    house.home.set("U1Z_DAILY_BUDGET_USD", "10000");
    let mut model_rng = rng.fork();
    house.home.model.respond(move |asked| (asked.kind() == Kind::Conversation).then(|| step(asked, &mut model_rng)));
    house.start();
    house.kill();

    let channels = [house.discord.dm(MOM), GENERAL, KITCHEN];
    let mut questions = Vec::new();
    let mut ask = |house: &Household, channel| {
        let mark = format!("«{}»", questions.len());
        let id = house.discord.mention(if channel == KITCHEN { DAD } else { MOM }, channel, &mark);
        questions.push(Question { channel, id, mark: mark.clone() });
        mark
    };
    for round in 0..kills {
        ask(&house, channels[rng.usize(..3)]);
        // Half the time it stays off for longer than Discord remembers a nonce.
        if rng.bool() {
            house.discord.pass_time(Duration::from_secs(180));
        }
        if rng.u8(..3) == 0 {
            house.discord.fail_post(channels[rng.usize(..3)], rng.choice([Fault::LostAnswer, Fault::Silence]).unwrap());
        }
        match round % 3 {
            // Without a breather, a slow machine would set most messages aside.
            0 => {
                house.start();
                channels.into_iter().for_each(|channel| _ = house.discord.wait_post(channel, &ask(&house, channel)));
            }
            // The kill may come while it starts.
            _ if rng.u8(..3) == 0 => house.launch(),
            _ => house.start(),
        }
        for _ in 0..rng.u8(1..8) {
            ask(&house, channels[rng.usize(..3)]);
            sleep(Duration::from_micros(rng.u64(..120_000)));
        }
        house.kill();
    }
    house.start();
    for channel in channels {
        house.discord.wait_post(channel, &ask(&house, channel));
    }
    house.stop();

    let mut tally = Tally::default();
    for channel in channels {
        tally.add(questions.iter().filter(|question| question.channel == channel), &house.discord.posts(channel));
    }
    println!("{kills} kills with seed {seed}, {} messages: {tally:?}", questions.len());
    assert!(tally.lost.is_empty() && tally.doubled.is_empty() && tally.out_of_order.is_empty(), "{tally:?}");
    let check = house.home.database().query_row("PRAGMA integrity_check", [], |row| row.get::<_, String>(0));
    assert_eq!(check.unwrap(), "ok");
}

/// Now and then a tool call, and then the marks of all that was asked since the last answer or notice.
fn step(asked: &Asked, rng: &mut Rng) -> Say {
    let unanswered = asked.items().iter().rev().take_while(|item| item["role"] != "assistant");
    let unanswered = unanswered.map(ToString::to_string).take_while(|item| !item.contains("so it was set aside"));
    let questions = unanswered.filter(|item| !item.contains("Said here earlier"));
    let mut answer: Vec<_> = questions.flat_map(|item| marks(&item)).collect();
    answer.sort_by_key(|mark| (mark.len(), mark.clone()));
    let say = if !asked.follows_call() && rng.u8(..3) == 0 {
        Say::call("text_editor", json!({ "command": "view", "path": "." }))
    } else {
        Say::text(format!("답 {}", answer.join(" ")))
    };
    say.after(Duration::from_millis(rng.u64(..40)))
}

fn marks(text: &str) -> Vec<String> {
    text.split('«').skip(1).filter_map(|rest| Some(format!("«{}»", rest.split_once('»')?.0))).collect()
}

impl Tally {
    fn add<'a>(&mut self, questions: impl Iterator<Item = &'a Question>, posts: &[Message]) {
        // The post that dealt with the question before.
        let mut previous = 0;
        for Question { id, mark, .. } in questions {
            let answers: Vec<_> = posts.iter().filter(|post| post.text.contains(mark)).collect();
            let notice =
                posts.iter().find(|post| post.id > *id && post.id >= previous && post.text.contains(SET_ASIDE));
            match (&answers[..], notice) {
                ([answer], _) if answer.id < previous => self.out_of_order.push(mark.clone()),
                ([answer], _) => (self.answered, previous) = (self.answered + 1, answer.id),
                ([], Some(notice)) => (self.set_aside, previous) = (self.set_aside + 1, notice.id),
                ([], None) => self.lost.push(mark.clone()),
                _ => self.doubled.push(mark.clone()),
            }
        }
    }
}
