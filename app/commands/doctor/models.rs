//! Checking each key and model, by the services' free lists.

use futures::future::join_all;
use u1z_adapters::llm::Listing;
use u1z_core::models::{LlmError, Model, ModelRoles, ModelSettings, Provider, Role, Service};

use super::{Checks, Finding, Status, now};
use crate::wiring;

const KEY: &str = "key";
const MODEL: &str = "model";

impl Checks {
    /// The main job needs one of the models that can hold a conversation.
    pub(super) async fn models(&self) -> Vec<Finding> {
        let model_roles = match wiring::models::model_roles(&self.settings) {
            Ok(model_roles) => model_roles,
            Err(mistake) => return vec![Status::Failed.of(MODEL, mistake).needed()],
        };
        let (talkers, services) = (model_roles.chain(Role::Main), by_service(&model_roles));
        if talkers.is_empty() {
            return vec![Status::Failed.of(MODEL, self.words.no_model_yet()).needed()];
        }
        let listings = join_all(services.iter().map(|models| self.listing(&models[0].service))).await;
        let (mut findings, mut can_talk) = (Vec::new(), false);
        for (models, (key, listing)) in services.iter().zip(listings) {
            let key_works = key.status.works();
            findings.push(key);
            for model in models {
                let finding = listing.as_ref().map(|listing| self.model(model, listing));
                let works = finding.as_ref().map_or(key_works, |finding| finding.status.works());
                can_talk |= works && talkers.iter().any(|talker| talker.is(model));
                findings.extend(finding);
            }
        }
        findings.into_iter().map(|finding| if can_talk { finding } else { finding.needed() }).collect()
    }

    /// The key of OpenAI or Gemini in `variable`, whatever models the settings name.
    pub async fn model_key(&self, variable: &str) -> Finding {
        let only_this = |name: &str| self.settings.env.get(name).filter(|_| name == variable || name.ends_with("_URL"));
        let model_roles = match ModelRoles::new(&ModelSettings::default(), &only_this) {
            Ok(model_roles) => model_roles,
            Err(mistake) => return Status::Failed.of(KEY, mistake),
        };
        match model_roles.chain(Role::Main).first() {
            Some(model) => self.listing(&model.service).await.0,
            None => Status::Off.of(KEY, self.words.no_model_yet()),
        }
    }

    /// How the service and its key stand, and its models if it told them.
    pub async fn listing(&self, service: &Service) -> (Finding, Option<Listing>) {
        let (words, name) = (self.words, service.label());
        let Ok(answer) = self.in_time(KEY, Listing::of(service, &self.http)).await else {
            return (self.unreachable(KEY, name, LlmError::TimedOut), None);
        };
        let finding = match (&answer, &service.key) {
            (Ok(listing), _) => {
                self.note_time(listing.read_at);
                Status::Ok.of(KEY, words.service_answers(name))
            }
            (Err(LlmError::BadKey), Some((variable, _))) => Status::Failed.of(KEY, words.key_refused(name, variable)),
            (Err(LlmError::BadKey), None) => Status::Failed.of(KEY, words.service_wants_key(name)),
            (Err(LlmError::NoCredit), _) => Status::Failed.of(KEY, words.account_is_spent(name)),
            (Err(LlmError::Unavailable(cause)), _) => self.unreachable(KEY, name, cause),
            // A restricted key, or a small server, may answer questions and yet list nothing.
            (Err(cause), _) => Status::Warning.of(KEY, words.no_listing(name, cause)),
        };
        (finding, answer.ok())
    }

    fn model(&self, Model { name, service, successor, .. }: &Model, listing: &Listing) -> Finding {
        let words = self.words;
        let is_served = |name: &str| {
            listing.find(name).is_some_and(|listed| listed.shutdown_date.is_none_or(|day| day >= now().date_naive()))
        };
        if let Some(successor) = successor.as_ref().filter(|successor| !is_served(name) && is_served(&successor.name)) {
            return Status::Warning.of(MODEL, words.successor_takes_over(name, &successor.name));
        }
        match listing.find(name).map(|listed| listed.shutdown_date) {
            Some(None) => Status::Ok.of(MODEL, name),
            Some(Some(day)) if day < now().date_naive() => Status::Failed.of(MODEL, words.model_shuts_down(name, day)),
            Some(Some(day)) => Status::Warning.of(MODEL, words.model_shuts_down(name, day)),
            // llama.cpp, for one, answers to any name.
            None if service.provider == Provider::Other && !listing.models.is_empty() => {
                Status::Warning.of(MODEL, words.model_not_listed(name, service.label()))
            }
            None => Status::Failed.of(MODEL, words.model_not_listed(name, service.label())),
        }
    }
}

/// Every model once, in a group for each address and key.
fn by_service(model_roles: &ModelRoles) -> Vec<Vec<&Model>> {
    let mut groups: Vec<Vec<&Model>> = Vec::new();
    for model in model_roles.chain(Role::Main).into_iter().chain(model_roles.transcribers()) {
        match groups.iter_mut().find(|group| group[0].service.is_same_account(&model.service)) {
            Some(group) if group.iter().any(|other| other.is(model)) => {}
            Some(group) => group.push(model),
            None => groups.push(vec![model]),
        }
    }
    groups
}
