//! The workers that hold conversations.

use std::sync::Arc;

use futures::FutureExt;
use u1z_core::attachments::Attachments;
use u1z_core::base::{Lifecycle, QueueShare};
use u1z_core::chat::ChatPort;
use u1z_core::conversation::{
    ChannelHistory, Composer, ConversationCommands, Conversations, Expiry, Intake, News, Recorder, Worker, Workers,
};
use u1z_core::gate::Toolbox;
use u1z_core::glance::Glance;
use u1z_core::models::ModelGateway;
use u1z_core::prompt::SystemPrompt;
use u1z_core::turn::{Network, TimeNotes, Turns};

use super::{Base, Features, discord};

const DEFAULT_HISTORY_LIMIT: usize = 20;

/// What a conversation is held with.
pub struct Parts {
    pub chat: Arc<dyn ChatPort>,
    pub models: Arc<dyn ModelGateway>,
    pub tools: Arc<dyn Toolbox>,
    pub prompt: Arc<dyn SystemPrompt>,
    pub attachments: Arc<dyn Attachments>,
}

/// Comes after the features, because it takes their listeners and their parts of the glance.
pub async fn wire(
    base: &Base,
    Parts { chat, models, tools, prompt, attachments }: Parts,
    queue_share: QueueShare,
    features: &mut Features,
) -> anyhow::Result<Arc<Workers>> {
    let Base { database, members, clock, redactor, inbox, outbox, .. } = base;
    let (settings, words) = (&base.settings.config.conversation, base.words);
    let listeners: Arc<dyn Lifecycle> = Arc::new(std::mem::take(&mut features.listeners));
    let time = TimeNotes { clock: clock.clone(), zone: base.zone, words };

    let glance = Glance(std::mem::take(&mut features.glance));
    let intake = Intake {
        inbox: database.clone(),
        store: database.clone(),
        news: News { glance, members: members.clone(), time: time.clone() },
        channel_history: ChannelHistory {
            store: database.clone(),
            chat: chat.clone(),
            members: members.clone(),
            listening: discord::listening(&base.settings),
            clock: clock.clone(),
            history_limit: base.settings.env.parse("DISCORD_HISTORY_LIMIT")?.unwrap_or(DEFAULT_HISTORY_LIMIT),
        },
        attachments,
        time: time.clone(),
    };
    let network = Network { chat: chat.clone(), clock: clock.clone() };
    let step_limit = settings.max_steps.get();
    let turns = Turns { models, tools, arrivals: Arc::new(intake), network, time, words, step_limit };
    let conversations = Arc::new(Conversations {
        store: database.clone(),
        prompt,
        redactor: redactor.clone(),
        listeners: listeners.clone(),
        clock: clock.clone(),
        idle: settings.idle(),
    });
    let recorder = Recorder {
        store: database.clone(),
        outbox: outbox.clone(),
        chat: chat.clone(),
        listeners: listeners.clone(),
        clock: clock.clone(),
        words,
    };
    let composer = Composer { members: members.clone(), outbox: outbox.clone(), words };
    let worker = Worker::new(conversations.clone(), turns, recorder, composer, redactor.clone(), words);
    let workers = Arc::new(Workers::new(worker, inbox.clone(), chat, clock.clone(), queue_share));
    // Reminders must go out on a full disk too.
    if let Err(error) = workers.resume().await {
        tracing::warn!("the last crash is not counted: {error}");
    }

    features.controls.insert(0, Arc::new(ConversationCommands { workers: workers.clone(), conversations, words }));
    let working = workers.clone();
    features.services.push(async move { working.run().await }.boxed_local());
    let (idle, wakeup) = (settings.idle(), database.wakeup());
    let expiry = Expiry { store: database.clone(), listeners, clock: clock.clone(), idle, wakeup };
    features.background.push(async move { expiry.run().await }.boxed_local());
    Ok(workers)
}
