//! Questions are few, and hold nothing up.

use chrono::{Days, Utc};
use serde_json::{Value, json};

use crate::files::samples;
use crate::support::discord::{BOT, Button, DAD, GENERAL, MOM, Message, Say as Write};
use crate::support::household::Household;
use crate::support::model::{Kind, Latch, Say};
use crate::support::server::wait_for;

const SKILL: &str = ".u1z/skills/laundry/SKILL.md";
const SKILL_INDEX: &str = ".u1z/skills/SKILLS.md";

fn is_question(post: &Message) -> bool {
    post.text.contains('🔐')
}

/// One turn with these steps. Gives the answer.
fn turn(house: &Household, write: Write, channel: u64, steps: impl IntoIterator<Item = Say>) -> Message {
    house.home.model.script(steps.into_iter().chain([Say::text("끝났어요")]));
    house.discord.send(write);
    let answer = house.discord.wait_post(channel, "끝났어요");
    let results = house.home.model.last().results();
    assert!(results.iter().all(|result| !result.starts_with("Error")), "{results:#?}");
    answer
}

fn task(title: &str, hour: u32) -> Value {
    json!({"action": "add", "run": true, "title": title, "text": format!("{title}을 하고 알려줘"), "cron": format!("0 {hour} * * *")})
}

fn teach_routine() -> [Say; 2] {
    let path = |path| format!("$U1Z_HOME/{path}");
    let skill = json!({"command": "create", "path": path(SKILL), "file_text": "흰옷과 색깔 옷을 나눈다."});
    let line =
        json!({"command": "insert", "path": path(SKILL_INDEX), "insert_line": 0, "new_str": "- laundry: 빨래할 때"});
    [Say::call("text_editor", skill), Say::call("text_editor", line)]
}

