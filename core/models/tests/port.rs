//! What reaches a provider.

use super::*;
use crate::models::port::MockLlmPort;
use crate::transcript::Entry;

/// A provider finds its cache by the key and the first bytes, so a second try must change neither.
#[test]
fn a_request_is_tried_again_just_as_it_was() {
    let World { clock, controls, .. } = World::usual();
    let entry = Entry::note("Now");
    let request = Request { system: "prompt", entries: vec![&entry], ..Request::default() };
    let (mut provider, mut order) = (MockLlmPort::new(), mockall::Sequence::new());
    for outcome in [Err(LlmError::Throttled { retry_after: None }), Ok(Completion::default())] {
        let sent = format!("{request:?}");
        let is_unchanged =
            move |model: &Model, asked: &Request| model.name == "gpt-5.2" && format!("{asked:?}") == sent;
        provider.expect_complete().withf(is_unchanged).once().in_sequence(&mut order).return_const(outcome);
    }
    let roles = model_roles(json!({}), BOTH_KEYS).unwrap();
    let models = Models::new(roles, Arc::new(provider), controls.0, clock.clone());
    assert_eq!(clock.run(models.ask(Role::Main, MUMS, &request)).map(|answer| answer.stand_in), Ok(None));
}
