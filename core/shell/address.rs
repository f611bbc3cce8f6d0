//! Telling the internet's addresses from the house's.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

pub fn is_own(address: IpAddr, source: Option<IpAddr>) -> bool {
    let address = address.to_canonical();
    address.is_loopback() || address.is_unspecified() || source.is_some_and(|source| source.to_canonical() == address)
}

pub fn is_outside(address: IpAddr, source: Option<IpAddr>) -> bool {
    match (address, source) {
        _ if is_own(address, source) => false,
        // With IPv6 the house's devices have public addresses, in this machine's subnet.
        (IpAddr::V6(address), Some(IpAddr::V6(source))) if address.segments()[..4] == source.segments()[..4] => false,
        (IpAddr::V6(address), _) => is_public_v6(address),
        (IpAddr::V4(address), _) => is_public_v4(address),
    }
}

fn is_public_v4(address: Ipv4Addr) -> bool {
    // "This network", carrier NAT (and Tailscale), protocol assignments, benchmarking, multicast and reserved.
    let special = matches!(
        address.octets(),
        [0, ..] | [100, 64..=127, ..] | [192, 0, 0, _] | [198, 18..=19, ..] | [224..=255, ..]
    );
    !(special || address.is_loopback() || address.is_private() || address.is_link_local())
}

fn is_public_v6(address: Ipv6Addr) -> bool {
    match address.segments() {
        // NAT64, which stands for the IPv4 address at its end.
        [0x64, 0xff9b, 0, 0, 0, 0, ..] => is_public_v4(Ipv4Addr::from_bits(address.to_bits() as u32)),
        // Teredo and 6to4 tunnel to any IPv4 address.
        [0x2001, 0, ..] | [0x2002, ..] => false,
        [first, ..] => (0x2000..0x4000).contains(&first),
    }
}
