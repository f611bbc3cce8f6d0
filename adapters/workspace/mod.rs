//! A scope's folders, opened so that no path leads out of them.
