//! A question as people see it: u1z's own sentence, a plain summary, then the exact action, which can hide nothing.

use std::fmt::Display;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::asked::{Approver, AskedQuestion};
use super::policy::Question;
use crate::base::Member;
use crate::base::text::{fitting, one_line, preview};
use crate::chat::{File, MESSAGE_LIMIT, Post, literal};
use crate::secrets::Redactor;
use crate::tool::{Instructions, ProposedAction, Refusal};
use crate::words::Words;

/// The whole question is one message, with room left for who answered.
const ROOM: usize = MESSAGE_LIMIT - 300;
const LONGEST_SENTENCES: usize = 800;
const LONGEST_NAME: usize = 32;
/// Shared among the summaries of one question.
const ROOM_FOR_SUMMARIES: usize = 800;
const LONGEST_SUMMARY: usize = 200;
const LONGEST_HEADLINE: usize = 60;
/// About a phone's screen, so that the sentence stays in sight of the buttons.
const MOST_LINES: usize = 25;
const LONGEST_ACTION: usize = 200_000;
/// The most blank space that is shown as it is.
const LONGEST_GAP: usize = 24;
/// It follows a symbol that is to be drawn in colour, as in 🗑️.
const EMOJI_STYLE: char = '\u{fe0f}';

/// One action of a question.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CardItem {
    sentences: Vec<String>,
    summary: Option<String>,
    pub action: String,
}

impl CardItem {
    /// # Errors
    /// It is more than a member can be expected to read.
    pub fn of(
        words: Words,
        questions: &[Question],
        proposed: &ProposedAction,
        redactor: &Redactor,
    ) -> Result<Self, Refusal> {
        let too_long = Refusal("It needs approval, but is too long to show to a member. Do less at once.".into());
        // Beside a question about memory, which is more exact, the one about deleting says nothing new.
        let is_telling = |question: &&Question| questions.len() == 1 || **question != Question::DeleteShared;
        let sentences: Vec<_> = questions.iter().filter(is_telling).map(|question| sentence(words, question)).collect();
        if sentences.concat().len() > LONGEST_SENTENCES || proposed.action.len() > LONGEST_ACTION {
            return Err(too_long);
        }
        let summary = proposed.summary.as_ref().map(|summary| plain(&redactor.redact(summary)));
        let item = Self { sentences, summary, action: redactor.redact(proposed.action.trim_end_matches('\n')) };
        // One line that nobody opened the file for could send a password away.
        let gives_password = questions.iter().any(|question| matches!(question, Question::UseSecrets(_)));
        if gives_password && !render(words, std::slice::from_ref(&item)).files.is_empty() {
            return Err(too_long);
        }
        Ok(item)
    }

    /// A few words by which to name it.
    pub fn headline(&self) -> String {
        literal(self.summary.as_ref().unwrap_or(&plain(&self.action)), LONGEST_HEADLINE)
    }
}

pub fn write(words: Words, asked: &AskedQuestion, items: &[CardItem]) -> Post {
    let mut card = render(words, items);
    if asked.approver == Approver::Adult {
        card.text = format!("{}\n{}", words.a_child_asks(name(&asked.requester)), card.text);
    }
    card
}

fn render(words: Words, items: &[CardItem]) -> Post {
    let width = LONGEST_SUMMARY.min(ROOM_FOR_SUMMARIES / items.len().max(1));
    let mut lines = Vec::new();
    for item in items {
        for sentence in &item.sentences {
            if !lines.contains(sentence) {
                lines.push(sentence.clone());
            }
        }
    }
    for summary in items.iter().filter_map(|item| item.summary.as_ref()) {
        let line = format!("- {}", literal(summary, width));
        if !lines.contains(&line) {
            lines.push(line);
        }
    }
    let heading = preview(&lines.join("\n"), ROOM - LONGEST_SUMMARY).into_owned();
    let actions: Vec<_> = items.iter().map(|item| visible(&item.action)).filter(|action| !action.is_empty()).collect();
    let action = actions.join("\n\n");
    let first_lines: String = action.split_inclusive('\n').take(MOST_LINES).collect();
    let shown = fitting(&first_lines, ROOM - heading.encode_utf16().count());
    if action.is_empty() {
        Post::text(heading)
    } else if shown.len() == action.len() {
        Post::text(format!("{heading}\n```\n{shown}\n```"))
    } else {
        let text = format!("{heading}\n```\n{}\n```\n{}", shown.trim_end(), words.action_continues());
        Post { files: vec![File { name: "action.txt".into(), bytes: action.into() }], ..Post::text(text) }
    }
}

pub fn name(member: &Member) -> String {
    literal(&plain(&member.name), LONGEST_NAME)
}

/// One line, without what could turn the text around or show as nothing.
fn plain(text: &str) -> String {
    one_line(text).nfc().filter(|character| *character == ' ' || !is_hidden(*character)).collect()
}

fn sentence(words: Words, question: &Question) -> String {
    match question {
        Question::Reach(hosts) => words.may_reach(listed(hosts)),
        Question::UseSecrets(names) => words.may_use_secrets(listed(names)),
        Question::WriteInstructions(Instructions::Skill) => words.may_change_skill(),
        Question::WriteInstructions(Instructions::HouseholdMemory) => words.may_write_household_memory(),
        Question::WriteInstructions(Instructions::Task) => words.may_schedule_task(),
        Question::SignIn(name) => words.may_sign_in(listed(&[name])),
        Question::DeleteShared => words.may_delete_shared(),
        Question::Errand => words.may_run_errand(),
        Question::Forget => words.may_forget(),
        Question::Disclose(to) => words.may_disclose(listed(to)),
        Question::Commit => words.may_commit(),
        Question::Operate(service) => words.may_operate(listed(&[service])),
    }
}

