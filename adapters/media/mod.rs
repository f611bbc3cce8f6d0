//! Files in and out.

mod store;
mod viewer;

use serde::Deserialize;

pub use store::MediaFiles;
pub use viewer::FileViewer;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FileSettings {}
