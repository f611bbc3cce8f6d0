//! Many messages at once.

use std::time::Duration;

use super::SLACK;
use crate::assistants::{Assistant, U1z};
use crate::report::{Row, Table, time};
use crate::support::discord::{GENERAL, MOM};
use crate::support::model::Say;
use crate::timing::timed;

const MESSAGES_A_CHANNEL: usize = 50;
const CHANNELS: usize = 20;

pub fn measure() -> Vec<Row> {
    let [small, large] = [1, CHANNELS].map(burst);
    let cells = |show: fn(&Burst) -> String| [&small, &large].map(show);
    let ratio = large.time.div_duration_f64(small.time) / CHANNELS as f64 / SLACK;
    vec![
        Table::Growth
            .row("Messages at once: 50 in 1 channel, 1,000 in 20", cells(|burst| time(burst.time)))
            .within("linear", ratio),
        Table::Growth
            .row("Of those, lost or out of order", cells(|burst| burst.lost.to_string()))
            .holds("none", small.lost + large.lost == 0),
    ]
}

struct Burst {
    /// Until each channel's last message is answered.
    time: Duration,
    lost: usize,
}

fn burst(channels: usize) -> Burst {
    let mut u1z = U1z::new();
    u1z.serve();
    u1z.turn([]);
    let (discord, model) = (&u1z.house.discord, &u1z.house.home.model);
    model.respond(|asked| Some(Say::text(asked.last_user_text())));
    let channels: Vec<_> = (0..channels).map(|_| discord.thread(GENERAL)).collect();
    let text = |channel: u64, number: usize| format!("{channel}의 {number}번째.");
    let time = timed(|| {
        for number in 1..=MESSAGES_A_CHANNEL {
            channels.iter().for_each(|&channel| _ = discord.mention(MOM, channel, &text(channel, number)));
        }
        channels.iter().for_each(|&channel| _ = discord.wait_post(channel, &text(channel, MESSAGES_A_CHANNEL)));
    });

    let requests = model.requests();
    let lost = |&channel: &u64| {
        let last = requests.iter().rfind(|asked| asked.last_user_text().contains(&channel.to_string())).unwrap();
        let mut heard = last.user_texts().into_iter();
        (1..=MESSAGES_A_CHANNEL).filter(|&number| !heard.any(|said| said.ends_with(&text(channel, number)))).count()
    };
    Burst { time, lost: channels.iter().map(lost).sum() }
}
