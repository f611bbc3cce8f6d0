//! Whether a press or an address would pay or book, by the words in `guard.txt`.

use percent_encoding::percent_decode_str;
use unicode_normalization::UnicodeNormalization;
use url::Url;

use super::PressTarget;
use crate::tool::Effect;

const LISTS: &str = include_str!("guard.txt");
/// Cyrillic and Greek letters, and the Latin ones that they pass for.
const LOOK_ALIKES: [&str; 2] = ["авсеһікморѕтухԁαβεικμνορτυχ", "abcehikmopstyxdabeikmnoptyx"];

/// [`Effect::Pay`], [`Effect::Commit`], or nothing for an everyday press.
pub fn judge(sight: &PressTarget) -> Option<Effect> {
    let labels: Vec<_> = sight.labels.iter().map(|label| meaningful(label)).collect();
    let labelled = |name| labels.iter().any(|label| matches(name, label));
    let (channel_context, declines) = (letters(&sight.channel_context), labelled("declines"));
    let asked = |name| labelled(name) || !declines && matches(name, &channel_context);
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

/// Whether the page may answer a press by asking to confirm a commitment.
pub fn may_ask_to_commit(sight: &PressTarget) -> bool {
    !sight.is_link && matches("may commit", &letters(&sight.page_text))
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
    // Folding takes the spaces out, and "Il Forno, deposit $20" must not become "no deposit".
    let words = text.split(|sign: char| !sign.is_alphanumeric()).map(str::to_lowercase);
    let words = words.map(|word| if word == "no" { word } else { word.trim_end_matches("no").into() });
    let text = folded(&words.collect::<String>());
    let [deposits, joins, waivers, insisting] =
        ["deposits", "joins", "waives", "insists"].map(|name| list(name).collect::<Vec<_>>());
    let mut rest = text.as_str();
    while let Some(at) = rest.char_indices().map(|(at, _)| at).find(|&at| after(&deposits, &rest[at..]).is_some()) {
        let denied = rest[..at].ends_with("no");
        rest = &rest[at..];
        // "예약금과 위약금은 따로 없어요" waives both, but "예약금, 위약금 없음" may be a heading and its first line.
        while let Some(mut next) = after(&deposits, rest) {
            let unjoined = next.len();
            while let Some(further) = after(&joins, next) {
                next = further;
            }
            rest = next;
            if next.len() == unjoined {
                break;
            }
        }
        if !denied && (after(&waivers, rest).is_none() || after(&insisting, rest).is_some()) {
            return true;
        }
    }
    false
}

/// What follows the first of `phrases` that `text` begins with.
fn after<'a>(phrases: &[&str], text: &'a str) -> Option<&'a str> {
    phrases.iter().find_map(|phrase| text.strip_prefix(phrase))
}

fn meaningful(label: &str) -> String {
    let label = letters(label);
    list("harmless").find_map(|phrase| Some(format!("{} ", label.strip_suffix(phrase)?))).unwrap_or(label)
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
