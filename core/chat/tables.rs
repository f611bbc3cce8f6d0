//! Markdown tables, which Discord shows as a heap of bars, rewritten for a phone.

/// Each row of each table outside code blocks becomes a list item.
pub fn tables_as_lists(text: &str) -> String {
    let mut lines = text.split('\n').peekable();
    let mut in_code = false;
    let mut written = Vec::new();
    while let Some(line) = lines.next() {
        in_code ^= line.matches("```").count() % 2 == 1;
        let opens_table = |next: &&str| !in_code && is_rule(next) && cells(next).len() == cells(line).len();
        if lines.next_if(opens_table).is_none() {
            written.push(line.to_owned());
            continue;
        }
        let headings = cells(line);
        let rows: Vec<_> = std::iter::from_fn(|| lines.next_if(|row| row.contains('|'))).collect();
        if rows.is_empty() {
            written.push(headings.join(" · "));
        }
        written.extend(rows.into_iter().map(|row| item(&headings, &cells(row))));
    }
    written.join("\n")
}

fn is_rule(line: &str) -> bool {
    line.contains('|') && line.contains('-') && line.chars().all(|c| "|-: \t\r".contains(c))
}

fn cells(row: &str) -> Vec<String> {
    const ESCAPED_BAR: &str = "\0";
    let row = row.trim().replace("\\|", ESCAPED_BAR);
    let row = row.strip_prefix('|').unwrap_or(&row);
    let row = row.strip_suffix('|').unwrap_or(row);
    row.split('|').map(|cell| cell.trim().replace(ESCAPED_BAR, "|")).collect()
}

fn item(headings: &[String], cells: &[String]) -> String {
    let filled = cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty());
    let parts = filled.map(|(column, cell)| {
        let cell = if column == 0 { format!("**{}**", cell.replace("**", "")) } else { cell.clone() };
        match headings.get(column) {
            Some(heading) if !heading.is_empty() => format!("{heading}: {cell}"),
            _ => cell,
        }
    });
    format!("- {}", parts.collect::<Vec<_>>().join(" · "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_become_items() {
        let table = "비교해요\n| 품목 | 가격 | 비고 |\n|:--|--:|---|\n| **우유** 1L | 2,900원 | a\\|b |\n| 두유 | 1,500원 | |\n끝";
        assert_eq!(
            tables_as_lists(table),
            "비교해요\n- 품목: **우유 1L** · 가격: 2,900원 · 비고: a|b\n- 품목: **두유** · 가격: 1,500원\n끝"
        );
    }

    #[test]
    fn code_and_other_bars_stay() {
        for text in ["```\n| a | b |\n|---|---|\n| 1 | 2 |\n```", "ls | wc\n---\n||비밀||\n"] {
            assert_eq!(tables_as_lists(text), text);
        }
    }
}
