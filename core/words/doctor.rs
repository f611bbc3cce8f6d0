//! Words of the checks, each one line with its fix.

words! {
    main_job_works() { ko: "u1z가 대화할 준비가 됐어요.", en: "u1z is ready to talk." }
    main_job_broken() { ko: "✗ 표시된 것을 고쳐야 대화할 수 있어요", en: "it cannot talk until what is marked ✗ is mended" }
    check_timed_out(seconds) {
        ko: "{seconds}초 안에 끝나지 않았어요. `u1z doctor --timeout 60`으로 다시 확인해 보세요.",
        en: "It took over {seconds} s; try `u1z doctor --timeout 60`.",
    }
    service_unreachable(service, cause) {
        ko: "{service}에 연결하지 못했어요 ({cause}). 네트워크와 주소, 이 기기의 시계를 확인해 주세요.",
        en: "{service} cannot be reached ({cause}); check the network, the address and this machine's clock.",
    }
    service_answers(service) { ko: "{service} 연결을 확인했어요.", en: "{service} answers." }
    install_package(name) {
        ko: "{name} 프로그램이 필요해요. `sudo apt install {name}` 명령으로 설치해 주세요.",
        en: "This needs {name}; run `sudo apt install {name}`.",
    }

    no_home_yet(home) { ko: "{home}에 아직 홈이 없어요. `u1z init`을 실행해 주세요.", en: "There is no home in {home} yet; run `u1z init`." }
    keys_are_readable(file) {
        ko: "다른 사용자가 키를 읽을 수 있어요. `chmod 600 '{file}'` 명령을 실행해 주세요.",
        en: "Other users can read the keys; run `chmod 600 '{file}'`.",
    }

    no_token_yet() {
        ko: "디스코드 토큰이 없어서 터미널에서만 쓸 수 있어요. `u1z init`에서 봇을 연결해 주세요.",
        en: "Without a Discord token u1z works only in the terminal; connect a bot in `u1z init`.",
    }
    token_refused() {
        ko: "디스코드가 토큰을 거절했어요. Developer Portal의 Bot 메뉴에서 Reset Token을 누르고 새 토큰을 `u1z init`에 넣어 주세요.",
        en: "Discord refuses the token; press Reset Token under Bot in the Developer Portal, and give it to `u1z init`.",
    }
    bot_is(name) { ko: "디스코드 봇: {name}", en: "Discord bot: {name}" }
    bot_is_public(name) {
        ko: "{name} 봇을 누구나 초대할 수 있어요. Developer Portal에서 Install Link를 None으로 바꾸고 Public Bot을 꺼 주세요.",
        en: "Anyone can invite {name}; in the Developer Portal, set Install Link to None and turn Public Bot off.",
    }
    intent_is_on() { ko: "Message Content Intent가 켜져 있어요.", en: "Message Content Intent is on." }
    intent_is_off() {
        ko: "Message Content Intent가 꺼져 있어요. https://discord.com/developers/applications 의 Bot 메뉴에서 켜고 저장해 주세요.",
        en: "Message Content Intent is off; turn it on under Bot at https://discord.com/developers/applications and save.",
    }
    in_no_server(link) {
        ko: "봇이 아직 어느 서버에도 없어요. 이 링크로 초대해 주세요: {link}",
        en: "The bot is in no server yet; invite it with {link}",
    }

    no_model_yet() {
        ko: "쓸 모델이 없어요. `u1z init`에서 키나 로컬 서버를 넣어 주세요.",
        en: "There is no model; give `u1z init` a key or a local server.",
    }
    key_refused(service, variable) {
        ko: "{service}에서 키({variable})를 거절했어요. 키를 다시 복사해 `u1z init`에 넣어 주세요.",
        en: "{service} refuses {variable}; copy the key again and give it to `u1z init`.",
    }
    service_wants_key(service) {
        ko: "{service} 서버에는 키가 필요해요. 키를 .env에 넣고, 그 변수 이름을 config.toml의 모델에 `key`로 적어 주세요.",
        en: "{service} wants a key; put it in .env, and name that variable as the model's `key` in config.toml.",
    }
    account_is_spent(service) {
        ko: "{service} 계정의 한도를 다 썼어요. 그 사이트에서 충전하거나 한도를 올려 주세요.",
        en: "The {service} account is spent; add credit or raise its limit there.",
    }
    no_listing(service, cause) {
        ko: "{service}에서 모델 목록을 주지 않았어요 ({cause}). `u1z chat 안녕`으로 직접 확인해 보세요.",
        en: "{service} gives no list of models ({cause}); try it with `u1z chat hello`.",
    }
    model_not_listed(name, service) {
        ko: "{service}의 목록에 {name} 모델이 없어요. config.toml의 [models]에 쓸 수 있는 모델을 적어 주세요.",
        en: "{service} does not list {name}; name one that it has under [models] in config.toml.",
    }
    successor_takes_over(name, successor) {
        ko: "{name} 모델이 없어서 후속 모델({successor})이 대신해요.",
        en: "{name} is gone, so its successor {successor} takes over.",
    }
    model_shuts_down(name, day) {
        ko: "{name} 모델의 종료일: {day}. config.toml의 [models]에 후속 모델을 적어 주세요.",
        en: "The last day of {name} is {day}; name its successor under [models] in config.toml.",
    }

    no_tavily_yet() { ko: "웹 검색이 꺼져 있어요. `u1z init`에서 Tavily 키를 넣으면 켜져요.", en: "Web search is off; give `u1z init` a Tavily key." }
    no_caldav_yet() {
        ko: "일정은 u1z 안에만 있어요. 휴대폰과 함께 쓰려면 `u1z init`에서 CalDAV를 연결해 주세요.",
        en: "Events stay inside u1z; to have them on your phones, connect CalDAV in `u1z init`.",
    }
    caldav_failed(cause) {
        ko: "달력을 읽지 못했어요: {cause}. 네트워크를 확인하고, `u1z init`에서 주소, 아이디, 앱 비밀번호를 다시 넣어 주세요.",
        en: "The calendar cannot be read: {cause}; check the network, or give `u1z init` the address and login again.",
    }
    subscription_failed(name, cause) {
        ko: "{name} 구독을 읽지 못했어요 ({cause}). .env의 U1Z_CALENDAR_SUBSCRIPTIONS에서 주소를 확인해 주세요.",
        en: "The subscription {name} cannot be read ({cause}); check its address in U1Z_CALENDAR_SUBSCRIPTIONS.",
    }

    service_is_running() { ko: "서비스가 돌고 있어요.", en: "The service is running." }
    service_has_stopped() {
        ko: "서비스가 멈춰 있어요. `sudo systemctl restart u1z` 명령으로 켜 주세요. 또 멈추면 `sudo journalctl -u u1z -e`에 이유가 있어요.",
        en: "The service is not running; run `sudo systemctl restart u1z`. If it stops again, `sudo journalctl -u u1z -e` says why.",
    }
    service_is_disabled() {
        ko: "서비스가 저절로 켜지지 않아요. `sudo systemctl enable --now u1z` 명령을 실행해 주세요.",
        en: "The service does not start by itself; run `sudo systemctl enable --now u1z`.",
    }

    sandbox_works() { ko: "샌드박스가 동작해요.", en: "The sandbox works." }
    no_sandbox(cause) { ko: "샌드박스가 없어 셸이 꺼져 있어요: {cause}", en: "The shell is off, for want of a sandbox: {cause}" }
    firewall_is_on() { ko: "결제 사이트 차단이 켜져 있어요.", en: "Payment hosts are blocked." }
    firewall_is_off(fix) {
        ko: "커널의 결제 사이트 차단이 꺼져 있어요. `{fix}` 명령으로 켜 주세요.",
        en: "The kernel does not block payment hosts; run `{fix}`.",
    }
    firewall_unknown(fix) {
        ko: "u1z-firewall 서비스가 꺼져 있고, 규칙은 root만 볼 수 있어요. `{fix}` 명령으로 켜면 이 계정의 모든 프로그램에 적용돼요.",
        en: "The u1z-firewall service is off, and only root sees the rules; `{fix}` puts them in force for every program of this user.",
    }
    no_password_store() { ko: "비밀번호 보관함이 없어요. `u1z init`에서 만들 수 있어요.", en: "There is no password store; `u1z init` makes one." }
    passwords_kept(count) { ko: "비밀번호 보관함이 준비됐어요 ({count}개).", en: "The password store is ready, and holds {count}." }
    no_yt_dlp() { ko: "유튜브 요약이 꺼져 있어요. `u1z init`에서 yt-dlp를 설치할 수 있어요.", en: "YouTube is off; `u1z init` installs yt-dlp." }
    yt_dlp_lacks_runtime(version) {
        ko: "{version}에 JavaScript 런타임이 없어요. `u1z init`에서 Deno와 함께 다시 설치해 주세요.",
        en: "{version} has no JavaScript runtime; `u1z init` installs it again with Deno.",
    }
    yt_dlp_is_old(version, days) {
        ko: "{version}은(는) 나온 지 {days}일이 지나서 유튜브가 거절할 수 있어요. `u1z init`에서 업데이트해 주세요.",
        en: "{version} is {days} days old, and YouTube may refuse it; `u1z init` updates it.",
    }
    yt_dlp_failed(cause) {
        ko: "실행되지 않아요 ({cause}). `u1z init`에서 다시 설치해 주세요.",
        en: "It does not run ({cause}); `u1z init` installs it again.",
    }
    browser_is_installed() { ko: "agent-browser와 Chromium이 있어요.", en: "agent-browser and Chromium are installed." }
    no_browser(cause, installer) {
        ko: "장보기와 예약이 꺼져 있어요 ({cause}). `{installer}` 명령으로 설치할 수 있어요.",
        en: "Errands are off ({cause}); `{installer}` installs the browser.",
    }

    no_database_yet() { ko: "처음 시작할 때 만들어져요.", en: "The first start makes it." }
    database_is_sound() { ko: "이상 없어요.", en: "It is sound." }
    disk_has_room(gigabytes) { ko: "{gigabytes} GB 남았어요.", en: "{gigabytes} GB are free." }
    disk_is_low(megabytes) {
        ko: "{megabytes} MB만 남았어요. 파일을 지우거나, `u1z init`에서 백업을 USB 디스크로 옮겨 주세요.",
        en: "Only {megabytes} MB are free; delete files, or send backups to a USB disk in `u1z init`.",
    }
    folder_out_of_reach(folder, cause) {
        ko: "{folder} 폴더를 쓸 수 없어요 ({cause}). 디스크가 연결돼 있는지, 이 사용자에게 권한이 있는지 확인해 주세요.",
        en: "{folder} cannot be used ({cause}); check that its disk is mounted and that this user may use it.",
    }
    folder_not_allowed(folder) {
        ko: "서비스가 {folder} 폴더를 쓸 수 없어요. `sudo u1z allow '{folder}'` 명령을 실행해 주세요.",
        en: "The service may not use {folder}; run `sudo u1z allow '{folder}'`.",
    }
    clock_is_wrong(time, minutes) {
        ko: "{time}, {minutes}분쯤 틀려서 알림이 제때 가지 않아요. `sudo timedatectl set-ntp true` 명령을 실행해 주세요.",
        en: "{time} is about {minutes} min out, so reminders would be too; run `sudo timedatectl set-ntp true`.",
    }
    clock_unchecked(time) {
        ko: "{time}, 비교할 서비스가 없었어요. 틀리면 `sudo timedatectl set-ntp true` 명령을 실행해 주세요.",
        en: "{time}, with no service to compare it to; if it is wrong, run `sudo timedatectl set-ntp true`.",
    }
}
