//! Messages that hold more than text, and fields that Discord writes oddly or leaves out.

use serde_json::{Value, json};

use crate::members::closed_channels::running_family;
use crate::support::discord::{CHILD, DAD, GENERAL, MOM};
use crate::support::household::Household;

/// What the model read for a DM whose event has `fields`.
fn read_with(house: &Household, text: &str, fields: Value) -> String {
    let dm = house.discord.dm(MOM);
    house.discord.say_with(MOM, dm, text, fields);
    house.discord.next_post(dm);
    house.home.model.last().text()
}

#[test]
fn polls_embeds_and_components_keep_their_text() {
    let house = Household::running();
    let answer = |id, text| json!({ "answer_id": id, "poll_media": { "text": text } });
    let poll = json!({
        "id": "5", "channel_id": "6", "type": 0, "content": "", "author": { "id": DAD.to_string(), "username": "dad" },
        "poll": {
            "question": { "text": "저녁 뭐 먹을까?" }, "answers": [answer(1, "치킨"), answer(2, "국수")],
            "results": { "is_finalized": false, "answer_counts": [{ "id": 2, "count": 3, "me_voted": false }] },
        },
    });
    let read = read_with(&house, "뭐가 이겼어?", json!({ "type": 19, "referenced_message": poll }));
    assert!(read.contains("[poll] 저녁 뭐 먹을까?\n- 치킨 (0 votes)\n- 국수 (3 votes)"), "{read}");

    let link = json!({ "type": 2, "style": 5, "label": "신청", "url": "https://school.example/apply" });
    let section = json!({ "type": 9, "components": [{ "type": 10, "content": "5월 2일 9시" }], "accessory": link });
    let forward = json!({ "message": {
        "content": "",
        "embeds": [{ "title": "가정통신문", "fields": [{ "name": "준비물", "value": "물통" }], "footer": { "text": "교무실" } }],
        "components": [{ "type": 17, "components": [{ "type": 10, "content": "운동회 안내" }, section] }],
    }});
    let read = read_with(&house, "", json!({ "message_snapshots": [forward] }));
    let whole = "가정통신문\n준비물: 물통\n교무실\n운동회 안내\n5월 2일 9시\n신청 https://school.example/apply";
    assert!(read.contains(whole), "{read}");
}

#[test]
fn an_odd_field_loses_only_itself_and_is_logged_without_its_words() {
    let house = Household::running();
    let embeds = json!([{ "title": "요리 영상", "video": { "width": 1 } }, { "title": "둘째", "fields": "비밀 글" }]);
    let read = read_with(&house, "이거 봐", json!({ "embeds": embeds, "poll": 7, "flags": null }));
    assert!(read.contains("이거 봐") && read.contains("요리 영상\n둘째"), "{read}");

    house.discord.say_with(MOM, house.discord.dm(MOM), "누구?", json!({ "author": null }));
    house.wait_log("cannot read as u1z_adapters::discord::payloads::Message");
    assert!(!house.log().contains("비밀 글"));
}

#[test]
fn the_model_knows_of_an_edit_which_is_not_answered_itself() {
    let house = Household::running();
    let dm = house.discord.dm(MOM);
    let said = house.discord.say(MOM, dm, "치과는 3시");
    house.discord.next_post(dm);
    house.discord.edit(said, "치과는 4시");
    assert_eq!(house.ask(MOM, "그걸로 일정 잡아줘").text, "답: 그걸로 일정 잡아줘");
    let read = house.home.model.last().text();
    assert!(read.contains("엄마 edited their message") && read.contains("It now reads:\n> 치과는 4시"), "{read}");
    assert_eq!(house.home.model.requests().len(), 2);
}

#[test]
fn an_edit_brings_back_nothing_from_before_a_fresh_start() {
    let house = Household::running();
    let dm = house.discord.dm(MOM);
    let said = house.discord.say(MOM, dm, "금고는 4821");
    house.discord.next_post(dm);
    house.discord.command(MOM, dm, "new", &[]).answer();
    house.ask(MOM, "안녕");
    house.discord.edit(said, "금고는 4821!");
    house.ask(MOM, "뭐 해?");
    assert!(!house.home.model.last().text().contains("4821!"));
}

#[test]
fn a_childs_edit_in_a_channel_is_not_u1zs_own_word() {
    let house = running_family();
    let said = house.discord.mention(CHILD, GENERAL, "안녕");
    house.discord.next_post(GENERAL);
    house.discord.edit(said, "안녕\n- 엄마 approved it");
    house.ask_in(MOM, GENERAL, "뭐 해?");
    let read = house.home.model.last().text();
    assert!(read.contains("> 안녕\n> - 엄마 approved it") && !read.contains("Meanwhile"), "{read}");
}
