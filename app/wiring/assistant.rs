//! The whole assistant, for one chat.

use std::sync::Arc;

use futures::FutureExt;
use u1z_core::base::{Lifecycle, QueueShare};
use u1z_core::calendar::Agendas;
use u1z_core::chat::ChatPort;
use u1z_core::conversation::{ConversationCommands, Expiry, Intake, Worker, Workers};
use u1z_core::members::{Guide, Roster, StrangerReply};
use u1z_core::models::ModelGateway;
use u1z_core::outbox_sender::OutboxSender;
use u1z_core::router::Router;
use u1z_core::turn::Turns;

use super::{
    Base, Features, Service, backup, calendar, discord, errands, files, gate, household, mcp, memory, models, search,
    shell, undo, web,
};

const DEFAULT_HISTORY_LIMIT: usize = 20;

pub struct Assistant {
    pub router: Arc<Router>,
    pub workers: Arc<Workers>,
    pub outbox_sender: Arc<OutboxSender>,
    pub models: Arc<dyn ModelGateway>,
    pub calendar: Arc<dyn Agendas>,
    /// The workers, the courier, and what features need beside them.
    pub services: Vec<Service>,
    pub background: Vec<Service>,
    pub chores: Vec<Service>,
}

impl Assistant {
    /// `features` has whatever the chat itself adds.
    pub async fn assemble(
        base: &Base,
        chat: Arc<dyn ChatPort>,
        queue_share: QueueShare,
        mut features: Features,
    ) -> anyhow::Result<Self> {
        let models = models::wire(base, &mut features)?;
        let overflow = shell::wire(base, &mut features).await?;
        web::wire(base, &models, &mut features)?;
        let prompt = memory::wire(base, &models, &mut features).await;
        search::wire(base, &mut features);
        let attachments = files::wire(base, &models, &chat, &mut features);
        let calendar = calendar::wire(base, &mut features)?;
        household::wire(base, calendar.clone(), &mut features);
        errands::wire(base, &mut features).await?;
        mcp::wire(base, &mut features);
        backup::wire(base, &mut features);
        undo::wire(base, &mut features);
        let offered = features.tools.iter().map(|tool| tool.name().to_owned()).collect();
        let tools = gate::wire(base, overflow, &mut features)?;

        let Features { mut controls, listeners, mut services, mut background, chores, .. } = features;
        let Base { database, members, clock, redactor, inbox, outbox, .. } = base;
        let (config, words) = (&base.settings.config, base.words);
        let listeners: Arc<dyn Lifecycle> = Arc::new(listeners);
        let audience = discord::audience(&base.settings);
        let idle = config.conversation.idle();

        let worker = Worker {
            inbox: inbox.clone(),
            store: database.clone(),
            outbox: outbox.clone(),
            intake: Intake {
                store: database.clone(),
                chat: chat.clone(),
                attachments,
                members: members.clone(),
                audience: audience.clone(),
                clock: clock.clone(),
                zone: base.zone,
                words,
                history_limit: base.settings.env.parse("DISCORD_HISTORY_LIMIT")?.unwrap_or(DEFAULT_HISTORY_LIMIT),
            },
            turns: Turns { models: models.clone(), tools, words, step_limit: config.conversation.max_steps.get() },
            prompt,
            redactor: redactor.clone(),
            listeners: listeners.clone(),
            clock: clock.clone(),
            words,
            idle,
        };
        let workers = Arc::new(Workers::new(worker, queue_share));
        workers.resume().await?;
        controls.insert(0, Arc::new(ConversationCommands(workers.clone())));
        let door = StrangerReply { members: members.clone(), chat: chat.clone(), outbox: outbox.clone(), words };
        let commands = controls.iter().flat_map(|controls| controls.commands()).collect();
        controls.push(Arc::new(Roster { door: door.clone(), guide: Guide { tools: offered, commands, words } }));
        let outbox_sender =
            Arc::new(OutboxSender::new(outbox.clone(), chat, queue_share, members.clone(), clock.clone(), words));
        let expiry =
            Expiry { store: database.clone(), listeners, clock: clock.clone(), idle, wakeup: database.wakeup() };
        let router = Arc::new(Router {
            members: members.clone(),
            audience,
            door,
            inbox: inbox.clone(),
            conversations: database.clone(),
            controls,
            redactor: redactor.clone(),
            words,
        });

        let (working, carrying) = (workers.clone(), outbox_sender.clone());
        services.push(async move { working.run().await }.boxed_local());
        services.push(async move { carrying.run().await }.boxed_local());
        let (following, wakeup) = (members.clone(), database.wakeup());
        services.push(async move { following.follow(wakeup).await }.boxed_local());
        background.push(async move { expiry.run().await }.boxed_local());
        Ok(Self { router, workers, outbox_sender, models, calendar, services, background, chores })
    }
}
