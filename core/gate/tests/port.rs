//! What does and does not reach a tool.

use super::*;
use crate::tool::MockToolPort;

fn spec(name: &str) -> ToolSpec {
    ToolSpec { name: name.into(), description: String::new(), parameters: json!({}) }
}

fn tool(name: &'static str, effect: Effect) -> MockToolPort {
    let mut tool = MockToolPort::new();
    tool.expect_name().return_const(name.to_owned());
    tool.expect_spec().returning(move |_| Some(spec(name)));
    tool.expect_plan().return_const(Ok(Plan::of(ProposedAction::new([effect], name))));
    tool
}

fn rig_with(tools: [MockToolPort; 2]) -> Rig {
    let mut rig = Rig::new();
    Arc::get_mut(&mut rig.gate).unwrap().tools = tools.map(|tool| Arc::new(tool) as Arc<dyn ToolPort>).into();
    rig
}

#[test]
fn an_allowed_call_reaches_its_tool_once_and_a_refused_one_never() {
    let (mut look, mut pay) = (tool("look", Effect::Read), tool("pay", Effect::Pay));
    look.expect_call().once().return_const(Ok("seen".into()));
    pay.expect_call().never();
    let rig = rig_with([look, pay]);
    let run = |name: &str| {
        let call = Call { id: "1".into(), name: name.into(), arguments: "{}".into() };
        rig.clock.run(rig.gate.run(&caller(mum(), rig.place), &[], &call)).text
    };
    assert_eq!(run("look"), "seen");
    assert!(run("pay").starts_with("Error: "));
}

/// The tools come first in a request, so another order would cost the provider's whole cache.
#[test]
fn every_place_gets_the_tools_in_the_same_order() {
    let rig = rig_with([tool("write", Effect::Write), tool("look", Effect::Read)]);
    for place in [family_channel(), dm(&mum()), dm(&dad())] {
        assert_eq!(rig.gate.specs(&place), [spec("write"), spec("look")]);
    }
}
