//! Words of approvals and passwords.

words! {
    may_reach(hosts) {
        ko: "🔐 처음 가는 사이트 {hosts}에 우리 정보가 전해질 수 있어요. 앞으로 묻지 않고 접속해도 될까요?",
        en: "🔐 May I connect to {hosts} from now on, though it is new to us and could be sent our information?",
    }
    may_use_secrets(names) {
        ko: "🔐 아래 명령이 {names} 비밀번호를 받아 마음대로 쓸 수 있는데, 실행해도 될까요?",
        en: "🔐 May I run the command below, which gets the password of {names} and can do anything with it?",
    }
    may_change_skill() {
        ko: "🔐 가족 모두가 볼 수 있고 제가 앞으로 따르게 될 작업 설명서(스킬)를 아래처럼 바꿔도 될까요?",
        en: "🔐 May I make this change to my skills, which the whole family can read and I will follow from now on?",
    }
    may_write_household_memory() {
        ko: "🔐 가족 모두가 보는 기억에 아래 내용을 적어도 될까요?",
        en: "🔐 May I write this into the memory that the whole family shares?",
    }
    may_schedule_task() {
        ko: "🔐 아래 일을 예약해 두었다가 때가 되면 제가 알아서 해도 될까요?",
        en: "🔐 May I schedule this task, and do it on my own when its time comes?",
    }
    may_forget() {
        ko: "🔐 아래 내용을 기억에서 영영 지워도 될까요?",
        en: "🔐 May I erase this from my memory for good?",
    }
    may_disclose(names) {
        ko: "🔐 아래 내용을 {names}에게 보내도 될까요?",
        en: "🔐 May I send this to {names}?",
    }
    may_sign_in(name) { ko: "🔐 가족의 {name} 계정으로 로그인해도 될까요?", en: "🔐 May I sign in with the family's account {name}?" }
    may_delete_shared() {
        ko: "🔐 가족이 함께 쓰는 것을 아래처럼 지우거나 바꿔도 될까요?",
        en: "🔐 May I delete or change this, which the family shares?",
    }
    may_run_errand() {
        ko: "🔐 이 부탁을 위해 브라우저를 써도 될까요? 아래가 첫 단계이고, 로그인과 예약 확정은 따로 여쭤볼게요.",
        en: "🔐 May I use the browser for this request? Below is the first step. I will ask again to sign in or to book.",
    }
    skill_named(name) { ko: "작업 설명서: {name}", en: "Skill: {name}" }
    file_is_deleted(name) { ko: "{name} 지우기", en: "Delete {name}" }
    a_child_asks(name) { ko: "**{name}** 님의 부탁이에요.", en: "**{name}** asks for this." }
    may_commit() {
        ko: "🔐 가족 이름으로 아래 내용을 확정해도 될까요?",
        en: "🔐 May I confirm this in the family's name?",
    }
    may_operate(service) {
        ko: "🔐 {service}에서 아래 동작을 실행해도 될까요?",
        en: "🔐 May I have {service} do this?",
    }
    action_continues() {
        ko: "⚠️ **여기 보이는 건 앞부분뿐이에요.** 첨부한 파일을 끝까지 읽고 결정해 주세요.",
        en: "⚠️ **This is only the beginning.** Please read the attached file to its end before you decide.",
    }
    approve() { ko: "허용", en: "Allow" }
    refuse() { ko: "거절", en: "Refuse" }
    approved() { ko: "✅ 허용했어요.", en: "✅ Allowed." }
    refused() { ko: "🚫 거절했어요.", en: "🚫 Refused." }
    approved_by(name) { ko: "✅ {name} 님이 허용했어요.", en: "✅ Allowed by {name}." }
    refused_by(name) { ko: "🚫 {name} 님이 거절했어요.", en: "🚫 Refused by {name}." }
    not_yours_to_approve() {
        ko: "이 요청에는 부탁한 사람이나 그 대화에 있는 어른만 답할 수 있어요.",
        en: "Only whoever asked, or an adult in that conversation, can answer this.",
    }
    asked_an_adult() {
        ko: "어른의 허락이 필요한 일이라 DM으로 여쭤봤어요. 답을 기다릴게요.",
        en: "This needs an adult's yes, so I have asked by DM. I will wait for the answer.",
    }
    message_waits_for_answer(minutes) {
        ko: "메시지는 잘 받았어요. 위의 🔐 질문에 버튼으로 답해 주시면 바로 이어서 할게요. 답이 없어도 {minutes}분 안에는 넘어가요.",
        en: "I have your message, and will take it up once the 🔐 question above is answered with its buttons, or within {minutes} minutes.",
    }
    message_waits_for_adult(minutes) {
        ko: "메시지는 잘 받았어요. 어른의 허락을 기다리는 중이라, 답이 오면 바로 이어서 할게요. 답이 없어도 {minutes}분 안에는 넘어가요.",
        en: "I have your message, and will take it up once an adult has answered, or within {minutes} minutes.",
    }
    nobody_answered() { ko: "⌛ 제때 답이 없어서 하지 않았어요.", en: "⌛ Nobody answered in time, so it was not done." }
    too_late_to_operate(what) {
        ko: "⌛ 부탁받은 지 오래돼서 하지 않았어요. 지금도 필요하면 다시 말해 주세요: {what}",
        en: "⌛ Not done, because it was asked for too long ago. Ask again if you still want it: {what}",
    }
    go_on_after_approval() {
        ko: "(버튼으로 허용됨. 그 결과를 보고 부탁을 마저 해 줘.)",
        en: "(Allowed by button. Go on with the request from its result.)",
    }
    forgetting() { ko: "기억 지우기", en: "forgetting" }
    changed_while_waiting(what) {
        ko: "⚠️ 그사이 내용이 바뀌어서 하지 않았어요. 필요하면 다시 말해 주세요: {what}",
        en: "⚠️ Not done, because it has changed meanwhile. Ask again if you still want it: {what}",
    }
    approved_change_failed(what) {
        ko: "⚠️ 지금은 할 수 없어서 하지 않았어요. 저에게 물어보시면 이유를 알려 드릴게요: {what}",
        en: "⚠️ Not done, because it is no longer possible. Ask me why: {what}",
    }
    approved_change_interrupted(what) {
        ko: "⚠️ 하던 중에 제가 꺼져서, 됐는지 확실하지 않아요. 확인해 달라고 말해 주세요: {what}",
        en: "⚠️ I was stopped in the middle of this, so it may not be done. Ask me to check: {what}",
    }
    used_household_password(name, passwords) {
        ko: "🔑 {name} 님이 따로 나눈 대화에서 가족 비밀번호({passwords})를 썼어요.",
        en: "🔑 {name} used the household's password {passwords} in a private conversation.",
    }
    erased_household_memory(name) {
        ko: "🧹 {name} 님이 따로 나눈 대화에서 가족 기억의 일부를 지웠어요. 남은 내용은 `/memory`로 볼 수 있어요.",
        en: "🧹 {name} erased some of the household's memory in a private conversation. `/memory` shows what is left.",
    }
    changed_household_memory(name) {
        ko: "✏️ {name} 님이 따로 나눈 대화에서 가족 기억의 일부를 바꿨어요. `/memory`로 볼 수 있어요.",
        en: "✏️ {name} changed a fact in the household's memory in a private conversation. `/memory` shows it.",
    }

    sites_command() { ko: "접속을 허용해 둔 사이트를 보거나 취소해요", en: "See the sites that were allowed, or take one back" }
    site_to_remove_field() { ko: "허용을 취소할 사이트 (예: example.com)", en: "The site to take back (such as example.com)" }
    approved_sites(list) {
        ko: "묻지 않고 접속하도록 허용한 사이트예요. `/sites remove:`로 취소할 수 있어요.\n{list}",
        en: "These sites were allowed, so I connect without asking. `/sites remove:` takes one back.\n{list}",
    }
    no_approved_sites() { ko: "여기서 허용해 둔 사이트는 없어요.", en: "No site has been allowed here." }
    not_an_approved_site() {
        ko: "여기서 허용해 둔 사이트가 아니에요. `/sites`에 나오는 이름을 적어 주세요.",
        en: "That is not a site that was allowed here. Give a name that `/sites` shows.",
    }
    site_removed(host) { ko: "`{host}` 접속 허용을 취소했어요.", en: "`{host}` is no longer allowed." }

    password_command() {
        ko: "비밀번호를 저장하거나 바꿔요 (DM에서는 나만, 채널에서는 그 채널을 보는 가족이 함께 써요)",
        en: "Save or change a password (in a DM it is yours alone, in a channel for those who can view it)",
    }
    password_name_field() { ko: "이름 (예: coupang)", en: "Name (such as coupang)" }
    password_secret_field() { ko: "비밀번호 (결제 비밀번호는 넣지 마세요)", en: "Password (never a payment PIN)" }
    password_login_field() { ko: "아이디", en: "User name" }
    password_url_field() { ko: "로그인 페이지 주소", en: "Address of the login page" }
    password_saved_privately(name) {
        ko: "`{name}` 비밀번호를 저장했어요. 저와의 DM에서만 쓸 수 있어요.",
        en: "I saved the password `{name}`. It can be used only in your DM with me.",
    }
    password_saved_for_channel(name) {
        ko: "`{name}` 비밀번호를 저장했어요. 이 채널과, 이 채널을 볼 수 있는 어른의 DM에서만 쓸 수 있어요.",
        en: "I saved the password `{name}`. It can be used only here, and in the DMs of adults who can view this channel.",
    }
    password_saved_for_family(name) {
        ko: "`{name}` 비밀번호를 저장했어요. 가족 모두가 쓸 수 있어요.",
        en: "I saved the password `{name}`. The whole family can use it.",
    }
    password_for_family_needs_adult() {
        ko: "저장하지 않았어요. 가족 비밀번호는 어른만 저장할 수 있어요. 내 비밀번호라면 저와의 DM에서 저장해 주세요.",
        en: "Nothing was saved. Only an adult saves the family's passwords. If it is your own, save it in your DM with me.",
    }
    password_bad_name(longest) {
        ko: "저장하지 않았어요. 이름은 `coupang`이나 `쇼핑/쿠팡`처럼 글자와 숫자로 {longest}자까지 지어 주세요. `members`로 시작할 수는 없어요.",
        en: "Nothing was saved. Give it a name of up to {longest} letters and digits, such as `coupang` or `shops/coupang`, that doesn't begin with `members`.",
    }
    password_bad_lines(shortest) {
        ko: "저장하지 않았어요. 비밀번호는 {shortest}자 이상이어야 하고, 비밀번호와 아이디는 한 줄로 적어 주세요.",
        en: "Nothing was saved. The password needs at least {shortest} characters, and it and the user name must be one line each.",
    }
    password_bad_url() {
        ko: "저장하지 않았어요. 주소는 `https://www.example.com/login`처럼 적어 주세요.",
        en: "Nothing was saved. Write the address like `https://www.example.com/login`.",
    }
    password_store_unavailable() because cause {
        ko: "비밀번호 보관함을 열 수 없어서 저장하지 못했어요. u1z를 설치한 분께 아래 내용을 전해 주세요.\n> {cause}",
        en: "Nothing was saved, because I cannot open the password store. Please pass this on to whoever installed u1z.\n> {cause}",
    }
}
