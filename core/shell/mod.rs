//! Where a sandbox may connect: the rules of the filtering proxy, and of the firewall behind it.

mod address;
mod firewall;
#[cfg(test)]
mod tests;

use std::fmt;
use std::net::IpAddr;

pub use firewall::{Blocklist, payment_hosts};

use crate::gate::{HostName, PaymentDomains};
use crate::tool::Refusal;

const WEB_PORTS: [u16; 2] = [80, 443];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Destination {
    pub host: HostName,
    pub port: u16,
}

impl Destination {
    /// Reads `host` or `host:port`, as a request line or a `Host` header has it.
    ///
    /// # Errors
    /// It is anything more or less.
    pub fn parse(authority: &str, default_port: u16) -> Result<Self, Refusal> {
        let (host, port) = match authority.rsplit_once(':').filter(|_| !authority.ends_with(']')) {
            Some((host, port)) => (host, port.parse().ok().filter(|_| port.bytes().all(|byte| byte.is_ascii_digit()))),
            None => (authority, Some(default_port)),
        };
        let host = host.parse().ok().filter(|_| host.starts_with('[') || !host.contains(':'));
        let parsed = host.zip(port).map(|(host, port)| Self { host, port });
        parsed.ok_or_else(|| Refusal("The request names no valid host and port.".into()))
    }

    /// The host, if it is written as an address.
    pub fn address(&self) -> Option<IpAddr> {
        self.host.as_str().trim_matches(['[', ']']).parse().ok()
    }

    /// Checks the name by which a request asks the server for a site: TLS's, or the `Host` header's.
    ///
    /// # Errors
    /// It is another's, which a server that holds many sites would serve.
    pub fn check_named(&self, name: Option<&HostName>) -> Result<(), Refusal> {
        match name {
            Some(name) if *name == self.host => Ok(()),
            None if self.address().is_some() => Ok(()),
            Some(name) => {
                Err(Refusal(format!("A connection to {} asked for {name}; the names must match.", self.host)))
            }
            None => Err(Refusal(format!("A tunnel to {} must carry TLS that names that host.", self.host))),
        }
    }
}

impl fmt::Display for Destination {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.host, self.port)
    }
}

#[derive(Clone, Debug)]
pub struct NetworkRules {
    pub payment: PaymentDomains,
    /// May be private, loopback or a bare address, on any port.
    pub lan_hosts: Vec<HostName>,
    pub admin_port: u16,
}

impl NetworkRules {
    /// What can be judged without DNS, whose query would itself carry data out.
    ///
    /// # Errors
    /// It takes payments, or is a bare address or an odd port of a host that isn't listed.
    pub fn check_name(&self, to: &Destination) -> Result<(), Refusal> {
        self.payment.check(&to.host)?;
        if self.lan_hosts.contains(&to.host) {
            Ok(())
        } else if to.address().is_some() {
            Err(unlisted(to, "is a bare IP address"))
        } else if !WEB_PORTS.contains(&to.port) {
            Err(unlisted(to, "is not on port 80 or 443"))
        } else {
            Ok(())
        }
    }

    /// Judges an address that the name resolved to. `source` is this machine's address on the way there.
    ///
    /// # Errors
    /// It is u1z's own admin server, or is inside the house and not listed.
    pub fn check_address(&self, to: &Destination, address: IpAddr, source: Option<IpAddr>) -> Result<(), Refusal> {
        if to.port == self.admin_port && address::is_own(address, source) {
            Err(Refusal(format!("{to} is u1z's own admin server, which is never reachable from here.")))
        } else if self.lan_hosts.contains(&to.host) || address::is_outside(address, source) {
            Ok(())
        } else {
            Err(unlisted(to, "resolves to a loopback, private or link-local address"))
        }
    }
}

fn unlisted(to: &Destination, fault: &str) -> Refusal {
    Refusal(format!("{to} {fault}, so it is blocked. The owner can allow a host by listing it in U1Z_LAN_HOSTS."))
}
