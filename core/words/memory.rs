//! Words of memory and backups.
