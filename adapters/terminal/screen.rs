//! Printing, above the line that is being typed if there is one.

use std::io::{IsTerminal, Write};

use rustyline::ExternalPrinter;

const DIM: &str = "\x1b[2m";
const BOLD: &str = "\x1b[1m";
const PLAIN: &str = "\x1b[0m";
const ERASE_LINE_ABOVE: &str = "\x1b[1A\x1b[2K";
/// Discord's mark for small print.
const SMALL_PRINT: &str = "-# ";

#[derive(Default)]
pub struct Screen {
    /// Present while lines are being edited.
    pub printer: Option<Box<dyn ExternalPrinter + Send>>,
    /// The last line printed is the sign of work, which the next replaces.
    pub shows_status: bool,
}

impl Screen {
    /// Only answers go to standard output, so that a script gets nothing else.
    pub fn print(&mut self, text: &str, is_answer: bool) {
        // A web page must not be able to send the terminal escape codes through the model.
        let text = text.replace(|c: char| c.is_control() && !"\n\t".contains(c), "");
        self.erase_status();
        self.write(render(&text, self.printer.is_some()), is_answer);
    }

    pub fn show_status(&mut self, status: &str) {
        if !self.shows_status && std::io::stderr().is_terminal() {
            self.write(format!("{DIM}{status}{PLAIN}\n"), false);
            self.shows_status = true;
        }
    }

    fn erase_status(&mut self) {
        if std::mem::take(&mut self.shows_status) {
            // The printer ends every text with a line break, so one more line up makes good for it.
            let up = if self.printer.is_some() { "\x1b[1A\n" } else { "" };
            self.write(format!("{ERASE_LINE_ABOVE}{up}"), false);
        }
    }

    /// A closed pipe or terminal leaves nobody to tell of a failure.
    fn write(&mut self, text: String, is_answer: bool) {
        match &mut self.printer {
            Some(printer) => drop(printer.print(text)),
            None if is_answer => drop(std::io::stdout().write_all(text.as_bytes())),
            None => drop(std::io::stderr().write_all(text.as_bytes())),
        }
    }
}

/// Discord's Markdown for a terminal. Code stays exactly as it is, because it is what a member approves.
fn render(text: &str, styled: bool) -> String {
    let mut in_code = false;
    let line = |line: &str| {
        let is_code = in_code || line.contains("```");
        in_code ^= line.matches("```").count() % 2 == 1;
        match line.strip_prefix(SMALL_PRINT) {
            _ if is_code => format!("{line}\n"),
            Some(small) if styled => format!("{DIM}{small}{PLAIN}\n"),
            None if styled => format!("{}\n", render_bold(line)),
            small => format!("{}\n", small.unwrap_or(line)),
        }
    };
    text.lines().map(line).collect()
}

fn render_bold(mut rest: &str) -> String {
    let mut line = String::new();
    while let Some((before, marked)) = rest.split_once("**")
        && before.matches('`').count() % 2 == 0
        && let Some((bold, after)) = marked.split_once("**")
    {
        line.extend([before, BOLD, bold, PLAIN]);
        rest = after;
    }
    line + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_become_styles_but_never_in_code() {
        let text = "**오늘** 2**3\n-# 참고\n";
        assert_eq!(render(text, true), format!("{BOLD}오늘{PLAIN} 2**3\n{DIM}참고{PLAIN}\n"));
        assert_eq!(render(text, false), "**오늘** 2**3\n참고\n");
        for code in ["```\nrm **/a **/b\n-# c\n```\n", "`ls **/a **/b`\n"] {
            assert_eq!(render(code, true), code);
        }
    }
}
