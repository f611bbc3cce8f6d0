//! Reading edited lines, on a thread of their own.

use std::io;
use std::sync::mpsc;

use rustix::termios::{OptionalActions, Termios, tcgetattr, tcsetattr};
use rustyline::error::ReadlineError;
use rustyline::{DefaultEditor, ExternalPrinter};
use tokio::sync::oneshot;

pub enum Typed {
    Line(String),
    /// Ctrl-C
    Interrupt,
    /// Ctrl-D, or the terminal is gone.
    End,
}

#[derive(Clone, Copy)]
pub enum Echo {
    /// Shown, and recalled by the up arrow.
    Remembered,
    Shown,
    Hidden,
}

type LineRequest = (String, Echo, oneshot::Sender<Typed>);

pub struct Keyboard {
    asks: mpsc::Sender<LineRequest>,
    original_mode: Option<Termios>,
}

impl Keyboard {
    /// With a printer that keeps the line being typed intact, where the terminal can do that.
    pub fn open() -> io::Result<(Self, Option<Box<dyn ExternalPrinter + Send>>)> {
        let mut editor = DefaultEditor::new().map_err(io::Error::other)?;
        let printer = editor.create_external_printer().ok().map(|printer| Box::new(printer) as _);
        let (asks, asked) = mpsc::channel::<LineRequest>();
        std::thread::Builder::new().name("keyboard".into()).spawn(move || {
            for (prompt, echo, reply) in asked {
                drop(reply.send(read(&mut editor, &prompt, echo)));
            }
        })?;
        Ok((Self { asks, original_mode: tcgetattr(io::stdin()).ok() }, printer))
    }

    pub async fn read(&self, prompt: &str, echo: Echo) -> Typed {
        let (reply, typed) = oneshot::channel();
        drop(self.asks.send((prompt.into(), echo, reply)));
        typed.await.unwrap_or(Typed::End)
    }
}

/// u1z may exit in the middle of a line, when the editor has the terminal in raw mode.
impl Drop for Keyboard {
    fn drop(&mut self) {
        if let Some(mode) = &self.original_mode {
            let _ = tcsetattr(io::stdin(), OptionalActions::Now, mode);
        }
    }
}

fn read(editor: &mut DefaultEditor, prompt: &str, echo: Echo) -> Typed {
    let line = match echo {
        Echo::Hidden => rpassword::prompt_password(prompt).map_err(|_| ReadlineError::Interrupted),
        Echo::Shown | Echo::Remembered => editor.readline(prompt),
    };
    match line {
        Ok(line) => {
            if let Echo::Remembered = echo {
                drop(editor.add_history_entry(&line));
            }
            Typed::Line(line)
        }
        Err(ReadlineError::Interrupted) => Typed::Interrupt,
        Err(_) => Typed::End,
    }
}
