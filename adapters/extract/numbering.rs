//! The numbers that Word puts before paragraphs. A document stores only the rules for them.

use std::collections::{HashMap, HashSet};

use roxmltree::Node;

use super::markup::{attribute, child, nearest, number};

const LEVELS: usize = 9;

#[derive(Default)]
pub struct Numbering<'a> {
    /// Paragraphs name a list. Lists with one definition share its count.
    lists: HashMap<&'a str, Node<'a, 'a>>,
    definitions: HashMap<&'a str, Node<'a, 'a>>,
    /// For each definition, the number that each level has come to.
    counts: HashMap<&'a str, [Option<u32>; LEVELS]>,
    /// The levels of lists that have had a paragraph.
    begun: HashSet<(&'a str, usize)>,
}

impl<'a> Numbering<'a> {
    /// From the root of `numbering.xml`.
    pub fn of(root: Node<'a, 'a>) -> Self {
        let by_id =
            |kind, id| nearest(root, &[kind]).into_iter().filter_map(|it| Some((attribute(it, id)?, it))).collect();
        Self { lists: by_id("num", "numId"), definitions: by_id("abstractNum", "abstractNumId"), ..Self::default() }
    }

    /// Counts a paragraph, and gives its label, such as `3.` or `가)`. A bullet has none.
    pub fn next_label(&mut self, list_id: &str, level: usize) -> Option<String> {
        let (&list_id, &list) = self.lists.get_key_value(list_id).filter(|_| level < LEVELS)?;
        let (&definition_id, &definition) = self.definitions.get_key_value(value(list, "abstractNumId")?)?;
        let rule = |level| {
            let own = of_level(list, "lvlOverride", level).and_then(|own| child(own, &["lvl"]));
            own.or_else(|| of_level(definition, "lvl", level))
        };
        let restart = |level| value(of_level(list, "lvlOverride", level)?, "startOverride")?.parse().ok();
        let start = |level| restart(level).or_else(|| value(rule(level)?, "start")?.parse().ok()).unwrap_or(0);
        let format = |level| rule(level).and_then(|rule| value(rule, "numFmt")).unwrap_or_default();

        let starts_anew = self.begun.insert((list_id, level)) && restart(level).is_some();
        let counts = self.counts.entry(definition_id).or_default();
        let previous = counts[level].filter(|_| !starts_anew);
        counts[level] = Some(previous.map_or_else(|| start(level), |previous| previous.saturating_add(1)));
        counts[level + 1..].fill(None);

        // In `%1-%2.`, each sign stands for the number of a level.
        let mut label = value(rule(level)?, "lvlText").filter(|_| format(level) != "bullet")?.to_owned();
        for (level, count) in counts.iter().enumerate() {
            let numeral = numeral(count.unwrap_or_else(|| start(level)), format(level));
            label = label.replace(&format!("%{}", level + 1), &numeral);
        }
        Some(label).filter(|label| !label.trim().is_empty())
    }
}

fn value<'a>(element: Node<'a, 'a>, property: &str) -> Option<&'a str> {
    attribute(child(element, &[property])?, "val")
}

fn of_level<'a>(element: Node<'a, 'a>, kind: &str, level: usize) -> Option<Node<'a, 'a>> {
    element.children().find(|it| it.tag_name().name() == kind && number(*it, "ilvl") == Some(level as u32))
}

/// In digits where the format is unknown, or has run out of signs.
fn numeral(number: u32, format: &str) -> String {
    let signs = match format {
        "none" => return String::new(),
        "decimalZero" => return format!("{number:02}"),
        "ganada" => "가 나 다 라 마 바 사 아 자 차 카 타 파 하",
        "chosung" => "ㄱ ㄴ ㄷ ㄹ ㅁ ㅂ ㅅ ㅇ ㅈ ㅊ ㅋ ㅌ ㅍ ㅎ",
        "decimalEnclosedCircle" => "① ② ③ ④ ⑤ ⑥ ⑦ ⑧ ⑨ ⑩ ⑪ ⑫ ⑬ ⑭ ⑮ ⑯ ⑰ ⑱ ⑲ ⑳",
        "lowerLetter" | "upperLetter" => "a b c d e f g h i j k l m n o p q r s t u v w x y z",
        "lowerRoman" | "upperRoman" => "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx",
        _ => "",
    };
    match number.checked_sub(1).and_then(|index| signs.split_whitespace().nth(index as usize)) {
        Some(sign) if format.starts_with("upper") => sign.to_uppercase(),
        Some(sign) => sign.to_owned(),
        None => number.to_string(),
    }
}
