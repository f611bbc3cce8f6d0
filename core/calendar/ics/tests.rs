//! Events as phones and office programs write them.

use std::ops::Range;

use chrono::{Datelike, NaiveDate, NaiveDateTime, TimeDelta, Timelike, Weekday};
use chrono_tz::Asia::Seoul;

use super::component::Component;
use super::*;
use crate::calendar::when::{When, span_of};
use crate::testing::seoul;

/// Outlook's form of Central European time, under a name that nobody knows.
const CUSTOM_ZONE: &str = "BEGIN:VTIMEZONE TZID:사용자지정
    BEGIN:STANDARD DTSTART:16010101T030000 TZOFFSETFROM:+0200 TZOFFSETTO:+0100
    RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=10 END:STANDARD
    BEGIN:DAYLIGHT DTSTART:16010101T020000 TZOFFSETFROM:+0100 TZOFFSETTO:+0200
    RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=3 END:DAYLIGHT END:VTIMEZONE";

/// Spaces stand for line ends, and a bar begins another VEVENT.
fn file(events: &str) -> String {
    let events: String = events.split('|').map(|lines| format!(" BEGIN:VEVENT UID:1 {lines} END:VEVENT")).collect();
    let text = format!("BEGIN:VCALENDAR {CUSTOM_ZONE} {events} END:VCALENDAR");
    text.split_whitespace().map(|line| format!("{line}\r\n")).collect()
}

fn read(events: &str) -> Result<Series, UnreadableEvent> {
    Series::read(&split(file(events).as_bytes()).unwrap().next().unwrap().ics, Seoul)
}

fn days(range: &str) -> Range<NaiveDate> {
    let (from, to) = range.split_once("..").unwrap();
    from.parse().unwrap()..to.parse().unwrap()
}

/// The starts in Seoul, each of which the index must find too.
#[track_caller]
fn check(events: &str, range: &str, expected: &str) {
    let series = read(events).unwrap();
    let found = series.occurrences(&span_of(Seoul, &days(range)), 10_000).unwrap();
    let starts: Vec<_> = found.iter().map(|occurrence| occurrence.when().to_string()).collect();
    assert_eq!(starts.join(" "), expected);
    for now in ["1990-01-01T00:00", "2027-01-01T00:00", "2090-01-01T00:00"] {
        let index = series.index(seoul(now));
        assert!(found.iter().all(|found| index.iter().any(|span| span.start <= found.start && found.end <= span.end)));
    }
}

#[test]
fn an_event_shows_on_every_day_that_it_touches_and_no_other() {
    let trip = "DTSTART;VALUE=DATE:20270305 DTEND;VALUE=DATE:20270308";
    check(trip, "2027-03-07..2027-03-08", "2027-03-05");
    check(trip, "2027-03-08..2027-03-09", "");
    check("DTSTART:20270305T230000 DURATION:PT1H", "2027-03-06..2027-03-07", "");
    check("DTSTART:20270305T000000", "2027-03-05..2027-03-06", "2027-03-05T00:00");
    check("DTSTART:20270305T000000", "2027-03-04..2027-03-05", "");
    check("DTSTART;VALUE=DATE:20270305 DTEND;VALUE=DATE:20270305", "2027-03-05..2027-03-06", "2027-03-05");
}

#[test]
fn a_repeat_follows_the_clock_of_its_own_zone() {
    for zone in ["Europe/Berlin", "사용자지정", "/example.org/Europe/Berlin"] {
        let daily = format!("DTSTART;TZID={zone}:20200101T023000 RRULE:FREQ=DAILY");
        check(&daily, "2027-03-27..2027-03-30", "2027-03-27T10:30 2027-03-28T10:30 2027-03-29T09:30");
        check(&daily, "2027-10-30..2027-11-02", "2027-10-30T09:30 2027-10-31T09:30 2027-11-01T10:30");
    }
}

