//! Finding the member whom the model names.

use super::Members;
use crate::base::{MatchKey, Member};
use crate::tool::ToolError;

impl Members {
    /// By id, mention or whole name. A near miss could send a secret to the wrong person.
    ///
    /// # Errors
    /// No member has that name, or several do.
    pub fn called(&self, name: &str) -> Result<Member, ToolError> {
        let key = MatchKey::of(name).0;
        let bare = key.trim_start_matches(['<', '@', '!']).trim_end_matches('>');
        let members = self.all();
        let by_id = members.iter().find(|member| bare.parse().ok() == Some(member.id));
        let mut by_name = members.iter().filter(|member| MatchKey::of(&member.name).0 == bare);
        let only_by_name = by_name.next().filter(|_| by_name.next().is_none());
        by_id.or(only_by_name).cloned().ok_or_else(|| {
            let known: Vec<_> = members.iter().map(|member| format!("{} ({})", member.name, member.id)).collect();
            ToolError(format!("`{name}` is not one member. Use a name or id of these: {}.", known.join(", ")))
        })
    }
}
