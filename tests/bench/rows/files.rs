//! A small and a large attachment.

use std::time::Instant;

use super::{WORKING_RSS, settled_rss};
use crate::assistants::{Assistant, U1z};
use crate::inputs::scan::{pdf, photo};
use crate::report::{Row, Table, mib, time};
use crate::support::discord::{self, MOM};
use crate::support::model::Say;

pub fn measure() -> Vec<Row> {
    vec![
        receive(
            "A photo: until the request, and the server's RSS after",
            "사진.jpg",
            [photo(1, 256, 192), photo(2, 4096, 3072)],
        ),
        receive("A PDF, likewise", "안내문.pdf", [pdf(3, 160, 208), pdf(4, 2480, 3360)]),
    ]
}

fn receive(title: &str, name: &str, files: [Vec<u8>; 2]) -> Row {
    let mut u1z = U1z::new();
    let server = u1z.serve();
    let dm = u1z.house.discord.dm(MOM);
    u1z.turn([]);
    let figures = files.map(|bytes| {
        u1z.director.plan([Say::text("잘 받았어요.")]);
        let message = discord::Say::new(MOM, dm, "이것 좀 봐").attach(name, &bytes);
        let sent = Instant::now();
        u1z.house.discord.send(message);
        // A file that was refused or unreadable would bring a notice first.
        assert_eq!(u1z.house.discord.next_post(dm).text, "잘 받았어요.");
        let (waited, rss) = (u1z.director.steps()[0].at - sent, settled_rss(server));
        (format!("{:.1} MB: {}, {}", bytes.len() as f64 / 1e6, time(waited), mib(rss)), rss)
    });
    let ratio = figures[1].1 as f64 / WORKING_RSS;
    Table::Growth.row(title, figures.map(|(cell, _)| cell)).within("≤ 19 MiB", ratio)
}
