//! Words of the admin page.
