//! Reading BASE.md and the skills.

use std::path::Path;

use async_trait::async_trait;
use u1z_core::base::StoreResult;
use u1z_core::files::{PromptFileStore, PromptFiles, Skill};
use walkdir::{DirEntry, WalkDir};

use super::{MemoryFiles, names_in, read_prompt, read_text};
use crate::blocking;

#[async_trait]
impl PromptFileStore for MemoryFiles {
    async fn prompt_files(&self) -> StoreResult<PromptFiles> {
        let (base, skills) = (self.state.join("prompt/BASE.md"), self.state.join("skills"));
        blocking(move || {
            Ok(PromptFiles {
                template: read_prompt(&base)?,
                skill_index: read_text(&skills.join("SKILLS.md"))?.unwrap_or_default(),
                skills: names_in(&skills)?.iter().filter_map(|name| skill(&skills, name)).collect(),
            })
        })
        .await
    }

    async fn skill_pages(&self) -> Vec<String> {
        let is_page = |file: &DirEntry| file.file_type().is_file() && file.path().extension() == Some("md".as_ref());
        let files = WalkDir::new(self.state.join("skills")).into_iter().flatten().filter(is_page);
        let texts = files.filter_map(|file| read_text(file.path()).ok().flatten());
        blocking(|| texts.collect()).await
    }
}

fn skill(skills: &Path, name: &str) -> Option<Skill> {
    let file = skills.join(name).join("SKILL.md");
    if name.starts_with('.') || !file.is_file() {
        return None;
    }
    let text = read_text(&file).inspect_err(|error| tracing::warn!("a skill is left out: {error}")).ok()??;
    Skill::described(name, &text)
}
