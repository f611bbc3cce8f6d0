//! The shopping errand, and how its cost grows with its steps.

use super::SLACK;
use crate::bill::{Bill, Input};
use crate::director::{Exchange, own_times};
use crate::errands::outing::{GROCERIES, Outing};
use crate::report::{Row, Table, count, percent, time};

pub fn measure() -> Vec<Row> {
    let outing = Outing::start("");
    outing.house.home.model.be_lenient();
    // The first comes twice, so that there are more than 40 steps.
    let results = outing.shop(&[&GROCERIES[..], &GROCERIES[..1]].concat()).results;
    assert!(!results.iter().any(|result| result.contains("Error")), "the errand failed");

    let requests = outing.house.home.model.requests();
    let times = own_times(&requests);
    let exchanges =
        Vec::from_iter(requests.into_iter().map(|asked| Exchange { asked, written: String::new(), planned: true }));
    let row = |name: &str, steps: usize| {
        let Input { tokens, cached, dollars } = Bill::of(&exchanges[..=steps]).input();
        let cells =
            [count(tokens), percent(cached, tokens), format!("${dollars:.3}"), time(times[..steps].iter().sum())];
        (Table::Errand.row(name, [steps.to_string()].into_iter().chain(cells)), dollars)
    };
    let (whole, _) = row("Logging in and putting seven things in the cart", times.len());
    let [(ten, _), (twenty, half), (forty, full)] = [10, 20, 40].map(|steps| row("Its first steps", steps));
    let linear = forty.within("cost linear from 20 steps", full / half / 2.0 / SLACK);
    vec![whole.within("", None), ten.within("", None), twenty.within("", None), linear]
}
