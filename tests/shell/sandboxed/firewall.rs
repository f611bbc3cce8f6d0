//! `u1z firewall` with real nftables, in a network namespace that has no way out.

use super::{assert_says, in_namespaces};
use crate::support::home::Home;

/// Three hosts on the namespace's loopback, a server on all, and `reach` to say which of them answer.
const NETWORK: &str = r#"
    echo 'hosts: files' > nsswitch.conf
    printf '203.0.113.1 api.tosspayments.com\n203.0.113.2 paypal.com discord.com\n203.0.113.3 shop.test\n' > hosts
    mount --bind nsswitch.conf /etc/nsswitch.conf
    mount --bind hosts /etc/hosts
    ip link set lo up
    ip address add 203.0.113.0/24 dev lo
    python3 -m http.server 80 > /dev/null 2>&1 &
    until curl -so /dev/null 203.0.113.3; do sleep 0.1; done
    reach() { echo "$1:" $(for n in 1 2 3; do if curl -sm 20 -o /dev/null 203.0.113.$n; then echo $n; fi; done); }
"#;

fn offline(script: &str) -> String {
    in_namespaces(&Home::new(), "--net --mount --pid --fork", &format!("{NETWORK}\n{script}"))
}

#[test]
fn rules_are_printed_applied_refilled_and_removed() {
    let said = offline(
        "$U1Z firewall --user 0; $U1Z firewall refill --user 0; reach printed
        $U1Z firewall apply --user root; reach applied
        echo '203.0.113.3 pay.test' >> hosts
        U1Z_PAYMENT_DOMAINS=pay.test $U1Z firewall refill --user 0; reach refilled
        : > hosts
        $U1Z firewall refill --user 0 2>&1 || reach offline
        $U1Z firewall remove; $U1Z firewall remove; reach removed",
    );
    let reached = ["printed: 1 2 3\n", "applied: 2 3\n", "refilled: 2\n", "offline: 2\n", "removed: 1 2 3\n"];
    assert_says(&said, &reached);
    assert_says(&said, &["elements = { 203.0.113.1 }", "the rules stay as they were"]);
}

#[test]
fn an_address_that_the_calendar_or_the_weather_shares_stays_open() {
    let said = offline(
        "printf '203.0.113.1 pay.google.com oauth2.googleapis.com\n203.0.113.2 paypal.com api.open-meteo.com\n' > hosts
        echo '203.0.113.3 api.tosspayments.com' >> hosts
        $U1Z firewall apply --user root; reach applied",
    );
    assert_says(&said, &["applied: 1 2\n"]);
}

#[test]
fn a_mistake_names_its_fix() {
    let said = offline(
        "$U1Z firewall apply --user no-such-user 2>&1 || true
        unshare --user $U1Z firewall apply --user 0 2>&1 || reach refused",
    );
    assert_says(&said, &["--user", "sudo", "refused: 1 2 3"]);
}
