//! Which model fills each role, given the settings and the keys at hand.

use std::time::Duration;

use secrecy::SecretString;
use url::{Host, Url};

use super::known_models::{self, FLASH, FLASH_LITE, GPT, LUNA, TRANSCRIBE};
use super::settings::{Effort, ModelEntry, base_url};
use super::{Api, ModelSettings, Price, Role, Usd};

const MAX_OUTPUT: u64 = 32_768;
const TIMEOUT: Duration = Duration::from_secs(90);
/// A small computer takes minutes to read a long prompt.
const LOCAL_TIMEOUT: Duration = Duration::from_secs(600);
const RETRY_WAIT_MS: u16 = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Provider {
    OpenAi,
    Gemini,
    /// Any other OpenAI-compatible server.
    Other,
}

#[derive(Clone, Debug)]
pub struct Service {
    pub provider: Provider,
    pub url: Url,
    /// The variable that holds the key, and the key.
    pub key: Option<(String, SecretString)>,
}

#[derive(Clone, Debug)]
pub struct Model {
    pub name: String,
    pub service: Service,
    pub api: Api,
    /// Tokens that a request may hold.
    pub window: u64,
    pub max_output: u64,
    pub reasoning: Option<Effort>,
    pub price: Option<Price>,
    pub timeout: Duration,
    /// Takes its place if it is retired. Only a default model has one: the owner's choice is theirs to change.
    pub successor: Option<Box<Model>>,
}

#[derive(Debug)]
pub struct ModelRoles {
    /// In the order of [`Role`], or empty if there is no model at all.
    roles: Vec<Model>,
    transcribers: Vec<Model>,
    pub(super) retry_wait: Duration,
}

type Variables<'a> = &'a dyn Fn(&str) -> Option<&'a str>;

impl ModelRoles {
    /// # Errors
    /// A model that the settings name lacks its key, or an address is malformed. The text names the fix.
    pub fn new<'a>(settings: &ModelSettings, variables: Variables<'a>) -> Result<Self, String> {
        let model = |named: &ModelEntry| Model::new(named, settings, variables);
        // The named model, or else each of the defaults whose key is set.
        let candidates = |named: &Option<ModelEntry>, defaults: &[&str]| -> Result<Vec<Model>, String> {
            let keyed = defaults.iter().filter(|name| variables(Provider::of(name).key_variable()).is_some());
            match named {
                Some(named) => Ok(vec![model(named)?]),
                None => keyed.map(|name| Model::by_default(name, settings, variables)).collect(),
            }
        };
        let main = candidates(&settings.main, &[GPT])?;
        let light = candidates(&settings.light, &[FLASH])?;
        let tiny = candidates(&settings.tiny, &[LUNA, FLASH_LITE])?;
        // A role with no model of its own takes the nearest role's.
        let preferences = [[&main, &light, &tiny], [&light, &tiny, &main], [&tiny, &light, &main]];
        let mut transcribers = candidates(&settings.voice, &[TRANSCRIBE, FLASH])?;
        transcribers.iter_mut().for_each(|model| model.price_speech(settings.voice.as_ref()));
        Ok(Self {
            roles: preferences.iter().filter_map(|order| order.iter().find_map(|role| role.first())).cloned().collect(),
            transcribers,
            retry_wait: Duration::from_millis(settings.retry_wait_ms.unwrap_or(RETRY_WAIT_MS).into()),
        })
    }

    /// Those that turn speech into text.
    pub fn transcribers(&self) -> &[Model] {
        &self.transcribers
    }

    /// The role's own model, then those that stand in for it.
    pub fn chain(&self, role: Role) -> Vec<&Model> {
        let mut chain: Vec<&Model> = Vec::new();
        for model in self.roles.iter().skip(role as usize) {
            if !chain.iter().any(|other| other.is(model)) {
                chain.push(model);
            }
        }
        chain
    }
}

