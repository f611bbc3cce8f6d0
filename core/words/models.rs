//! Words of models, their failures and their cost.

words! {
    no_model() {
        ko: "쓸 수 있는 모델이 아직 없어요. `u1z init`을 실행하고 하나를 골라 주세요.\n\
             유료 키: https://platform.openai.com/api-keys 나, 결제를 켠 https://aistudio.google.com/apikey\n\
             무료: 집 컴퓨터에 띄운 Ollama나 llama.cpp 서버",
        en: "There is no model yet. Run `u1z init` and choose one.\n\
             A paid key: https://platform.openai.com/api-keys, or https://aistudio.google.com/apikey with billing on\n\
             Free: an Ollama or llama.cpp server at home",
    }
    no_voice_model() {
        ko: "음성을 글로 옮기려면 OpenAI나 Gemini 키가 있어야 해요. 지금은 글로 보내 주세요.",
        en: "I need an OpenAI or Gemini key to listen to recordings. Please type it for now.",
    }
    recording_rejected() {
        ko: "녹음이 너무 길거나 읽을 수 없는 형식이에요. 더 짧게 나눠 보내거나 글로 보내 주세요.",
        en: "The recording is too long, or in a format that I can't read. Please send shorter parts, or type it.",
    }
    stood_in_for(trouble, model) {
        ko: "-# 이번에는 {model} 모델이 대신 답했어요. {trouble}",
        en: "-# {model} stood in for this answer. {trouble}",
    }
    model_bad_key(service, variable) {
        ko: "{service} API 키가 올바르지 않아요. 관리자가 .u1z/.env의 {variable} 값을 고치고 u1z를 다시 시작해야 해요.",
        en: "The {service} API key is invalid. The owner must correct {variable} in .u1z/.env and restart u1z.",
    }
    model_no_credit(service) {
        ko: "{service} 계정의 크레딧 잔액이나 사용 한도가 바닥났어요. 관리자가 {service} 결제 설정을 확인해야 해요.",
        en: "The {service} account is out of credit or quota. The owner must check its billing.",
    }
    model_throttled(model) {
        ko: "{model} 모델에 요청이 몰려서 잠시 제한됐어요.",
        en: "{model} is rate-limited for the moment.",
    }
    model_daily_quota(model, time) {
        ko: "{model} 모델의 하루 한도를 다 썼어요. {time}부터 다시 쓸 수 있어요.",
        en: "{model} has used up its quota for the day. It is back at {time}.",
    }
    model_is_gone(model) {
        ko: "{model} 모델은 서비스가 끝났거나 이 계정에서 쓸 수 없어요. 관리자가 다른 모델을 골라야 해요.",
        en: "{model} is retired, or closed to this account. The owner must choose another.",
    }
    model_replaced(model, successor) {
        ko: "{model} 모델을 더는 쓸 수 없어서, 이제 후속 모델인 {successor}을(를) 써요. 요금이 조금 달라질 수 있어요.",
        en: "{model} can no longer be used, so its successor {successor} has taken over. Its prices differ a little.",
    }
    model_cannot_call() {
        ko: "모델이 도구를 제대로 부르지 못해서 여기서 멈췄어요. 조금 다르게 다시 말해 주세요.",
        en: "The model failed to call its tools properly, so I stopped here. Please say it another way.",
    }
    model_timed_out(model) {
        ko: "{model} 모델이 제시간에 응답하지 않았어요.",
        en: "{model} did not answer in time.",
    }
    model_unavailable(model, service, cause) {
        ko: "{model} 모델({service})에 지금 연결할 수 없어요: {cause}",
        en: "{model} at {service} is unavailable for now: {cause}",
    }
    model_rejected(model, cause) {
        ko: "{model} 모델이 요청을 거절했어요: {cause}",
        en: "{model} rejected the request: {cause}",
    }
    ledger_failed(cause) {
        ko: "비용을 기록할 수 없어서 모델을 부르지 않았어요: {cause}",
        en: "I can't record costs, so I did not call the model: {cause}",
    }
    budget_spent(limit) {
        ko: "오늘 예산({limit})을 다 썼어요. 자정이 지나거나 관리자가 `/usage`에서 늘려 주면 다시 쓸 수 있어요. 알림과 `/list`, `/today`는 그대로 돼요.",
        en: "Today's budget ({limit}) is spent. It renews at midnight, or the owner can extend it from `/usage`. Reminders, `/list` and `/today` still work.",
    }
    background_budget_spent(share) {
        ko: "예약 작업과 기억 정리에 쓸 수 있는 오늘 예산({share}, 하루 예산의 절반)을 다 썼어요.",
        en: "Scheduled tasks and memory have spent their half of today's budget ({share}).",
    }
    budget_near(percent, spent, limit) {
        ko: "오늘 예산의 {percent}% 이상을 썼어요: {spent} / {limit}",
        en: "{percent}% of today's budget is spent: {spent} of {limit}.",
    }
    budget_reached(spent, limit) {
        ko: "오늘 예산을 100% 다 써서 자정까지 유료 모델을 부르지 않아요: {spent} / {limit}",
        en: "100% of today's budget is spent, so I call no paid model until midnight: {spent} of {limit}.",
    }
    extend_budget(step) {
        ko: "오늘만 {step} 더 쓰기",
        en: "Allow {step} more today",
    }
    budget_extended(limit) {
        ko: "오늘 예산을 늘렸어요. 오늘은 {limit}까지 쓸 수 있어요.",
        en: "Today's budget is now {limit}.",
    }
    only_owner_extends() {
        ko: "예산은 관리자만 늘릴 수 있어요.",
        en: "Only the owner can extend the budget.",
    }
    usage_help() {
        ko: "오늘과 이번 달에 쓴 요금을 보여 줘요",
        en: "Show what today and this month have cost",
    }
    usage_none() {
        ko: "**이 대화** 아직 쓴 토큰이 없어요",
        en: "**This conversation** no tokens yet",
    }
    usage_conversation(cost, input, cached, percent, output) {
        ko: "**이 대화** {cost}\n입력 {input} 토큰 (캐시 {cached}, {percent}%) · 출력 {output} 토큰",
        en: "**This conversation** {cost}\n{input} tokens in ({cached} cached, {percent}%) · {output} out",
    }
    usage_today(cost, limit) {
        ko: "**오늘** {cost} (예산 {limit})",
        en: "**Today** {cost} (budget {limit})",
    }
    usage_month(cost) {
        ko: "**이번 달** {cost}",
        en: "**This month** {cost}",
    }
    usage_web(calls, cost) {
        ko: "-# 그중 웹 검색 {calls}번: {cost} (Tavily 정가 기준)",
        en: "-# Of that, web searches: {calls}, {cost} at Tavily's list price",
    }
    unpriced(calls) {
        ko: "가격을 알 수 없는 호출 {calls}번",
        en: "price unknown (calls: {calls})",
    }
    usage_assumed(spent) {
        ko: "-# 가격을 모르는 모델은 비싸게 어림해서, 오늘 예산에는 {spent}만큼 잡혀 있어요. config.toml에 `price`를 적으면 정확해져요.",
        en: "-# A model with no known price is assumed to be dear, so the budget counts {spent} today. Give it a `price` in config.toml.",
    }
}