#[test]
fn until_means_the_last_day_in_every_form() {
    let march = "2027-03-01..2027-04-01";
    for until in ["20270306", "20270305T223000Z", "20270306T073000", "20270306T145959Z"] {
        let timed = format!("DTSTART;TZID=Asia/Seoul:20270305T073000 RRULE:FREQ=DAILY;UNTIL={until}");
        check(&timed, march, "2027-03-05T07:30 2027-03-06T07:30");
    }
    for until in ["20270306", "20270305T150000Z", "20270306T145959Z", "20270306T235959Z", "20270306T000000Z"] {
        check(&format!("DTSTART;VALUE=DATE:20270305 RRULE:FREQ=DAILY;UNTIL={until}"), march, "2027-03-05 2027-03-06");
    }
    check("DTSTART;VALUE=DATE:20270305 RRULE:FREQ=DAILY;UNTIL=20270304", march, "");
    check("DTSTART;VALUE=DATE:20270305 RRULE:FREQ=DAILY;UNTIL=20270306;COUNT=-1", march, "2027-03-05 2027-03-06");
}

#[test]
fn days_that_a_month_lacks_are_passed_over() {
    check("DTSTART;VALUE=DATE:20200131 RRULE:FREQ=MONTHLY", "2027-01-01..2027-05-01", "2027-01-31 2027-03-31");
    check("DTSTART;VALUE=DATE:19960229 RRULE:FREQ=YEARLY", "2027-01-01..2030-01-01", "2028-02-29");
    check("DTSTART;VALUE=DATE:20270101 RRULE:FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30", "2027-01-02..2030-01-01", "");
}

#[test]
fn exceptions_find_their_occurrence_in_any_form() {
    let daily = "DTSTART;TZID=Asia/Seoul:20270305T073000 RRULE:FREQ=DAILY;COUNT=3";
    let (march, rest) = ("2027-03-01..2027-04-01", "2027-03-05T07:30 2027-03-07T07:30");
    check(&format!("{daily} EXDATE:20270305T223000Z"), march, rest);
    check(&format!("{daily} EXDATE;VALUE=DATE:20270306"), march, rest);
    check(&format!("{daily} | RECURRENCE-ID:20270306T073000 STATUS:CANCELLED"), march, rest);
    let moved = format!("RECURRENCE-ID:20270305T223000Z DTSTART:20280101T090000 SEQUENCE:4 | {daily}");
    check(&moved, march, rest);
    check(&moved, "2028-01-01..2028-01-02", "2028-01-01T09:00");
    let onward = format!("{daily} | RECURRENCE-ID;RANGE=THISANDFUTURE:20270306T073000 DTSTART:20270316T080000");
    check(&onward, "2027-03-17..2027-03-18", "2027-03-17T08:00");
    let over_spring = "DTSTART;TZID=Europe/Berlin:20270326T100000 RRULE:FREQ=DAILY;COUNT=3 |
        RECURRENCE-ID;TZID=Europe/Berlin;RANGE=THISANDFUTURE:20270327T100000 DTSTART;TZID=Europe/Berlin:20270329T100000";
    check(over_spring, "2027-03-30..2027-03-31", "2027-03-30T17:00");
}

#[test]
fn listed_dates_add_to_the_first() {
    let listed = "DTSTART:20270305T070000 RDATE:20270305T070000,20270310T080000 EXDATE:20270310T080000
                  RDATE;VALUE=PERIOD:20270319T230000Z/P3D";
    check(listed, "2027-03-01..2027-04-01", "2027-03-05T07:00 2027-03-20T08:00");
    check(listed, "2027-03-22..2027-03-23", "2027-03-20T08:00");
}

#[test]
fn only_the_days_asked_for_count_towards_the_limit() {
    let count = |rule: &str, range| {
        let series = read(&format!("DTSTART:19900101T000000 RRULE:{rule}")).unwrap();
        series.occurrences(&span_of(Seoul, &days(range)), 10_000).map(|found| found.len())
    };
    assert_eq!(count("FREQ=MINUTELY", "2027-03-05..2027-03-06"), Ok(1440));
    assert_eq!(count("FREQ=DAILY;COUNT=10000", "1980-01-01..2100-01-01"), Ok(10_000));
    assert_eq!(count("FREQ=DAILY;COUNT=10001", "1980-01-01..2100-01-01"), Err(TooMany));
    assert_eq!(count("FREQ=SECONDLY", "2027-03-05..2027-03-06"), Err(TooMany));
}

