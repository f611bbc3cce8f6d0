//! `u1z doctor`

use std::process::Command;
use std::time::Duration;

use axum::routing::get;
use axum::{Json, Router};
use serde_json::{Value, json};

use super::{install, tavily_usage, yt_dlp_with};
use crate::support::discord::{Fault, TOKEN};
use crate::support::home::Home;
use crate::support::household::Household;
use crate::support::server::Server;

struct Report(Value);

fn examine(home: &Home) -> Report {
    examine_within(home, "100")
}

fn examine_within(home: &Home, seconds: &str) -> Report {
    let ran = home.run(&["doctor", "--json", "--timeout", seconds]);
    let report: Value = serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{ran:#?}"));
    assert_eq!(ran.code, Some(if report["ok"] == true { 0 } else { 1 }), "{ran:#?}");
    Report(report)
}

impl Report {
    #[track_caller]
    fn has(&self, check: &str, status: &str, text: &str) -> &Self {
        let fits = |it: &Value| {
            it["check"] == check && it["status"] == status && it["message"].as_str().unwrap().contains(text)
        };
        assert!(self.0["checks"].as_array().unwrap().iter().any(fits), "{:#}", self.0);
        self
    }

    #[track_caller]
    fn works(&self, expected: bool) {
        assert_eq!(self.0["ok"], expected, "{:#}", self.0);
    }
}

/// Every file and folder under `HOME`, with its size and the time of its last change.
fn listing(home: &Home) -> String {
    let found = Command::new("find").arg(home.outside("")).args(["-printf", "%p %s %T@\n"]).output().unwrap();
    String::from_utf8(found.stdout).unwrap()
}

#[test]
fn it_makes_every_check_and_changes_nothing_and_pays_nothing() {
    let mut house = Household::new();
    let _tavily = tavily_usage(&mut house.home, 3);
    install(&mut house.home, "yt-dlp", &yt_dlp_with("deno-2.9.9"));
    let empty = listing(&house.home);
    examine(&house.home).has("settings", "warning", "u1z init").works(true);
    assert_eq!(listing(&house.home), empty);

    house.start();
    examine(&house.home).has("database", "ok", "").works(true);
    house.stop();
    for _ in ["with the log that the server left", "without"] {
        let without_shared_memory =
            || listing(&house.home).lines().filter(|line| !line.contains("-shm")).collect::<String>();
        let before = without_shared_memory();
        examine(&house.home).has("database", "ok", "");
        assert_eq!(without_shared_memory(), before);
        house.home.database().execute_batch("PRAGMA wal_checkpoint").unwrap();
    }

    let said = house.home.run(&["doctor"]).success();
    let mut checks: Vec<_> = said.lines().map_while(|line| line.split(' ').nth(1)).collect();
    checks.dedup();
    let expected = "settings token intent server key model key model tavily calendar sandbox firewall pass yt-dlp \
                    browser documents database disk backup clock";
    assert_eq!(checks.join(" "), expected, "{said}");
    for good in ["token", "intent", "model     gpt-5.2", "model     gemini-3", "tavily", "yt-dlp", "clock"] {
        assert!(said.contains(&format!("✓ {good}")), "{said}");
    }
    assert!(house.home.model.all().is_empty() && house.discord.identifies() == 1);
}

#[test]
fn a_refused_token_a_missing_intent_or_a_silent_discord_breaks_the_main_job() {
    let mut house = Household::new();
    house.discord.set_content_intent(false);
    examine(&house.home).has("intent", "failed", "discord.com/developers").works(false);
    house.discord.fail_request("GET /oauth2", Fault::Silence);
    examine_within(&house.home, "1").has("token", "unchecked", "네트워크").works(false);
    house.home.set("DISCORD_TOKEN", "another-token");
    examine(&house.home).has("token", "failed", "Reset Token").works(false);
    house.home.unset("DISCORD_TOKEN");
    examine(&house.home).has("token", "off", "u1z init").works(true);
}

#[test]
fn one_model_that_can_talk_is_enough() {
    let mut home = Home::new();
    home.set("OPENAI_API_KEY", "sk-a-wrong-key");
    examine(&home).has("key", "failed", "OPENAI_API_KEY").works(true);
    home.config("[models.light]\nname = 'gemini-0'");
    examine(&home).has("model", "failed", "gemini-0").works(false);
    home.unset("OPENAI_API_KEY").unset("GEMINI_API_KEY").config("");
    examine(&home).has("model", "failed", "u1z init").works(false);
}

#[test]
fn a_models_shutdown_date_is_a_warning_until_it_has_passed() {
    let models = json!({ "data": [
        { "id": "gpt-5.2", "shutdown_date": "2999-04-01" },
        { "id": "gpt-6-luna", "shutdown_date": "2020-01-01" },
        { "id": "gpt-transcribe", "shutdown_date": null },
    ]});
    let openai = Server::start(Router::new().route("/models", get(async move || Json(models.clone()))));
    let mut home = Home::new();
    home.unset("GEMINI_API_KEY").set("OPENAI_BASE_URL", openai.url());
    let report = examine(&home);
    report.has("model", "warning", "2999-04-01").has("model", "failed", "gpt-6-luna").works(true);
}

#[test]
fn optional_parts_fail_with_their_fix_and_break_nothing() {
    let mut house = Household::new();
    let _tavily = tavily_usage(&mut house.home, 1000);
    install(&mut house.home, "yt-dlp", &yt_dlp_with("none"));
    install(&mut house.home, "bwrap", "echo 'bwrap: No permissions to create new namespace' >&2; exit 1");
    let nowhere = house.home.tavily.url();
    house.home.set("CALDAV_URL", &nowhere).set("U1Z_CALENDAR_SUBSCRIPTIONS", format!("학교={nowhere}/secret.ics"));
    house
        .home
        .unset("OPENAI_API_KEY")
        .config("language = 'en'\nfolders = ['../unplugged']\n[browser]\nchromium = 'gone'");
    let report = examine(&house.home);
    report.has("tavily", "warning", "add credit").has("yt-dlp", "warning", "Deno").has("sandbox", "failed", "");
    report.has("calendar", "failed", "u1z init").has("calendar", "failed", "학교").has("disk", "failed", "mounted");
    report.has("pass", "off", "u1z init").has("browser", "off", "browser.sh").works(true);
    assert!(!report.0.to_string().contains("secret.ics"));
}

#[test]
fn the_admin_address_is_read_as_the_server_reads_it() {
    let mut home = Home::new();
    home.run(&["init"]).success();
    examine(home.set("U1Z_HTTP_ADDR", "localhost:8321")).has("settings", "ok", "").works(true);
    examine(home.set("U1Z_HTTP_ADDR", "8321")).has("settings", "failed", "U1Z_HTTP_ADDR").works(true);
}

#[test]
fn the_clock_is_compared_with_a_services() {
    let mut house = Household::new();
    house.discord.pass_time(Duration::from_secs(7200));
    house.home.unset("OPENAI_API_KEY").unset("GEMINI_API_KEY");
    examine(&house.home).has("clock", "failed", "timedatectl");
}

#[test]
fn broken_settings_and_databases_are_reported_and_no_secret_is() {
    let mut house = Household::new();
    house.home.config("\ntimezone = 'UTC'");
    house.home.write(".u1z/.env", "A_KEY=two secret words");
    house.home.write(".u1z/u1z.db", "이건 데이터베이스가 아니에요".repeat(99));
    house.home.set("U1Z_MEMBERS", TOKEN).set("OPEN_METEO_BASE_URL", "nowhere");
    let report = examine(&house.home);
    report.has("settings", "failed", "OPEN_METEO_BASE_URL");
    report.has("settings", "failed", "did you mean `time_zone`").has("settings", "failed", ".env, line 1");
    report.has("settings", "failed", "U1Z_MEMBERS").has("database", "failed", "u1z restore").works(false);
    let said = house.home.run(&["doctor"]).failure();
    assert!(!said.contains(TOKEN) && !said.contains("secret words"), "{said}");

    let home = Home::new();
    home.write(".u1z/u1z.db", "");
    home.database().execute_batch("PRAGMA user_version = 999").unwrap();
    examine(&home).has("database", "failed", "upgrade u1z").works(false);
}

#[test]
fn an_old_yt_dlp_is_named() {
    let mut home = Home::new();
    install(&mut home, "yt-dlp", &super::yt_dlp_of("2025.01.26", "deno-2.5.0"));
    let said = home.unset("TAVILY_API_KEY").run(&["doctor"]).said();
    assert!(said.contains("! yt-dlp    stable@2025.01.26은(는) 나온 지"), "{said}");
}

#[test]
fn it_says_when_the_only_backup_shares_the_card_and_which_folders_have_none() {
    let mut home = Home::new();
    home.write("../usb/a.jpg", "");
    home.write("album/a.jpg", "");
    home.config("language = 'en'\nfolders = ['~/usb', 'album']");
    let report = examine(&home);
    report.has("backup", "warning", "share a disk with the home").has("backup", "warning", "usb is outside the home");
    assert!(!report.0.to_string().contains("album"), "{:#}", report.0);

    let other_disk = tempfile::tempdir_in("/dev/shm").unwrap();
    home.config(&format!("backup.folder = '{}'", other_disk.path().display()));
    examine(&home).has("backup", "ok", "/dev/shm");
    home.set("PATH", home.outside("nothing"));
    examine(&home).has("backup", "failed", "apt install restic");
}
