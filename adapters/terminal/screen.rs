//! Printing, above the line that is being typed if there is one.

use std::io::{IsTerminal, Write};

use rustyline::ExternalPrinter;

const DIM: &str = "\x1b[2m";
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
        let styled = self.printer.is_some();
        let line = |line: &str| match line.strip_prefix(SMALL_PRINT) {
            Some(small) if styled => format!("{DIM}{small}{PLAIN}\n"),
            small => format!("{}\n", small.unwrap_or(line)),
        };
        self.erase_status();
        self.write(text.lines().map(line).collect(), is_answer);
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
