//! Asking the person at the terminal. An empty answer skips a question, and so does Ctrl-D.

use std::io::{self, ErrorKind, Write};

use u1z_core::words::Words;

pub fn ask(question: &str) -> io::Result<Option<String>> {
    Ok(line(question)?.as_deref().and_then(given))
}

/// Enter gives the `usual` answer, but Ctrl-D agrees to nothing.
pub fn confirm(question: &str, usual: bool) -> io::Result<bool> {
    while let Some(answer) = line(&format!("{question} [{}]", if usual { "Y/n" } else { "y/N" }))? {
        // ㅛ and ㅜ are the keys y and n in the Korean layout.
        match answer.trim().to_lowercase().as_str() {
            "" => return Ok(usual),
            "y" | "yes" | "ㅛ" | "네" | "예" => return Ok(true),
            "n" | "no" | "ㅜ" | "아니요" | "아니오" => return Ok(false),
            _ => {}
        }
    }
    Ok(false)
}

/// One of `choices`, by its number.
pub fn choose<T>(choices: Vec<(String, T)>, question: &str) -> io::Result<Option<T>> {
    for (number, (label, _)) in (1..).zip(&choices) {
        println!("{number:>3}. {label}");
    }
    while let Some(answer) = ask(question)? {
        if let Some(number) = answer.parse::<usize>().ok().filter(|number| (1..=choices.len()).contains(number)) {
            return Ok(choices.into_iter().nth(number - 1).map(|(_, choice)| choice));
        }
    }
    Ok(None)
}

/// Without echo, so a slip such as a Korean keyboard layout is caught here.
pub fn ask_key(name: &str, words: Words) -> io::Result<Option<String>> {
    loop {
        match ask_unseen(name, words)?.and_then(|answer| given(answer.trim_matches(['"', '\'']))) {
            Some(key) if !key.bytes().all(|byte| byte.is_ascii_graphic()) => println!("! {}", words.not_a_key()),
            key => return Ok(key),
        }
    }
}

pub fn ask_unseen(name: &str, words: Words) -> io::Result<Option<String>> {
    match rpassword::prompt_password(words.paste_key(name) + " ") {
        Err(error) if error.kind() == ErrorKind::UnexpectedEof => Ok(None),
        answer => Ok(given(&answer?)),
    }
}

/// `None` at Ctrl-D. Erasing Hangul can leave half a character, which must not end the set-up.
fn line(question: &str) -> io::Result<Option<String>> {
    print!("{question} ");
    io::stdout().flush()?;
    let mut answer = Vec::new();
    let read = io::BufRead::read_until(&mut io::stdin().lock(), b'\n', &mut answer)?;
    Ok((read > 0).then(|| String::from_utf8_lossy(&answer).into()))
}

fn given(answer: &str) -> Option<String> {
    Some(answer.trim().to_owned()).filter(|answer| !answer.is_empty())
}
