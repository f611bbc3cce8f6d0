use futures::join;

use super::*;
use crate::base::{Address, ChannelId, within};
use crate::chat::Post;

fn with_password() -> Value {
    json!({"secrets": ["shop"], "action": "./order.sh", "print": "ran"})
}

#[test]
fn a_press_allows_that_action_once() {
    let rig = Rig::new();
    let (output, prompt) = rig.clock.run(async {
        join!(rig.call(with_password()), async {
            let prompt = rig.prompt().await;
            let shown = "🔐 May I run the command below, which gets the password of `shop` and can do anything with it?\n\
                         ```\n./order.sh\n```\n✅ Allowed by 아빠.";
            assert_eq!(rig.press(dad(), rig.place, &prompt, Tone::Approve).await, Pressed::Replace(Post::text(shown)));
            prompt
        })
    });
    assert_eq!(output.text, "ran");
    let again = async {
        rig.prompt().await;
        rig.press(dad(), rig.place, &prompt, Tone::Approve).await
    };
    let (output, pressed) = rig.clock.run(async { join!(rig.call(with_password()), again) });
    assert_eq!(pressed, Pressed::Stale);
    assert!(output.text.contains("Nobody approved"));
}

#[test]
fn a_refusal_is_told_to_the_model() {
    assert!(Rig::new().answering(Tone::Refuse, with_password()).0.starts_with("Error: A member refused"));
}

#[test]
fn ten_minutes_of_silence_refuse() {
    let rig = Rig::new();
    assert!(rig.clock.run(rig.call(with_password())).text.contains("Nobody approved"));
    assert_eq!(rig.clock.uptime(), SECOND * 600);
    assert_eq!(rig.clock.run(rig.press(mum(), rig.place, &rig.posts.take()[0], Tone::Approve)), Pressed::Stale);
}

#[test]
fn a_stopped_call_or_an_earlier_run_cannot_be_approved() {
    let (rig, restarted) = (Rig::new(), Rig::counting_from(1000));
    assert_eq!(rig.clock.run(within(&*rig.clock, SECOND, rig.call(with_password()))), None);
    let old = &rig.posts.take()[0];
    assert_eq!(rig.clock.run(rig.press(mum(), rig.place, old, Tone::Approve)), Pressed::Stale);
    let press = async {
        restarted.prompt().await;
        restarted.press(mum(), rig.place, old, Tone::Approve).await
    };
    assert_eq!(restarted.clock.run_beside(restarted.call(with_password()), press), Pressed::Stale);
}

#[test]
fn only_a_member_in_that_conversation_can_answer() {
    let private_task = Place { channel: ChannelId::Job(1), address: family_channel().address, ..dm(&mum()) };
    let cases = [
        (family_channel(), family_channel().address, (dad(), dm(&dad())), family_channel()),
        (dm(&mum()), dm(&mum()).address, (dad(), dm(&mum())), dm(&mum())),
        (dm(&mum()), dm(&mum()).address, (mum(), family_channel()), dm(&mum())),
        (private_task, Address::Member(mum().id), (mum(), family_channel()), dm(&mum())),
    ];
    for (place, address, (stranger, elsewhere), there) in cases {
        let rig = Rig { place, ..Rig::new() };
        let presses = async {
            let prompt = rig.prompt().await;
            assert_eq!(prompt.to, address);
            assert!(matches!(rig.press(stranger, elsewhere, &prompt, Tone::Refuse).await, Pressed::Private(_)));
            rig.press(mum(), there, &prompt, Tone::Approve).await;
        };
        assert_eq!(rig.clock.run(async { join!(rig.call(with_password()), presses) }).0.text, "ran");
    }
}

#[test]
fn nobody_is_asked_about_a_password_that_the_scope_lacks() {
    let (text, prompts) = Rig::new().answering(Tone::Approve, json!({"secrets": ["members/1/diary"]}));
    assert_eq!((text.as_str(), prompts.len()), ("Error: there is no password named members/1/diary here", 0));
}

#[test]
fn a_password_among_the_arguments_is_in_no_prompt() {
    let rig = Rig { place: dm(&mum()), ..Rig::new() };
    let (_, prompts) = rig.answering(Tone::Refuse, json!({"secrets": ["shop"], "action": "login dear-diary"}));
    assert!(prompts[0].ends_with("```\nlogin [REDACTED]\n```"), "{prompts:?}");
}

#[test]
fn an_adult_lets_a_child_use_the_browser_for_one_turn() {
    let rig = Rig { place: dm(&child()), ..Rig::new() };
    let call =
        Call { id: "1".into(), name: "puppet".into(), arguments: json!({"errand": true, "print": "ran"}).to_string() };
    let childs = caller(child(), rig.place);
    let step = || rig.gate.run(&childs, &[], &call);
    let dad_allows = async {
        rig.clock.sleep(SECOND).await;
        rig.press(dad(), dm(&dad()), &rig.posts.take()[1], Tone::Approve).await
    };
    assert_eq!(rig.clock.run(async { join!(step(), dad_allows) }).0.text, "ran");
    assert_eq!(rig.clock.run(step()).text, "ran");
    rig.clock.run(rig.gate.turn_ended(&rig.place, TurnOutcome::Answered));
    assert!(rig.clock.run(step()).text.contains("Nobody approved"));
}
