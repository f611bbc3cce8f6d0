//! What the models must do beside calling tools: see, read, listen, summarise and cache.

use anyhow::ensure;
use u1z_core::base::ConversationId;
use u1z_core::base::text::preview;
use u1z_core::models::{ModelGateway, Purpose, Recording, Request, Role};
use u1z_core::transcript::{Entry, MediaKind};

use super::Trial;
use crate::wiring::{self, Features};

pub(super) const PICTURE: &[u8] = include_bytes!("samples/number.png");
const PDF: &[u8] = include_bytes!("samples/number.pdf");
/// A synthetic voice: "Please buy milk and apples tomorrow."
const VOICE: &[u8] = include_bytes!("samples/milk.ogg");
const CONVERSATION: ConversationId = ConversationId(0);
const PURPOSE: Purpose = Purpose::Conversation(CONVERSATION);

impl Trial {
    pub(super) async fn try_abilities(&mut self) -> anyhow::Result<()> {
        let words = self.words;
        let models = wiring::models::wire(&self.home.base, &mut Features::default())?;
        self.check("cache", &words.live_cache(), Self::has_cached).await?;
        self.check("summary", &words.live_summary_check(), Self::summarises).await?;
        let picture = async |trial: &Self| trial.reads(&*models, MediaKind::Png, PICTURE, "4827").await;
        self.check("picture", &words.live_picture(), picture).await?;
        let pdf = async |trial: &Self| trial.reads(&*models, MediaKind::Pdf, PDF, "6135").await;
        self.check("pdf", &words.live_pdf(), pdf).await?;
        if wiring::models::model_roles(&self.home.base.settings)?.transcribers().is_empty() {
            self.skip("voice");
            return Ok(());
        }
        self.check("voice", &words.live_voice(), async |trial| trial.listens(&*models).await).await
    }

    async fn has_cached(&self) -> anyhow::Result<()> {
        ensure!(self.home.spent(None).await?.cached > 0, self.words.live_nothing_cached());
        Ok(())
    }

    /// The fact is only mentioned, so it reaches memory by the summary or not at all.
    async fn summarises(&self) -> anyhow::Result<()> {
        self.home.run(&["chat", "따로 적지는 말고 듣기만 해. 다음 가족 여행은 강릉으로 정했어."]).await?;
        let before = self.home.run(&["chat", "/memory"]).await?;
        self.home.run(&["chat", "/new"]).await?;
        let memory = self.home.run(&["chat", "/memory"]).await?;
        ensure!(memory != before && memory.contains("강릉"), self.words.live_not_stored("강릉", preview(&memory, 160)));
        Ok(())
    }

    async fn reads(
        &self,
        models: &dyn ModelGateway,
        kind: MediaKind,
        bytes: &[u8],
        number: &str,
    ) -> anyhow::Result<()> {
        let name = if kind == MediaKind::Pdf { "number.pdf" } else { "number.png" };
        let media = wiring::files::media(&self.home.base).keep(CONVERSATION, name, kind, bytes.into()).await?;
        let question = Entry::outside("이 파일에 적힌 숫자만 답해 줘.", vec![media]);
        let answer =
            models.ask(Role::Main, PURPOSE, &Request { entries: vec![&question], ..Request::default() }).await?;
        ensure!(answer.stand_in.is_none(), self.words.live_stood_in(answer.stand_in.unwrap_or_default()));
        ensure!(answer.reply.text.contains(number), self.words.live_wrong_answer(preview(&answer.reply.text, 160)));
        Ok(())
    }

    async fn listens(&self, models: &dyn ModelGateway) -> anyhow::Result<()> {
        let recording = Recording { name: "voice-message.ogg".into(), bytes: VOICE.into() };
        let heard = models.transcribe(PURPOSE, &recording).await?.to_lowercase();
        let understood = ["milk", "apple", "우유", "밀크"].iter().any(|word| heard.contains(word));
        ensure!(understood, self.words.live_wrong_answer(preview(&heard, 160)));
        Ok(())
    }
}
