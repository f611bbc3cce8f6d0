//! Power cuts, stops, rival processes, and failing disks, networks and clocks.

pub mod clock;
mod crashes;
pub mod disk;
mod kills;
mod network;
mod processes;
