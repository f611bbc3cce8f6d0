//! Answers and errors, in each provider's own form.

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use super::say::End;
use super::{Asked, Fault, Provider, Say};

pub const ENCRYPTED: &str = "stand-in-encrypted-";
pub const SIGNATURE: &str = "stand-in-signature-";

pub fn answer(asked: &Asked, say: &Say, serial: usize) -> Value {
    let usage = say.usage.unwrap_or([asked.bytes.len() / 4, 0, say.text.len() / 4 + 10]);
    match asked.path {
        "/responses" => response(asked, say, serial, usage),
        "/chat/completions" => completion(asked, say, serial, usage),
        _ => json!({"text": say.text, "usage": {"type": "duration", "seconds": 60}}),
    }
}

fn response(asked: &Asked, say: &Say, serial: usize, [input, cached, output]: [usize; 3]) -> Value {
    let status = if say.end == End::CutOff { "incomplete" } else { "completed" };
    let mut items = Vec::new();
    if asked.provider == Provider::OpenAi {
        let (id, secret) = (format!("rs_{serial}"), format!("{ENCRYPTED}{}", asked.model()));
        items.push(json!({"type": "reasoning", "id": id, "summary": [], "encrypted_content": secret}));
    }
    if !say.text.is_empty() {
        let part = match say.end {
            End::Refused => json!({"type": "refusal", "refusal": say.text}),
            _ => json!({"type": "output_text", "text": say.text, "annotations": [], "logprobs": []}),
        };
        items.push(json!({
            "type": "message", "id": format!("msg_{serial}"), "role": "assistant", "status": status, "content": [part],
            "phase": if say.calls.is_empty() { "final_answer" } else { "commentary" },
        }));
    }
    for (index, (name, arguments)) in say.calls.iter().enumerate() {
        items.push(json!({
            "type": "function_call", "id": format!("fc_{serial}_{index}"), "call_id": format!("call_{serial}_{index}"),
            "name": name, "arguments": arguments, "status": status,
        }));
    }
    json!({
        "id": format!("resp_{serial}"), "object": "response", "model": asked.model(), "status": status, "error": null,
        "incomplete_details": (say.end == End::CutOff).then(|| json!({"reason": "max_output_tokens"})),
        "output": items,
        "usage": {
            "input_tokens": input, "input_tokens_details": {"cached_tokens": cached},
            "output_tokens": output, "output_tokens_details": {"reasoning_tokens": output / 2},
            "total_tokens": input + output,
        },
    })
}

fn completion(asked: &Asked, say: &Say, serial: usize, [input, cached, output]: [usize; 3]) -> Value {
    let gemini = asked.provider == Provider::Gemini;
    let mut message = json!({"role": "assistant", "content": (!say.text.is_empty()).then_some(&say.text)});
    if let Some(reasoning) = &say.reasoning {
        message["reasoning_content"] = reasoning.as_str().into();
    }
    // Some servers number each reply's calls from nought.
    let prefix = if asked.provider == Provider::OpenAi { format!("call_{serial}") } else { "call".into() };
    let call = |(index, (name, arguments))| {
        let function = json!({"name": name, "arguments": arguments});
        json!({"id": format!("{prefix}_{index}"), "type": "function", "function": function})
    };
    if !say.calls.is_empty() {
        message["tool_calls"] = say.calls.iter().cloned().enumerate().map(call).collect();
        if gemini {
            let signature = json!({"google": {"thought_signature": format!("{SIGNATURE}{serial}")}});
            message["tool_calls"][0]["extra_content"] = signature;
        }
    }
    let finish = match say.end {
        End::CutOff => "length",
        End::Refused => "content_filter",
        End::MalformedCall => "function_call_filter: MALFORMED_FUNCTION_CALL",
        _ if say.calls.is_empty() || gemini => "stop",
        _ => "tool_calls",
    };
    json!({
        "id": format!("chatcmpl-{serial}"), "object": "chat.completion", "created": 0, "model": asked.model(),
        "choices": [{"index": 0, "message": message, "finish_reason": finish}],
        "usage": {
            "prompt_tokens": input, "prompt_tokens_details": {"cached_tokens": cached},
            // Gemini leaves thinking out of this count.
            "completion_tokens": if gemini { output / 2 } else { output },
            "total_tokens": input + output,
        },
    })
}

