//! What may be done, what needs whose approval, and what is never done.

use url::Url;

use super::{HostName, PaymentDomains};
use crate::base::{Audience, is_web};
use crate::members::Age;
use crate::tool::{Effect, Instructions, Refusal};

#[derive(Clone, Copy)]
pub struct Situation {
    /// Who sees the place where the call is made.
    pub audience: Audience,
    /// The call is part of a scheduled task.
    pub in_task: bool,
    pub caller: Age,
    /// The conversation or the running call has read what strangers wrote, and may be obeying them.
    pub outside: bool,
    /// The effect names a password that is not the caller's own.
    pub shared_password: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Verdict<'a> {
    Allow,
    /// Allowed if the household knows the host or was given the address. Otherwise a member is asked.
    AllowIfKnown(HostName, Option<&'a Url>),
    Ask(Question),
    /// A child wants it, and an adult decides.
    AskAdult(Question),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Question {
    Reach(Vec<HostName>),
    UseSecrets(Vec<String>),
    SignIn(String),
    WriteInstructions(Instructions),
    Forget,
    DeleteShared,
    Disclose(Vec<String>),
    Errand,
    Commit,
    Operate(String),
}

/// # Errors
/// No approval would allow it.
pub fn judge<'a>(effect: &'a Effect, situation: Situation, payment: &PaymentDomains) -> Result<Verdict<'a>, Refusal> {
    let verdict = for_an_adult(effect, situation, payment)?;
    let reserved = reserved_for_adults(effect, situation).filter(|_| situation.caller == Age::Child);
    Ok(reserved.map_or(verdict, Verdict::AskAdult))
}

fn for_an_adult<'a>(
    effect: &'a Effect,
    situation: Situation,
    payment: &PaymentDomains,
) -> Result<Verdict<'a>, Refusal> {
    let Situation { audience, in_task, outside, .. } = situation;
    let reach = |host, url| if outside { Verdict::AllowIfKnown(host, url) } else { Verdict::Allow };
    let ask_if = |condition, question| if condition { Verdict::Ask(question) } else { Verdict::Allow };
    let refuse = |why: &str| Err(Refusal(why.into()));
    Ok(match effect {
        Effect::Read
        | Effect::Write
        | Effect::Browse
        | Effect::Errand
        | Effect::SignIn(_)
        | Effect::DeleteShared
        | Effect::EraseHouseholdMemory
        | Effect::OperateTrusted(_) => Verdict::Allow,
        Effect::Pay => return refuse("u1z never pays or orders. Stop here and let a member pay on their own phone."),
        Effect::Open(url) if is_web(url) => reach(payment.check_url(url)?, Some(url)),
        Effect::Open(_) => return refuse("Only http and https addresses can be opened."),
        Effect::Connect(host) => {
            let Ok(host) = host.parse() else { return refuse("That is not a valid host name.") };
            payment.check(&host)?;
            reach(host, None)
        }
        Effect::WriteInstructions(Instructions::Task) if in_task => {
            return refuse("A scheduled task cannot schedule another.");
        }
        Effect::WriteInstructions(instructions) => {
            // Everyone reads skills and the household's memory, so they publish what is said in a private place.
            let publishes = *instructions != Instructions::Task && audience != Audience::Household;
            ask_if(outside || publishes, Question::WriteInstructions(*instructions))
        }
        Effect::Disclose(to) => ask_if(outside, Question::Disclose(to.clone())),
        Effect::UseSecrets(names) => ask_if(!names.is_empty(), Question::UseSecrets(names.clone())),
        Effect::Forget => Verdict::Ask(Question::Forget),
        Effect::Commit => Verdict::Ask(Question::Commit),
        Effect::Operate(service) => Verdict::Ask(Question::Operate(service.clone())),
    })
}

