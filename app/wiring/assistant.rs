//! The whole assistant, for one chat.

use std::sync::Arc;

use futures::FutureExt;
use u1z_core::base::QueueShare;
use u1z_core::calendar::Agendas;
use u1z_core::chat::ChatPort;
use u1z_core::conversation::Workers;
use u1z_core::members::{Guide, Roster, StrangerReply};
use u1z_core::models::ModelGateway;
use u1z_core::outbox_sender::OutboxSender;
use u1z_core::router::Router;

use super::{
    Base, Features, Service, backup, calendar, conversation, discord, errands, files, gate, household, mcp, memory,
    models, search, shell, undo, weather, web,
};

pub struct Assistant {
    pub router: Arc<Router>,
    pub workers: Arc<Workers>,
    pub outbox_sender: Arc<OutboxSender>,
    pub models: Arc<dyn ModelGateway>,
    pub calendar: Arc<dyn Agendas>,
    /// The workers, the outbox's sender, and what features need beside them.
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
        let long_outputs = shell::wire(base, &mut features).await?;
        web::wire(base, &models, &mut features)?;
        let prompt = memory::wire(base, &models, &mut features).await;
        search::wire(base, &mut features);
        let attachments = files::wire(base, &models, &chat, &mut features);
        let calendar = calendar::wire(base, &mut features)?;
        let weather = weather::wire(base, &mut features)?;
        household::wire(base, calendar.clone(), weather, chat.clone(), &mut features);
        errands::wire(base, &mut features).await?;
        mcp::wire(base, &mut features);
        backup::wire(base, &mut features);
        undo::wire(base, &mut features);
        let offered = features.tools.iter().map(|tool| tool.name().to_owned()).collect();
        let gate = gate::wire(base, long_outputs, &mut features)?;
        let (tools, approvals) = (gate.clone(), gate.approvals.clone());

        let parts = conversation::Parts { chat: chat.clone(), models: models.clone(), tools, prompt, attachments };
        let workers = conversation::wire(base, parts, queue_share, &mut features).await?;
        gate::wire_decisions(base, gate, workers.clone(), &mut features);

        let Features { mut controls, mut services, background, chores, .. } = features;
        let Base { database, members, clock, redactor, inbox, outbox, .. } = base;
        let (listening, words) = (discord::listening(&base.settings), base.words);
        let strangers = StrangerReply { members: members.clone(), chat: chat.clone(), outbox: outbox.clone(), words };
        let commands = controls.iter().flat_map(|controls| controls.commands()).collect();
        let guide = Guide { tools: offered, commands, words };
        let roster = Roster { members: members.clone(), chat: chat.clone(), outbox: outbox.clone(), guide, words };
        controls.push(Arc::new(roster));
        let outbox_sender = Arc::new(OutboxSender::new(
            outbox.clone(),
            database.clone(),
            chat,
            queue_share,
            members.clone(),
            clock.clone(),
            words,
        ));
        let router = Arc::new(Router {
            members: members.clone(),
            listening,
            strangers,
            inbox: inbox.clone(),
            approvals,
            conversations: database.clone(),
            notes: database.clone(),
            controls,
            redactor: redactor.clone(),
            words,
        });

        let sending = outbox_sender.clone();
        services.push(async move { sending.run().await }.boxed_local());
        let (following, wakeup) = (members.clone(), database.wakeup());
        services.push(async move { following.follow(wakeup).await }.boxed_local());
        Ok(Self { router, workers, outbox_sender, models, calendar, services, background, chores })
    }
}