impl Model {
    fn new<'a>(named: &ModelEntry, settings: &ModelSettings, variables: Variables<'a>) -> Result<Self, String> {
        let service = Service::new(named, variables)?;
        let other = service.provider == Provider::Other;
        let known = known_models::find(&named.name).filter(|_| !other);
        let context = named.context.or(known.map(|known| known.context));
        let context = context.unwrap_or(if other { 32_768 } else { 128_000 });
        let max_output = match named.max_output {
            Some(tokens) => u64::from(tokens.get()).min(context / 2),
            None => MAX_OUTPUT.min(context / 8),
        };
        let usual_timeout = if service.is_local() { LOCAL_TIMEOUT } else { TIMEOUT };
        let usual_api = if service.provider == Provider::OpenAi { Api::Responses } else { Api::ChatCompletions };
        // A server at home that wants a key may be a relay to a paid one.
        let free = (service.is_local() && service.key.is_none()).then_some(Price::FREE);
        Ok(Self {
            name: named.name.clone(),
            api: named.api.unwrap_or(usual_api),
            window: context - max_output,
            max_output,
            reasoning: named.reasoning.or(known.map(|_| Effort::Low)),
            price: named.price.or(known.map(|known| known.price)).or(free),
            timeout: settings.timeout_seconds.map_or(usual_timeout, |limit| Duration::from_secs(limit.get().into())),
            service,
            successor: None,
        })
    }

    fn by_default<'a>(name: &str, settings: &ModelSettings, variables: Variables<'a>) -> Result<Self, String> {
        let model = Self::new(&ModelEntry { name: name.into(), ..ModelEntry::default() }, settings, variables)?;
        let successor = known_models::successor(name).map(|name| Self::by_default(name, settings, variables));
        Ok(Self { successor: successor.transpose()?.map(Box::new), ..model })
    }

    fn price_speech(&mut self, named: Option<&ModelEntry>) {
        let usual = match (self.service.provider, self.name.as_str()) {
            (Provider::OpenAi, TRANSCRIBE) => Some(Price::per_minute(Usd::dollars(0.0045))),
            // Its audio tokens cost twice what text does.
            (Provider::Gemini, FLASH) => Some(Price::tokens(1.0, 0.1, 3.0)),
            _ => self.price,
        };
        let given = named.and_then(|named| named.price_per_minute.map(Price::per_minute).or(named.price));
        self.price = given.or(usual);
    }

    pub fn is(&self, other: &Self) -> bool {
        self.name == other.name && self.service.url == other.service.url
    }

    pub fn is_free(&self) -> bool {
        self.price.is_some_and(|price| [price.input, price.output, price.minute] == [Usd(0); 3])
    }
}

impl Provider {
    fn of(model: &str) -> Self {
        if model.starts_with("gemini") { Self::Gemini } else { Self::OpenAi }
    }

    fn key_variable(self) -> &'static str {
        if self == Self::Gemini { "GEMINI_API_KEY" } else { "OPENAI_API_KEY" }
    }

    fn url<'a>(self, variables: Variables<'a>) -> Result<Url, String> {
        let (variable, usual) = match self {
            Self::Gemini => ("GEMINI_BASE_URL", "https://generativelanguage.googleapis.com/v1beta/openai"),
            Self::OpenAi | Self::Other => ("OPENAI_BASE_URL", "https://api.openai.com/v1"),
        };
        base_url(variables(variable).unwrap_or(usual)).map_err(|fix| format!("{variable} is not an address; {fix}"))
    }
}

impl Service {
    fn new<'a>(named: &ModelEntry, variables: Variables<'a>) -> Result<Self, String> {
        let (provider, url, usual_key) = match (&named.url, Provider::of(&named.name)) {
            (Some(url), _) => (Provider::Other, url.clone(), None),
            (None, provider) => (provider, provider.url(variables)?, Some(provider.key_variable())),
        };
        let key = |variable: &str| match variables(variable) {
            Some(key) if key.bytes().all(|byte| byte.is_ascii_graphic()) => Ok((variable.into(), key.into())),
            Some(_) => Err(format!("{variable} has a space or a stray character in it; copy the key again")),
            None => Err(format!(
                "config.toml names the model {}, but {variable} is not set; set it in .u1z/.env{}",
                named.name,
                if named.url.is_none() { ", or give the model the `url` of its server" } else { "" },
            )),
        };
        Ok(Self { provider, url, key: named.key.as_deref().or(usual_key).map(key).transpose()? })
    }

    /// What people call it.
    pub fn label(&self) -> &str {
        match self.provider {
            Provider::OpenAi => "OpenAI",
            Provider::Gemini => "Gemini",
            Provider::Other => &self.url[url::Position::BeforeHost..url::Position::AfterPort],
        }
    }

    /// Whether what is wrong with the key or credit of one is wrong with the other.
    pub fn is_same_account(&self, other: &Self) -> bool {
        self.url == other.url && self.key_variable() == other.key_variable()
    }

    pub fn key_variable(&self) -> Option<&str> {
        self.key.as_ref().map(|(variable, _)| variable.as_str())
    }

    /// Whether the household runs it, on this machine or its own network.
    fn is_local(&self) -> bool {
        let at_home = match self.url.host() {
            Some(Host::Ipv4(ip)) => {
                let tailnet = matches!(ip.octets(), [100, 64..128, ..]);
                ip.is_loopback() || ip.is_private() || ip.is_unspecified() || tailnet
            }
            Some(Host::Ipv6(ip)) => ip.is_loopback() || ip.is_unique_local(),
            Some(Host::Domain(name)) => {
                !name.contains('.')
                    || [".local", ".lan", ".internal", ".home.arpa"].iter().any(|end| name.ends_with(end))
            }
            None => false,
        };
        self.provider == Provider::Other && at_home
    }
}