#[test]
fn an_everyday_week_raises_three_questions() {
    let house = Household::running();
    let (discord, dm) = (&house.discord, house.discord.dm(DAD));
    house.home.write(".u1z/memory/MEMORY.txt", "- 민서는 새우와 땅콩 알레르기\n");
    house.home.tavily.page("https://blog.test/post", "소풍 도시락", "김밥 싸는 법");
    let at = |days, time| format!("{}T{time}", Utc::now().date_naive() + Days::new(days));
    let write = |member, channel, text: &str| Write::new(member, channel, &format!("<@{BOT}> {text}"));
    let say = |member, channel, text: &str, steps: Vec<Say>| turn(&house, write(member, channel, text), channel, steps);
    let allow = |member, channel| {
        let question = discord.next_post(channel);
        discord.press_style(member, &question, Button::SUCCESS).answer();
        question.text
    };

    // Both conversations read outside content first, and never end.
    for (member, channel) in [(MOM, GENERAL), (DAD, dm)] {
        let notice = write(member, channel, "달력에 넣어 줘").attach("가정통신문.jpg", &samples::photo(64, 48));
        let step = Say::call(
            "calendar",
            json!({"action": "add", "title": format!("소풍 {member}"), "start": at(4, "10:00"), "shared": true}),
        )
        .and_call("schedule", json!({"action": "add", "text": "도시락 싸기", "at": at(3, "20:00")}));
        turn(&house, notice, channel, [step]);
        let search = Say::call("web_search", json!({"query": "소풍 도시락"}));
        say(
            member,
            channel,
            "도시락 뭐 쌀까?",
            vec![search, Say::call("web_fetch", json!({"urls": ["https://blog.test/post"]}))],
        );
    }
    let everyday = [
        ("김이랑 단무지 사야 해", "list", json!({"action": "add", "items": ["김", "단무지"]})),
        ("레시피 적어 둬", "text_editor", json!({"command": "create", "path": "김밥.md", "file_text": "김, 단무지"})),
        ("김 샀어", "list", json!({"action": "done", "items": ["김"]})),
        ("아침 7시에 브리핑", "schedule", json!({"action": "add", "view": "today", "cron": "0 7 * * 1-5"})),
        ("일요일 밤엔 주간 브리핑", "schedule", json!({"action": "add", "view": "week", "cron": "0 20 * * 0"})),
        ("소풍 가방은 현관에", "memory", json!({"action": "remember", "text": "소풍 가방은 현관에 둠"})),
        ("레시피 어디 있지?", "search_doc", json!({"query": "단무지"})),
    ];
    for (member, channel) in [(MOM, GENERAL), (DAD, dm)] {
        for (text, tool, arguments) in &everyday {
            say(member, channel, text, vec![Say::call(tool, arguments.clone())]);
        }
    }
    say(
        MOM,
        GENERAL,
        "아빠한테 두부 사 오라고 해줘",
        vec![Say::call("message", json!({"to": "아빠", "text": "두부 사 와"}))],
    );

    let replace = json!({"action": "replace", "old": "새우", "text": "민서는 땅콩 알레르기"});
    say(MOM, GENERAL, "새우는 이제 괜찮대", vec![Say::call("memory", replace)]);
    allow(DAD, GENERAL);
    let tasks = Say::call("schedule", task("식비 예산 확인", 21)).and_call("schedule", task("기저귀 특가 찾기", 9));
    say(DAD, dm, "밤마다 식비 보고, 아침마다 특가 찾아줘", vec![tasks]);
    let card = allow(DAD, dm);
    assert!(
        card.contains("- 매일 밤 9시: 식비 예산 확인\n") && card.contains("특가 찾기을 하고") && !card.contains("* *"),
        "{card}"
    );
    say(MOM, GENERAL, "빨래는 이렇게 해", teach_routine().into());
    let card = allow(MOM, GENERAL);
    assert!(card.contains("흰옷과") && card.contains("빨래할 때") && !card.contains(".u1z"), "{card}");

    let posts = [GENERAL, dm, discord.dm(MOM)].into_iter().flat_map(|channel| discord.posts(channel));
    assert_eq!(posts.filter(is_question).count(), 3);
    assert_eq!(house.home.read(".u1z/memory/MEMORY.txt"), "- 민서는 땅콩 알레르기\n");
    assert!(house.home.read(SKILL).contains("흰옷") && house.home.read(SKILL_INDEX).starts_with("- laundry"));
    let listed = discord.command(DAD, dm, "reminders", &[]).answer().text;
    assert!(listed.contains("식비 예산 확인") && listed.contains("기저귀 특가 찾기"), "{listed}");
}

#[test]
fn an_open_question_holds_up_no_message_outlasts_a_crash_and_ends_in_a_note() {
    let mut house = Household::running();
    let dm = house.discord.dm(MOM);
    let remember = json!({"action": "remember", "text": "관리비는 25일", "household": true});
    turn(&house, Write::new(MOM, dm, "다들 알게 기억해 줘"), dm, [Say::call("memory", remember)]);
    assert!(house.home.model.last().last_result().starts_with("Waiting for approval"));
    let question = house.discord.next_post(dm);
    assert_eq!(house.ask(MOM, "40분 뒤에 인덕션 끄라고 해줘").text, "답: 40분 뒤에 인덕션 끄라고 해줘");

    house.kill();
    house.start();
    let answered = house.discord.press_style(MOM, &question, Button::SUCCESS).answer();
    assert!(house.discord.press_style(MOM, &question, Button::SUCCESS).answer().ephemeral);
    assert_eq!(house.home.read(".u1z/memory/MEMORY.txt"), "- 관리비는 25일\n");
    house.ask(MOM, "됐지?");
    assert!(house.home.model.last().text().contains("엄마 allowed it"));
    house.discord.press(MOM, &answered, "되돌리기").answer();
    assert_eq!(house.home.read(".u1z/memory/MEMORY.txt"), "");
}

