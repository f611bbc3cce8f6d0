//! How long the trash and the nightly backups are kept. Neither rule trusts the clock: a Pi may boot into any year.

mod backups;
mod trash;

pub use backups::{KeptBackup, needs_backup, rotated_out, spare_for_size};
pub use trash::TrashAges;
