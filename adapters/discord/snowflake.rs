//! Discord's ids, which hold the time that they were made.

use std::num::NonZeroU64;

use chrono::{DateTime, TimeDelta, Utc};
use serenity::all as api;
use u1z_core::base::{ChannelId, MessageId};

use super::rest::Failure;

const EPOCH_MILLIS: i64 = 1_420_070_400_000;
const BITS_BELOW_TIME: u32 = 22;

/// An id below those of all messages since `time`.
pub fn first_at(time: DateTime<Utc>) -> MessageId {
    MessageId(span(TimeDelta::milliseconds(time.timestamp_millis() - EPOCH_MILLIS)))
}

pub fn made_at(id: MessageId) -> DateTime<Utc> {
    DateTime::UNIX_EPOCH + TimeDelta::milliseconds(EPOCH_MILLIS + (id.0 >> BITS_BELOW_TIME) as i64)
}

/// How far ids move in that time.
pub fn span(time: TimeDelta) -> u64 {
    u64::try_from(time.num_milliseconds()).unwrap_or(0) << BITS_BELOW_TIME
}

/// serenity panics on the id 0.
pub fn checked<Id: From<NonZeroU64>>(id: u64) -> Result<Id, Failure> {
    NonZeroU64::new(id).map(Id::from).ok_or_else(|| Failure::Refused("0 is not a Discord id".into()))
}

pub fn channel(id: ChannelId) -> Result<api::ChannelId, Failure> {
    match id {
        ChannelId::Chat(id) => checked(id),
        ChannelId::Terminal(_) | ChannelId::Job(_) => Err(Failure::Refused(format!("{id} is not on Discord"))),
    }
}

pub fn chat(id: api::ChannelId) -> ChannelId {
    ChannelId::Chat(id.get())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_example_in_discords_reference_was_made_in_2016() {
        let made = "2016-04-30T11:18:25.796Z".parse().unwrap();
        let millisecond = first_at(made)..first_at(made + TimeDelta::milliseconds(1));
        assert!(millisecond.contains(&MessageId(175_928_847_299_117_063)));
        assert_eq!(made_at(MessageId(175_928_847_299_117_063)), made);
        assert_eq!(first_at(DateTime::UNIX_EPOCH), MessageId(0));
    }
}
