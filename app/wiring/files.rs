//! Files in and out.

use std::sync::Arc;
use u1z_core::attachments::Attachments;
use u1z_core::models::Ask;
use u1z_core::transcript::MediaStore;

use super::{Base, Features};

pub fn media(_base: &Base) -> Option<Arc<dyn MediaStore>> {
    None
}

pub fn wire(
    _base: &Base,
    _models: &Arc<dyn Ask>,
    _features: &mut Features,
) -> anyhow::Result<Option<Arc<dyn Attachments>>> {
    Ok(None)
}
