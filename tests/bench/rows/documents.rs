//! Reading a short card statement and a long one.

use std::fs;
use std::process::Command;

use super::SLACK;
use crate::assistants::{Assistant, Step, U1z};
use crate::report::{Row, Table, time};
use crate::timing::{medians, time_of};

const LINES: [u32; 2] = [100, 50_000];

pub fn measure() -> Vec<Row> {
    let mut u1z = U1z::new();
    let folders = LINES.map(|lines| {
        let folder = u1z.folder().join(lines.to_string());
        fs::create_dir_all(&folder).unwrap();
        let write = include_str!("../../../fixtures/papers/statement.py");
        time_of(Command::new("/usr/bin/python3").args(["-c", write, &lines.to_string()]).current_dir(&folder));
        folder
    });
    u1z.serve();
    let row = |name, file| {
        let [small, large] = medians(5, || {
            folders.each_ref().map(|folder| {
                let (time, result) = u1z.step(u1z.call(&Step::Read(folder.join(file).display().to_string())));
                assert!(result.contains("동네마트"), "{file} was not read: {result}");
                time
            })
        });
        let proportion = f64::from(LINES[1] / LINES[0]);
        Table::Growth
            .row(name, [small, large].map(time))
            .within("linear", large.div_duration_f64(small) / proportion / SLACK)
    };
    vec![
        row("A step that views an xlsx: 100 lines, 50,000", "statement.xlsx"),
        row("A CSV in CP949, likewise", "statement.csv"),
    ]
}
