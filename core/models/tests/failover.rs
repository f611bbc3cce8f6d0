//! Retries and stand-ins.

use super::*;

fn down() -> LlmError {
    LlmError::Unavailable("503".into())
}

fn throttled(seconds: u64) -> LlmError {
    LlmError::Throttled { retry_after: Some(Duration::from_secs(seconds)) }
}

/// `said` is part of the stand-in's line or of the failure, and empty if the role's own model answers.
#[track_caller]
fn check(world: &World, failures: Vec<LlmError>, asked: &str, said: &str) {
    world.fail(failures);
    let told = world.ask(MUMS).map_or_else(|error| error.to_string(), |answer| answer.stand_in.unwrap_or_default());
    assert_eq!(world.asked(), asked);
    assert!(told.contains(said) && told.is_empty() == said.is_empty(), "{told}");
}

#[test]
fn a_passing_failure_gets_three_tries_and_then_a_stand_in() {
    check(&World::usual(), vec![down(), down()], "gpt-5.2@0 gpt-5.2@1 gpt-5.2@3", "");
    let asked = "gpt-5.2@0 gpt-5.2@1 gpt-5.2@3 gemini-3-flash-preview@3";
    check(&World::usual(), vec![down(); 3], asked, "gemini-3-flash-preview stood in");
}

#[test]
fn a_brief_throttle_is_waited_out_and_a_long_one_is_not() {
    check(&World::usual(), vec![throttled(4)], "gpt-5.2@0 gpt-5.2@4", "");
    check(&World::usual(), vec![throttled(20)], "gpt-5.2@0 gemini-3-flash-preview@0", "rate-limited");
    let alone = || World::new(json!({"main": local()}), &[]);
    check(&alone(), vec![throttled(20)], "qwen3@0 qwen3@20", "");
    check(&alone(), vec![throttled(3600)], "qwen3@0", "rate-limited");
}

#[test]
fn a_model_that_never_answers_is_passed_over_for_a_while_but_not_for_good() {
    let world = World::usual();
    let asked = "gpt-5.2@0 gpt-5.2@91 gpt-5.2@183 gemini-3-flash-preview@273";
    check(&world, vec![LlmError::TimedOut; 3], asked, "did not answer in time");
    check(&world, vec![], "gemini-3-flash-preview@274", "did not answer in time");
    world.clock.run(world.clock.sleep(Duration::from_secs(300)));
    check(&world, vec![], "gpt-5.2@575", "");
}

#[test]
fn it_is_not_passed_over_for_stand_ins_that_fail_too() {
    let world = World::usual();
    world.fail([LlmError::TimedOut, LlmError::TimedOut, LlmError::TimedOut, LlmError::NoCredit, LlmError::NoCredit]);
    world.ask(MUMS).unwrap_err();
    world.asked();
    check(&world, vec![], "gpt-5.2@273", "");
}

#[test]
fn a_bad_key_or_empty_account_is_named_and_not_tried_again() {
    let openai = World::new(json!({}), &["OPENAI_API_KEY"]);
    check(&openai, vec![LlmError::BadKey], "gpt-5.2@0", "correct OPENAI_API_KEY");
    check(&openai, vec![LlmError::NoCredit], "gpt-5.2@0", "OpenAI account is out of credit");
    check(&openai, vec![], "gpt-5.2@0", "");
    check(&World::usual(), vec![LlmError::NoCredit], "gpt-5.2@0 gemini-3-flash-preview@0", "out of credit");
}

#[test]
fn the_owner_hears_once_of_an_empty_account_that_others_ran_into() {
    let world = World::usual();
    for (purpose, notices) in [(MUMS, 0), (DADS, 1), (Purpose::Background, 0)] {
        world.fail([LlmError::NoCredit]);
        world.ask(purpose).unwrap();
        assert_eq!(world.ledger.told().len(), notices, "{purpose:?}");
    }
}

#[test]
fn what_the_caller_can_mend_goes_back_to_it_at_once() {
    check(&World::usual(), vec![LlmError::TooLong], "gpt-5.2@0", &ModelError::TooLong.to_string());
    check(&World::usual(), vec![LlmError::BadMedia], "gpt-5.2@0", &ModelError::BadMedia.to_string());
}

#[test]
fn with_no_model_it_says_how_to_get_one() {
    let world = World::new(json!({}), &[]);
    assert_eq!(world.models.model(Role::Main), None);
    assert_eq!(world.ask(MUMS), Err(ModelError::Failed(Words::English.no_model())));
}

#[test]
fn speech_is_paid_by_the_minute_and_has_a_stand_in() {
    let recording = Recording { name: "2분.M4A".into(), bytes: vec![0; 960_000] };
    let hear = |world: &World| world.clock.run(world.models.transcribe(MUMS, &recording));
    let world = World::usual();
    assert_eq!(hear(&world), Ok("우유".into()));
    world.fail([LlmError::NoCredit]);
    assert_eq!(hear(&world), Ok("우유".into()));
    assert_eq!(world.ledger.costs(), ["gpt-transcribe $0.0090", "gemini-3-flash-preview $0.0038"]);
    world.ask_until_refused(MUMS);
    assert!(hear(&world).unwrap_err().to_string().contains("budget"));
    let keyless = World::new(json!({"main": local()}), &[]);
    assert_eq!(hear(&keyless), Err(ModelError::Failed(Words::English.no_voice_model())));
}

#[test]
fn a_days_quota_rests_one_model_until_midnight_in_california() {
    let world = World::new(json!({}), &["GEMINI_API_KEY"]);
    check(&world, vec![LlmError::DailyQuota], "gemini-3-flash-preview@0 gemini-3.5-flash-lite@0", "at 5:00 PM");
    check(&world, vec![throttled(58)], "gemini-3.5-flash-lite@1 gemini-3.5-flash-lite@59", "at 5:00 PM");
    world.clock.run(world.clock.sleep(Duration::from_secs(5 * 3600 - 60)));
    check(&world, vec![], "gemini-3-flash-preview@18000", "");
    assert_eq!(world.ledger.told(), []);
}

#[test]
fn a_retired_default_gives_way_to_its_successor_and_a_chosen_model_does_not() {
    let gone = || vec![LlmError::Retired("404".into())];
    let world = World::usual();
    check(&world, gone(), "gpt-5.2@0 gpt-6.2-sol@0", "");
    check(&world, vec![], "gpt-6.2-sol@1", "");
    assert_eq!(world.ledger.told(), [crate::chat::Post::text(Words::English.model_replaced("gpt-5.2", "gpt-6.2-sol"))]);
    let chosen = World::new(json!({"main": {"name": "gpt-5.2"}}), &["OPENAI_API_KEY"]);
    check(&chosen, gone(), "gpt-5.2@0 gpt-6-luna@0", "gpt-5.2 is retired");
}
