//! Reading and replacing one text file.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use u1z_core::base::{StoreError, StoreResult, text};

use crate::extract::encoding::EditableText;

/// The file as if it had been saved cleanly, or `None` if there is none.
///
/// # Errors
/// It is unreadable, or would be damaged if its text were saved again. The error names it.
pub fn read_text(path: &Path) -> StoreResult<Option<String>> {
    let cause = match fs::read(path).map(|bytes| EditableText::of(&bytes)) {
        Ok(Some(content)) => return Ok(Some(text::clean(&content.text))),
        Ok(None) => "it is not UTF-8 text; save it again with the encoding UTF-8".into(),
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        Err(error) => error.to_string(),
    };
    Err(StoreError(format!("cannot read {}: {cause}", path.display())))
}

/// After a crash the file is whole, old or new. Only its owner can read a new one.
pub fn write_atomically(path: &Path, content: &[u8]) -> StoreResult<()> {
    let write = || -> io::Result<()> {
        let folder = path.parent().ok_or(ErrorKind::InvalidInput)?;
        fs::create_dir_all(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        if let Ok(old) = fs::metadata(path) {
            file.as_file().set_permissions(old.permissions())?;
        }
        file.write_all(content)?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        fs::File::open(folder)?.sync_all()
    };
    write().map_err(|error| StoreError(format!("cannot write {}: {error}", path.display())))
}

/// Like [`write_atomically`], but a file that its owner has linked elsewhere stays linked.
pub fn write_through_link(path: &Path, content: &[u8]) -> StoreResult<()> {
    write_atomically(path.canonicalize().as_deref().unwrap_or(path), content)
}
