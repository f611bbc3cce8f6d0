//! Asking the person at the terminal. An empty answer, or Ctrl-D, skips a question.

use std::io::{self, ErrorKind, Write};

use u1z_core::words::Words;

pub fn ask(question: &str) -> io::Result<Option<String>> {
    print!("{question} ");
    io::stdout().flush()?;
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    Ok(given(&answer))
}

/// One of `choices`, by its number.
pub fn choose<T>(choices: Vec<(String, T)>, words: Words) -> io::Result<Option<T>> {
    for (number, (label, _)) in (1..).zip(&choices) {
        println!("  {number}. {label}");
    }
    while let Some(answer) = ask(&words.which_number(choices.len()))? {
        if let Some(number) = answer.parse::<usize>().ok().filter(|number| (1..=choices.len()).contains(number)) {
            return Ok(choices.into_iter().nth(number - 1).map(|(_, choice)| choice));
        }
    }
    Ok(None)
}

/// Without echo, so a slip such as a Korean keyboard layout is caught here.
pub fn ask_key(name: &str, words: Words) -> io::Result<Option<String>> {
    loop {
        let answer = match rpassword::prompt_password(words.paste_key(name) + " ") {
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => return Ok(None),
            answer => answer?,
        };
        match given(answer.trim().trim_matches(['"', '\''])) {
            Some(key) if !key.bytes().all(|byte| byte.is_ascii_graphic()) => println!("{}", words.not_a_key()),
            key => return Ok(key),
        }
    }
}

fn given(answer: &str) -> Option<String> {
    Some(answer.trim().to_owned()).filter(|answer| !answer.is_empty())
}
