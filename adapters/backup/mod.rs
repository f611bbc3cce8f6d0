//! Backups of the home: one gzipped tar on request, and a restic snapshot each night.

mod archive;
mod contents;
mod database;
mod empty_home;
mod former_folders;
mod free_space;
mod label;
mod leftovers;
mod nightly;
mod restic;
mod restore;
mod settings;
mod source;
mod staging;
#[cfg(test)]
mod tests;
mod unpack;

pub use archive::{Written, write};
pub use contents::Contents;
pub use former_folders::remember_folder;
pub(crate) use former_folders::remembered_folders;
pub use nightly::NightlyBackup;
pub use restic::Snapshot;
pub use restore::{restore, restore_database};
pub use settings::BackupSettings;
pub(crate) use source::holds_backups;
pub use source::{BackupFolder, Source};
