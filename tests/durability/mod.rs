//! Power cuts, stops, rival processes and failing disks.

mod crashes;
mod disk;
mod kills;
mod processes;