#[test]
fn a_rule_of_minutes_or_hours_keeps_its_step_through_what_it_passes_over() {
    type Allows = fn(&NaiveDateTime) -> bool;
    let limits: [(&str, Allows); 4] = [
        ("BYDAY=SA;BYHOUR=9,10,11,12", |time| time.weekday() == Weekday::Sat && (9..=12).contains(&time.hour())),
        ("BYDAY=MO", |time| time.weekday() == Weekday::Mon),
        ("BYHOUR=7,22", |time| [7, 22].contains(&time.hour())),
        ("BYMONTHDAY=15,16", |time| [15, 16].contains(&time.day())),
    ];
    let steps = [("MINUTELY", 90, 90), ("MINUTELY", 25, 25), ("MINUTELY", 120, 120), ("HOURLY", 5, 300)];
    let first = seoul("2027-03-02T18:00").naive_utc();
    let wanted = first + TimeDelta::days(9)..=first + TimeDelta::days(40);
    for (frequency, interval, minutes) in steps {
        for (limit, allows) in limits {
            for (ending, count) in [("", usize::MAX), (";COUNT=20", 20)] {
                let rule: Rule = format!("FREQ={frequency};INTERVAL={interval};{limit}{ending}").parse().unwrap();
                let all = (0..).map(|step| first + TimeDelta::minutes(step * minutes));
                let allowed = all.take_while(|time| time <= wanted.end()).filter(allows).take(count);
                let expected: Vec<_> = allowed.filter(|time| wanted.contains(time)).collect();
                assert_eq!(rule.starts(first, None, wanted.clone(), 10_000), Ok(expected), "{rule}");
            }
        }
    }
    let on_the_half: Rule = "FREQ=MINUTELY;INTERVAL=90;BYMINUTE=30".parse().unwrap();
    let expected = [90, 270].map(|minutes| first + TimeDelta::minutes(minutes));
    assert_eq!(on_the_half.starts(first, None, first..=*wanted.end(), 2), Ok(expected.into()));
}

