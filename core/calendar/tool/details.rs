//! What `title`, `place`, `note` and `who` ask for, checked.

use super::args::{cleared, is_none};
use super::call::CalendarCall;
use crate::base::{MatchKey, Member};
use crate::calendar::ics::DetailsEdit;
use crate::tool::ToolError;

const LONGEST_TITLE: usize = 500;
const LONGEST_NOTE: usize = 1000;
const LONGEST_NAME: usize = 30;
const MOST_OTHERS: usize = 20;

pub fn details(call: &CalendarCall<'_>) -> Result<DetailsEdit, ToolError> {
    let args = call.args;
    for (name, text, most) in [
        ("title", &args.title, LONGEST_TITLE),
        ("place", &args.place, LONGEST_TITLE),
        ("note", &args.note, LONGEST_NOTE),
    ] {
        if text.as_ref().is_some_and(|text| text.chars().count() > most) {
            return Err(ToolError(format!("`{name}` can have at most {most} characters.")));
        }
    }
    let (members, others) = who(call, args.who.as_deref().unwrap_or_default())?;
    Ok(DetailsEdit {
        title: args.title.clone(),
        place: args.place.as_deref().map(cleared),
        note: args.note.as_deref().map(cleared),
        who: args.who.is_some().then_some(members),
        others,
    })
}

/// The members in their own order, and the names of anyone else.
fn who(call: &CalendarCall<'_>, names: &[String]) -> Result<(Vec<Member>, Vec<String>), ToolError> {
    let (mut members, mut going, mut others) = (call.members.all(), Vec::new(), Vec::<String>::new());
    for name in names.iter().map(|name| name.trim()).filter(|name| !name.is_empty() && !is_none(name)) {
        let key = MatchKey::of(name);
        // A wrong id or a name that two members share must not pass for somebody else's name.
        let is_id = key.0.trim_matches(['<', '@', '!', '>']).chars().all(|letter| letter.is_ascii_digit());
        let means_a_member = is_id || members.iter().any(|member| MatchKey::of(&member.name) == key);
        match call.members.called(name) {
            _ if key.means_me() => going.push(call.caller.member.id),
            _ if key.means_everyone() => going.extend(members.iter().map(|member| member.id)),
            Ok(member) => going.push(member.id),
            Err(error) if means_a_member => return Err(ToolError(format!("Not done: {error}"))),
            _ if name.contains(',') || name.chars().count() > LONGEST_NAME || others.len() == MOST_OTHERS => {
                let limits = format!("at most {MOST_OTHERS} names of {LONGEST_NAME} characters");
                return Err(ToolError(format!("`who` takes one name in each item, and {limits}.")));
            }
            _ if others.iter().any(|other| other == name) => {}
            _ => others.push(name.into()),
        }
    }
    members.retain(|member| going.contains(&member.id));
    Ok((members, others))
}
