//! Words of set-up and diagnosis.

words! {
    home_is_ready(home) {
        ko: "{home}에 u1z의 홈을 준비했어요. 키는 .u1z/.env에, 설정은 .u1z/config.toml에 있어요.",
        en: "The home is ready in {home}. Keys are in .u1z/.env, and settings in .u1z/config.toml.",
    }
    which_model() { ko: "어떤 모델을 쓸까요? 하나면 충분해요.", en: "Which model shall I use? One is enough." }
    gemini_choice() { ko: "Gemini 키 (무료로 시작할 수 있어요)", en: "A Gemini key (free to start with)" }
    local_choice() { ko: "Ollama, llama.cpp 같은 로컬 서버 (무료)", en: "A local server such as Ollama or llama.cpp (free)" }
    openai_choice() { ko: "OpenAI 키 (유료)", en: "An OpenAI key (paid)" }
    which_number(count) { ko: "번호 1~{count} (Enter는 건너뛰기):", en: "Number 1-{count} (Enter to skip):" }
    get_key_at(url) { ko: "키는 {url} 에서 만들 수 있어요.", en: "You can make a key at {url}" }
    paste_key(name) {
        ko: "{name} (화면에 보이지 않아요. Enter는 건너뛰기):",
        en: "{name} (it is not shown; Enter to skip):",
    }
    not_a_key() {
        ko: "키에는 빈칸이나 한글이 없어요. 키만 다시 붙여 넣어 주세요.",
        en: "A key has only ASCII letters, digits and signs, with no spaces. Please paste just the key.",
    }
    server_address(default) { ko: "서버 주소 (Enter는 {default}):", en: "The server's address (Enter for {default}):" }
    model_name(url, cause) {
        ko: "{url}에서 모델 목록을 받지 못했어요: {cause}\n쓸 모델의 이름 (Enter는 건너뛰기):",
        en: "I got no list of models from {url}: {cause}\nThe model's name (Enter to skip):",
    }
    model_chosen(name) { ko: "{name} 모델을 쓸게요.", en: "I will use {name}." }
    about_discord_token() {
        ko: "디스코드에서 쓰려면 봇 토큰이 필요해요. https://discord.com/developers/applications 에서 앱을 만들고, Bot 메뉴에서 Message Content Intent를 켠 뒤 토큰을 복사해 주세요.",
        en: "Discord needs a bot's token. Make an application at https://discord.com/developers/applications, turn on Message Content Intent under Bot, and copy the token.",
    }
    about_tavily_key() {
        ko: "웹 검색에는 Tavily 키가 필요해요. https://app.tavily.com 에서 만들 수 있어요.",
        en: "Web search needs a Tavily key, which you can make at https://app.tavily.com",
    }
    start_the_server() { ko: "이제 `u1z server`로 시작하면 돼요.", en: "Now start it with `u1z server`." }
    start_a_chat() {
        ko: "이제 `u1z chat`으로 이야기해 보세요. DISCORD_TOKEN을 넣으면 `u1z server`로 디스코드에서도 쓸 수 있어요.",
        en: "Now talk to it with `u1z chat`. With a DISCORD_TOKEN, `u1z server` brings it to Discord.",
    }
}
