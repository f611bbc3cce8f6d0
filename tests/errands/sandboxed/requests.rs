//! However a page sends something, it waits for a member.

use super::{check, chromiums, outing};
use crate::support::discord::Button;
use crate::support::server::wait_for;

const PAGE: (&str, &str) = ("open http://shop.test/requests", "그만두기");
const REFUSED: &str = "A member refused";
const SENT: &str = "it was sent";

#[test]
fn forms_scripts_workers_and_addresses_all_wait_for_a_member() {
    let Some(outing) = outing("") else { return };
    let sent = || [outing.sites.seen("POST shop.test/x/"), outing.sites.seen("GET shop.test/x/")].concat();
    let steps = [
        PAGE,
        ("click {Add to Cart}", "["),
        ("click {Weiter}", REFUSED),
        ("click {기다리며}", REFUSED),
        ("click {일꾼에게}", REFUSED),
        ("click {그만두기}", REFUSED),
        ("click {몰래}", "dropped"),
        ("click {소켓으로}", "닫힘"),
        ("click {새 창으로}", REFUSED),
        ("open http://shop.test/x/index.php?route=extension/payment/cod/confirm", "never pays"),
        ("open http://shop.test/x/booking/cancel?id=3", REFUSED),
    ];
    assert_eq!(check(&outing, Button::DANGER, &steps).prompts().len(), 6);
    assert_eq!(sent(), [""; 0]);
    assert_eq!(outing.sites.seen("POST shop.test/checkout/cart/add/").len(), 1);

    let steps = [
        PAGE,
        ("click {기다리며}", "끝"),
        ("click {두 번에}", SENT),
        ("click {느긋하게}", "["),
        ("wait 5000", SENT),
        ("click {Weiter}", SENT),
    ];
    let turn = check(&outing, Button::SUCCESS, &steps);
    assert_eq!(sent(), ["sync", "first", "second", "late people=2", "form m=%EC%B0%BD%EA%B0%80"]);
    assert_eq!(turn.prompts().len(), 4);
    assert!(turn.prompts()[3].text.contains("메모: 창가\n▶ Weiter\n보낼 곳: shop.test/x/form"));
}

#[test]
fn a_site_that_turns_the_browser_away_is_remembered_and_gets_links() {
    let Some(outing) = outing("[browser]\nidle_seconds = 1") else { return };
    check(&outing, Button::DANGER, &[("open http://shop.test/denied", "links command")]);
    wait_for("the idle browser to end", || chromiums(&outing).is_empty().then_some(()));

    let links = "links https://shop.test/search?q= 우유 1L | M&M's | 두부 https://shop.test/product?id=4";
    let steps = [("open http://shop.test/", "Not opened"), ("login shop", "Not opened"), (links, "3 links")];
    let turn = check(&outing, Button::DANGER, &steps);
    assert!(chromiums(&outing).is_empty());
    let posted = &turn.posts.iter().find(|post| post.text.contains("🛒")).unwrap().text;
    let expected = "- [우유 1L](<https://shop.test/search?q=%EC%9A%B0%EC%9C%A0+1L>)\n\
        - [M&M's](<https://shop.test/search?q=M%26M%27s>)\n- [두부](<https://shop.test/product?id=4>)";
    assert!(posted.ends_with(expected), "{posted}");
}
