//! Editing `config.toml`, so that every comment stays in its section.

use anyhow::Context;
use toml_edit::{DocumentMut, Item};
use u1z_adapters::home::{read_text, write_through_link};

use crate::settings::{Config, Settings};

/// Sets `values` in the table at `section`, which is empty for the top of the file. `Item::None` removes one.
pub fn set<'a>(
    settings: &Settings,
    section: &[&str],
    values: impl IntoIterator<Item = (&'a str, Item)>,
) -> anyhow::Result<()> {
    let path = settings.state("config.toml");
    let text = with(&read_text(&path)?.unwrap_or_default(), section, values)?;
    toml::from_str::<Config>(&text).with_context(|| format!("{} is left as it was", path.display()))?;
    Ok(write_through_link(&path, text.as_bytes())?)
}

fn with<'a>(text: &str, section: &[&str], values: impl IntoIterator<Item = (&'a str, Item)>) -> anyhow::Result<String> {
    let mut document: DocumentMut = text.parse()?;
    let values: Vec<_> = values.into_iter().collect();
    for (key, _) in values.iter().filter(|(_, value)| !value.is_none()) {
        // It fails to parse if the key is set elsewhere already.
        document = uncommented(&document.to_string(), section, key).parse().unwrap_or(document);
    }
    // The library would put a new table above the comments that end the file, and so take them from their section.
    if section.iter().try_fold(document.as_item(), |item, name| item.get(name)).is_none() {
        document = format!("{}\n\n[{}]\n", text.trim_end(), section.join(".")).parse()?;
    }
    let table = section.iter().fold(document.as_item_mut(), |item, name| &mut item[name]);
    for (key, mut value) in values {
        if let Some((old, new)) = table.get(key).and_then(Item::as_value).zip(value.as_value_mut()) {
            *new.decor_mut() = old.decor().clone();
        }
        table[key] = value;
    }
    Ok(document.to_string())
}

/// A setting belongs under its own comment, where the file shows its default.
fn uncommented(text: &str, section: &[&str], key: &str) -> String {
    let (header, example) = (format!("[{}]", section.join(".")), format!("# {key} = "));
    let mut inside = section.is_empty();
    let lines = text.split_inclusive('\n').map(|line| {
        if line.starts_with('[') {
            inside = line.starts_with(&header);
        }
        if inside && line.starts_with(&example) { &line["# ".len()..] } else { line }
    });
    lines.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_stay_in_their_sections() {
        let check =
            |before, after| assert_eq!(with(before, &["models", "main"], [("name", "q".into())]).unwrap(), after);
        check(
            "# 시간대\n[shell]\n# timeout = 1\n",
            "# 시간대\n[shell]\n# timeout = 1\n\n[models.main]\nname = \"q\"\n",
        );
        check("[models.main]\n# 이름\nname = 'a' # 메모\n", "[models.main]\n# 이름\nname = \"q\" # 메모\n");
    }

    #[test]
    fn a_setting_takes_the_place_of_its_example() {
        let check = |before, after| assert_eq!(with(before, &[], [("language", "en".into())]).unwrap(), after);
        check("# 말\n# language = 'ko'\n[a]\n# language = 1\n", "# 말\nlanguage = \"en\"\n[a]\n# language = 1\n");
        check("# language = 'ko'\nlanguage = 'ko'\n", "# language = 'ko'\nlanguage = \"en\"\n");
    }
}
