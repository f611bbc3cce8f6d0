//! Switches that make the stand-in misbehave as Discord and the network do.

use std::collections::VecDeque;

use serde_json::json;

use super::Discord;
use super::gateway::Outgoing;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The request takes effect, and the connection breaks before the answer is through.
    LostAnswer,
    /// The request takes effect, and is never answered.
    Silence,
    /// The request has no effect, and gets this status.
    Status(u16),
}

/// What the gateway does with an identify or a resume.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Handshake {
    #[default]
    Accept,
    NeverReady,
    Close(u16),
}

#[derive(Default)]
pub struct Faults {
    pub offline: bool,
    pub handshake: Handshake,
    pub heartbeat_millis: Option<u64>,
    planned: VecDeque<(String, Fault)>,
}

impl Faults {
    pub fn take(&mut self, request: &str) -> Option<Fault> {
        let at = self.planned.iter().position(|(start, _)| request.starts_with(start))?;
        self.planned.remove(at).map(|(_, fault)| fault)
    }
}

impl Discord {
    /// Spoils the next request that begins with `start`, as in `GET /gateway`.
    pub fn fail_request(&self, start: &str, fault: Fault) {
        self.world.change(|world| world.faults.planned.push_back((start.into(), fault)));
    }

    pub fn fail_post(&self, channel: u64, fault: Fault) {
        self.fail_request(&format!("POST /channels/{channel}/messages"), fault);
    }

    /// While offline, every connection breaks.
    pub fn set_offline(&self, offline: bool) {
        self.world.change(|world| world.faults.offline = offline);
        if offline {
            self.end_session();
        }
    }

    pub fn set_handshake(&self, handshake: Handshake) {
        self.world.change(|world| world.faults.handshake = handshake);
    }

    pub fn set_heartbeat(&self, millis: u64) {
        self.world.change(|world| world.faults.heartbeat_millis = Some(millis));
    }

    /// Breaks the gateway's connection. A resume replays what was missed.
    pub fn drop_connection(&self) {
        self.world.change(|world| world.gateway.hang_up(Outgoing::Break));
    }

    pub fn close_connection(&self, code: u16) {
        self.world.change(|world| world.gateway.hang_up(Outgoing::Close(code)));
    }

    /// Sends Invalid Session, which says whether a resume would work.
    pub fn invalidate_session(&self, may_resume: bool) {
        let invalid_session = json!({ "op": 9, "d": may_resume }).to_string();
        self.world.change(|world| world.gateway.send(Outgoing::Text(invalid_session)));
    }

    /// Waits until the bot has ended its session, and so shows as offline.
    pub fn wait_signed_off(&self) {
        self.world.wait("the bot to sign off", |world| world.gateway.session.is_none().then_some(()));
    }

    pub fn set_gateway_url(&self, url: String) {
        self.world.change(|world| world.gateway.url = Some(url));
    }

    /// Breaks the connection and forgets the session, so that nothing is replayed.
    pub fn end_session(&self) {
        self.world.change(|world| {
            world.gateway.hang_up(Outgoing::Break);
            world.gateway.session = None;
        });
    }

    /// Sends a message's event once more.
    pub fn repeat_event(&self, message: u64) {
        self.world.change(|world| world.announce(message));
    }
}
