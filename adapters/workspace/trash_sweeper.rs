//! Erasing what has waited long enough in every trash of the home.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use cap_std::ambient_authority;
use cap_std::fs::Dir;
use chrono::{DateTime, NaiveDate, Utc};
use chrono_tz::Tz;
use u1z_core::base::Clock;
use u1z_core::files::Folders;
use u1z_core::retention::TrashAges;

use super::view::{enter, named};
use super::{Workspace, trash};
use crate::backup::remembered_folders;
use crate::home::write_atomically;
use crate::{blocking, mounts};

const SWEEP_EVERY: Duration = Duration::from_hours(24);
/// In the home.
const AGES: &str = ".u1z/run/trash-ages.json";

/// One day's folder in one trash.
struct DayFolder {
    top: PathBuf,
    name: OsString,
    day: NaiveDate,
    last_written: NaiveDate,
}

/// Now, and then once a day.
pub async fn sweep_trash_daily(workspace: Workspace, clock: Arc<dyn Clock>, zone: Tz) {
    loop {
        let (workspace, today) = (workspace.clone(), clock.now().with_timezone(&zone).date_naive());
        if let Err(error) = blocking(move || sweep(&workspace, today)).await {
            tracing::warn!("cannot empty the trash of old files: {error}");
        }
        clock.sleep(SWEEP_EVERY).await;
    }
}

/// A folder that fails doesn't keep the others from being erased.
pub(super) fn sweep(workspace: &Workspace, today: NaiveDate) -> io::Result<()> {
    let found: Vec<_> = tops(&workspace.folders).iter().flat_map(|top| day_folders(top).unwrap_or_default()).collect();
    let record = workspace.folders.home.join(AGES);
    let stored: Option<TrashAges> = fs::read(&record).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
    let last_used = found.iter().map(|folder| folder.last_written).max();
    let mut ages = stored.clone().unwrap_or_else(|| TrashAges::starting(last_used.unwrap_or(today)));
    let expired = ages.sweep(today, &found.iter().map(|folder| folder.day).collect());

    let erase = |DayFolder { top, name, .. }: &DayFolder| {
        open_trash(top)?.remove_dir_all(name).map_err(|error| named(&top.join(trash::NAME).join(name), error))
    };
    let erased: Vec<_> = found.iter().filter(|folder| expired.contains(&folder.day)).map(erase).collect();
    if stored.as_ref() != Some(&ages) {
        write_atomically(&record, &serde_json::to_vec(&ages)?).map_err(io::Error::other)?;
    }
    erased.into_iter().collect()
}

/// Every folder that may have a trash, once.
fn tops(folders: &Folders) -> BTreeSet<PathBuf> {
    let members = fs::read_dir(folders.private()).into_iter().flatten().flatten();
    let mut tops = folders.extra.clone();
    tops.extend(members.map(|member| member.path()).chain([folders.documents(), folders.skills()]));
    // In the shell these are mounts of their own, and so have a trash of their own.
    let backups = remembered_folders(&folders.home);
    let pinned = folders.extra.iter().chain(&folders.hidden).chain(&backups).chain([&folders.home]);
    let on_the_way = pinned.flat_map(|path| path.ancestors());
    let inner = on_the_way.map(Path::to_owned).chain(mounts::points());
    inner.filter(|path| tops.iter().any(|top| path.starts_with(top))).chain(tops.clone()).collect()
}

fn day_folders(top: &Path) -> io::Result<Vec<DayFolder>> {
    let read = |entry: cap_std::fs::DirEntry| {
        let last_written = DateTime::<Utc>::from(entry.metadata().ok()?.modified().ok()?.into_std()).date_naive();
        let name = entry.file_name();
        Some(DayFolder { top: top.into(), day: trash::day_of(&name)?, name, last_written })
    };
    Ok(open_trash(top)?.entries()?.flatten().filter_map(read).collect())
}

fn open_trash(top: &Path) -> io::Result<Dir> {
    enter(&Dir::open_ambient_dir(top, ambient_authority())?, OsStr::new(trash::NAME), false)
}
