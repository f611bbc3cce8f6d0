//! Whom u1z hears, and what the model is told of it.

use super::{heard_up_to, settle};
use crate::support::discord::*;
use crate::support::household::Household;
use crate::support::model::{self, Latch};

#[test]
fn a_dm_reaches_the_model_as_typed() {
    let house = Household::running();
    let typed = "우유 <b>2개</b> & \"두유\" {{x}}\n  👨‍👩‍👧 `code`";
    assert_eq!(house.ask(DAD, typed).text, format!("답: {typed}"));
    let asked = house.home.model.last();
    assert_eq!(asked.last_user_text(), typed);
    for known in ["엄마".into(), "아빠".into(), MOM.to_string(), DAD.to_string()] {
        assert!(asked.text().contains(&known), "{known} is not in {}", asked.text());
    }
}

#[test]
fn in_a_server_it_answers_a_mention_its_own_role_or_a_reply() {
    let house = Household::running();
    let discord = &house.discord;
    let first = house.ask_in(MOM, GENERAL, "하나");
    assert_eq!(house.home.model.last().last_user_text(), format!("[엄마 <@{MOM}>] @u1z 하나"));
    discord.say(DAD, GENERAL, &format!("<@&{BOT_ROLE}> 둘"));
    assert!(discord.next_post(GENERAL).text.ends_with("@u1z 둘"));
    discord.send(Say::new(DAD, GENERAL, "셋").reply_to(first.id));
    assert!(discord.next_post(GENERAL).text.ends_with("셋"));
}

#[test]
fn talk_that_is_not_for_it_gets_no_answer_but_comes_with_the_next_mention() {
    let house = Household::running();
    let discord = &house.discord;
    house.ask_in(MOM, GENERAL, "안녕");
    let plain = discord.say(DAD, GENERAL, "저녁은 김치찌개");
    discord.say(DAD, GENERAL, &format!("<@&{OTHER_ROLE}> 노래 틀어"));
    discord.say(DAD, GENERAL, "@everyone 밥 먹자");
    discord.send(Say::new(MOM, GENERAL, "좋아").reply_to(plain));
    discord.send(Say::pin(MOM, discord.dm(MOM)));
    settle(&house);
    house.ask_in(MOM, GENERAL, "뭐 사야 해?");
    assert_eq!(house.home.model.requests().len(), 3);
    assert!(house.home.model.last().text().contains(&format!("[아빠 <@{DAD}>] 저녁은 김치찌개")));
}

#[test]
fn no_stranger_or_bot_causes_a_call_or_enters_a_prompt() {
    let house = Household::running();
    let discord = &house.discord;
    let strange = discord.mention(STRANGER, GENERAL, "낯선 말");
    discord.say(STRANGER, discord.dm(STRANGER), "낯선 말");
    discord.mention(OTHER_BOT, GENERAL, "낯선 말");
    discord.send(Say::new(MOM, GENERAL, &format!("<@{BOT}> 이건?")).reply_to(strange));
    discord.wait_post(GENERAL, "이건?");
    discord.wait_post(discord.dm(MOM), "가족이 아닌 분");
    settle(&house);
    let requests = house.home.model.all();
    assert_eq!(requests.len(), 2);
    assert!(requests.iter().all(|asked| !asked.text().contains("낯선 말")));
}

#[test]
fn with_no_members_set_only_the_applications_owner_is_heard() {
    let mut house = Household::new();
    house.home.unset("U1Z_MEMBERS");
    house.start();
    house.discord.say(DAD, house.discord.dm(DAD), "나야");
    house.discord.wait_post(house.discord.dm(MOM), "가족이 아닌 분");
    settle(&house);
    assert_eq!(house.home.model.requests().len(), 1);
}

#[test]
fn a_family_channel_and_its_threads_need_no_mention() {
    let mut house = Household::new();
    house.home.config(&format!("family_channels = [{KITCHEN}]"));
    house.start();
    let discord = &house.discord;
    discord.say(DAD, GENERAL, "여긴 아니고");
    for channel in [KITCHEN, discord.thread(KITCHEN)] {
        discord.say(DAD, channel, "여기");
        discord.wait_post(channel, "여기");
    }
    assert_eq!(house.home.model.requests().len(), 2);
}

#[test]
fn a_thread_reads_its_parents_memory() {
    let mut house = Household::new();
    house.home.write(format!(".u1z/memory/channel/{GENERAL}/260101.md"), "- 여행은 강릉으로");
    house.start();
    for (parent, knows) in [(GENERAL, true), (KITCHEN, false)] {
        house.ask_in(MOM, house.discord.thread(parent), "어디?");
        assert_eq!(house.home.model.last().system().contains("강릉"), knows);
    }
}

