//! Which of a scope's folders can safely be shown now, and what inside them must not be.

use std::collections::BTreeSet;
use std::fs::DirBuilder;
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use u1z_core::base::Scope;
use u1z_core::files::{Folder, FolderKind, Folders};

use super::extra::{backups_and_keys, is_bare, is_nested, never_shown, unfit};
use super::paths::{real, seen_in};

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
        // Finding where a path leads takes a system call for each of its names, so it is done once.
        let hidden: Vec<_> = never_shown(folders).map(|path| real(&path)).collect();
        let open: Vec<_> = [folders.documents()].iter().chain(&folders.extra).map(|path| real(path)).collect();
        let secret: Vec<_> = backups_and_keys(folders).map(|path| real(&path)).collect();
        for folder in folders.seen_from(scope) {
            if folder.kind != FolderKind::Extra {
                make_folder(&folder.path)?;
                if secret.contains(&real(&folder.path)) {
                    let fix = "also holds backups or keys. The owner must move those to a folder of their own.";
                    return Err(io::Error::other(format!("{} {fix}", folder.path.display())));
                }
            } else if let Some(reason) = unfit(folders, &folder.path) {
                layout.missing.push((folder.path.clone(), format!("{} {reason}", folder.path.display())));
                continue;
            } else if is_nested(folders, &folder.path) {
                continue;
            }
            if folder.kind != FolderKind::Skills
                && let Err(error) = layout.protect_inside(&folder.path, &hidden, &open)
            {
                if folder.kind != FolderKind::Extra {
                    return Err(error);
                }
                layout
                    .missing
                    .push((folder.path.clone(), format!("{} is not available: {error}", folder.path.display())));
                continue;
            }
            layout.shown.push(folder);
        }
        layout.shown.extend(output.filter(|path| path.is_dir()).map(|path| Folder { path, kind: FolderKind::Output }));
        layout.masked.extend(seen_in(Path::new("/usr"), &hidden).filter(|hidden| hidden.is_dir()));
        layout.masked = layout.masked.iter().filter(|path| !layout.is_covered(path)).cloned().collect();
        layout.pinned =
            layout.pinned.difference(&layout.masked).filter(|path| !layout.is_covered(path)).cloned().collect();
        Ok(layout)
    }

    pub fn working(&self) -> &Path {
        self.shown.first().map_or(&self.home, |folder| &folder.path)
    }

    pub(super) fn reaches(&self, path: &Path) -> bool {
        self.shown.iter().any(|folder| path.starts_with(&folder.path)) && !self.is_covered(path)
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

    /// `hidden` and `open` are the real paths of the folders that u1z finds by name.
    fn protect_inside(&mut self, folder: &Path, hidden: &[PathBuf], open: &[PathBuf]) -> io::Result<()> {
        let hidden: Vec<_> = seen_in(folder, hidden).collect();
        // Were one missing, a command could put a link in its place.
        hidden.iter().filter(|path| !path.exists()).try_for_each(|path| make_folder(path))?;
        self.masked.extend(hidden.iter().filter(|path| path.is_dir()).cloned());
        for inner in hidden.into_iter().chain(seen_in(folder, open)).filter(|path| path.is_dir()) {
            self.pinned.extend(inner.ancestors().take_while(|step| *step != folder).map(Path::to_owned));
        }
        Ok(())
    }
}

pub(super) fn make_folder(path: &Path) -> io::Result<()> {
    let made = DirBuilder::new().recursive(true).mode(0o700).create(path);
    made.map_err(|error| io::Error::new(error.kind(), format!("cannot make {}: {error}", path.display())))
}
