//! An .ics file at an address that is as secret as a password.

use async_trait::async_trait;
use chrono::{DateTime, Utc};
use chrono_tz::Tz;
use secrecy::{ExposeSecret, SecretString};
use u1z_core::calendar::{EventOwner, EventToStore, Feed, LARGEST_FILE, read_feed};

use super::dav::TIMEOUT;
use crate::blocking;
use crate::http::{Http, body, cause};

pub struct IcsFeed {
    http: Http,
    url: SecretString,
}

impl IcsFeed {
    pub fn new(http: Http, url: SecretString) -> Self {
        Self { http, url }
    }
}

#[async_trait]
impl Feed for IcsFeed {
    async fn fetch(&self, owner: EventOwner, zone: Tz, now: DateTime<Utc>) -> Result<Vec<EventToStore>, String> {
        let request = async { self.http.client()?.get(self.url.expose_secret()).timeout(TIMEOUT).send().await };
        let response = request.await.map_err(|error| cause(&error.without_url()))?;
        if !response.status().is_success() {
            return Err(format!("HTTP {}", response.status()));
        }
        let file = body(response, LARGEST_FILE).await?;
        blocking(move || read_feed(&file, &owner, zone, now)).await.map_err(|error| error.to_string())
    }
}
