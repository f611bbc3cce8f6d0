use std::net::Ipv4Addr;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn rules() -> NetworkRules {
    let lan_hosts = ["nas.test", "192.168.0.9", "paypal.com"].map(|host| host.parse().unwrap()).into();
    NetworkRules { payment: PaymentDomains::default(), lan_hosts, admin_port: 8321 }
}

fn judge(authority: &str, address: &str) -> Result<(), Refusal> {
    let (to, address) = (Destination::parse(authority, 80)?, address.parse::<IpAddr>().unwrap());
    let source = if address.is_ipv4() { "203.0.113.1" } else { "2001:db8:0:1::1" };
    rules().check_name(&to)?;
    rules().check_address(&to, address, source.parse().ok())
}

#[test]
fn the_web_and_listed_hosts_are_open() {
    let cases = [
        ("shop.test", "203.0.113.7"),
        ("Shop.Test.:443", "2001:db8:0:2::7"),
        ("shop.test:443", "64:ff9b::203.0.113.7"),
        ("nas.test:5000", "192.168.0.9"),
        ("nas.test:8321", "192.168.0.9"),
        ("192.168.0.9:8123", "192.168.0.9"),
    ];
    for (authority, address) in cases {
        assert_eq!(judge(authority, address), Ok(()), "{authority} at {address}");
    }
}

#[test]
fn a_refusal_says_why() {
    let cases = [
        ("paypal.com:443", "203.0.113.7", "payment site"),
        ("203.0.113.7", "203.0.113.7", "bare IP"),
        ("0xcb007107", "203.0.113.7", "bare IP"),
        ("[2001:db8::7]:443", "2001:db8::7", "bare IP"),
        ("shop.test:22", "203.0.113.7", "port 80 or 443"),
        ("other.nas.test", "192.168.0.9", "private"),
        ("nas.test:8321", "127.0.0.2", "admin server"),
        ("nas.test:8321", "::ffff:127.0.0.1", "admin server"),
        ("nas.test:8321", "203.0.113.1", "admin server"),
        ("shop.test@paypal.com", "203.0.113.7", "no valid host"),
        ("shop.test:+80", "203.0.113.7", "no valid host"),
        ("shop.test:65616", "203.0.113.7", "no valid host"),
        ("::1:80", "::1", "no valid host"),
    ];
    for (authority, address, reason) in cases {
        assert!(judge(authority, address).unwrap_err().0.contains(reason), "{authority} at {address}");
    }
}

#[test]
fn no_name_leads_into_the_house() {
    let inside = "127.0.0.1 0.0.0.0 10.0.0.1 172.31.0.1 192.168.0.1 169.254.169.254 100.100.1.1 224.0.0.251 \
        255.255.255.255 203.0.113.1 :: ::1 fe80::1 fd00::1 ff02::1 ::ffff:10.0.0.1 64:ff9b::10.0.0.1 2002:a00:1:: \
        2001:db8:0:1::9";
    for address in inside.split_whitespace() {
        assert!(judge("shop.test", address).unwrap_err().0.contains("U1Z_LAN_HOSTS"), "{address}");
    }
}

#[test]
fn the_name_inside_must_be_the_one_asked_for() {
    let named = |to, name: &str| Destination::parse(to, 443).unwrap().check_named(name.parse().ok().as_ref()).is_ok();
    assert!(named("shop.test", "SHOP.test.") && named("192.168.0.9", ""));
    assert!(!named("shop.test", "paypal.com") && !named("shop.test", "") && !named("192.168.0.9", "paypal.com"));
}

#[test]
fn the_firewall_spares_shared_and_dummy_addresses() {
    let set = |addresses: &str| addresses.split(' ').map(|address| address.parse().unwrap()).collect();
    let list = Blocklist::new(&set("203.0.113.7 203.0.113.8 203.0.113.9 0.0.0.0 ::1"), &set("203.0.113.8"));
    insta::assert_snapshot!(list.script(990), @r"
    add table inet u1z
    delete table inet u1z
    table inet u1z {
      set payment4 { type ipv4_addr; elements = { 203.0.113.7, 203.0.113.9 }; }
      set payment6 { type ipv6_addr; }
      chain output {
        type filter hook output priority filter; policy accept;
        udp dport 53 accept
        tcp dport 53 accept
        meta skuid 990 ip daddr @payment4 counter reject
        meta skuid 990 ip6 daddr @payment6 counter reject
      }
    }
    ");
}

/// One of the ways in which a client may write a character of a host.
fn respell(letter: char, way: u8) -> String {
    match way {
        0 => letter.to_ascii_uppercase().into(),
        1 => format!("%{:02x}", letter as u8),
        2 => char::from_u32(letter as u32 + 0xfee0).unwrap().into(),
        3 => format!("{letter}\u{ad}"),
        _ => letter.into(),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3128), failure_persistence: None, ..Default::default() })]

    #[test]
    fn what_is_parsed_reads_back_as_itself(authority in r"\PC{0,20}|[a-fx0-9.:%@\[\]]{0,16}") {
        if let Ok(to) = Destination::parse(&authority, 80) {
            prop_assert!(to.to_string().bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.:[]".contains(&byte)));
            prop_assert_eq!(Destination::parse(&to.to_string(), 1), Ok(to));
        }
    }

    #[test]
    fn no_spelling_of_a_payment_host_passes(
        domain in proptest::sample::select(PaymentDomains::default().names().map(String::from).collect::<Vec<_>>()),
        front in r"([a-z]{1,8}\.){0,2}",
        end in r"\.{0,2}(:80|:443)?",
        ways in proptest::collection::vec(0..8u8, 64),
    ) {
        let spelled: String = domain.chars().zip(ways).map(|(letter, way)| respell(letter, way)).collect();
        let refusal = judge(&format!("{front}{spelled}{end}"), "203.0.113.7").unwrap_err();
        prop_assert!(refusal.0.contains("payment site"), "{refusal}");
    }

    #[test]
    fn no_spelling_of_an_address_passes_for_a_name(bits: u32, dots in r"\.{0,3}") {
        let [a, b, c, d] = bits.to_be_bytes();
        let usual = Ipv4Addr::from_bits(bits);
        let spellings = [
            usual.to_string(),
            bits.to_string(),
            format!("0x{bits:x}"),
            format!("0{a:o}.0x{b:x}.{}", u16::from_be_bytes([c, d])),
            format!("[::ffff:{usual}]"),
        ];
        for spelling in spellings {
            prop_assert!(judge(&format!("{spelling}{dots}"), "203.0.113.7").is_err(), "{spelling}{dots}");
        }
    }
}
