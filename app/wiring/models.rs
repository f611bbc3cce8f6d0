//! Models and their ledger.

use std::sync::Arc;

use u1z_adapters::llm::CompatibleApi;
use u1z_core::models::{Budget, DEFAULT_DAILY_BUDGET, ModelGateway, ModelRoles, Models, UsageControls};

use super::{Base, Features};
use crate::settings::Settings;

/// Its state is in the ledger, so each one that is made counts what the others spend.
pub fn budget(base: &Base) -> anyhow::Result<Arc<Budget>> {
    Ok(Arc::new(Budget::new(
        base.settings.env.parse("U1Z_DAILY_BUDGET_USD")?.unwrap_or(DEFAULT_DAILY_BUDGET),
        base.database.clone(),
        base.clock.clone(),
        base.zone,
        base.members.clone(),
        base.outbox.clone(),
        base.words,
    )))
}

pub fn wire(base: &Base, features: &mut Features) -> anyhow::Result<Arc<dyn ModelGateway>> {
    let budget = budget(base)?;
    features.controls.push(Arc::new(UsageControls(budget.clone())));
    let api = CompatibleApi::new(base.http.clone(), super::files::media(base), base.words.language_tag());
    Ok(Arc::new(Models::new(model_roles(&base.settings)?, Arc::new(api), budget, base.clock.clone())))
}

pub fn model_roles(settings: &Settings) -> anyhow::Result<ModelRoles> {
    ModelRoles::new(&settings.config.models, &|name| settings.env.get(name)).map_err(anyhow::Error::msg)
}
