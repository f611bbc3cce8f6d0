//! Editing `config.toml`, so that every comment stays in its section.

use anyhow::Context;
use toml_edit::{DocumentMut, Item, Value};
use u1z_adapters::home::{read_text, write_atomically};

use crate::settings::{Config, Settings};

/// Sets `values` in the table at `section`, which is empty for the top of the file.
pub fn set<'a>(
    settings: &Settings,
    section: &[&str],
    values: impl IntoIterator<Item = (&'a str, Value)>,
) -> anyhow::Result<()> {
    let path = settings.state("config.toml");
    let text = with(&read_text(&path)?.unwrap_or_default(), section, values)?;
    toml::from_str::<Config>(&text).with_context(|| format!("{} is left as it was", path.display()))?;
    Ok(write_atomically(&path, text.as_bytes())?)
}

fn with<'a>(
    text: &str,
    section: &[&str],
    values: impl IntoIterator<Item = (&'a str, Value)>,
) -> anyhow::Result<String> {
    let mut document: DocumentMut = text.parse()?;
    // The library would put a new table above the comments that end the file, and so take them from their section.
    if section.iter().try_fold(document.as_item(), |item, name| item.get(name)).is_none() {
        document = format!("{}\n\n[{}]\n", text.trim_end(), section.join(".")).parse()?;
    }
    let table = section.iter().fold(document.as_item_mut(), |item, name| &mut item[name]);
    for (key, mut value) in values {
        if let Some(old) = table.get(key).and_then(Item::as_value) {
            *value.decor_mut() = old.decor().clone();
        }
        table[key] = value.into();
    }
    Ok(document.to_string())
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
}
