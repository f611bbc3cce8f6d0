//! Every kind of provider gets requests that it accepts and can cache.

use std::io::Cursor;

use u1z_core::words::Words;

use super::{look_up, models_asked, use_local};
use crate::support::discord::{self, MOM};
use crate::support::home::Home;
use crate::support::household::Household;
use crate::support::model::{Fault, Kind, Provider, Say};

type SetUp = fn(&mut Home);

const PROVIDERS: [(SetUp, Provider, &str); 4] = [
    (|_| {}, Provider::OpenAi, "/responses"),
    (|home| _ = home.unset("OPENAI_API_KEY"), Provider::Gemini, "/chat/completions"),
    (|home| use_local(home, Provider::Local, ""), Provider::Local, "/chat/completions"),
    (|home| use_local(home, Provider::Local, "api = 'responses'"), Provider::Local, "/responses"),
];

#[test]
fn each_request_begins_with_the_one_before_across_steps_and_restarts() {
    for (set_up, provider, path) in PROVIDERS {
        let mut home = Home::new();
        set_up(&mut home);
        home.model.script([look_up().saying("찾아볼게요"), Say::raw_call("web_search", "{\"query"), look_up()]);
        assert_eq!(home.chat("우유 \"어디\"  싸?"), "답: 우유 \"어디\"  싸?");
        assert_eq!(home.chat("고마워"), "답: 고마워");
        let requests = home.model.requests();
        assert_eq!(requests.iter().map(|it| (it.provider, it.path)).collect::<Vec<_>>(), [(provider, path); 5]);
        assert!(requests.windows(2).all(|pair| pair[1].extends(&pair[0])), "{provider:?} {path}");
        assert_eq!(home.model.last().results().len(), 5);
    }
}

#[test]
fn reasoning_and_signatures_go_back_to_the_model_that_made_them() {
    for ((set_up, ..), own) in PROVIDERS.into_iter().zip(["stand-in-encrypted-gpt-5.2", "stand-in-signature-1"]) {
        let mut home = Home::new();
        set_up(&mut home);
        home.model.script([look_up()]);
        home.chat("우유");
        assert!(home.model.last().body.to_string().contains(own), "{own}");
    }
}

#[test]
fn reasoning_that_the_provider_no_longer_accepts_is_dropped() {
    let home = Home::new();
    let stale = r#"{"error": {"message": "It could not be verified.", "code": "invalid_encrypted_content"}}"#;
    home.model.script([look_up(), Say::fault(Fault::Exactly(400, stale.into()))]);
    assert_eq!(home.chat("우유"), "답: 우유");
    assert!(home.model.last().items().iter().all(|item| item["type"] != "reasoning"));
}

#[test]
fn a_conversation_survives_a_change_of_api() {
    let mut home = Home::new();
    for api in ["responses", "chat_completions", "responses"] {
        use_local(&mut home, Provider::Local, &format!("api = '{api}'"));
        home.model.script([look_up()]);
        assert_eq!(home.chat(api), format!("답: {api}"));
    }
}

#[test]
fn a_chat_template_that_insists_on_taking_turns_gets_them() {
    let mut home = Home::new();
    use_local(&mut home, Provider::Alternating, "");
    home.model.script([look_up(), Say::text(""), Say::text("있어요"), Say::text("천만에요")]);
    assert_eq!([home.chat("우유"), home.chat("고마워")], ["있어요", "천만에요"]);
    assert!(home.model.last().last_user_text().ends_with("\n\n고마워"));
}

#[test]
fn a_server_at_home_is_never_sent_another_providers_key() {
    let home = Home::new();
    home.config(&format!("[models.main]\nname = 'gpt-5.2'\nurl = '{}'", home.model.url(Provider::Local)));
    assert_eq!(home.chat("안녕"), "답: 안녕");
}

#[test]
fn with_no_model_it_says_how_to_get_one() {
    let mut home = Home::new();
    home.unset("OPENAI_API_KEY").unset("GEMINI_API_KEY");
    let said = home.run(&["chat", "안녕"]).said();
    assert!(said.contains("platform.openai.com") && said.contains("Ollama"), "{said}");
    assert!(home.chat("/usage").contains("**오늘** $0 "));
    assert_eq!(models_asked(&home), [""; 0]);
}

#[test]
fn a_named_model_without_its_key_stops_the_start() {
    let mut home = Home::new();
    home.unset("GEMINI_API_KEY").config("[models.light]\nname = 'gemini-3.6-flash'");
    assert!(home.run(&["chat", "안녕"]).failure().contains("gemini-3.6-flash, but GEMINI_API_KEY is not set"));
}

#[test]
fn a_photo_reaches_every_provider_and_is_dropped_once_rejected() {
    let mut png = Cursor::new(Vec::new());
    image::RgbImage::new(64, 64).write_to(&mut png, image::ImageFormat::Png).unwrap();
    for (set_up, ..) in PROVIDERS {
        let mut house = Household::new();
        set_up(&mut house.home);
        house.start();
        let dm = house.discord.dm(MOM);
        house.discord.send(discord::Say::new(MOM, dm, "이거 뭐야?").attach("사진.png", png.get_ref()));
        assert_eq!(house.discord.next_post(dm).text, "답: 이거 뭐야?");
        assert_eq!(house.home.model.last().media().len(), 1);
        house.home.model.script([Say::fault(Fault::BadImage)]);
        assert_eq!(house.ask(MOM, "고마워").text, "답: 고마워");
        assert_eq!(house.home.model.last().media().len(), 0);
    }
}

#[test]
fn either_key_lets_it_listen() {
    for ((set_up, provider, _), model) in PROVIDERS.into_iter().zip(["gpt-transcribe", "gemini-3-flash-preview"]) {
        let mut house = Household::new();
        set_up(&mut house.home);
        house.start();
        house.home.model.script_voice([Say::text("우유 사 와")]);
        house.discord.send(discord::Say::voice(MOM, house.discord.dm(MOM), b"OggS voice"));
        assert!(house.home.model.wait_for(Kind::Conversation, 1).text().contains("우유 사 와"));
        assert_eq!(house.home.model.wait_for(Kind::Voice, 1).provider, provider);
        let first: String = house.home.database().query_row("SELECT model FROM ledger", [], |row| row.get(0)).unwrap();
        assert_eq!(first, model);
    }
}

#[test]
fn a_refusal_and_a_cut_off_are_understood_from_every_provider() {
    for (set_up, ..) in PROVIDERS {
        let mut home = Home::new();
        set_up(&mut home);
        let half_a_call = Say::raw_call("web_search", "{\"query\": \"우").cut_off();
        home.model.script([Say::refusal("그건 도울 수 없어요."), half_a_call, Say::text("먼저").cut_off()]);
        assert_eq!(home.chat("하나"), "그건 도울 수 없어요.");
        assert_eq!(home.chat("둘"), format!("먼저\n\n{}", Words::Korean.answer_cut_off().trim_start_matches("-# ")));
        assert_eq!(home.chat("셋"), "답: 셋");
        assert!(home.model.last().results().is_empty());
    }
}
