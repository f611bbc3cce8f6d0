//! The welcome, which `/help` also shows.

use crate::chat::CommandSpec;
use crate::words::Words;

/// Anyone can give these, but they mean little to a parent.
const TECHNICAL_COMMANDS: [&str; 2] = ["sites", "sysprompt"];

pub struct Guide {
    /// The names of those that are set up.
    pub tools: Vec<String>,
    /// Those of the other features.
    pub commands: Vec<CommandSpec>,
    pub words: Words,
}

impl Guide {
    pub(super) fn text(&self, own_commands: &[CommandSpec], is_owner: bool) -> String {
        let words = self.words;
        let examples = [
            ("list", words.try_list()),
            ("schedule", words.try_reminder()),
            ("calendar", words.try_calendar()),
            ("weather", words.try_weather()),
            ("search_doc", words.try_documents()),
            ("web_search", words.try_web()),
            ("analyze_youtube", words.try_youtube()),
            ("browser", words.try_errand()),
        ];
        let offered = examples.iter().filter(|(tool, _)| self.tools.iter().any(|name| name == tool));
        let examples: Vec<_> = offered.map(|(_, example)| format!("- {example}")).collect();
        let commands = self.commands.iter().chain(own_commands);
        let commands = commands.filter(|command| is_owner || !TECHNICAL_COMMANDS.contains(&command.name));
        let commands: Vec<_> = commands.map(|it| format!("- `/{}` {}", it.name, it.description)).collect();
        words.welcome(examples.join("\n"), commands.join("\n"))
    }
}