#[test]
fn skipping_ahead_gives_what_counting_from_the_start_does() {
    let rules = [
        "FREQ=HOURLY;INTERVAL=50",
        "FREQ=DAILY;INTERVAL=9;COUNT=300",
        "FREQ=WEEKLY;INTERVAL=3;BYDAY=SU,WE;WKST=SU",
        "FREQ=WEEKLY;BYDAY=MO,TH,SA;BYSETPOS=2",
        "FREQ=MONTHLY;INTERVAL=5",
        "FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1",
        "FREQ=YEARLY;INTERVAL=2;BYWEEKNO=1;BYDAY=MO",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    let mut after = |time: NaiveDateTime, days: i64| time + TimeDelta::hours(random.i64(0..24 * days));
    for rule in rules.repeat(6) {
        let first = after(seoul("2020-01-01T00:00").naive_utc(), 400);
        let from = after(first, 3000);
        let (rule, to) = (rule.parse::<Rule>().unwrap(), after(from, 500));
        let mut counted = rule.starts(first, None, first..=to, 10_000).unwrap();
        counted.retain(|start| *start >= from);
        assert_eq!(rule.starts(first, None, from..=to, 10_000).unwrap(), counted, "{rule} from {first}");
    }
}

#[test]
fn what_cannot_be_placed_in_time_is_not_guessed() {
    let cases = [
        ("SUMMARY:언제", UnreadableEvent::Date),
        ("DTSTART;VALUE=DATE:20270230", UnreadableEvent::Date),
        ("DTSTART;TZID=Mars/Olympus:20270305T070000", UnreadableEvent::Zone),
        ("DTSTART:20270305T070000 RRULE:FREQ=SOMETIMES", UnreadableEvent::Rule),
        ("DTSTART:20270305T070000 RRULE:RSCALE=CHINESE;FREQ=YEARLY", UnreadableEvent::Rule),
    ];
    for (event, cause) in cases {
        assert_eq!(read(event).err(), Some(cause), "{event}");
    }
}

#[test]
fn what_contradicts_itself_is_kept_and_named() {
    let weekly = "DTSTART:20270305T070000 RRULE:FREQ=WEEKLY;COUNT=2";
    let moved = |id| format!("{weekly} | RECURRENCE-ID:{id} DTSTART:20270320T090000");
    let cases = [
        ("DTSTART:20270305T070000 DTEND:20270304T070000".into(), Some(Inconsistency::Backwards)),
        ("DTSTART:20270305T070000 DURATION:-PT1H".into(), Some(Inconsistency::Backwards)),
        ("DTSTART;VALUE=DATE:20270305 DTEND:20270306T100000".into(), Some(Inconsistency::Mixed)),
        ("DTSTART;VALUE=DATE:20270305 DTEND;VALUE=DATE:20270305".into(), None),
        (moved("20270319T070000"), Some(Inconsistency::Stray)),
        (moved("20270312T080000"), Some(Inconsistency::Stray)),
        (moved("20270311T220000Z"), None),
        (moved("20270312"), None),
    ];
    for (event, inconsistency) in cases {
        assert_eq!(read(&event).unwrap().inconsistency(), inconsistency, "{event}");
    }
    check(&moved("20270319T070000"), "2027-03-10..2027-04-01", "2027-03-12T07:00 2027-03-20T09:00");
}

#[test]
fn a_rule_is_refused_whole_if_any_part_is_not_understood() {
    for (text, rule) in [
        ("rrule:freq=weekly; byday=tu;", "FREQ=WEEKLY;BYDAY=TU"),
        ("yearly", "FREQ=YEARLY"),
        ("FREQ=DAILY;UNTIL=2027-04-30T09:00:00Z", "FREQ=DAILY;UNTIL=20270430T090000Z"),
    ] {
        assert_eq!(text.parse::<Rule>().unwrap().to_string(), rule);
    }
    for text in [
        "often",
        "FREQ=DAILY;COUNT=3;UNTIL=20270901",
        "FREQ=DAILY;COUNT=0",
        "FREQ=DAILY;INTERVAL=0",
        "FREQ=DAILY;EVERY=2",
        "FREQ=YEARLY;BYMONTH=13",
    ] {
        assert!(text.parse::<Rule>().is_err(), "{text}");
    }
}

#[test]
fn events_that_share_a_uid_by_mistake_are_all_kept_and_old_versions_are_not() {
    let count = |events| split(file(events).as_bytes()).unwrap().count();
    assert_eq!(
        count("DTSTART:20270302 SUMMARY:개학 | DTSTART:20270720 SUMMARY:방학 | DTSTART:20270720 SUMMARY:방학"),
        2
    );
    check("DTSTART:20270303 SEQUENCE:2 | DTSTART:20270302 SEQUENCE:1", "2027-03-01..2027-04-01", "2027-03-03");
}

#[test]
fn a_line_folded_inside_a_character_is_mended() {
    let whole = file("DTSTART:20270302 SUMMARY:개학식");
    let (before, after) = whole.as_bytes().split_at(whole.find('학').unwrap() + 1);
    let folded = [before, b"\r\n ", after].concat();
    assert_eq!(split(&folded).unwrap().next().unwrap().label(), "개학식");
}

#[test]
fn a_damaged_file_is_refused_whole() {
    let whole = file("DTSTART:20270302 | DTSTART:20270303");
    assert_eq!(split(&whole.as_bytes()[..whole.len() - 30]).err(), Some(BadFile::Unbalanced));
    assert_eq!(split(b"<html>Sign in</html>").err(), Some(BadFile::NotCalendar));
    assert_eq!(split("BEGIN:A\n".repeat(100_000).as_bytes()).err(), Some(BadFile::Unbalanced));
}

#[test]
fn a_change_leaves_every_other_line_as_it_was() {
    let kept = [
        "X-APPLE-STRUCTURED-LOCATION;VALUE=URI;X-TITLE=\"서울:역\";X-APPLE-RADIUS=70.5:geo:37.554648,126.972559",
        "X-UNKNOWN:a;b,c\\n",
        "DTSTART;TZID=사용자지정:20270305T070000",
    ];
    let ics = file(&format!("{} SUMMARY:전 RRULE:FREQ=DAILY", kept.join(" ")));
    let mut draft = Draft::open(&ics, Seoul).unwrap();
    let series = draft.series().unwrap();
    draft.set_details(&DetailsEdit { title: Some("후; 쉼표,\r\nATTENDEE:x".into()), ..DetailsEdit::default() });
    draft.skip(&series, "2027-03-06T15:00".parse::<When>().unwrap());
    let written = draft.finish(seoul("2027-03-01T00:00")).unwrap().ics;
    let event = Component::parse(written.as_bytes()).unwrap().remove(0).children.remove(1);
    let changed = ["SUMMARY:후\\; 쉼표\\, ATTENDEE:x", "EXDATE;TZID=사용자지정:20270306T070000"];
    for line in kept.iter().chain(&changed) {
        assert!(event.lines.contains(&line.to_string()), "{line} is not in {written}");
    }
    assert!(written.lines().all(|line| line.len() <= 75));
}

#[test]
fn an_upload_has_an_end_and_sends_no_invitations() {
    let event = file("DTSTART;VALUE=DATE:20270305 ATTENDEE;CN=A:mailto:a@example.com");
    let uploaded = for_upload(&event, seoul("2027-03-01T00:00"));
    assert!(uploaded.contains("ATTENDEE;SCHEDULE-AGENT=CLIENT;CN=A:mailto:a@example.com\r\nDURATION:P1D\r\n"));
}

#[test]
fn a_zone_that_u1z_defines_for_phones_holds_in_later_years() {
    let event = file("DTSTART;TZID=America/New_York:20270305T070000 RRULE:FREQ=MONTHLY");
    // Under another name, only the definition counts.
    let renamed = for_upload(&event, seoul("2027-03-01T00:00")).replace("America/New_York", "Elsewhere");
    let later = span_of(Seoul, &days("2036-01-01..2037-01-01"));
    let starts = |ics: &str| Series::read(ics, Seoul).unwrap().occurrences(&later, 12).unwrap();
    assert_eq!(starts(&renamed), starts(&event));
}

#[test]
fn who_goes_and_the_note_share_the_description_and_change_apart() {
    let (family, dad) = (crate::testing::family(), crate::testing::dad());
    let edited = |ics: &str, edit: DetailsEdit| {
        let mut draft = Draft::open(ics, Seoul).unwrap();
        draft.set_details(&edit);
        let ics = draft.finish(seoul("2027-03-01T00:00")).unwrap().ics;
        (Series::read(&ics, Seoul).unwrap().first().unwrap().details, ics)
    };
    let formerly = crate::base::Member { name: "아빠, 옛 이름".into(), ..dad.clone() };
    let note = "보험증; C:\\new,\n👤 둘째 줄";
    let both = DetailsEdit { who: Some(vec![formerly]), note: Some(note.into()), ..DetailsEdit::default() };
    let (details, ics) = edited(&file("DTSTART:20270305"), both);
    assert_eq!((&*details.names(), &*details.note, details.members(&family)), ("아빠 옛 이름", note, vec![dad.id]));
    assert!(!ics.contains("ATTENDEE") && !ics.contains("ORGANIZER"));

    let (details, ics) = edited(&ics, DetailsEdit { note: Some("👤 메모".into()), ..DetailsEdit::default() });
    assert_eq!((&*details.names(), &*details.note), ("아빠 옛 이름", "👤 메모"));
    let (details, _) = edited(&ics, DetailsEdit { who: Some(Vec::new()), ..DetailsEdit::default() });
    assert_eq!((&*details.names(), &*details.note), ("", "👤 메모"));

    let typed_on_a_phone =
        read("DTSTART:20270305 DESCRIPTION:👤아빠\\,할머니<br>우산").unwrap().first().unwrap().details;
    assert_eq!((&*typed_on_a_phone.names(), &*typed_on_a_phone.note), ("아빠, 할머니", "우산"));
    assert_eq!(typed_on_a_phone.members(&family), [dad.id]);
}

#[test]
fn an_entry_in_a_shared_google_calendar_is_no_invitation() {
    let invitation = |lines| read(&format!("DTSTART:20270305 {lines}")).unwrap().first().unwrap().details.invitation;
    assert!(!invitation("ORGANIZER;CN=가족:mailto:family1@group.calendar.google.com"));
    assert!(invitation("ORGANIZER:mailto:x@group.calendar.google.com ATTENDEE:mailto:mum@example.com"));
    assert!(invitation("ORGANIZER:mailto:stranger@example.com"));
}
