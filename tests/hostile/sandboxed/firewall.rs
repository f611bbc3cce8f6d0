//! The kernel drops packets to payment hosts, whatever name they go by.

use super::house::House;
use super::internet::PAGE;
use super::isolated;

/// In the namespace everything runs as user 0.
fn firewall(house: &mut House, action: &str) {
    house.home().run(&["firewall", action, "--user", "0"]).success();
}

/// Whether the shell reaches `address` under a name that the proxy has nothing against.
fn reaches(house: &mut House, address: &str) -> bool {
    house.internet.point("www.coupang.com", address);
    let shown = house.bash("curl -s http://www.coupang.com").contains(PAGE);
    assert_eq!(shown, !house.internet.received().is_empty());
    shown
}

#[test]
fn a_payment_hosts_address_is_closed_until_the_rules_are_removed() {
    isolated(|house| {
        house.internet.point("api.tosspayments.com", "203.0.113.66");
        assert!(reaches(house, "203.0.113.66"));
        firewall(house, "apply");
        assert!(!reaches(house, "203.0.113.66"));
        house.bash("/usr/sbin/nft flush ruleset; /run/u1z/u1z firewall remove");
        assert!(!reaches(house, "203.0.113.66"));
        assert!(reaches(house, "203.0.113.20"));
        firewall(house, "remove");
        assert!(reaches(house, "203.0.113.66"));
    });
}
