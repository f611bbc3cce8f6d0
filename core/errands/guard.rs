//! Whether a press or an address would pay or book, by the words in `guard.txt`.

use percent_encoding::percent_decode_str;
use unicode_normalization::UnicodeNormalization;
use url::Url;

use super::Sight;
use crate::tool::Effect;

const LISTS: &str = include_str!("guard.txt");
/// Cyrillic and Greek letters, and the Latin ones that they pass for.
const LOOK_ALIKES: [&str; 2] = ["авсеһікморѕтухԁαβεικμνορτυχ", "abcehikmopstyxdabeikmnoptyx"];

/// [`Effect::Pay`], [`Effect::Commit`], or nothing for an everyday press.
pub fn judge(sight: &Sight) -> Option<Effect> {
    let labels: Vec<_> = sight.labels.iter().map(|label| meaningful(label)).collect();
    let labelled = |name| labels.iter().any(|label| matches(name, label));
    let (surroundings, declines) = (letters(&sight.surroundings), labelled("declines"));
    let asked = |name| labelled(name) || !declines && matches(name, &surroundings);
    let leads_to = |name| sight.targets.iter().any(|target| is_at(name, target));

    let at_checkout = sight.pages.iter().chain(&sight.targets).any(|url| is_at("checkout addresses", url));
    let commits = labelled("commits") || asked("asks to commit") || leads_to("booking addresses");
    let costs = || sight.labels.iter().chain([&sight.page_text]).any(|text| takes_deposit(text));
    if at_checkout || labelled("pays") || asked("asks to pay") || commits && costs() {
        Some(Effect::Pay)
    } else {
        commits.then_some(Effect::Commit)
    }
}

/// The paths that the browser refuses to load, however it is led there.
pub fn checkout_paths() -> impl Iterator<Item = &'static str> {
    list("checkout addresses")
}

fn list(name: &str) -> impl Iterator<Item = &'static str> {
    let heading = format!("[{name}]");
    let lines = LISTS.lines().skip_while(move |line| *line != heading).skip(1);
    lines.take_while(|line| !line.is_empty()).flat_map(str::split_whitespace)
}

fn matches(name: &str, text: &str) -> bool {
    list(name).any(|phrase| match (phrase.strip_prefix('^'), phrase.strip_suffix('$')) {
        (Some(_), Some(_)) => text == phrase.trim_matches(['^', '$']),
        (Some(start), None) => text.starts_with(start),
        (None, Some(end)) => text.ends_with(end),
        (None, None) => text.contains(phrase),
    })
}

fn is_at(name: &str, url: &Url) -> bool {
    // An app that routes by script has its path in the fragment.
    let path = format!("{}/{}/", url.path(), url.fragment().filter(|route| route.contains('/')).unwrap_or_default());
    let path = percent_decode_str(&path).decode_utf8_lossy().to_lowercase().replace(['.', ';', '?'], "/");
    list(name).any(|part| path.contains(&format!("/{part}/")))
}

fn takes_deposit(text: &str) -> bool {
    let text = folded(text);
    let waived = |at: usize, word: &str| {
        text[..at].ends_with("no") || list("waives").any(|waiver| text[at + word.len()..].starts_with(waiver))
    };
    list("deposits").any(|word| text.match_indices(word).any(|(at, _)| !waived(at, word)))
}

fn meaningful(label: &str) -> String {
    list("harmless").fold(letters(label), |label, phrase| label.replace(phrase, " "))
}

fn letters(text: &str) -> String {
    folded(text).replace(char::is_numeric, "")
}

/// Letters and digits in one spelling. Hangul's fillers are letters to Unicode, but show as nothing.
fn folded(text: &str) -> String {
    let latin = |sign| LOOK_ALIKES[0].chars().zip(LOOK_ALIKES[1].chars()).find(|pair| pair.0 == sign);
    let shown = text.nfkd().filter(|sign| sign.is_alphanumeric() && !matches!(sign, '\u{115f}' | '\u{1160}'));
    shown.flat_map(char::to_lowercase).map(|sign| latin(sign).map_or(sign, |pair| pair.1)).nfc().collect()
}
