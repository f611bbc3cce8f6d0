//! Fetching an attachment from the chat service.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use tokio::fs::File;
use tokio::io::{AsyncSeekExt, AsyncWriteExt};
use u1z_core::base::Clock;
use u1z_core::chat::{Attachment, ChatPort};

use super::Megabytes;
use crate::http::{self, Http};

const TRIES: u32 = 3;
const TIMEOUT: Duration = Duration::from_secs(120);
const PAUSE: Duration = Duration::from_secs(1);

pub struct Downloader {
    pub http: Http,
    pub chat: Arc<dyn ChatPort>,
    pub clock: Arc<dyn Clock>,
    pub limit: Megabytes,
}

impl Downloader {
    /// # Errors
    /// The kind is `FileTooLarge` if it is past the limit.
    pub(super) async fn download(&self, attachment: &Attachment, file: &mut File) -> io::Result<()> {
        self.check_size(attachment.bytes)?;
        let mut url = attachment.url.clone();
        for earlier_tries in 0..TRIES - 1 {
            match self.fetch(&url, file).await {
                Err(error) if error.kind() == io::ErrorKind::ConnectionAborted => {}
                done => return done,
            }
            self.clock.sleep(PAUSE * earlier_tries).await;
            // The link may have expired while u1z was off.
            url = self.chat.fresh_url(attachment).await.unwrap_or(url);
        }
        self.fetch(&url, file).await
    }

    async fn fetch(&self, url: &str, file: &mut File) -> io::Result<()> {
        let request = self.http.client().map_err(interrupted)?.get(url).timeout(TIMEOUT);
        let mut response = request.send().await.and_then(reqwest::Response::error_for_status).map_err(interrupted)?;
        file.rewind().await?;
        file.set_len(0).await?;
        let mut bytes = 0;
        while let Some(chunk) = response.chunk().await.map_err(interrupted)? {
            bytes += chunk.len() as u64;
            self.check_size(bytes)?;
            file.write_all(&chunk).await?;
        }
        file.flush().await
    }

    fn check_size(&self, bytes: u64) -> io::Result<()> {
        if bytes > self.limit.bytes() { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(()) }
    }
}

/// Without the link, which would let anyone fetch the file.
fn interrupted(error: reqwest::Error) -> io::Error {
    io::Error::new(io::ErrorKind::ConnectionAborted, http::cause(&error.without_url()))
}
