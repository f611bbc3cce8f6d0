//! Files in and out, and the messages that can carry one.

use std::path::Path;
use std::sync::Arc;

use u1z_adapters::media::{Downloader, FileViewer, MediaFiles, Receiver, Scanner, SendFile, ShareButton};
use u1z_adapters::workspace::Workspace;
use u1z_core::attachments::{Attachments, INBOX, Viewer};
use u1z_core::chat::ChatPort;
use u1z_core::conversation::Messenger;
use u1z_core::models::ModelGateway;
use u1z_core::transcript::MediaStore;

use super::{Base, Features};

/// Where a user's keys are, should an extra folder hold that user's own home.
const KEY_FOLDERS: [&str; 3] = ["~/.password-store", "~/.gnupg", "~/.ssh"];

pub fn workspace(base: &Base) -> Workspace {
    let moved = ["PASSWORD_STORE_DIR", "GNUPGHOME"].into_iter().filter_map(|name| base.settings.env.get(name));
    Workspace::new(base.folders.clone(), moved.chain(KEY_FOLDERS).map(|path| base.settings.resolve(Path::new(path))))
}

pub fn media(base: &Base) -> Arc<dyn MediaStore> {
    media_files(base)
}

pub fn viewer(base: &Base) -> Arc<dyn Viewer> {
    Arc::new(file_viewer(base))
}

pub fn scanner(base: &Base) -> Scanner {
    Scanner::new(base.settings.state("scans"), base.folders.clone())
}

pub fn wire(
    base: &Base,
    models: &Arc<dyn ModelGateway>,
    chat: &Arc<dyn ChatPort>,
    features: &mut Features,
) -> Arc<dyn Attachments> {
    let settings = base.settings.config.files;
    let media = media_files(base);
    features.listeners.push(media.clone());
    features.background.push(Box::pin(async move {
        media.sweep().await;
        std::future::pending().await
    }));
    let send_file = Arc::new(SendFile {
        workspace: workspace(base),
        outbox: base.outbox.clone(),
        redactor: base.redactor.clone(),
        limit: settings.send_mb,
    });
    features.tools.push(send_file.clone());
    features.tools.push(Arc::new(Messenger {
        members: base.members.clone(),
        conversations: base.database.clone(),
        files: send_file,
        outbox: base.outbox.clone(),
        words: base.words,
    }));
    let family_inbox = base.folders.documents().join(INBOX);
    features.controls.push(Arc::new(ShareButton { workspace: workspace(base), family_inbox, words: base.words }));
    let (http, clock) = (base.http.clone(), base.clock.clone());
    Arc::new(Receiver {
        downloader: Downloader { http, chat: chat.clone(), clock, limit: settings.receive_mb },
        workspace: workspace(base),
        viewer: file_viewer(base),
        scanner: scanner(base),
        models: models.clone(),
        words: base.words,
    })
}

fn file_viewer(base: &Base) -> FileViewer {
    FileViewer::new(base.settings.config.files.extractor(), media(base))
}

fn media_files(base: &Base) -> Arc<MediaFiles> {
    Arc::new(MediaFiles::new(base.settings.state("media"), base.database.clone()))
}
