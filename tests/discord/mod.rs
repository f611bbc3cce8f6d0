//! The server on Discord.

mod catching_up;
mod commands;
mod connecting;
mod hearing;
mod payloads;
mod posting;
mod tls;

use crate::support::discord::MOM;
use crate::support::household::Household;

/// Has a last DM answered, by when what came before has had its chance. Gives what the model read for it.
fn settle(house: &Household) -> String {
    assert_eq!(house.ask(MOM, "끝").text, "답: 끝");
    house.home.model.last().text()
}

/// Waits for a post in `channel` that answers `last`, and gives all that the model was told there.
fn heard_up_to(house: &Household, channel: u64, last: &str) -> Vec<String> {
    house.discord.wait_post(channel, last);
    let requests = house.home.model.requests();
    requests.iter().rfind(|asked| asked.last_user_text().contains(last)).expect("the model saw it").user_texts()
}
