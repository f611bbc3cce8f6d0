//! Conversations from the router to the chat, with every port faked and no real waiting.

mod context;
mod fakes;
mod interruptions;
mod setbacks;
mod simulation;
mod store;
mod turns;
mod window;
mod world;
