//! The list of skills: SKILLS.md, and the skill folders that it doesn't name.

use crate::base::text::preview;

/// The most that the Agent Skills format allows.
const DESCRIPTION_LIMIT: usize = 1024;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Skill {
    /// The folder's name, by which the model finds it.
    name: String,
    description: String,
}

impl Skill {
    /// `None` unless `text`, the folder's SKILL.md, begins with front matter that describes it.
    pub fn described(folder: &str, text: &str) -> Option<Self> {
        let mut lines = text.lines().map(str::trim_end);
        lines.next().filter(|first| *first == "---")?;
        let mut matter = lines.take_while(|line| *line != "---");
        let first = matter.find_map(|line| line.strip_prefix("description:"))?.trim();
        // YAML carries a value on over indented lines, after `>` or `|` or without either.
        let more = matter.take_while(|line| line.is_empty() || line.starts_with([' ', '\t']));
        let parts = (!first.starts_with(['>', '|'])).then_some(first).into_iter().chain(more);
        let value = parts.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ");
        let unquoted = ['"', '\''].into_iter().find_map(|quote| value.strip_prefix(quote)?.strip_suffix(quote));
        let description = preview(unquoted.unwrap_or(&value), DESCRIPTION_LIMIT).into_owned();
        (!description.is_empty()).then(|| Self { name: folder.into(), description })
    }
}

/// `written` is SKILLS.md.
pub fn list_skills(written: &str, skills: &[Skill]) -> String {
    let unlisted = skills.iter().filter(|skill| !written.lines().any(|line| lists(line, &skill.name)));
    unlisted.fold(written.trim().to_owned(), |index, skill| format!("{index}\n- {}: {}", skill.name, skill.description))
}

/// Whether the line begins with that name, in any Markdown, or links to its file. A passing mention is no entry.
fn lists(line: &str, name: &str) -> bool {
    let in_name = |letter: char| letter.is_alphanumeric() || "_-".contains(letter);
    let entry = line.trim_start_matches(|letter: char| !letter.is_alphabetic());
    entry.strip_prefix(name).is_some_and(|rest| !rest.starts_with(in_name))
        || line.split_once(&format!("{name}/SKILL.md")).is_some_and(|(before, _)| !before.ends_with(in_name))
}
