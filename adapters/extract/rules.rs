//! Taking a table's rules off a level page. Tesseract skips or garbles the rows that are boxed in by them.

use std::ops::Range;

use image::GrayImage;

const INK_BELOW: u8 = 170;
/// No stroke of a letter is as long as this share of the page's longer side, nor as long as `SHORTEST_RULE` pixels.
const RULES_PER_SIDE: u32 = 12;
const SHORTEST_RULE: u32 = 120;

/// A stretch of a row or of a column, and its two neighbours, since a photographed rule wavers.
struct Rule {
    along: Range<u32>,
    across: Range<u32>,
}

pub fn erase_rules(page: &mut GrayImage) {
    let (width, height) = page.dimensions();
    let pixels = page.as_raw();
    let is_ink = |x: u32, y: u32| pixels[(y * width + x) as usize] < INK_BELOW;
    // Both are found first, since erasing those of one direction cuts the others short.
    let horizontal = find_rules(width, height, is_ink);
    let vertical = find_rules(height, width, |y, x| is_ink(x, y));
    let horizontal = horizontal.into_iter().map(|rule| (rule.along, rule.across));
    let vertical = vertical.into_iter().map(|rule| (rule.across, rule.along));
    for (columns, rows) in horizontal.chain(vertical) {
        for y in rows {
            columns.clone().for_each(|x| page.put_pixel(x, y, [u8::MAX].into()));
        }
    }
}

/// In `lines` rows or columns of `length` pixels. `is_ink` takes the place in a line, and then the line.
fn find_rules(length: u32, lines: u32, is_ink: impl Fn(u32, u32) -> bool) -> Vec<Rule> {
    let shortest = SHORTEST_RULE.max(length.max(lines) / RULES_PER_SIDE);
    let mut rules = Vec::new();
    for line in 1..lines.saturating_sub(1) {
        let mut start = 0;
        for at in 0..=length {
            if at < length && (is_ink(at, line - 1) || is_ink(at, line) || is_ink(at, line + 1)) {
                continue;
            }
            if at - start >= shortest {
                rules.push(Rule { along: start..at, across: line - 1..line + 2 });
            }
            start = at + 1;
        }
    }
    rules
}
