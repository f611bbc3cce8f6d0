//! The gate and the password store.

use std::sync::Arc;
use std::time::Duration;

use u1z_adapters::pass::Pass;
use u1z_core::files::Overflow;
use u1z_core::gate::{Gate, PaymentDomains, Toolbox};
use u1z_core::secrets::Vault;

use super::{Base, Features};

const PASS_TIME_LIMIT: Duration = Duration::from_secs(20);

pub fn payment_domains(base: &Base) -> anyhow::Result<PaymentDomains> {
    Ok(PaymentDomains::with(base.settings.env.list("U1Z_PAYMENT_DOMAINS")?))
}

pub fn vault(base: &Base) -> Arc<Vault> {
    let pass = Pass::new(|name| base.settings.env.get(name).map(Into::into), PASS_TIME_LIMIT);
    Arc::new(Vault::new(Arc::new(pass), base.redactor.clone()))
}

/// Comes last, because it takes every tool.
pub fn wire(
    base: &Base,
    _overflow: Option<Arc<dyn Overflow>>,
    features: &mut Features,
) -> anyhow::Result<Arc<dyn Toolbox>> {
    Ok(Arc::new(Gate::new(std::mem::take(&mut features.tools), base.clock.clone())))
}
