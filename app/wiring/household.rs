//! Lists, everything that comes due, and `/today`.

use std::sync::Arc;

use u1z_core::base::ChannelId;
use u1z_core::calendar::Calendar;
use u1z_core::chat::ChatPort;
use u1z_core::lists::Lists;
use u1z_core::schedule::{LocalTime, Overview, Schedule, Scheduler};
use u1z_core::weather::Weather;

use super::{Base, Features};

pub fn wire(
    base: &Base,
    calendar: Arc<Calendar>,
    weather: Arc<Weather>,
    chat: Arc<dyn ChatPort>,
    features: &mut Features,
) {
    let config = &base.settings.config;
    let holidays = calendar.clone();
    let schedule = Arc::new(Schedule {
        store: base.database.clone(),
        alerts: calendar.clone(),
        members: base.members.clone(),
        outbox: base.outbox.clone(),
        clock: base.clock.clone(),
        time: LocalTime { zone: base.zone, holidays: Box::new(move |days| holidays.holiday_dates(days)) },
        words: base.words,
        family_channel: config.family_channels.first().copied().map(ChannelId::Chat),
        settings: config.schedule.clone(),
        wakeup: base.database.wakeup(),
    });
    features.tools.push(schedule.clone());
    features.controls.push(schedule.clone());
    features.undoers.push(schedule.clone());
    features.glance.push(schedule.clone());

    let lists = Arc::new(Lists {
        store: base.database.clone(),
        members: base.members.clone(),
        clock: base.clock.clone(),
        zone: base.zone,
        words: base.words,
    });
    features.tools.push(lists.clone());
    features.controls.push(lists.clone());
    features.undoers.push(lists.clone());
    features.glance.push(lists.clone());

    let overview = Arc::new(Overview { calendar, weather, schedule: schedule.clone(), lists });
    features.controls.push(overview.clone());

    let inbox = base.inbox.clone();
    let scheduler = Arc::new(Scheduler::new(schedule, overview, Box::new(move || inbox.wake())).with_chat(chat));
    features.listeners.push(scheduler.clone());
    features.background.push(Box::pin(async move { scheduler.run().await }));
}
