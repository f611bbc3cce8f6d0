//! Scenarios: what the package and its service rely on.

use axum::Router;
use axum::response::Html;
use axum::routing::get;
use serde_json::json;

use crate::support::discord::{Discord, MOM, TOKEN};
use crate::support::home::Home;
use crate::support::model::{OPENAI_KEY, Provider, Say};
use crate::support::server::{Server, wait_for};

#[test]
fn completions_offer_the_commands_that_people_type() {
    let home = Home::new();
    for shell in ["bash", "fish", "zsh"] {
        let script = home.run(&["completions", shell]).success();
        assert!(script.contains("restore") && !script.contains("sandbox-init"), "{shell}");
    }
}

#[test]
fn a_reader_that_has_left_causes_no_panic() {
    let (home, (reader, unread)) = (Home::new(), std::io::pipe().unwrap());
    drop(reader);
    let ran = home.command(&["init"]).stdout(unread).output().unwrap();
    assert_eq!((ran.status.code(), ran.stderr), (Some(141), vec![]));
}

#[test]
fn the_service_stays_off_without_a_token_and_waits_for_its_disk() {
    let mut home = Home::new();
    let status = |home: &Home| home.run(&["is-set-up"]).code;
    assert_eq!(status(&home), Some(1));
    home.write(".u1z/.env", format!("DISCORD_TOKEN={TOKEN}"));
    assert_eq!(status(&home), Some(0));
    home.write(".u1z/.env", "a mistake 'that the server reports");
    assert_eq!(status(&home), Some(0));
    assert_eq!(status(home.set("U1Z_HOME", "/mnt/no-such-disk/u1z")), Some(255));
}

/// `U1Z_TEST_RUNNER` is root in a booted system with the package. The steps after this one use what it leaves.
#[test]
#[ignore = "tests/packages runs it"]
fn the_installed_service_works_in_its_sandbox() {
    let (mut home, discord) = (Home::new(), Discord::start());
    let env = format!(
        "DISCORD_TOKEN={TOKEN}\nDISCORD_API_BASE={}\nU1Z_MEMBERS={MOM}\nOPENAI_API_KEY={OPENAI_KEY}\nOPENAI_BASE_URL={}\n\
         U1Z_LAN_HOSTS=shop.test\n",
        discord.url(),
        home.model.url(Provider::OpenAi)
    );
    std::fs::write(std::env::var("U1Z_TEST_ENV_FILE").unwrap(), env).unwrap();
    home.unset("U1Z_HOME").run(&["init"]).success();
    wait_for("the service to connect", || (discord.registrations() > 0).then_some(()));

    let command = "hostname; echo 우유 > 메모.txt; echo 사진 > /home/pi/Pictures/new.txt; ls /var/lib/u1z/u1z/.u1z";
    home.model.script([Say::call("bash", json!({"command": command})), Say::text("적어 뒀어요")]);
    discord.say(MOM, discord.dm(MOM), "우유 적어 줘");
    discord.wait_post(discord.dm(MOM), "적어 뒀어요");
    let result = home.model.last().last_result();
    assert!(result.contains("u1z\n") && result.contains("skills") && !result.contains("u1z.db"), "{result}");

    // The page's script shows that Chromium's renderer runs under the unit's restrictions.
    let page = "<meta charset=utf-8><button onclick=\"this.textContent = '우유 ' + 2 * 1450 + '원'\">보기</button>";
    let shop = Server::start(Router::new().route("/", get(async move || Html(page))));
    let commands = [format!("open {}", shop.url().replace("127.0.0.1", "shop.test")), "click @e1".into()];
    home.model.script(commands.map(|command| Say::call("browser", json!({"command": command}))));
    home.model.script([Say::text("찾았어요")]);
    discord.say(MOM, discord.dm(MOM), "우유 값 봐 줘");
    discord.wait_post(discord.dm(MOM), "찾았어요");
    let page = home.model.last().last_result();
    assert!(page.contains("우유 2900원"), "{page}");

    home.model.script([Say::call("bash", json!({"command": "cat 메모.txt"})), Say::text("우유예요")]);
    assert_eq!(home.chat("뭐라고 적었지?"), "우유예요");
    assert!(home.model.last().last_result().contains("우유"));
}
