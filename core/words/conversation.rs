//! Words of conversations and their delivery.

words! {
    new_command() { ko: "지금까지의 대화를 기억해 두고 새로 시작해요", en: "Memorise this conversation and start afresh" }
    stop_command() { ko: "하던 일을 바로 멈춰요", en: "Stop what I am doing" }
    sysprompt_command() { ko: "이 대화의 시스템 프롬프트를 보여 줘요", en: "Show this conversation's system prompt" }
    starting_afresh() { ko: "새 대화를 시작할게요.", en: "Starting a new conversation." }
    turn_stopped() { ko: "하던 일을 멈췄어요.", en: "I have stopped what I was doing." }
    nothing_to_stop() { ko: "지금은 하고 있는 일이 없어요.", en: "I am not working on anything here." }
    current_system_prompt() { ko: "이 대화의 시스템 프롬프트예요.", en: "This conversation's system prompt." }
    next_system_prompt() {
        ko: "진행 중인 대화가 없어요. 다음 대화는 이 프롬프트로 시작해요.",
        en: "No conversation is running. The next one starts with this prompt.",
    }
    members_only() { ko: "가족으로 등록된 분만 쓸 수 있어요.", en: "Only members of the household can use me." }
    no_such_command(name) { ko: "/{name} 명령은 없어요. /help 를 보세요.", en: "There is no /{name}. See /help." }
    command_failed() because cause { ko: "처리하지 못했어요: {cause}", en: "That did not work: {cause}" }
    stale_button() { ko: "이 버튼은 더 이상 쓸 수 없어요.", en: "This button no longer works." }

    answer_cut_off() {
        ko: "-# 답이 길어서 여기서 끊겼어요. \"계속\"이라고 하면 이어서 쓸게요.",
        en: "-# The answer was cut off here. Say \"go on\" for the rest.",
    }
    out_of_steps(steps) {
        ko: "{steps}단계까지 진행하고 잠시 멈췄어요. 이어서 할까요? \"계속\"이라고 해 주세요.",
        en: "I have paused after {steps} steps. Shall I continue? Say \"go on\".",
    }
    task_out_of_steps(steps) {
        ko: "예약 작업을 {steps}단계 안에 끝내지 못해서 멈췄어요.",
        en: "A scheduled task was not finished within {steps} steps, so I stopped it.",
    }
    going_in_circles(tool) {
        ko: "같은 작업({tool})을 다섯 번 해도 결과가 똑같아서 멈췄어요. 다른 방법을 알려 주시면 다시 해 볼게요.",
        en: "I stopped, because the same step ({tool}) gave the same result five times. Tell me another way to try.",
    }
    model_said_nothing() {
        ko: "모델이 두 번 다 빈 답을 보냈어요. 조금 다르게 다시 말씀해 주시겠어요?",
        en: "The model sent an empty answer twice. Could you put it another way?",
    }
    model_ran_out_of_tokens() {
        ko: "모델이 답을 쓰기 전에 길이 한도에 닿았어요. 일을 작게 나눠서 부탁해 주시겠어요?",
        en: "The model reached its length limit before it could answer. Could you ask for a smaller piece?",
    }
    model_refused() {
        ko: "모델이 이 요청에는 답하지 않겠다고 해요. 다르게 말씀해 주시면 다시 해 볼게요.",
        en: "The model declined this request. Put it another way and I will try again.",
    }
    too_long_for_model() {
        ko: "대화를 줄여 봐도 모델이 읽기에는 너무 길어요. 내용을 나눠서 보내 주세요. 계속 이러면 기억 파일을 줄이거나 더 큰 모델을 써야 해요.",
        en: "Even shortened, this is too long for the model. Send it in parts. If that keeps happening, trim the memory files or use a larger model.",
    }
    cannot_begin(cause) {
        ko: "대화를 시작하지 못했어요. 이 문제를 고친 뒤에 다시 보내 주세요: {cause}",
        en: "I could not start a conversation. Please fix this and send it again: {cause}",
    }
    cannot_store() because cause {
        ko: "저장 장치에 문제가 있어서 지금은 답할 수 없어요. 해결되면 이어서 답할게요: {cause}",
        en: "I cannot answer now because of a storage problem, and will once it is fixed: {cause}",
    }
    message_set_aside() {
        ko: "이 메시지를 처리하다가 세 번이나 꺼져서 건너뛰었어요. 필요하면 조금 다르게 다시 보내 주세요.",
        en: "I crashed three times while working on your message, so I have set it aside. Send it another way if you still need it.",
    }

    message_from(name) { ko: "💬 **{name}** 님이 보낸 메시지예요.", en: "💬 A message from **{name}**" }
    message_to(names, text) { ko: "{names} 님에게 메시지: {text}", en: "A message to {names}: {text}" }
    message_sent(names, text) { ko: "💬 {names} 님에게 보냈어요: {text}", en: "💬 Sent to {names}: {text}" }

    cannot_post(address) because cause {
        ko: "{address}에 글을 올리지 못했어요: {cause}\n채널 권한(메시지 보내기)이나 DM 허용 설정을 확인해 주세요.",
        en: "I could not post to {address}: {cause}\nPlease check my Send Messages permission there, or that DMs are allowed.",
    }
    rerouted(address) {
        ko: "-# {address}에 보낼 수 없어서 여기로 보내요.",
        en: "-# I could not post to {address}, so this comes here.",
    }
}
