//! The kernel's rules against payment hosts, as an nftables script.

use std::collections::BTreeSet;
use std::net::IpAddr;

use crate::gate::PaymentDomains;

/// The kernel knows addresses only, and DNS cannot list a domain's hosts, so the usual ones are tried.
const USUAL_HOSTS: [&str; 6] = ["", "www.", "m.", "api.", "pay.", "checkout."];

pub fn payment_hosts(domains: &PaymentDomains) -> Vec<String> {
    domains.names().flat_map(|domain| USUAL_HOSTS.map(|host| format!("{host}{domain}"))).collect()
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Blocklist(BTreeSet<IpAddr>);

impl Blocklist {
    pub const TABLE: &str = "inet u1z";

    /// Leaves out what u1z's own services share, and the dummy answers of a DNS filter.
    pub fn new(payment: &BTreeSet<IpAddr>, needed: &BTreeSet<IpAddr>) -> Self {
        let real = |address: &IpAddr| !address.is_loopback() && !address.is_unspecified();
        Self(payment.difference(needed).copied().filter(real).collect())
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Succeeds whether or not the table is there.
    pub fn removal() -> String {
        format!("add table {0}\ndelete table {0}\n", Self::TABLE)
    }

    /// Replaces the table in one transaction. DNS stays open, in case a filtering router answers with itself.
    pub fn script(&self, user: u32) -> String {
        let (mut sets, mut rules) = (String::new(), String::new());
        for (version, family) in [(4, "ip"), (6, "ip6")] {
            let addresses = self.0.iter().filter(|address| address.is_ipv4() == (version == 4));
            let listed = addresses.map(IpAddr::to_string).collect::<Vec<_>>().join(", ");
            let elements = if listed.is_empty() { listed } else { format!(" elements = {{ {listed} }};") };
            sets += &format!("  set payment{version} {{ type ipv{version}_addr;{elements} }}\n");
            rules += &format!("    meta skuid {user} {family} daddr @payment{version} counter reject\n");
        }
        let chain = "  chain output {\n    type filter hook output priority filter; policy accept;\n";
        let dns = "    udp dport 53 accept\n    tcp dport 53 accept\n";
        format!("{}table {} {{\n{sets}{chain}{dns}{rules}  }}\n}}\n", Self::removal(), Self::TABLE)
    }
}
