use super::*;

fn asks(rig: &Rig, input: Value) -> bool {
    !rig.answering(Tone::Refuse, input).1.is_empty()
}

#[test]
fn after_outside_content_only_unknown_hosts_ask() {
    let rig = Rig::after_outside_content();
    for host in ["nas.home", "www.coupang.com", "oasis.co.kr", "shop.test", "WWW.shop.test."] {
        assert!(!asks(&rig, json!({"connect": [[host]], "open": [format!("https://{host}/any")]})), "{host}");
    }
    for host in ["blog.test", "anyone.shop.test", "notcoupang.com", "diary.test", "weather.test"] {
        assert!(asks(&rig, json!({"connect": [[host]]})), "{host}");
        assert!(asks(&rig, json!({"open": [format!("https://{host}/any")]})), "{host}");
    }
    assert!(!asks(&rig, json!({"open": ["https://weather.test/seoul"]})));
    assert!(!asks(&Rig { place: dm(&mum()), ..rig }, json!({"connect": [["diary.test"]]})));
}

#[test]
fn a_host_approved_in_a_dm_is_known_only_there() {
    let mut rig = Rig::after_outside_content();
    let connect = |host| json!({"connect": [[host]]});
    rig.answering(Tone::Approve, connect("ours.test"));
    rig.place = dm(&mum());
    rig.answering(Tone::Approve, connect("gift.test"));
    assert!(!asks(&rig, connect("ours.test")) && !asks(&rig, connect("gift.test")));
    rig.place = family_channel();
    assert!(asks(&rig, connect("gift.test")) && asks(&rig, connect("sub.ours.test")));
}

#[test]
fn a_download_is_outside_content_for_the_rest_of_its_call() {
    let rig = Rig::new();
    let (text, prompts) = rig.answering(Tone::Refuse, json!({"connect": [["a.test"], ["b.test"], ["a.test"]]}));
    assert_eq!((text.as_str(), prompts.len()), ("+-+", 1));
    assert!(rig.clock.run(rig.call(json!({"connect": [["a.test"]], "seconds": 999}))).outside);
    assert!(!rig.clock.run(rig.call(json!({"connect": [["paypal.com"]]}))).outside);
}

#[test]
fn a_call_asks_once_for_a_host_and_never_after_a_refusal() {
    let input = json!({"connect": [["a.test", "a.test", "b.test", "nas.home"]]});
    for (tone, expected, asked) in [(Tone::Approve, "++++", 2), (Tone::Refuse, "---+", 1)] {
        let (text, prompts) = Rig::after_outside_content().answering(tone, input.clone());
        assert_eq!((text.as_str(), prompts.len()), (expected, asked));
    }
}

#[test]
fn the_payment_block_wins_over_every_list_and_approval() {
    for url in ["https://till.home", "https://pay.coupang.com"] {
        let (text, prompts) =
            Rig::after_outside_content().answering(Tone::Approve, json!({"open": ["https://a.test", url]}));
        assert!(text.contains("payment site") && prompts.is_empty(), "{text}");
    }
}
