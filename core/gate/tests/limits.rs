use super::*;
use crate::base::StoreError;
use crate::files::MockLongOutputStore;

#[test]
fn waiting_for_a_member_is_not_counted_against_the_time_limit() {
    for (seconds, expected) in [(119, "+"), (121, "Error: It was stopped after 120 seconds, unfinished.")] {
        let rig = Rig::after_outside_content();
        let slow_member = async {
            let prompt = rig.prompt().await;
            rig.clock.sleep(SECOND * 500).await;
            rig.press(mum(), rig.place, &prompt, Tone::Approve).await
        };
        let call = rig.call(json!({"connect": [["a.test"]], "seconds": seconds}));
        assert_eq!(rig.clock.run(async { futures::join!(call, slow_member) }).0.text, expected);
    }
}

fn printing(text: &str, kept: impl Fn(&str) -> StoreResult<()> + Send + 'static) -> String {
    let mut rig = Rig::new();
    let mut long_outputs = MockLongOutputStore::new();
    long_outputs.expect_keep().returning(move |_, text| kept(text).map(|()| "/out/1.txt".into()));
    Arc::get_mut(&mut rig.gate).unwrap().output.long_outputs = Arc::new(long_outputs);
    rig.gate.output.redactor.learn(&"KEY-KEY-KEY-KEY".into());
    rig.clock.run(rig.call(json!({"print": text}))).text
}

#[test]
fn long_output_keeps_its_start_and_end_and_says_where_the_rest_is() {
    let whole = format!("처음{}끝", "가나다\n".repeat(5000));
    let shown = printing(&whole.clone(), move |kept| (kept == whole).then_some(()).ok_or(StoreError(kept.into())));
    assert!((15_990..=16_000).contains(&shown.len()) && shown.starts_with("처음") && shown.ends_with('끝'));
    assert!(
        shown.contains(
            "[… cut here: the output has 50009 bytes in 5001 lines. Read the rest in parts from /out/1.txt …]"
        )
    );
    assert_eq!(printing(&"a".repeat(16_000), |_| panic!("it fits")).len(), 16_000);
}

#[test]
fn no_part_of_a_secret_is_shown_or_kept() {
    let shown = printing(&"KEY-KEY-KEY-KEY ".repeat(5000), |kept| {
        assert!(!kept.contains('K'));
        Ok(())
    });
    assert!(!shown.contains(['K', 'Y']));
}

#[test]
fn ten_megabytes_are_kept_and_a_failure_to_keep_is_told() {
    let shown = printing(&"a".repeat(10_000_001), |kept| Err(StoreError(format!("no room for {}", kept.len()))));
    assert!(shown.contains("The rest could not be kept: no room for 10000000"));
}

#[test]
fn a_tool_that_is_not_offered_cannot_be_called() {
    let rig = Rig { place: Place { parent: Some(family_channel().channel), ..family_channel() }, ..Rig::new() };
    assert_eq!(rig.clock.run(rig.call(json!({}))).text, "Error: There is no tool named puppet.");
}

#[test]
fn only_calls_that_do_nothing_but_read_run_side_by_side() {
    let cases = [(json!({"open": ["https://a.test"]}), true), (json!({"secrets": ["shop"]}), false), (json!(1), false)];
    for (input, expected) in cases {
        let call = Call { id: "1".into(), name: "puppet".into(), arguments: input.to_string() };
        assert_eq!(Rig::new().gate.only_reads(&caller(mum(), family_channel()), &call), expected);
    }
}
