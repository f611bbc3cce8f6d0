//! Power cuts, stops, rival processes, and failing disks, networks and clocks.

mod clock;
mod crashes;
mod disk;
mod kills;
mod network;
mod processes;
