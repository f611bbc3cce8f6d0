//! What is sent to providers, and what is made of their answers.

use futures::executor::block_on;
use reqwest::StatusCode;
use serde_json::{Value, json};
use u1z_core::base::{ConversationId, StoreResult};
use u1z_core::models::{FinishReason, ModelRoles, ModelSettings, Role};
use u1z_core::transcript::{Call, CallResult, Entry, Media, MediaKind, Reply};

use super::*;

struct NothingKept;

#[async_trait]
impl MediaStore for NothingKept {
    async fn keep(&self, _: ConversationId, _: &str, _: MediaKind, _: Vec<u8>) -> StoreResult<Media> {
        unimplemented!("a request keeps nothing")
    }

    async fn bytes(&self, _: &Media) -> StoreResult<Option<Vec<u8>>> {
        Ok(None)
    }
}

/// gpt-5.2, Gemini or Luna.
fn model(role: Role) -> Model {
    let model_roles = ModelRoles::new(&ModelSettings::default(), &|name| name.ends_with("_KEY").then_some("key"));
    model_roles.unwrap().chain(role)[0].clone()
}

fn sent(role: Role, entries: &[Entry]) -> Value {
    let (model, request) = (model(role), Request { entries: entries.iter().collect(), ..Request::default() });
    let dialogue = block_on(Dialogue::of(&model, &request, &NothingKept));
    match model.api {
        Api::Responses => json!(responses::body(&model, &request, &dialogue))["input"].take(),
        Api::ChatCompletions => json!(completions::body(&model, &request, &dialogue, false))["messages"].take(),
    }
}

fn response(status: &str, output: Value) -> Completion {
    responses::read(&model(Role::Main), json!({"status": status, "output": output})).unwrap()
}

fn message(phase: Option<&str>, text: &str) -> Value {
    json!({"type": "message", "id": "msg_1", "phase": phase, "content": [{"type": "output_text", "text": text}]})
}

