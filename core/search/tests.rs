use std::sync::Arc;

use chrono_tz::Asia::Seoul;
use futures::executor::block_on;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::attachments::Unreadable;
use crate::base::{ChannelId, ConversationId, Place};
use crate::files::{Folder, FolderKind};
use crate::testing::{caller, dm, family_channel, mum, seoul};
use crate::tool::{MockPermit, Output, ToolPort};

/// Ranks the texts that share a term with the query, as the index would.
fn search(query: &str, texts: &[&str]) -> Vec<String> {
    let query = Query::new(query);
    let holds = |text: &str, term: &String| terms(text).split(' ').any(|held| held == term);
    let holding = query.terms().iter().map(|term| texts.iter().filter(|text| holds(text, term)).count() as u32);
    let counts = holding.map(|sections| Count { sections, mentions: sections }).collect();
    let term_stats = TermStats { sections: texts.len() as u32, counts };
    let found = texts.iter().filter(|text| query.terms().iter().any(|term| holds(text, term)));
    let candidates = found.map(|text| Candidate {
        source: Source::File(text.into()),
        time: seoul("2027-01-05T09:00"),
        title: String::new(),
        text: text.to_string(),
    });
    rank(&query, &term_stats, candidates.collect(), 5).into_iter().map(|hit| hit.snippet).collect()
}

#[test]
fn a_word_is_found_however_it_is_inflected_or_written() {
    let cases = [
        ("우유", "우유를 샀다"),
        ("우유가", "우유를 샀다"),
        ("배포", "배포는 금요일"),
        ("Notion", "NOTION에 적어 둠"),
        ("약", "감기약을 먹였다"),
        ("약이", "약을 먹였다"),
        ("치과예약", "치과 예약"),
        ("\u{110b}\u{116e}\u{110b}\u{1172}", "우유를 샀다"),
        ("batteries", "a new battery"),
        ("buying", "we bought it"),
        ("photography", "a photographer"),
        ("cafe", "Café ＡＢＣ"),
        ("abc", "Café ＡＢＣ"),
        ("01012345678", "기사님 010-1234-5678"),
        ("010 1234 5678", "기사님 01012345678"),
        ("01012345678", "기사님 +82 10-1234-5678"),
        ("021234567", "관리실 (02) 123-4567"),
        ("5678", "기사님 01012345678"),
        ("35000", "수리비 35,000원"),
        ("\"near\" -x* (", "NEAR the door"),
        ("the", "the end"),
    ];
    for (query, text) in cases {
        assert_eq!(search(query, &[text, "우리 집 42"]), [text], "{query}");
    }
}

#[test]
fn the_text_that_answers_a_question_comes_first() {
    let apart = format!("boiler {} repair", "and so on ".repeat(25));
    let together = format!("boiler repair {}", "and so on ".repeat(25));
    let cases = [
        ("보일러 기사님 번호 뭐였지?", ["택배 기사님 뭐였지", "보일러 기사 김씨 번호는 010"]),
        ("사과", ["회사 이사 검사", "어제 시장에서 사과를 샀다"]),
        ("When was the boiler repaired?", [&apart, &together]),
    ];
    for (query, texts) in cases {
        assert!(search(query, &texts)[0].starts_with(crate::base::text::head(texts[1], 13)), "{query}");
    }
}

#[test]
fn a_snippet_shows_the_passage_in_whole_words() {
    let text = format!("{}\n보일러 기사\n010-1234-5678\n{}", "장보기 ".repeat(99), "빨래 ".repeat(99));
    let expected = format!("…{}보일러 기사 010-1234-5678{}…", "장보기 ".repeat(15), " 빨래".repeat(18));
    assert_eq!(search("보일러", &[&text]), [expected]);
}

#[test]
fn a_comma_joins_an_amount_but_parts_the_cells_of_a_row() {
    assert_eq!(terms("1,200,000"), "1200000 1 200 0 ");
    assert_eq!(terms("7,010-1234-5678,350"), "7 1012345678 10 1234 5678 350 ");
}

#[test]
fn terms_change_only_with_their_version() {
    let sample = "감기약을 Notion에 generously 010-1234-5678";
    let expected = "감기 기약 약을 약 notion notio… 에 generous gener… 1012345678 10 1234 5678 ";
    assert_eq!((TERMS_VERSION, terms(sample).as_str()), (3, expected));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_text_is_cut_between_characters(part in "(\\PC|[가-힣 \n0-9０.,)-]){0,80}", times in 1..150usize) {
        let text = part.repeat(times);
        prop_assert_eq!(sections(&text).collect::<String>(), text);
        prop_assert!(search(&part, &[&part.repeat(3)]).len() <= 1);
    }
}

