//! Words of the shell and the editor.