#[test]
fn a_skill_is_not_written_if_the_index_has_changed_meanwhile() {
    let house = Household::running();
    let dm = house.discord.dm(MOM);
    turn(&house, Write::new(MOM, dm, "빨래는 이렇게 해"), dm, teach_routine());
    let question = house.discord.next_post(dm);
    house.home.write(SKILL_INDEX, "- 손으로 고침\n");
    assert!(
        house.discord.press_style(MOM, &question, Button::SUCCESS).answer().text.contains("그사이 내용이 바뀌어서")
    );
    assert!(!house.home.path(SKILL).exists() && house.home.read(SKILL_INDEX) == "- 손으로 고침\n");
}

#[test]
fn whoever_has_to_wait_behind_a_question_is_told_why_once() {
    let house = Household::running();
    house.home.tavily.page("https://blog.test/post", "레시피", "김치");
    let fetch = Say::call("web_fetch", json!({"urls": ["https://new.test/made-up"]}));
    house.home.model.script([Say::call("web_search", json!({"query": "레시피"})), fetch, Say::text("못 열었어요")]);
    house.discord.mention(MOM, GENERAL, "찾아줘");
    let question = house.discord.wait_post(GENERAL, "🔐");
    assert!(house.ask_in(DAD, GENERAL, "40분 뒤에 인덕션 끄라고 해줘").text.contains("질문에 버튼으로 답해"));
    house.discord.mention(DAD, GENERAL, "듣고 있어?");
    house.discord.press_style(DAD, &question, Button::DANGER).answer();
    house.discord.wait_post(GENERAL, "듣고 있어?");
    assert_eq!(house.discord.texts(GENERAL).iter().filter(|text| text.contains("메시지는 잘 받았어요")).count(), 1);
}

#[test]
fn so_is_someone_who_wrote_just_before_the_question() {
    let (house, latch) = (Household::running(), Latch::default());
    house.home.tavily.page("https://blog.test/post", "레시피", "김치");
    let fetch = Say::call("web_fetch", json!({"urls": ["https://new.test/made-up"]})).when(&latch);
    house.home.model.script([Say::call("web_search", json!({"query": "레시피"})), fetch]);
    house.discord.mention(MOM, GENERAL, "찾아줘");
    house.home.model.wait_for(Kind::Conversation, 2);
    house.discord.mention(DAD, GENERAL, "40분 뒤에 인덕션 끄라고 해줘");
    let stored = || house.home.database().query_row("SELECT count(*) FROM inbox", [], |row| row.get(0));
    wait_for("dad's message to be stored", || (stored() == Ok(2)).then_some(()));
    latch.open();
    house.discord.wait_post(GENERAL, "🔐 처음");
    assert!(house.discord.next_post(GENERAL).text.contains("질문에 버튼으로 답해"));
}

#[test]
fn an_approved_site_is_listed_and_taken_back_only_where_its_approval_holds() {
    let house = Household::running();
    let (discord, dm) = (&house.discord, house.discord.dm(MOM));
    house.home.tavily.page("https://blog.test/post", "레시피", "김치");
    let answer_about = |url: &str, style| {
        let search = Say::call("web_search", json!({"query": "레시피"}));
        house.home.model.script([search, Say::call("web_fetch", json!({"urls": [url]})), Say::text("끝났어요")]);
        discord.say(MOM, dm, "찾아줘");
        discord.press_style(MOM, &discord.wait_post(dm, "🔐"), style).answer();
        discord.wait_post(dm, "끝났어요");
    };
    let sites = |channel, options: &[(&str, &str)]| discord.command(MOM, channel, "sites", options).answer().text;
    answer_about("https://gift.test/a", Button::SUCCESS);
    assert!(!sites(GENERAL, &[]).contains("gift.test"));
    assert!(sites(GENERAL, &[("remove", "gift.test")]).contains("아니에요"));
    assert!(sites(dm, &[]).ends_with("\n- `gift.test`"));
    assert!(sites(dm, &[("remove", "https://Gift.test/a")]).contains("취소했어요"));
    answer_about("https://gift.test/b", Button::DANGER);
}