#[test]
fn each_place_reaches_only_its_own_collections() {
    let folder = |path: &str, kind| Folder { path: path.into(), kind };
    let folders = [folder("doc", FolderKind::Documents), folder("skills", FolderKind::Skills)];
    let (family, thread) = (family_channel(), Place::shared(ChannelId::Chat(7), Some(family_channel().channel)));
    let collections = |place| SearchScope::of(&caller(mum(), place)).collections(&folders, &[family.channel]);
    let own =
        |place: Place| [vec![Collection::Folder("doc".into())], Collection::remembered_in(place.scope).into()].concat();
    let (memory, past) = (Collection::Memory(family.scope), Collection::Conversations(family.scope));

    assert_eq!(collections(family), own(family));
    assert_eq!(collections(thread), [own(thread), vec![memory.clone()]].concat());
    assert_eq!(collections(dm(&mum())), [own(dm(&mum())), vec![memory, past]].concat());
    assert_eq!(
        SearchScope::of_member(None).collections(&folders, &[family.channel]),
        [Collection::Folder("doc".into())]
    );
}

fn told(findings: Findings) -> Output {
    let mut index = MockIndex::new();
    index.expect_search().return_once(|_, _, _| Ok(findings));
    let tool = SearchDoc::new(Arc::new(index), Seoul);
    block_on(tool.call(&caller(mum(), dm(&mum())), &MockPermit::new(), r#"{"query": "보일러"}"#)).unwrap()
}

fn hit(source: Source) -> Hit {
    Hit { source, time: seoul("2027-01-05T00:30"), snippet: "보일러 기사".into() }
}

#[test]
fn the_model_is_told_where_and_when_and_what_was_not_searched() {
    let file = |path: &str| Source::File(path.into());
    let output = told(Findings {
        hits: vec![
            hit(file("/u1z/doc/집.md")),
            hit(Source::Memory("/u1z/.u1z/memory/user/1/archive/250301~250309.md".into())),
            hit(Source::Conversation(family_channel().scope, ConversationId(4))),
        ],
        unreadable: vec![(file("/u1z/doc/a.pdf"), Unreadable::Damaged), (file("/u1z/doc/inbox/b"), Unreadable::Kind)],
        missing: vec![("/mnt/usb".into(), "/mnt/usb is unplugged.".into())],
        unread: 3,
        ..Findings::default()
    });
    assert!(!output.outside);
    insta::assert_snapshot!(output.text, @r"
    /u1z/doc/집.md (2027-01-05)
    보일러 기사

    Memory user/1/archive/250301~250309.md (2025-03-01~2025-03-09)
    보일러 기사

    A conversation in <#200> (2027-01-05)
    보일러 기사

    /mnt/usb is unplugged.

    3 documents are still being indexed. Search again to cover them.

    Files searched by name only: 2
    - /u1z/doc/a.pdf: It is damaged, or sealed by security software. Download it again or, if it opens, take a screenshot.

    Not searched: events (calendar show with title), reminders (schedule list) and lists.
    ");
}

#[test]
fn a_hit_in_a_file_that_was_sent_is_outside_content() {
    let hits = vec![hit(Source::File("/u1z/doc/inbox/안내.pdf".into()))];
    assert!(told(Findings { hits, ..Findings::default() }).outside);
}

#[test]
fn a_long_day_is_cut_with_the_time_to_go_on_from() {
    let at = |minute| seoul("2027-03-05T09:00") + chrono::TimeDelta::minutes(minute);
    let said = (0..100).map(|minute| Said { scope: family_channel().scope, at: at(minute), text: "가".repeat(999) });
    let mut index = MockIndex::new();
    index.expect_said().return_const(Ok(said.collect()));
    let tool = SearchDoc::new(Arc::new(index), Seoul);
    let call = |arguments| block_on(tool.call(&caller(mum(), dm(&mum())), &MockPermit::new(), arguments));
    let listing = call(r#"{"from": "2027-03-05"}"#).unwrap().text;
    assert!(listing.starts_with("A conversation in <#200> (2027-03-05 Fri)\n09:00 가"), "{listing}");
    assert!(listing.ends_with("…\nMore was said. For the rest, give `from`: 2027-03-05T09:14:00"), "{listing}");
    assert!(call("{}").is_err());
}
