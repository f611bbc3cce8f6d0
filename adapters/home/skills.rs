//! The skills' pages, in which the gate looks for an address.

use std::path::PathBuf;

use async_trait::async_trait;
use u1z_core::gate::SkillTexts;
use walkdir::{DirEntry, WalkDir};

use super::read_text;
use crate::blocking;

pub struct SkillFiles(pub PathBuf);

#[async_trait]
impl SkillTexts for SkillFiles {
    async fn texts(&self) -> Vec<String> {
        let is_page = |file: &DirEntry| file.file_type().is_file() && file.path().extension() == Some("md".as_ref());
        let files = WalkDir::new(&self.0).into_iter().flatten().filter(is_page);
        let texts = files.filter_map(|file| read_text(file.path()).ok().flatten());
        blocking(|| texts.collect()).await
    }
}