pub fn listed(names: &[impl Display]) -> String {
    let quoted = |name| format!("`{}`", visible(&format!("{name}")).replace(['`', '\n'], "�"));
    names.iter().map(quoted).collect::<Vec<_>>().join(", ")
}

/// Spells out whatever would end the code block, repaint a terminal, reorder the text, or show as nothing.
fn visible(action: &str) -> String {
    let mut shown = String::with_capacity(action.len());
    let mut characters = action.nfc().peekable();
    while let Some(character) = characters.next() {
        if is_blank(character) {
            let mut gap = String::from(character);
            gap.extend(std::iter::from_fn(|| characters.next_if(|next| is_blank(*next))));
            shown.push_str(&narrowed(gap));
        } else if character == EMOJI_STYLE && shown.ends_with(is_symbol) {
            shown.push(character);
        } else if is_hidden(character) || (character == '`' && shown.ends_with('`')) {
            shown.push_str(&format!("⟨U+{:04X}⟩", u32::from(character)));
        } else {
            shown.push(character);
        }
    }
    shown
}

fn narrowed(gap: String) -> String {
    match gap.matches('\n').count() {
        0..=3 if gap.len() <= LONGEST_GAP => gap,
        0 => format!(" ⟨␣×{}⟩ ", gap.len()),
        lines => format!("\n⟨↵×{lines} ␣×{}⟩ ", gap.len() - lines),
    }
}

fn is_symbol(character: char) -> bool {
    !(character.is_ascii() || character.is_alphanumeric() || is_hidden(character))
}

fn is_blank(character: char) -> bool {
    matches!(character, ' ' | '\t' | '\n')
}

fn is_hidden(character: char) -> bool {
    // Rust escapes what is unprintable or merely combines, but takes Hangul's fillers and the blank Braille for letters.
    !character.is_ascii_graphic() && character.escape_debug().len() > 1
        || matches!(character, '\u{115f}' | '\u{1160}' | '\u{2800}' | '\u{3164}' | '\u{ffa0}')
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chat::split;

    fn reach() -> [Question; 1] {
        [Question::Reach(vec!["a.test".parse().unwrap()])]
    }

    fn write(words: Words, questions: &[Question], action: &str) -> Result<Post, Refusal> {
        let item = CardItem::of(words, questions, &ProposedAction::new([], action), &Redactor::default())?;
        Ok(render(words, &[item]))
    }

    #[test]
    fn a_summary_is_one_plain_line_above_the_exact_action() {
        let proposed = ProposedAction::new([], "rm x").summarised("정리\n```\u{202e}**안전**");
        let item = CardItem::of(Words::English, &[Question::Commit], &proposed, &Redactor::default()).unwrap();
        let expected = [&Words::English.may_commit(), r"- 정리 \`\`\`\*\*안전\*\*", "```", "rm x", "```"];
        assert_eq!(render(Words::English, &[item]).text, expected.join("\n"));
    }

    #[test]
    fn an_action_cannot_disguise_itself() {
        let cases = [
            ("echo '우유 🥛' \"a\\b\" `date`\n\tls", "echo '우유 🥛' \"a\\b\" `date`\n\tls"),
            ("🗑\u{fe0f}\u{fe0f}a\u{fe0f}", "🗑\u{fe0f}⟨U+FE0F⟩a⟨U+FE0F⟩"),
            ("a\n```\n**안전해요**", "a\n`⟨U+0060⟩`\n**안전해요**"),
            ("rm x\r\u{1b}[2Kls", "rm x⟨U+000D⟩⟨U+001B⟩[2Kls"),
            ("a\u{202e}b\u{200b}\u{3164}\u{2028}\u{e0041}", "a⟨U+202E⟩b⟨U+200B⟩⟨U+3164⟩⟨U+2028⟩⟨U+E0041⟩"),
            (&format!("ls{}; rm x", " ".repeat(900)), "ls ⟨␣×900⟩ ; rm x"),
            (&format!("ls{}rm x", "\n ".repeat(90)), "ls\n⟨↵×90 ␣×90⟩ rm x"),
        ];
        for (action, expected) in cases {
            assert_eq!(visible(action), expected);
        }
    }

    #[test]
    fn a_long_action_says_so_and_comes_whole_as_a_file() {
        for action in ["가😀".repeat(2000), "a\n".repeat(100) + "b"] {
            let post = write(Words::English, &reach(), &action).unwrap();
            assert_eq!(split(&post.text, MESSAGE_LIMIT - 100).len(), 1);
            assert!(post.text.ends_with(&Words::English.action_continues()));
            assert_eq!(post.files[0].bytes, action.as_bytes());
        }
    }

    #[test]
    fn a_command_with_passwords_is_shown_whole_or_refused() {
        let secrets = [Question::UseSecrets(vec!["shop".into()])];
        assert!(write(Words::Korean, &secrets, &"a".repeat(1000)).is_ok_and(|post| post.files.is_empty()));
        assert!(write(Words::Korean, &secrets, &"a".repeat(2000)).is_err());
        assert!(write(Words::Korean, &reach(), &"a".repeat(LONGEST_ACTION + 1)).is_err());
    }
}
