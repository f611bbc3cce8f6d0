//! Files in and out.

use std::sync::Arc;

use u1z_adapters::media::{FileViewer, MediaFiles};
use u1z_core::attachments::{Attachments, Viewer};
use u1z_core::models::Ask;
use u1z_core::transcript::MediaStore;

use super::{Base, Features};

pub fn media(base: &Base) -> Arc<dyn MediaStore> {
    media_files(base)
}

pub fn viewer(_base: &Base) -> Arc<dyn Viewer> {
    Arc::new(FileViewer)
}

fn media_files(base: &Base) -> Arc<MediaFiles> {
    Arc::new(MediaFiles::new(base.settings.state("media"), base.database.clone()))
}

pub fn wire(
    _base: &Base,
    _models: &Arc<dyn Ask>,
    _features: &mut Features,
) -> anyhow::Result<Option<Arc<dyn Attachments>>> {
    Ok(None)
}
