//! Words of search and attachments.
