//! The files that a home starts with, kept current for as long as nobody edits them.

use std::collections::BTreeMap;
use std::fs::{self, DirBuilder, Permissions};
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::{Path, PathBuf};

use anyhow::Context;
use include_dir::{Dir, include_dir};
use sha2::{Digest, Sha256};
use u1z_adapters::home::{read_text, write_atomically};

static HOME: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/bootstrap/home");

/// The hash of each default as this home last got it, which tells an edited file from an old one.
const SHIPPED: &str = ".u1z/defaults.json";

/// Writes what is missing and refreshes what is unedited. When all is current it writes nothing.
pub fn install(home: &Path) -> anyhow::Result<()> {
    make_folders(home)
        .with_context(|| format!("cannot set up {}; set U1Z_HOME to a folder that you can write", home.display()))?;
    update(home, &files_in(&HOME))
}

/// The files, by their paths in the home, that are still as [`install`] wrote them.
pub fn unedited(home: &Path) -> Vec<PathBuf> {
    let unedited = shipped(home).into_iter().filter(|(name, hash)| reads_as(&home.join(name), hash));
    unedited.map(|(name, _)| name.into()).chain([SHIPPED.into()]).collect()
}

/// Without the record, every file that is there counts as edited.
fn shipped(home: &Path) -> BTreeMap<String, String> {
    serde_json::from_slice(&fs::read(home.join(SHIPPED)).unwrap_or_default()).unwrap_or_default()
}

fn make_folders(home: &Path) -> std::io::Result<()> {
    fs::create_dir_all(home.join("doc"))?;
    for private in [home.join(".u1z"), home.join("private")] {
        DirBuilder::new().recursive(true).mode(0o700).create(&private)?;
        if fs::metadata(&private)?.permissions().mode() & 0o007 != 0 {
            // A disk without modes, or a folder of another user's, is still a usable home.
            let _ = fs::set_permissions(&private, Permissions::from_mode(0o700));
        }
    }
    Ok(())
}

fn files_in(folder: &'static Dir<'_>) -> Vec<(&'static Path, &'static [u8])> {
    let own = folder.files().map(|file| (file.path(), file.contents()));
    own.chain(folder.dirs().flat_map(files_in)).collect()
}

fn update(home: &Path, defaults: &[(&Path, &[u8])]) -> anyhow::Result<()> {
    let before = shipped(home);
    let mut after = before.clone();
    for &(name, content) in defaults {
        let (path, key, new) = (home.join(name), name.display().to_string(), hash(content));
        let due = match (path.symlink_metadata(), before.get(&key)) {
            (Err(_), shipped) => shipped.is_none() || !is_in_a_skill(name),
            (Ok(file), Some(old)) => *old != new && file.is_file() && reads_as(&path, old),
            (Ok(_), None) => false,
        };
        if due {
            write_atomically(&path, content)?;
        }
        after.insert(key, new);
    }
    if after != before {
        write_atomically(&home.join(SHIPPED), &serde_json::to_vec_pretty(&after)?)?;
    }
    Ok(())
}

/// A skill that someone deleted stays deleted, whereas u1z cannot work without its prompts.
fn is_in_a_skill(name: &Path) -> bool {
    name.strip_prefix(".u1z/skills").is_ok_and(|rest| rest.components().count() > 1)
}

fn reads_as(path: &Path, shipped: &str) -> bool {
    read_text(path).is_ok_and(|text| text.is_some_and(|text| hash(text.as_bytes()) == shipped))
}

fn hash(content: &[u8]) -> String {
    format!("{:x}", Sha256::digest(content))
}

#[cfg(test)]
mod tests {
    use super::*;

    const PROMPT: &str = ".u1z/prompt/BASE.md";
    const SKILL: &str = ".u1z/skills/shop/SKILL.md";

    /// What `name` holds after someone leaves it as `left` and u1z is upgraded.
    fn after_upgrade(name: &str, left: Option<&str>) -> Option<String> {
        let home = tempfile::tempdir().unwrap();
        let path = home.path().join(name);
        update(home.path(), &[(Path::new(name), b"old\n")]).unwrap();
        match left {
            Some(text) => fs::write(&path, text).unwrap(),
            None => fs::remove_file(&path).unwrap(),
        }
        for _ in 0..2 {
            update(home.path(), &[(Path::new(name), b"new\n")]).unwrap();
        }
        fs::read_to_string(path).ok()
    }

    #[test]
    fn an_upgrade_refreshes_only_what_nobody_edited() {
        for (name, left, expected) in [
            (PROMPT, Some("old\n"), Some("new\n")),
            (PROMPT, Some("\u{feff}old\r\n"), Some("new\n")),
            (PROMPT, Some("mine\n"), Some("mine\n")),
            (PROMPT, None, Some("new\n")),
            (SKILL, Some("old\n"), Some("new\n")),
            (SKILL, None, None),
        ] {
            assert_eq!(after_upgrade(name, left).as_deref(), expected, "{name} left as {left:?}");
        }
    }

    #[test]
    fn base_prompt_and_skill_index_stay_within_their_tokens() {
        let text = |name| HOME.get_file(name).unwrap().contents_utf8().unwrap();
        let both = [text(PROMPT), text(".u1z/skills/SKILLS.md")].concat();
        let tokens = tiktoken_rs::o200k_base().unwrap().encode_ordinary(&both).len();
        assert!(tokens <= 750, "{tokens} tokens");
    }
}