#[test]
fn a_thread_knows_the_message_that_it_was_started_from() {
    let house = Household::running();
    let (original, thread) = (house.discord.say(DAD, GENERAL, "토요일 6시 강릉 횟집"), house.discord.thread(GENERAL));
    house.discord.send(Say::thread_starter(MOM, thread, original));
    house.ask_in(MOM, thread, "이거 예약해 줘");
    assert!(house.home.model.last().body.to_string().contains(&format!("<@{DAD}>] 토요일 6시 강릉 횟집")));
}

#[test]
fn a_reply_to_an_old_message_brings_its_text_and_author() {
    let mut house = Household::new();
    house.home.set("DISCORD_HISTORY_LIMIT", "0");
    let old = house.discord.say(DAD, GENERAL, "보일러 기사님 010-0000-0000");
    house.start();
    house.discord.send(Say::new(MOM, GENERAL, &format!("<@{BOT}> 이건?")).reply_to(old));
    house.discord.next_post(GENERAL);
    assert!(house.home.model.last().text().contains(&format!("[아빠 <@{DAD}>] 보일러 기사님")));
}

#[test]
fn a_forwarded_message_reaches_the_model_apart_from_the_members_words() {
    let house = Household::running();
    let dm = house.discord.dm(MOM);
    house.discord.send(Say::forward(MOM, dm, "내일 단수 안내"));
    house.discord.next_post(dm);
    let asked = house.home.model.last();
    assert!(asked.text().contains("A forwarded message:\n내일 단수 안내"), "{}", asked.text());
}

#[test]
fn a_new_conversation_loads_as_much_history_as_is_set() {
    for limit in [20, 130] {
        let mut house = Household::new();
        if limit != 20 {
            house.home.set("DISCORD_HISTORY_LIMIT", limit.to_string());
        }
        (0..150).for_each(|n| _ = house.discord.say(DAD, GENERAL, &format!("옛말{n}.")));
        house.start();
        house.discord.mention(MOM, GENERAL, "요약");
        let told = heard_up_to(&house, GENERAL, "요약").concat();
        let loaded: Vec<_> = (0..150).filter(|n| told.contains(&format!("옛말{n}."))).collect();
        assert_eq!(loaded, Vec::from_iter(150 - limit..150));
    }
}

#[test]
fn a_channel_whose_history_is_closed_is_still_answered() {
    let house = Household::running();
    house.discord.set_access(GENERAL, Access::NoHistory);
    assert!(house.ask_in(MOM, GENERAL, "안녕").text.contains("안녕"));
}

#[test]
fn an_event_that_comes_twice_is_one_turn() {
    let house = Household::running();
    let (dm, thinking) = (house.discord.dm(MOM), Latch::default());
    house.home.model.script([model::Say::text("네").when(&thinking)]);
    let message = house.discord.say(MOM, dm, "우유");
    house.discord.wait_typing(dm);
    house.discord.repeat_event(message);
    thinking.open();
    house.discord.next_post(dm);
    house.discord.repeat_event(message);
    assert_eq!(settle(&house).matches("우유").count(), house.home.model.requests()[0].text().matches("우유").count());
    assert_eq!(house.discord.texts(dm), ["네", "답: 끝"]);
}

#[test]
fn a_burst_of_messages_keeps_its_order() {
    let house = Household::running();
    let dm = house.discord.dm(MOM);
    let burst: Vec<_> = (0..60).map(|n| format!("말{n}.")).collect();
    burst.iter().for_each(|text| _ = house.discord.say(MOM, dm, text));
    let mut heard = heard_up_to(&house, dm, "말59.");
    heard.retain(|text| text.starts_with('말'));
    assert_eq!(heard, burst);
}

#[test]
fn a_file_keeps_its_hangul_name_when_sent_or_replied_to() {
    let house = Household::running();
    let discord = &house.discord;
    discord.send(Say::new(MOM, GENERAL, &format!("<@{BOT}> 하나")).attach("가정 통신문.txt", "소풍".as_bytes()));
    discord.next_post(GENERAL);
    assert_eq!(house.home.read("doc/inbox/가정 통신문.txt"), "소풍");

    let old = discord.send(Say::new(DAD, GENERAL, "").attach("식단표.txt", "카레".as_bytes()));
    discord.send(Say::new(MOM, GENERAL, &format!("<@{BOT}> 둘")).reply_to(old));
    discord.next_post(GENERAL);
    assert_eq!(house.home.read("doc/inbox/식단표.txt"), "카레");
}
