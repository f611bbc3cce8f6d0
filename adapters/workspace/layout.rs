//! Which of a scope's folders can safely be shown now, and what inside them must not be.

use std::collections::BTreeSet;
use std::fs::{self, DirBuilder};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};

use u1z_core::base::Scope;
use u1z_core::files::{Folder, FolderKind, Folders};

/// Where Linux mounts removable disks.
const DISK_FOLDERS: [&str; 3] = ["/mnt", "/media", "/run/media"];

/// The one table that both the shell's mounts and the editor follow. Paths are as the model writes them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    pub home: PathBuf,
    /// The working folder first.
    pub shown: Vec<Folder>,
    /// Inside a shown folder, but not to be seen.
    pub masked: BTreeSet<PathBuf>,
    /// Inside a shown folder, on the way to one that u1z finds by name. Renaming one would redirect that name.
    pub pinned: BTreeSet<PathBuf>,
    /// Extra folders that are left out, each with a sentence that says why.
    pub missing: Vec<(PathBuf, String)>,
}

impl Layout {
    pub(super) fn of(folders: &Folders, scope: Scope, output: Option<PathBuf>) -> io::Result<Self> {
        let mut layout = Self { home: folders.home.clone(), ..Self::default() };
        for folder in folders.seen_from(scope) {
            if folder.kind != FolderKind::Extra {
                make_folder(&folder.path)?;
            } else if let Some(reason) = unfit(folders, &folder.path) {
                layout.missing.push((folder.path.clone(), format!("{} {reason}", folder.path.display())));
                continue;
            } else if is_nested(folders, &folder.path) {
                continue;
            }
            if folder.kind != FolderKind::Skills {
                layout.protect_inside(&folder.path, folders)?;
            }
            layout.shown.push(folder);
        }
        layout.shown.extend(output.filter(|path| path.is_dir()).map(|path| Folder { path, kind: FolderKind::Output }));
        layout.hide_inside(Path::new("/usr"), folders);
        layout.masked = layout.masked.iter().filter(|path| !layout.is_covered(path)).cloned().collect();
        layout.pinned =
            layout.pinned.difference(&layout.masked).filter(|path| !layout.is_covered(path)).cloned().collect();
        Ok(layout)
    }

    pub fn working(&self) -> &Path {
        self.shown.first().map_or(&self.home, |folder| &folder.path)
    }

    /// What to tell a model whose `text` names an extra folder that is not as it may think.
    pub fn warnings_for(&self, text: &str) -> Vec<String> {
        let named = |path: &Path| text.contains(&*path.to_string_lossy());
        let missing = self.missing.iter().filter(|(path, _)| named(path)).map(|(_, reason)| reason.clone());
        let extra = self.shown.iter().filter(|folder| folder.kind == FolderKind::Extra);
        let bare = extra.map(|folder| &folder.path).filter(|path| named(path) && is_bare(path));
        let doubt = "is empty and no disk is mounted there. If it stands for a disk, that is unplugged.";
        missing.chain(bare.map(|path| format!("{} {doubt}", path.display()))).collect()
    }

    /// Whether a mask further out hides it already.
    fn is_covered(&self, path: &Path) -> bool {
        let mut around =
            path.ancestors().skip(1).take_while(|step| self.shown.iter().all(|folder| folder.path != *step));
        around.any(|step| self.masked.contains(step))
    }

    fn protect_inside(&mut self, folder: &Path, folders: &Folders) -> io::Result<()> {
        for hidden in never_shown(folders).filter_map(|hidden| seen_in(folder, &hidden)) {
            // Were it missing, a command could put a link in its place.
            if !hidden.exists() {
                make_folder(&hidden)?;
            }
        }
        self.hide_inside(folder, folders);
        let named = never_shown(folders).chain([folders.documents()]).chain(folders.extra.iter().cloned());
        for inner in named.filter_map(|path| seen_in(folder, &path)).filter(|path| path.is_dir()) {
            self.pinned.extend(inner.ancestors().take_while(|step| *step != folder).map(Path::to_owned));
        }
        Ok(())
    }

