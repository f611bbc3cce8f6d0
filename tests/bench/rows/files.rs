//! A small attachment, ten large ones, and scans.

use std::fs;
use std::process::Command;
use std::time::{Duration, Instant};

use super::{SLACK, WORKING_RSS, settled_rss};
use crate::assistants::{Assistant, U1z};
use crate::inputs::scan::{draw_notice, pdf, photo};
use crate::report::{MIB, Row, Table, mib, time};
use crate::support::discord::{self, DAD, MOM};
use crate::support::model::Say;
use crate::timing::{median, time_of, timed};

const PEAK_RSS: f64 = 96.0 * MIB;

pub fn measure() -> Vec<Row> {
    let photos = receive("Photos", "jpg", photo(1, 256, 192), photo(2, 4096, 3072));
    photos.into_iter().chain(receive("PDFs", "pdf", pdf(3, 160, 208), pdf(4, 2480, 3360))).collect()
}

fn receive(kind: &str, extension: &str, small: Vec<u8>, large: Vec<u8>) -> [Row; 2] {
    let mut u1z = U1z::new();
    // These pictures are noise, which would keep it busy for minutes. Scans have a row of their own.
    u1z.house.home.install("tesseract", "/bin/false".as_ref());
    let server = u1z.serve();
    let dm = u1z.house.discord.dm(MOM);
    u1z.turn([]);
    let [one, ten] = [(1, small), (10, large)].map(|(count, bytes)| {
        let answer = format!("{count}개 받았어요.");
        u1z.director.plan([Say::text(&answer)]);
        let attach = |message: discord::Say, number| message.attach(&format!("{count}-{number}.{extension}"), &bytes);
        let (message, sent) = ((0..count).fold(discord::Say::new(MOM, dm, "이것 좀 봐"), attach), Instant::now());
        u1z.house.discord.send(message);
        u1z.house.discord.wait_post(dm, &answer);
        let request = u1z.director.steps().remove(0);
        assert!(request.media().len() >= count, "the model saw {} of {count}", request.media().len());
        while !server.descendants().is_empty() && sent.elapsed() < Duration::from_secs(300) {
            std::thread::sleep(Duration::from_millis(200));
        }
        let peak = server.peak_rss().expect("it is running");
        (
            format!("{count} of {:.1} MB: {}, {}", bytes.len() as f64 / 1e6, time(request.at - sent), mib(peak)),
            peak,
            settled_rss(server),
        )
    });
    let peak =
        Table::Growth.row(&format!("{kind} in one message: until the request, and the server's peak"), [one.0, ten.0]);
    let after = Table::Growth.row("The server's RSS afterwards", [one.2, ten.2].map(mib));
    [peak.within("≤ 96 MiB", ten.1 as f64 / PEAK_RSS), after.within("≤ 26 MiB", ten.2 as f64 / WORKING_RSS)]
}

/// One member sends a scanned PDF, and the other keeps talking until its text is kept.
pub fn scans() -> Vec<Row> {
    let mut u1z = U1z::new();
    u1z.serve();
    let (house, folder) = (&u1z.house, u1z.house.home.outside(""));
    house.home.model.respond(|_| None);
    draw_notice(&folder);
    let reply = || {
        std::thread::sleep(Duration::from_millis(100));
        timed(|| house.ask(DAD, "안녕"))
    };
    let before = median((0..9).map(|_| reply()));
    let [one, hundred] = [1, 100].map(|pages| {
        time_of(Command::new("pdfunite").args(vec!["notice.pdf"; pages]).arg("scan.pdf").current_dir(&folder));
        let bytes = fs::read(folder.join("scan.pdf")).unwrap();
        let (dm, kept) = (house.discord.dm(MOM), house.home.path(format!(".u1z/scans/{}", bytes.len())));
        house.discord.send(discord::Say::new(MOM, dm, "보관해 줘").attach("scan.pdf", &bytes));
        while !house.discord.next_post(dm).text.contains("보관해 줘") {}
        let began = Instant::now();
        let replies: Vec<_> = std::iter::from_fn(|| (!kept.exists()).then(reply)).collect();
        (began.elapsed(), replies)
    });
    let found = house.home.run(&["search", "02-345-6789", "--member", &MOM.to_string()]).success();
    assert!(found.contains("scan.pdf") && found.contains("scan-2.pdf"), "{found}");
    let (count, slowest) = (hundred.1.len(), *hundred.1.iter().max().unwrap());
    let during = format!("{}; the slowest of {count}, {}", time(median(hundred.1)), time(slowest));
    vec![
        Table::Growth
            .row("Reading a scan for search: 1 page, 100", [one.0, hundred.0].map(time))
            .within("linear", hundred.0.div_duration_f64(one.0) / 100.0 / SLACK),
        Table::Growth
            .row("A reply: before that reading, during it", [time(before), during])
            .holds("doesn't wait for it", slowest < one.0),
    ]
}
