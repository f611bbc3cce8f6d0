//! One real use of each service that is set up.

use anyhow::{Context, anyhow, ensure};
use u1z_adapters::discord::Discord;
use u1z_core::base::{Address, UserId};
use u1z_core::calendar::{CalendarServer, named_calendars};
use u1z_core::chat::{ChatPort, Delivery, File, Post};
use u1z_core::weather::{Coordinates, Forecaster};

use super::Trial;
use super::abilities::PICTURE;
use crate::commands::doctor::Checks;
use crate::settings::Settings;
use crate::wiring;

impl Trial {
    pub(super) async fn try_services(&mut self) -> anyhow::Result<()> {
        let words = self.words;
        match wiring::discord::wire(&self.home.base)? {
            Some(discord) => self.check("discord", &words.live_discord(), async |it| it.posts(&discord).await).await?,
            None => self.skip("discord"),
        }
        match wiring::web::tavily(&self.home.real, &self.home.base.http)? {
            Some(tavily) => {
                let search = async |_: &Self| {
                    ensure!(tavily.count_results("서울 날씨").await? > 0, words.live_nothing_found());
                    Ok(())
                };
                self.check("search", &words.live_search(), search).await?;
            }
            None => self.skip("search"),
        }
        self.check("weather", &words.live_weather(), Self::fetches_weather).await?;
        match wiring::calendar::server(&self.home.real)? {
            Some(server) => {
                self.check("calendar", &words.live_calendar(), async |it| it.writes(&*server).await).await?
            }
            None => self.skip("calendar"),
        }
        Ok(())
    }

    async fn posts(&self, discord: &Discord) -> anyhow::Result<()> {
        let to = Address::Member(self.owner().await?);
        let stamp = self.home.base.clock.now().timestamp();
        let delivery = |step| Delivery { nonce: format!("{step}{stamp}"), retry: false, previous: None };
        let sent = discord.send(to, &Post::text(self.words.live_first_post()), &delivery("post")).await?;
        discord.edit(sent, &Post::text(self.words.live_edited_post())).await?;
        let files = vec![File { name: "u1z.png".into(), bytes: PICTURE.into() }];
        let uploaded = discord.send(to, &Post { files, ..Post::default() }, &delivery("file")).await?;
        ensure!(!uploaded.file_left_out, self.words.live_upload_refused());
        Ok(())
    }

    async fn owner(&self) -> anyhow::Result<UserId> {
        if let Some(first) = self.home.real.env.list("U1Z_MEMBERS")?.first() {
            return Ok(*first);
        }
        let (_, profile) = Checks::new(Settings::load()?).bot().await.map_err(|finding| anyhow!(finding.message))?;
        Ok(profile.owner.context("Discord names no owner of the bot; set U1Z_MEMBERS")?.id)
    }

    async fn fetches_weather(&self) -> anyhow::Result<()> {
        let service = wiring::weather::service(&self.home.real, &self.home.base.http)?;
        let seoul = Coordinates::new(37.57, 126.98).expect("Seoul is on Earth");
        service.forecast(seoul, None).await.map_err(anyhow::Error::msg)?;
        service.dust(seoul, None).await.map_err(anyhow::Error::msg)?;
        Ok(())
    }

    async fn writes(&self, server: &dyn CalendarServer) -> anyhow::Result<()> {
        let now = self.home.base.clock.now().format("%Y%m%dT%H%M%SZ");
        let uid = format!("trial-{now}@u1z");
        // Long past, so that it is in nobody's way should removing it fail.
        let event = format!(
            "BEGIN:VCALENDAR\r\nVERSION:2.0\r\nPRODID:-//u1z//EN\r\nBEGIN:VEVENT\r\nUID:{uid}\r\nDTSTAMP:{now}\r\n\
             DTSTART:20200101T030000Z\r\nDTEND:20200101T040000Z\r\nSUMMARY:u1z doctor\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n"
        );
        let all = server.calendars().await?;
        let chosen = named_calendars(all.clone(), &self.home.real.config.calendar.caldav_calendars)?;
        let calendar = chosen.first().or(all.iter().find(|calendar| calendar.is_default)).or(all.first());
        let calendar = calendar.context(self.words.live_no_calendar())?;
        let created = server.create(&calendar.href, &uid, &event).await?;
        // A server may give no ETag until the event is read.
        let (stored, _) = server.fetch(&[created.href]).await?.pop().context(self.words.live_event_missing())?;
        Ok(server.delete(&stored).await?)
    }
}
