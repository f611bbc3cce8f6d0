//! Words of `u1z init`.

words! {
    home_is_ready(home) {
        ko: "{home}에 u1z의 홈을 준비했어요. 키는 .u1z/.env에, 설정은 .u1z/config.toml에 있어요.",
        en: "The home is ready in {home}. Keys are in .u1z/.env, and settings in .u1z/config.toml.",
    }
    which_model() { ko: "어떤 모델을 쓸까요? 하나면 충분해요.", en: "Which model shall I use? One is enough." }
    local_choice() { ko: "Ollama, llama.cpp 같은 로컬 서버 (무료)", en: "A local server such as Ollama or llama.cpp (free)" }
    openai_choice() { ko: "OpenAI 키 (유료)", en: "An OpenAI key (paid)" }
    gemini_choice() { ko: "Gemini 키 (결제를 켜고 쓰기를 권해요)", en: "A Gemini key (best with billing on)" }
    gemini_gets_conversations() {
        ko: "Gemini 키를 넣으면, 다른 모델로 대화하더라도 모든 대화가 요약을 위해 Google로 가요.",
        en: "With a Gemini key, every conversation goes to Google to be summarised, even if another model holds it.",
    }
    is_gemini_billing_on() { ko: "이 키의 프로젝트에 결제가 켜져 있나요?", en: "Is billing on for this key's project?" }
    accept_free_gemini() {
        ko: "결제를 켜지 않으면 Google이 가족의 대화를 학습에 쓰고 사람이 읽을 수 있어요. Google의 약관은 이런 키로 개인 정보를 \
             보내거나 18세 미만이 쓰는 것을 금하고, 하루 열 번쯤 대화하면 더 작은 모델로 넘어가요. 그래도 쓸까요?",
        en: "Without billing, Google may train on your family's conversations and have people read them. Its terms rule out \
             personal information and users under 18, and after about ten exchanges a day a smaller model takes over. Accept that?",
    }
    get_key_at(url) { ko: "키는 {url} 에서 만들 수 있어요.", en: "You can make a key at {url}" }
    paste_key(name) {
        ko: "{name} (화면에 보이지 않아요. Enter는 건너뛰기):",
        en: "{name} (it is not shown; Enter to skip):",
    }
    not_a_key() {
        ko: "키에는 빈칸이나 한글이 들어갈 수 없어요. 키만 다시 붙여 넣어 주세요.",
        en: "A key has only ASCII letters, digits and signs, with no spaces. Please paste just the key.",
    }
    server_address(default) { ko: "서버 주소 (Enter는 {default}):", en: "The server's address (Enter for {default}):" }
    which_number() { ko: "번호 (Enter는 건너뛰기):", en: "Number (Enter to skip):" }
    model_name() { ko: "쓸 모델의 이름 (Enter는 건너뛰기):", en: "The model's name (Enter to skip):" }
    replace_model(name) {
        ko: "지금 쓰는 {name} 모델 대신 이 키로 대화할까요?",
        en: "Use this key for conversations, in the place of {name}?",
    }
    model_chosen(name) { ko: "{name} 모델을 쓸게요.", en: "I will use {name}." }
    about_tavily_key() {
        ko: "웹 검색에는 Tavily 키가 필요해요. https://app.tavily.com 에서 만들 수 있어요.",
        en: "Web search needs a Tavily key, which you can make at https://app.tavily.com",
    }
    keep_unchecked() { ko: "확인하지 못했지만 그대로 저장할까요?", en: "I could not confirm it. Save it anyway?" }
    environment_wins(name) {
        ko: "저장했지만 환경 변수 {name} 값이 먼저 쓰여요. 셸이나 서비스 설정에서 그 변수를 지워 주세요.",
        en: "Saved, but the environment's {name} wins over it. Remove that from your shell or service.",
    }

    own_name() { ko: "한국어", en: "English" }
    which_language(now) { ko: "언어 / Language (Enter: {now}):", en: "Language / 언어 (Enter: {now}):" }
    anything_else() { ko: "더 설정하거나 바꿀 것이 있나요? 모두 나중에 해도 돼요.", en: "Anything to add or change? All of it can wait." }
    which_part() { ko: "번호 (Enter는 끝내기):", en: "Number (Enter to finish):" }
    part_model() { ko: "모델", en: "Model" }
    part_discord() { ko: "디스코드 봇과 초대 링크", en: "Discord bot and its invitation" }
    part_members() { ko: "가족", en: "Members" }
    part_family_channel() { ko: "멘션 없이 말하는 가족 채널", en: "A family channel that needs no mention" }
    part_passwords() { ko: "비밀번호 보관함 (pass)", en: "Password store (pass)" }
    part_web_search() { ko: "웹 검색 (Tavily)", en: "Web search (Tavily)" }
    part_youtube() { ko: "유튜브 요약 (yt-dlp)", en: "YouTube summaries (yt-dlp)" }
    part_browser() { ko: "장보기와 예약 (브라우저)", en: "Shopping and booking (browser)" }
    part_calendar() { ko: "휴대폰과 함께 쓰는 달력 (CalDAV)", en: "The calendar on your phones (CalDAV)" }
    part_disk() { ko: "USB 디스크 (백업, 가족 폴더)", en: "USB disk (backups, shared folder)" }
    part_language() { ko: "언어 / Language", en: "Language / 언어" }

    developer_portal_steps() {
        ko: "디스코드에서 쓰려면 봇이 필요해요. 건너뛰면 터미널에서만 쓸 수 있어요.\n  \
             1. https://discord.com/developers/applications 에서 New Application을 누르세요.\n  \
             2. Installation 메뉴에서 Install Link를 None으로 바꾸세요.\n  \
             3. Bot 메뉴에서 Public Bot은 끄고 Message Content Intent는 켠 뒤 저장하세요.\n  \
             4. 같은 곳에서 Reset Token을 누르고 토큰을 복사하세요.",
        en: "Discord needs a bot. If you skip this, u1z works in the terminal only.\n  \
             1. At https://discord.com/developers/applications press New Application.\n  \
             2. Under Installation, set Install Link to None.\n  \
             3. Under Bot, turn Public Bot off and Message Content Intent on, and save.\n  \
             4. There too, press Reset Token and copy the token.",
    }
    check_again() { ko: "켰으면 다시 확인할까요?", en: "Check again, once it is on?" }
    invite_the_bot(link) {
        ko: "이 링크를 열어 봇을 가족 서버에 초대하세요.\n{link}",
        en: "Open this link to invite the bot to the family's server.\n{link}",
    }
    invitation_later() {
        ko: "초대 링크는 디스코드에 연결될 때 `u1z init`의 디스코드 항목에서 볼 수 있어요.",
        en: "Once Discord can be reached, its part of `u1z init` shows the invitation.",
    }
    about_members(names) {
        ko: "지금 가족 (첫 번째가 관리자): {names}\n다른 가족이 서버에서 봇을 부르면 관리자에게 추가 버튼이 와요. \
             지금 넣으려면 디스코드에서 개발자 모드를 켜고 그 사람의 사용자 ID를 복사하세요.",
        en: "Members now, the owner first: {names}\nWhen someone else mentions the bot in the server, the owner gets \
             an Add button. To add them now, turn on Developer Mode in Discord and use Copy User ID.",
    }
    which_member() { ko: "추가할 사용자 ID (Enter는 넘어가기):", en: "A user id to add (Enter to go on):" }
    no_such_user() {
        ko: "그런 사용자 ID가 없어요. 이름이 아니라 18자리쯤 되는 숫자예요.",
        en: "Nobody has that id. It is a number of about 18 digits, not a name.",
    }
    which_channel() {
        ko: "어느 채널에서 멘션 없이 답할까요? 그곳에 가족이 쓰는 모든 말이 모델로 가요.",
        en: "Where shall I answer without a mention? All that members write there goes to the model.",
    }

    about_passwords(folder) {
        ko: "쇼핑몰 로그인 같은 비밀번호는 {folder}에 암호화해서 보관해요. 사람 없이 켜져야 해서 전용 GPG 키에는 \
             암호를 걸지 않으니, 이 계정에 들어올 수 있는 사람은 읽을 수 있어요.",
        en: "Passwords, as for shops, are kept encrypted in {folder}. u1z must start unattended, so its own GPG key \
             has no passphrase: whoever can use this account can read them.",
    }
    make_password_store() { ko: "보관함을 만들까요?", en: "Make the store?" }
    install_yt_dlp(package) {
        ko: "pipx로 최신 {package} 패키지를 설치할까요? JavaScript 런타임인 Deno도 함께 받아요.",
        en: "Install the latest {package} with pipx? It brings Deno, its JavaScript runtime.",
    }
    about_caldav() {
        ko: "CalDAV 계정을 연결하면 가족 일정이 휴대폰 달력에도 보여요. 비밀번호는 앱 전용 비밀번호를 만들어 쓰세요.\n\
             iCloud는 caldav.icloud.com, 네이버는 caldav.calendar.naver.com, Nextcloud는 <서버>/remote.php/dav예요.",
        en: "With a CalDAV account, the household's events are on your phones too. Use an app-specific password.\n\
             iCloud is caldav.icloud.com, Naver caldav.calendar.naver.com, and Nextcloud <server>/remote.php/dav.",
    }
    caldav_address() { ko: "CalDAV 주소 (Enter는 건너뛰기):", en: "CalDAV address (Enter to skip):" }
    caldav_username() { ko: "아이디:", en: "User name:" }
    no_disk_mounted() {
        ko: "/media나 /mnt에 연결된 디스크가 없어요. 켤 때마다 연결되게 하려면 /etc/fstab에 넣으세요.",
        en: "No disk is mounted under /media or /mnt. A line in /etc/fstab mounts one at every start.",
    }
    disks_mounted(disks) { ko: "연결된 디스크: {disks}", en: "Mounted disks: {disks}" }
    which_folder() { ko: "디스크의 폴더 (Enter는 건너뛰기):", en: "A folder on the disk (Enter to skip):" }
    no_such_folder(folder) {
        ko: "{folder} 폴더가 없어요. 디스크를 연결하고 폴더를 만든 뒤 다시 해 주세요.",
        en: "There is no folder {folder}. Mount the disk and make the folder first.",
    }
    keep_backups_there() { ko: "밤마다 하는 백업을 거기에 둘까요?", en: "Keep the nightly backups there?" }
    cannot_write_there(folder) {
        ko: "{folder}에 쓸 수 없어요. 이 사용자가 쓸 수 있게 권한을 바꿔 주세요",
        en: "I cannot write in {folder}; let this user write there",
    }
    is_a_link(path) {
        ko: "{path} 자리에 폴더가 아니라 링크가 있어요. 링크를 지우고 다시 해 주세요.",
        en: "{path} is a link, not a folder. Remove it, and try again.",
    }
    share_that_folder() {
        ko: "그 폴더의 파일을 온 가족이 u1z로 찾고 고칠 수 있게 할까요?",
        en: "Let every member search and change that folder's files through u1z?",
    }

    put_a_pin_on_payment() {
        ko: "u1z는 주문이나 결제로 보이는 요청을 보내지 않아요. 그래도 만일에 대비해 쿠팡 같은 곳의 원터치 결제에는 꼭 결제 비밀번호(PIN)를 걸어 두세요.",
        en: "u1z refuses any request that looks like an order or a payment. To be safe all the same, put a PIN on one-click payment at every shop.",
    }
    start_the_server() {
        ko: "이제 `u1z server`로 시작하면 돼요. 이미 켜져 있다면 다시 시작하세요. 점검은 `u1z doctor`예요.",
        en: "Now start it with `u1z server`, or restart it if it is running. `u1z doctor` checks everything.",
    }
    service_starts() {
        ko: "이제 서비스가 새 설정으로 시작돼요. 상태는 `systemctl status u1z`, 점검은 `u1z doctor`예요.",
        en: "The service now starts with these settings. `systemctl status u1z` shows it, and `u1z doctor` checks everything.",
    }
    start_a_chat() {
        ko: "이제 `u1z chat`으로 이야기해 보세요. 디스코드는 `u1z init`을 다시 실행해 연결할 수 있어요.",
        en: "Now talk to it with `u1z chat`. Run `u1z init` again to bring it to Discord.",
    }
}
