//! What may be done, what needs a member's approval, and what is never done.

use url::Url;

use super::{HostName, PaymentDomains};
use crate::base::{Place, is_web};
use crate::tool::{Effect, Instructions, Refusal};

#[derive(Clone, Copy)]
pub struct PolicyContext {
    pub place: Place,
    /// The conversation or the running call has read what strangers wrote, and may be obeying them.
    pub outside: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Verdict<'a> {
    Allow,
    /// Allowed if the household knows the host or was given the address. Otherwise a member is asked.
    AllowIfKnown(HostName, Option<&'a Url>),
    Ask(Question),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Question {
    Reach(Vec<HostName>),
    UseSecrets(Vec<String>),
    WriteInstructions(Instructions),
    Forget,
    Disclose(Vec<String>),
    Commit,
    Operate(String),
}

/// # Errors
/// No approval would allow it.
pub fn judge<'a>(
    effect: &'a Effect,
    situation: PolicyContext,
    payment: &PaymentDomains,
) -> Result<Verdict<'a>, Refusal> {
    let PolicyContext { place, outside } = situation;
    let reach = |host, url| if outside { Verdict::AllowIfKnown(host, url) } else { Verdict::Allow };
    let refuse = |why: &str| Err(Refusal(why.into()));
    Ok(match effect {
        Effect::Read | Effect::Write | Effect::Browse => Verdict::Allow,
        Effect::Pay => return refuse("u1z never pays or orders. Stop here and let a member pay on their own phone."),
        Effect::Open(url) if is_web(url) => reach(payment.check_url(url)?, Some(url)),
        Effect::Open(_) => return refuse("Only http and https addresses can be opened."),
        Effect::Connect(host) => {
            let Ok(host) = host.parse() else { return refuse("That is not a valid host name.") };
            payment.check(&host)?;
            reach(host, None)
        }
        Effect::WriteInstructions(Instructions::Task) if place.is_job() => {
            return refuse("A scheduled task cannot schedule another.");
        }
        Effect::WriteInstructions(orders) => {
            // Everyone reads skills and the household's memory, so from a DM they would publish what is private.
            let publishes = *orders != Instructions::Task && place.scope.member().is_some();
            if outside || publishes { Verdict::Ask(Question::WriteInstructions(*orders)) } else { Verdict::Allow }
        }
        Effect::UseSecrets(names) if names.is_empty() => Verdict::Allow,
        Effect::UseSecrets(names) => Verdict::Ask(Question::UseSecrets(names.clone())),
        Effect::Forget => Verdict::Ask(Question::Forget),
        Effect::Disclose(to) if outside => Verdict::Ask(Question::Disclose(to.clone())),
        Effect::Disclose(_)
        | Effect::EraseHouseholdMemory
        | Effect::DeleteShared
        | Effect::Errand
        | Effect::SignIn(_) => Verdict::Allow,
        Effect::Commit => Verdict::Ask(Question::Commit),
        Effect::Operate(service) => Verdict::Ask(Question::Operate(service.clone())),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::ChannelId;
    use crate::testing::{dm, family_channel, mum};

    /// A word for a channel, a DM and a channel's task, before and after outside content.
    fn verdicts(effect: &Effect) -> String {
        let places = [family_channel(), dm(&mum()), Place { channel: ChannelId::Job(1), ..family_channel() }];
        let word = |place, outside| match judge(effect, PolicyContext { place, outside }, &PaymentDomains::default()) {
            Ok(Verdict::Allow) => "yes",
            Ok(Verdict::AllowIfKnown(..)) => "known",
            Ok(Verdict::Ask(_)) => "ask",
            Err(_) => "no",
        };
        [false, true].map(|outside| places.map(|place| word(place, outside)).join(" ")).join(" | ")
    }

    #[test]
    fn the_whole_policy() {
        let open = |url: &str| Effect::Open(url.parse().unwrap());
        let cases = [
            (Effect::Read, "yes yes yes | yes yes yes"),
            (Effect::Write, "yes yes yes | yes yes yes"),
            (Effect::Browse, "yes yes yes | yes yes yes"),
            (open("https://blog.test/a"), "yes yes yes | known known known"),
            (Effect::Connect("blog.test".into()), "yes yes yes | known known known"),
            (Effect::WriteInstructions(Instructions::Skill), "yes ask yes | ask ask ask"),
            (Effect::WriteInstructions(Instructions::HouseholdMemory), "yes ask yes | ask ask ask"),
            (Effect::WriteInstructions(Instructions::Task), "yes yes no | ask ask no"),
            (Effect::UseSecrets(vec![]), "yes yes yes | yes yes yes"),
            (Effect::UseSecrets(vec!["shop".into()]), "ask ask ask | ask ask ask"),
            (Effect::Forget, "ask ask ask | ask ask ask"),
            (Effect::Commit, "ask ask ask | ask ask ask"),
            (Effect::Operate("lights".into()), "ask ask ask | ask ask ask"),
            (Effect::Pay, "no no no | no no no"),
            (open("https://pay.coupang.com"), "no no no | no no no"),
            (open("file:///etc/passwd"), "no no no | no no no"),
            (Effect::Connect("API.Stripe.com.".into()), "no no no | no no no"),
            (Effect::Connect("a b".into()), "no no no | no no no"),
        ];
        for (effect, expected) in cases {
            assert_eq!(verdicts(&effect), expected, "{effect:?}");
        }
    }
}
