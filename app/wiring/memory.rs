//! Memory and the system prompt.

use std::sync::Arc;

use u1z_adapters::home::memory::MemoryFiles;
use u1z_core::memory::{Compressor, Facts, Forgetter, HouseholdLimit, Memoriser, MemoryCommand, MemoryTool};
use u1z_core::models::{ModelGateway, Role};
use u1z_core::prompt::{PromptBuilder, SystemPrompt};

use super::{Base, Features};

pub async fn wire(base: &Base, models: &Arc<dyn ModelGateway>, features: &mut Features) -> Arc<dyn SystemPrompt> {
    let files = files(base);
    let (database, clock, zone) = (base.database.clone(), base.clock.clone(), base.zone);

    let memoriser = Arc::new(Memoriser::new(
        database.clone(),
        files.clone(),
        models.clone(),
        clock.clone(),
        zone,
        database.wakeup(),
    ));
    features.listeners.push(memoriser.clone());
    let once = memoriser.clone();
    features.chores.push(Box::pin(async move { _ = once.catch_up().await }));
    features.background.push(Box::pin(async move { memoriser.run().await }));

    let index = Arc::new(super::search::index(base, None));
    let forgetter = Arc::new(Forgetter::new(files.clone(), database.clone(), index, base.members.clone(), base.words));
    forgetter.resume().await;
    features.listeners.push(forgetter.clone());

    let limit = Arc::new(household_limit(base, models));
    let facts = Arc::new(Facts {
        files: files.clone(),
        limit: limit.clone(),
        changes: database.clone(),
        members: base.members.clone(),
        outbox: base.outbox.clone(),
        clock: clock.clone(),
        zone,
        words: base.words,
    });
    let limit_clock = clock.clone();
    features.background.push(Box::pin(async move { limit.run(&*limit_clock, zone).await }));
    features.undoers.push(facts.clone());
    features.tools.push(Arc::new(MemoryTool { facts, forgetter }));
    features.controls.push(Arc::new(MemoryCommand::new(files.clone(), base.words)));

    let compressor = compressor(base, models);
    features.background.push(Box::pin(async move { compressor.run(&*database, &*clock, zone).await }));

    Arc::new(PromptBuilder {
        prompt_files: files.clone(),
        memory: files,
        members: base.members.clone(),
        folders: base.folders.clone(),
        clock: base.clock.clone(),
        zone,
        words: base.words,
    })
}

pub fn compressor(base: &Base, models: &Arc<dyn ModelGateway>) -> Compressor {
    Compressor::new(files(base), models.clone(), limit_kb(base, models))
}

pub fn household_limit(base: &Base, models: &Arc<dyn ModelGateway>) -> HouseholdLimit {
    HouseholdLimit {
        files: files(base),
        log: base.database.clone(),
        outbox: base.outbox.clone(),
        members: base.members.clone(),
        limit_kb: limit_kb(base, models),
        words: base.words,
    }
}

fn limit_kb(base: &Base, models: &Arc<dyn ModelGateway>) -> usize {
    base.settings.config.memory.limit_kb(models.window(Role::Main))
}

pub fn files(base: &Base) -> Arc<MemoryFiles> {
    Arc::new(MemoryFiles::new(&base.settings.home, base.redactor.clone()))
}