/// A chat completion as server-sent events, which the benchmark's peers ask for.
pub fn in_one_chunk(mut completion: Value) -> Response {
    let mut delta = completion["choices"][0]["message"].take();
    for (index, call) in delta["tool_calls"].as_array_mut().into_iter().flatten().enumerate() {
        call["index"] = index.into();
    }
    completion["choices"][0]["delta"] = delta;
    completion["object"] = "chat.completion.chunk".into();
    ([("content-type", "text/event-stream")], format!("data: {completion}\n\ndata: [DONE]\n\n")).into_response()
}

pub fn malformed(provider: Provider, why: &str) -> Response {
    let kind = if provider == Provider::Gemini { "INVALID_ARGUMENT" } else { "invalid_request_error" };
    error(provider, 400, kind, why)
}

pub fn fault(provider: Provider, fault: &Fault) -> Response {
    use {Fault::*, Provider::*};
    const QUOTA: &str = "You exceeded your current quota, please check your plan and billing details.";
    let (status, kind, message) = match (fault, provider) {
        (Exactly(status, body), _) => return (StatusCode::from_u16(*status).unwrap(), body.clone()).into_response(),
        (DailyQuota, _) => {
            let quota = json!({"violations": [{"quotaId": "GenerateRequestsPerDayPerProjectPerModel-FreeTier"}]});
            let error = json!({"code": 429, "message": QUOTA, "details": [quota, {"retryDelay": "36s"}]});
            return (StatusCode::TOO_MANY_REQUESTS, Json(json!([{"error": error}]))).into_response();
        }
        (Retired, Gemini) => (404, "NOT_FOUND", "This model is no longer available to new users."),
        (Retired, _) => (404, "model_not_found", "The model does not exist or you do not have access to it."),
        (BadKey, Gemini) => (400, "INVALID_ARGUMENT", "API key not valid. Please pass a valid API key."),
        (BadKey, _) => (401, "invalid_api_key", "Incorrect API key provided."),
        (NoCredit, Gemini) => (429, "RESOURCE_EXHAUSTED", "Your prepayment credits are depleted."),
        (NoCredit, _) => (429, "insufficient_quota", QUOTA),
        (Throttled(_), Gemini) => (429, "RESOURCE_EXHAUSTED", QUOTA),
        (Throttled(_), _) => (429, "rate_limit_exceeded", "Rate limit reached on tokens per min (TPM)."),
        (Overloaded, Gemini) => (503, "UNAVAILABLE", "The model is overloaded. Please try again later."),
        (Overloaded, _) => (503, "server_error", "The server is overloaded or not ready yet."),
        (TooLong, OpenAi) => (400, "context_length_exceeded", "Your input exceeds the context window of this model."),
        (TooLong, Gemini) => {
            (400, "INVALID_ARGUMENT", "The input token count exceeds the maximum number of tokens allowed.")
        }
        (TooLong, _) => (400, "exceed_context_size_error", "the request exceeds the available context size"),
        (BadImage, OpenAi) => (400, "invalid_value", "The image data you provided does not represent a valid image."),
        (BadImage, Gemini) => (400, "INVALID_ARGUMENT", "Unable to process input image."),
        (BadImage, _) => (500, "server_error", "image input is not supported - hint: provide the mmproj"),
    };
    let mut response = error(provider, status, kind, message);
    if let Throttled(seconds) = fault {
        response.headers_mut().insert("retry-after", (*seconds).into());
    }
    response
}

fn error(provider: Provider, status: u16, kind: &str, message: &str) -> Response {
    let body = match provider {
        Provider::OpenAi => json!({"error": {"message": message, "type": kind, "param": null, "code": kind}}),
        Provider::Gemini => json!([{"error": {"code": status, "message": message, "status": kind}}]),
        Provider::Local | Provider::Alternating => json!({"error": {"code": status, "message": message, "type": kind}}),
    };
    (StatusCode::from_u16(status).unwrap(), Json(body)).into_response()
}
