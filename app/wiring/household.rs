//! Lists, reminders and the day at a glance.

use std::sync::Arc;

use u1z_core::base::ChannelId;
use u1z_core::calendar::Agendas;
use u1z_core::lists::Lists;
use u1z_core::schedule::{Schedule, Scheduler, Today};

use super::{Base, Features};

pub fn wire(base: &Base, calendar: Arc<dyn Agendas>, features: &mut Features) {
    let config = &base.settings.config;
    let schedule = Arc::new(Schedule {
        store: base.database.clone(),
        members: base.members.clone(),
        clock: base.clock.clone(),
        zone: base.zone,
        words: base.words,
        family_channel: config.family_channels.first().copied().map(ChannelId::Chat),
        settings: config.schedule.clone(),
        wakeup: base.database.wakeup(),
    });
    features.tools.push(schedule.clone());
    features.controls.push(schedule.clone());

    let lists = Arc::new(Lists::new(base.database.clone(), base.members.clone(), base.clock.clone(), base.words));
    features.tools.push(lists.clone());
    features.controls.push(lists);
    features.controls.push(Arc::new(Today { calendar, schedule: schedule.clone(), lists: base.database.clone() }));

    let inbox = base.inbox.clone();
    let wake_inbox = Box::new(move || inbox.wake());
    let scheduler = Arc::new(Scheduler { schedule, wake_inbox, outbox: base.outbox.clone() });
    features.listeners.push(scheduler.clone());
    features.background.push(Box::pin(async move { scheduler.run().await }));
}
