//! What rules mean, and how they read.

use std::str::FromStr;

use super::*;
use crate::schedule::Repeat;

/// The first few times, as in `03-05 09:00`.
fn times(rig: &Rig, count: usize) -> String {
    let job = rig.store.state().jobs[&1].clone();
    let repeat = job.setup.repeat.unwrap();
    let times = [job.due].into_iter().chain(repeat.after(job.due, &rig.schedule.time)).take(count);
    times.map(|time| rig.schedule.time.local(time).format("%m-%d %R").to_string()).collect::<Vec<_>>().join(", ")
}

#[test]
fn rules_read_as_people_say_them() {
    let rules = [
        "FREQ=DAILY;BYHOUR=8,19;UNTIL=20270309",
        "FREQ=DAILY;BYHOUR=8,19;BYMINUTE=0,30;BYSETPOS=2,3",
        "FREQ=DAILY;BYHOUR=8,19;UNTIL=20270309T150000Z",
        "FREQ=DAILY;INTERVAL=3;COUNT=3",
        "FREQ=WEEKLY",
        "FREQ=WEEKLY;BYDAY=FR,MO,WE;BYHOUR=8",
        "FREQ=WEEKLY;INTERVAL=2;BYDAY=WE",
        "FREQ=WEEKLY;BYDAY=SA,SU",
        "FREQ=MONTHLY",
        "FREQ=MONTHLY;BYMONTHDAY=1,-1",
        "FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1",
        "FREQ=MONTHLY;BYDAY=2SU,4SU",
        "FREQ=MONTHLY;BYDAY=SA;BYMONTHDAY=7,8,9,10,11,12,13,21,22",
        "FREQ=MONTHLY;INTERVAL=6",
        "FREQ=YEARLY",
        "FREQ=YEARLY;BYMONTH=5;BYDAY=2SU",
        "FREQ=HOURLY;INTERVAL=8",
        "FREQ=MINUTELY;INTERVAL=90;BYHOUR=9,10,11,12;BYDAY=SA",
        "FREQ=HOURLY;INTERVAL=2;BYDAY=MO,TU,WE,TH,FR",
        "0 7 * * 1-5",
        "*/30 9-17 * * *",
        "0 9 L 3,9 *",
        "0 9 1 * 1",
    ];
    let said = rules.map(|rule| {
        let rig = Rig::seoul();
        let argument = if rule.contains('=') { "repeat" } else { "cron" };
        rig.receipt("add", json!({"text": "약", "at": "2027-03-05T09:00", argument: rule}));
        let repeat = rig.store.state().jobs[&1].setup.repeat.clone().unwrap();
        let [korean, english] =
            [Words::Korean, Words::English].map(|words| repeat.in_words(words, rig.schedule.today()));
        format!("{rule}\n{korean}\n{english}\n{}\n", times(&rig, 4))
    });
    insta::assert_snapshot!(said.join("\n"));
}

#[test]
fn a_cron_line_comes_when_cron_says() {
    let lines = [
        "0 9 * * *",
        "*/20 9-10 * * 1-5",
        "30 7,19 * * 0,6",
        "0 9 * * 7",
        "0 9 */10 * *",
        "0 9 31 * *",
        "0 9 L * *",
        "0 9 29 2 *",
        "0 9 1,15 * MON",
        "0 9 * JAN,JUL FRI",
        "0 9 * * 6#2,6#4",
        "0 9 * * 5L",
        "0 9 * * 1,5L",
        "0 9 13 * +5",
        "0 9 LW * *",
        "0 9 15W * *",
        "0 9 1W * *",
        "@weekly",
    ];
    let rig = Rig::seoul();
    let now = rig.clock.now();
    for line in lines {
        let repeat = Repeat::from_cron(line, rig.schedule.time.local(now)).unwrap();
        let ours: Vec<_> = repeat.after(now, &rig.schedule.time).take(30).collect();
        let crons = croner::Cron::from_str(line).unwrap().iter_after(now.with_timezone(&Tz::Asia__Seoul));
        assert!(ours.len() >= 8, "{line}");
        assert_eq!(ours, crons.take(ours.len()).map(|time| time.to_utc()).collect::<Vec<_>>(), "{line}");
    }
}

#[test]
fn a_holiday_is_skipped_or_gives_way_to_a_working_day() {
    let last_weekday = "FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1";
    let cases = [
        (last_weekday, "skip", "04-30 09:00, 06-30 09:00, 07-30 09:00"),
        (last_weekday, "before", "03-29 09:00, 04-30 09:00, 05-28 09:00"),
        (last_weekday, "after", "04-01 09:00, 04-30 09:00, 06-01 09:00"),
        // 25 April is a Sunday.
        ("FREQ=MONTHLY;BYMONTHDAY=25", "before", "03-25 09:00, 04-23 09:00, 05-25 09:00"),
        ("FREQ=MONTHLY;BYMONTHDAY=25", "skip", "03-25 09:00, 04-25 09:00, 05-25 09:00"),
        ("FREQ=WEEKLY;BYDAY=SA", "after", "03-06 09:00, 03-15 09:00, 03-20 09:00"),
        ("FREQ=WEEKLY;BYDAY=SA;COUNT=2", "skip", "03-06 09:00, 03-20 09:00"),
    ];
    for (rule, holidays, expected) in cases {
        let rig = Rig::seoul().with_holidays(&["2027-03-13", "2027-03-30", "2027-03-31", "2027-05-31"]);
        rig.receipt("add", json!({"text": "관리비", "at": "2027-03-05T09:00", "repeat": rule, "holidays": holidays}));
        assert_eq!(times(&rig, 3), expected, "{rule} {holidays}");
    }
}

#[test]
fn a_holiday_that_is_declared_later_counts_too() {
    let rig = Rig::seoul();
    rig.receipt("add", json!({"text": "등교", "cron": "0 7 * * 1-5", "holidays": "skip"}));
    rig.during(async {
        rig.pass(hours(1)).await;
        lock(&rig.holidays).insert("2027-03-08".parse().unwrap());
        rig.pass(hours(4 * 24)).await;
    });
    assert_eq!(rig.fired(), ["03-09 07:00:00"]);
}

#[test]
fn people_take_turns_in_the_order_that_they_were_named() {
    let rig = Rig::seoul();
    let chore = json!({"text": "화장실 청소", "repeat": "FREQ=WEEKLY;BYDAY=SA;BYHOUR=10", "to": ["아빠", "엄마"], "rotate": true});
    assert!(rig.receipt("add", chore).contains("아빠, 엄마 번갈아서 (다음은 아빠)"));
    rig.on(TimeDelta::days(16));
    let posts: Vec<_> = rig.posts().iter().map(|outgoing| format!("{} {}", outgoing.to, outgoing.post.text)).collect();
    let (his, hers) =
        ("@2 ⏰ 화장실 청소 <@2>\n이번에는 아빠 님 차례예요.", "@1 ⏰ 화장실 청소 <@1>\n이번에는 엄마 님 차례예요.");
    assert_eq!(posts, [his, hers, his]);
}
