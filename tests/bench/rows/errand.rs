//! Filling a cart on django-oscar, with a model that batches its calls as the skills teach.

use crate::bill::{Bill, Input};
use crate::director::{Exchange, own_times};
use crate::errands::oscar::{ITEMS, Oscar, fill_cart};
use crate::errands::outing::Outing;
use crate::errands::sites::Sites;
use crate::report::{Row, Table, count, percent, time};

/// A real model first reads the skill and the shopping list, in one call that this one doesn't make.
const CALLS_TO_PREPARE: usize = 1;

pub fn measure() -> Vec<Row> {
    let sites = Sites::start();
    [("A cart of one item", 1), ("A cart of ten items", 10)].map(|(name, items)| cart(&sites, name, items)).into()
}

fn cart(sites: &Sites, name: &str, items: usize) -> Row {
    let (outing, oscar) = (Outing::on(sites.clone(), ""), Oscar::start());
    outing.house.home.model.be_lenient();
    fill_cart(&outing, &ITEMS[..items]);
    assert_eq!(oscar.value("SELECT count(*) FROM basket_line"), items.to_string(), "the errand failed");

    let requests = outing.house.home.model.requests();
    let (calls, own_time) = (requests.len() + CALLS_TO_PREPARE, own_times(&requests).iter().sum());
    let exchanges =
        Vec::from_iter(requests.into_iter().map(|asked| Exchange { asked, written: String::new(), planned: true }));
    let Input { tokens, cached, dollars } = Bill::of(&exchanges).input();
    let cells = [calls.to_string(), count(tokens), percent(cached, tokens), format!("${dollars:.3}"), time(own_time)];
    Table::Errand.row(name, cells).within("one model call an item, plus four", calls as f64 / (items + 4) as f64)
}
