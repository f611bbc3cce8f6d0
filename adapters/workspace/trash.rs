//! Where removed and overwritten files wait: `.trash/<day>/<their own path>`, at the top of their folder or disk.

use std::ffi::OsStr;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use cap_std::ambient_authority;
use cap_std::fs::Dir;
use chrono::NaiveDate;
use chrono_tz::Tz;
use u1z_core::base::Clock;

use super::Workspace;
use super::view::enter;
use crate::{blocking, mounts};

pub const NAME: &str = ".trash";
const DAYS_KEPT: i64 = 30;
const SWEEP_EVERY: Duration = Duration::from_secs(24 * 60 * 60);

/// Moves what lies at `path` below `top` into the trash of `top`, and gives its new path below `top`.
/// A second version on one day goes under `<day>~2`, so that each keeps its name.
pub fn put(top: &Dir, path: &Path, today: NaiveDate) -> io::Result<PathBuf> {
    let (parent, name) = path.parent().zip(path.file_name()).ok_or(ErrorKind::InvalidInput)?;
    let from = descend(top, parent, false)?;
    let trash = enter(top, OsStr::new(NAME), true)?;
    let mut version = 1;
    loop {
        let day = PathBuf::from(if version == 1 { today.to_string() } else { format!("{today}~{version}") });
        match descend(&trash, &day.join(parent), true) {
            Ok(to) if to.symlink_metadata(name).is_err() => {
                from.rename(name, &to, name)?;
                return Ok(Path::new(NAME).join(day).join(path));
            }
            Err(error) if error.kind() != ErrorKind::NotADirectory => return Err(error),
            _ => version += 1,
        }
    }
}

fn descend(top: &Dir, path: &Path, make: bool) -> io::Result<Dir> {
    path.iter().try_fold(top.try_clone()?, |dir, name| enter(&dir, name, make))
}

/// Erases what has waited for 30 days, now and once a day.
pub async fn sweep_daily(workspace: Workspace, clock: Arc<dyn Clock>, zone: Tz) {
    loop {
        let (workspace, today) = (workspace.clone(), clock.now().with_timezone(&zone).date_naive());
        if let Err(error) = blocking(move || sweep(&workspace, today)).await {
            tracing::warn!("cannot empty the trash of old files: {error}");
        }
        clock.sleep(SWEEP_EVERY).await;
    }
}

/// A trash or a day that fails doesn't keep the others from being swept.
pub(super) fn sweep(workspace: &Workspace, today: NaiveDate) -> io::Result<()> {
    let folders = &workspace.folders;
    let members = std::fs::read_dir(folders.private()).into_iter().flatten().flatten();
    let mut tops = folders.extra.clone();
    tops.extend(members.map(|member| member.path()).chain([folders.documents(), folders.skills()]));
    // In the shell these are mounts of their own, and so have a trash of their own.
    let on_the_way =
        folders.extra.iter().chain(&folders.hidden).chain([&folders.home]).flat_map(|path| path.ancestors());
    let inner = on_the_way.map(Path::to_owned).chain(mounts::points());
    let inner: Vec<_> = inner.filter(|path| tops.iter().any(|top| path.starts_with(top))).collect();
    let swept: Vec<_> = tops.iter().chain(&inner).map(|top| sweep_one(top, today)).collect();
    swept.into_iter().collect()
}

fn sweep_one(top: &Path, today: NaiveDate) -> io::Result<()> {
    let opened = Dir::open_ambient_dir(top, ambient_authority()).and_then(|top| enter(&top, OsStr::new(NAME), false));
    let Ok(trash) = opened else { return Ok(()) };
    let mut swept = Ok(());
    for entry in trash.entries()? {
        let name = entry?.file_name();
        let day = name.to_str().and_then(|name| name.split('~').next()?.parse::<NaiveDate>().ok());
        if day.is_some_and(|day| (today - day).num_days() > DAYS_KEPT) {
            let named = |error| super::view::named(&top.join(NAME).join(&name), error);
            swept = swept.and(trash.remove_dir_all(&name).map_err(named));
        }
    }
    swept
}