    fn hide_inside(&mut self, folder: &Path, folders: &Folders) {
        let inside = never_shown(folders).filter_map(|hidden| seen_in(folder, &hidden));
        self.masked.extend(inside.filter(|hidden| hidden.is_dir()));
    }
}

/// Whether an extra folder is gone, or is only the empty place where its disk would be mounted.
pub fn is_unplugged(folder: &Path) -> bool {
    let for_disks = || DISK_FOLDERS.iter().any(|top| folder.starts_with(top) && same_disk(folder, Path::new(top)));
    let in_fstab = || {
        let table = fs::read_to_string("/etc/fstab").unwrap_or_default();
        table.lines().any(|line| line.split_whitespace().nth(1).is_some_and(|point| Path::new(point) == folder))
    };
    fs::read_dir(folder).is_err() || is_bare(folder) && (for_disks() || in_fstab())
}

fn is_bare(folder: &Path) -> bool {
    fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none()) && same_disk(folder, &folder.join(".."))
}

fn same_disk(one: &Path, other: &Path) -> bool {
    let disk = |path: &Path| fs::metadata(path).ok().map(|metadata| metadata.dev());
    disk(one) == disk(other)
}

/// Each is listed by itself, since any may be a link to another disk.
fn never_shown(folders: &Folders) -> impl Iterator<Item = PathBuf> {
    [folders.home.clone()].into_iter().chain(private_places(folders))
}

fn private_places(folders: &Folders) -> impl Iterator<Item = PathBuf> {
    let members = fs::read_dir(folders.home.join("private")).into_iter().flatten().flatten().map(|entry| entry.path());
    let in_home = [".u1z", ".u1z/memory", ".u1z/prompt", ".u1z/skills", "private"].map(|name| folders.home.join(name));
    in_home.into_iter().chain(members).chain(folders.hidden.iter().cloned())
}

fn unfit(folders: &Folders, extra: &Path) -> Option<&'static str> {
    if is_unplugged(extra) {
        return Some("is not available: its disk is unplugged or unreadable. Tell the member; its files are not lost.");
    }
    let place = real(extra);
    if place == real(&folders.home) || private_places(folders).any(|private| place.starts_with(real(&private))) {
        return Some("is not available: it is private to u1z. The owner should name another folder in config.toml.");
    }
    let system = ["/proc", "/usr", "/run/u1z", "/etc", "/dev"].iter().any(|top| Path::new(top).starts_with(&place));
    let is_replaceable_link =
        |step: &Path| step.is_symlink() && step.parent().is_some_and(|at| real(at).starts_with(&place));
    // A command could point such a link elsewhere, and what it led to would no longer be hidden.
    let linked =
        [&folders.home].into_iter().chain(&folders.hidden).any(|path| path.ancestors().any(is_replaceable_link));
    (system || linked).then_some(
        "is not available: it holds the system, or a link to something private. \
         The owner should name a narrower folder in config.toml.",
    )
}

/// Such a folder is seen through the outer one, where a command could swap it for a link.
fn is_nested(folders: &Folders, extra: &Path) -> bool {
    let home = real(&folders.home);
    let outer = folders.extra.iter().cloned().chain([folders.documents()]).map(|outer| real(&outer));
    let mut outer = outer.filter(|outer| !(extra.starts_with(&folders.home) && home.starts_with(outer)));
    outer.any(|outer| extra.ancestors().skip(1).any(|step| real(step).starts_with(&outer)))
}

/// The path by which `target` is reached through `folder`, if it lies below it.
fn seen_in(folder: &Path, target: &Path) -> Option<PathBuf> {
    let path = folder.join(real(target).strip_prefix(real(folder)).ok()?);
    is_below(&path, folder).then_some(path)
}

fn is_below(path: &Path, folder: &Path) -> bool {
    path != folder && path.starts_with(folder)
}

/// Without links, as far as it exists.
fn real(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) => real(parent).join(name),
        _ => path.to_owned(),
    })
}

pub(super) fn make_folder(path: &Path) -> io::Result<()> {
    let made = DirBuilder::new().recursive(true).mode(0o700).create(path);
    made.map_err(|error| io::Error::new(error.kind(), format!("cannot make {}: {error}", path.display())))
}
