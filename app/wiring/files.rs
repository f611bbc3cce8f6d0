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
    _chat: &Arc<dyn u1z_core::chat::ChatPort>,
    _features: &mut Features,
) -> anyhow::Result<Arc<dyn Attachments>> {
    Ok(Arc::new(Unbuilt))
}

struct Unbuilt;

#[async_trait::async_trait]
impl Attachments for Unbuilt {
    async fn open(&self, _: &u1z_core::base::Caller, _: &u1z_core::chat::Attachment) -> u1z_core::attachments::Opened {
        u1z_core::attachments::Opened { entries: Vec::new(), notice: Some("not built yet".into()) }
    }
}