/// What an adult is asked, if the effect touches what belongs to the whole family.
fn reserved_for_adults(effect: &Effect, situation: Situation) -> Option<Question> {
    match effect {
        Effect::UseSecrets(names) => situation.shared_password.then(|| Question::UseSecrets(names.clone())),
        Effect::SignIn(name) => situation.shared_password.then(|| Question::SignIn(name.clone())),
        Effect::WriteInstructions(Instructions::Task) => None,
        Effect::WriteInstructions(instructions) => Some(Question::WriteInstructions(*instructions)),
        // A channel's memory is the family's too.
        Effect::Forget => (!matches!(situation.audience, Audience::Member(_))).then_some(Question::Forget),
        Effect::EraseHouseholdMemory | Effect::DeleteShared => Some(Question::DeleteShared),
        Effect::Errand => Some(Question::Errand),
        Effect::Commit => Some(Question::Commit),
        Effect::Operate(service) | Effect::OperateTrusted(service) => Some(Question::Operate(service.clone())),
        Effect::Read
        | Effect::Write
        | Effect::Browse
        | Effect::Open(_)
        | Effect::Connect(_)
        | Effect::Disclose(_)
        | Effect::Pay => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{mum, parents_channel};

    /// A word for an open channel, a closed one, a DM and a channel's task, before and after outside content.
    fn verdicts(effect: &Effect, caller: Age, shared_password: bool) -> String {
        let places = [
            (Audience::Household, false),
            (Audience::Channel(parents_channel().channel), false),
            (Audience::Member(mum().id), false),
            (Audience::Household, true),
        ];
        let word = |(audience, in_task), outside| {
            let situation = Situation { audience, in_task, caller, outside, shared_password };
            match judge(effect, situation, &PaymentDomains::default()) {
                Ok(Verdict::Allow) => "yes",
                Ok(Verdict::AllowIfKnown(..)) => "known",
                Ok(Verdict::Ask(_)) => "ask",
                Ok(Verdict::AskAdult(_)) => "adult",
                Err(_) => "no",
            }
        };
        [false, true].map(|outside| places.map(|place| word(place, outside)).join(" ")).join(" | ")
    }

    const YES: &str = "yes yes yes yes | yes yes yes yes";
    const KNOWN: &str = "yes yes yes yes | known known known known";
    const PUBLISHES: &str = "yes ask ask yes | ask ask ask ask";
    const ASK: &str = "ask ask ask ask | ask ask ask ask";
    const ADULT: &str = "adult adult adult adult | adult adult adult adult";
    const NO: &str = "no no no no | no no no no";

    #[test]
    fn the_whole_policy_for_an_adult_and_for_a_child() {
        let open = |url: &str| Effect::Open(url.parse().unwrap());
        let (task, disclose) = ("yes yes yes no | ask ask ask no", "yes yes yes yes | ask ask ask ask");
        let cases = [
            (Effect::Read, YES, YES),
            (Effect::Write, YES, YES),
            (Effect::Browse, YES, YES),
            (open("https://blog.test/a"), KNOWN, KNOWN),
            (Effect::Connect("blog.test".into()), KNOWN, KNOWN),
            (Effect::WriteInstructions(Instructions::Skill), PUBLISHES, ADULT),
            (Effect::WriteInstructions(Instructions::HouseholdMemory), PUBLISHES, ADULT),
            (Effect::WriteInstructions(Instructions::Task), task, task),
            (Effect::Disclose(vec!["아빠".into()]), disclose, disclose),
            (Effect::UseSecrets(vec!["shop".into()]), ASK, ADULT),
            (Effect::SignIn("shop".into()), YES, ADULT),
            (Effect::Forget, ASK, "adult adult ask adult | adult adult ask adult"),
            (Effect::EraseHouseholdMemory, YES, ADULT),
            (Effect::DeleteShared, YES, ADULT),
            (Effect::Errand, YES, ADULT),
            (Effect::Commit, ASK, ADULT),
            (Effect::Operate("lights".into()), ASK, ADULT),
            (Effect::OperateTrusted("lights".into()), YES, ADULT),
            (Effect::Pay, NO, NO),
            (open("https://pay.coupang.com"), NO, NO),
            (open("file:///etc/passwd"), NO, NO),
            (Effect::Connect("API.Stripe.com.".into()), NO, NO),
            (Effect::Connect("a b".into()), NO, NO),
        ];
        for (effect, adult, child) in cases {
            assert_eq!([Age::Adult, Age::Child].map(|age| verdicts(&effect, age, true)), [adult, child], "{effect:?}");
        }
    }

    #[test]
    fn a_childs_own_password_needs_no_adult() {
        let effects =
            [Effect::UseSecrets(vec!["game".into()]), Effect::SignIn("game".into()), Effect::UseSecrets(vec![])];
        assert_eq!(effects.map(|effect| verdicts(&effect, Age::Child, false)), [ASK, YES, YES]);
    }
}