fn reasoning() -> Value {
    json!({"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "secret"})
}

#[test]
fn commentary_is_progress_and_never_the_answer() {
    let call = json!({"type": "function_call", "call_id": "c", "name": "bash", "arguments": "{}"});
    let commentary = message(Some("commentary"), "찾아볼게요");
    let cases = [
        (json!([commentary, message(Some("final_answer"), "없어요")]), "없어요"),
        (json!([commentary]), ""),
        (json!([commentary, call]), "찾아볼게요"),
        (json!([message(None, "없어요")]), "없어요"),
    ];
    for (output, text) in cases {
        assert_eq!(response("completed", output).reply.text, text);
    }
}

#[test]
fn raw_output_goes_back_only_to_its_own_model_and_only_while_the_reply_is_unchanged() {
    let output = json!([reasoning(), message(None, "비밀번호는 1234")]);
    let reply = response("completed", output.clone()).reply;
    let restated = |text| json!([{"type": "message", "role": "assistant", "content": text}]);
    assert_eq!(sent(Role::Main, &[Entry::Reply(reply.clone())]), output);
    assert_eq!(sent(Role::Tiny, &[Entry::Reply(reply.clone())]), restated("비밀번호는 1234"));
    assert_eq!(sent(Role::Main, &[Entry::Reply(Reply { text: "(잊음)".into(), ..reply })]), restated("(잊음)"));
}

#[test]
fn what_cannot_be_replayed_or_run_is_not_kept() {
    let half =
        json!({"type": "function_call", "call_id": "c", "name": "bash", "arguments": "{\"command\": \"rm -r do"});
    let cut = response("incomplete", json!([reasoning(), half]));
    assert_eq!((cut.stop, cut.reply), (FinishReason::CutOff, Reply::default()));
    let bare = json!({"type": "reasoning", "id": "rs_1", "summary": []});
    for output in [json!([bare, message(None, "네")]), json!([message(None, "네"), reasoning()])] {
        assert_eq!(response("completed", output).reply.raw, None);
    }
}

#[test]
fn an_answer_that_took_every_token_was_cut_off_whatever_its_status() {
    let model = model(Role::Main);
    let body = json!({"status": "completed", "output": [], "usage": {"output_tokens": model.max_output}});
    assert_eq!(responses::read(&model, body).unwrap().stop, FinishReason::CutOff);
}

#[test]
fn any_models_calls_are_made_fit_for_any_other() {
    let step = |id: &str, name: &str, arguments: &str| {
        let calls = vec![Call { id: id.into(), name: name.into(), arguments: arguments.into() }];
        [
            Entry::Reply(Reply { calls, ..Reply::default() }),
            Entry::Result(CallResult { call: id.into(), ..CallResult::default() }),
        ]
    };
    let entries =
        [step("call_0", "bash", "{}"), step("call_0", "a.b", "{\"cut"), step(&"x".repeat(65), "", "[]")].concat();
    let expected = [("call_0", "bash"), ("u1z000001", "a_b"), ("u1z000002", "_")].map(|(id, name)| {
        [
            json!({"type": "function_call", "call_id": id, "name": name, "arguments": "{}"}),
            json!({"type": "function_call_output", "call_id": id, "output": "(no output)"}),
        ]
    });
    assert_eq!(sent(Role::Main, &entries), json!(expected.concat()));
}

#[test]
fn a_file_that_is_gone_is_said_to_be() {
    let media = vec![Media { id: "1".into(), name: "영수증.jpg".into(), kind: MediaKind::Jpeg }];
    let expected = json!([{"role": "user", "content": "사진\n(영수증.jpg is no longer available.)"}]);
    assert_eq!(sent(Role::Light, &[Entry::outside("사진", media)]), expected);
}

#[test]
fn a_success_that_holds_no_answer_is_a_failure() {
    for body in [json!({}), json!("ok"), json!({"status": "failed", "output": [], "error": {"message": "oops"}})] {
        let read = [responses::read(&model(Role::Main), body.clone()), completions::read(&model(Role::Light), body)];
        assert!(read.into_iter().all(|read| matches!(read.unwrap_err().classify(false), LlmError::Unavailable(_))));
    }
}

#[test]
fn errors_are_told_apart_whoever_sends_them() {
    let throttled =
        |seconds: Option<u64>| LlmError::Throttled { retry_after: seconds.map(std::time::Duration::from_secs) };
    let quota = |id| {
        let details = json!([{"violations": [{"quotaId": id}]}, {"retryDelay": "7s"}]);
        json!([{"error": {"code": 429, "message": "Check your plan and billing details.", "details": details}}])
    };
    let cases = [
        (429, json!({"error": {"type": "insufficient_quota", "code": null}}), false, LlmError::NoCredit),
        (429, json!({"error": {"code": "slow_down"}}), false, throttled(None)),
        (429, quota("GenerateRequestsPerMinutePerProjectPerModel-FreeTier"), false, throttled(Some(7))),
        (429, quota("GenerateRequestsPerDayPerProjectPerModel-FreeTier"), false, LlmError::DailyQuota),
        (
            404,
            json!([{"error": {"message": "It is no longer available to new users."}}]),
            false,
            LlmError::Retired("404 It is no longer available to new users.".into()),
        ),
        (
            429,
            json!({"error": {"message": "Request too large for gpt-5.2 on tokens per min"}}),
            false,
            LlmError::TooLong,
        ),
        (400, json!([{"error": {"message": "Please pass a valid API key"}}]), true, LlmError::BadKey),
        (400, json!({"error": {"message": "the request exceeds the available context size"}}), true, LlmError::TooLong),
        (400, json!([{"error": {"message": "Request contains an invalid argument."}}]), true, LlmError::BadMedia),
        (500, json!({"error": {"message": "image input is not supported"}}), true, LlmError::BadMedia),
        (
            404,
            json!({"error": "model 'qwen' not found"}),
            true,
            LlmError::Rejected("404 model 'qwen' not found".into()),
        ),
        (502, json!("<html>"), true, LlmError::Unavailable("502 Bad Gateway".into())),
    ];
    for (status, body, has_media, expected) in cases {
        let failure = Failure::new(StatusCode::from_u16(status).unwrap(), &body.to_string());
        assert_eq!(failure.classify(has_media), expected, "{body}");
    }
}

#[tokio::test]
async fn a_connection_that_breaks_is_told_from_one_that_was_never_made() {
    let api = CompatibleApi::new(Http::default(), Arc::new(NothingKept), "ko".into());
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let mut model = model(Role::Main);
    model.service.url = format!("http://{}/v1", socket.local_addr().unwrap()).parse().unwrap();
    let request = Request::default();

    let refused = api.complete(&model, &request).await;
    assert!(matches!(refused, Err(LlmError::Unavailable(_))), "{refused:?}");

    let listener = socket.listen(1).unwrap();
    let hang_up = async { listener.accept().await.unwrap().0.readable().await.unwrap() };
    let (broken, ()) = tokio::join!(api.complete(&model, &request), hang_up);
    assert!(matches!(broken, Err(LlmError::ConnectionLost(_))), "{broken:?}");
}
