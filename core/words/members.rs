//! Words of membership and help.

words! {
    reply_to_stranger() {
        ko: "안녕하세요. 저는 가족으로 등록된 분만 도와드려요. 관리자에게 알렸으니, 등록되면 DM을 드릴게요.",
        en: "Hello. I only help members of the household. I have told the owner, and will DM you if you are added.",
    }
    stranger_wrote(person) {
        ko: "가족이 아닌 분이 저에게 말을 걸었어요.\n{person}\n이름은 누구나 똑같이 쓸 수 있으니 계정을 확인해 주세요. \
             추가하면 가족의 문서, 일정, 목록과 가족용 비밀번호를 쓸 수 있게 돼요. 아이로 추가하면 중요한 일은 어른에게 먼저 물어봐요.",
        en: "Someone who is not a member wrote to me.\n{person}\nAnyone can take any name, so check the account. \
             A member can use the household's documents, calendar, lists and shared passwords. \
             For a child I ask an adult before anything weighty.",
    }
    account_and_name(account, id, name) {
        ko: "계정 `{account}` (ID {id}), 본인이 정한 이름 `{name}`",
        en: "Account `{account}` (id {id}), self-chosen name `{name}`",
    }
    add_member() { ko: "가족으로 추가", en: "Add" }
    add_child() { ko: "아이로 추가", en: "Add as a child" }
    add_number_as_child(number) { ko: "{number}번 아이로 추가", en: "Add {number} as a child" }
    make_number_a_child(number) { ko: "{number}번 아이로", en: "Make {number} a child" }
    make_number_an_adult(number) { ko: "{number}번 어른으로", en: "Make {number} an adult" }
    add_number(number) { ko: "{number}번 추가", en: "Add {number}" }
    remove_number(number) { ko: "{number}번 빼기", en: "Remove {number}" }
    members_command() { ko: "가족을 추가하거나 빼요 (관리자용)", en: "Add or remove members (for the owner)" }
    member_to_add_field() { ko: "추가할 사람의 @멘션 또는 사용자 ID", en: "The @mention or user id of someone to add" }
    child_to_add_field() { ko: "아이로 추가할 사람의 @멘션 또는 사용자 ID", en: "The @mention or user id of a child to add" }
    add_one_at_a_time() { ko: "`add`와 `child` 중 하나만 적어 주세요.", en: "Give either `add` or `child`, not both." }
    members_title() { ko: "**가족**", en: "**Members**" }
    others_title() {
        ko: "\n**가족이 아닌 분** (이름은 본인이 정한 것이니 ID를 확인하세요)",
        en: "\n**Not members** (they chose their names, so check the id)",
    }
    marked_as_owner(line) { ko: "{line} · 관리자", en: "{line} · owner" }
    marked_as_child(line) { ko: "{line} · 아이", en: "{line} · child" }
    marked_as_configured(line) { ko: "{line} · U1Z_MEMBERS로 등록", en: "{line} · set in U1Z_MEMBERS" }
    how_to_add_members() {
        ko: "\n추가하려면 그분이 가족 서버에서 저를 부르게 하거나, `/members add:@이름`(아이는 `child:@이름`)을 쓰세요.",
        en: "\nTo add someone, have them mention me in the family's server, or use `/members add:@name` (`child:@name` for a child).",
    }
    only_owner_changes_members() { ko: "가족은 관리자만 추가하거나 뺄 수 있어요.", en: "Only the owner adds and removes members." }
    not_a_person() {
        ko: "@를 입력해 목록에서 사람을 고르거나, 숫자로 된 사용자 ID를 적어 주세요.",
        en: "Type @ and pick a person from the list, or give their numeric user id.",
    }
    not_in_the_server(id) {
        ko: "가족 서버에서 ID가 {id}인 사람을 찾지 못했어요. 그분이 서버에 들어온 뒤 디스코드에서 다시 해 주세요.",
        en: "I found nobody with the id {id} in the family's server. Try again on Discord once they have joined it.",
    }
    already_a_member(person) { ko: "이미 가족이에요: {person}", en: "Already a member: {person}" }
    member_added(person) {
        ko: "가족으로 추가했어요: {person}\n사용법은 DM으로 보낼게요. 되돌리려면 `/members`를 쓰세요.",
        en: "Added: {person}\nI am sending them a welcome by DM. `/members` can undo this.",
    }
    member_removed(person) {
        ko: "가족에서 뺐어요: {person}\n그분의 파일과 기억은 그대로 있고, 다시 추가하면 이어서 쓸 수 있어요.",
        en: "Removed: {person}\nTheir files and memory stay, and are theirs again if you add them back.",
    }
    now_a_child(person) {
        ko: "이제 아이예요: {person}\n가족 비밀번호, 예약, 가족 기억처럼 중요한 일은 어른에게 먼저 물어볼게요.",
        en: "Now a child: {person}\nI will ask an adult about the family's passwords, bookings, memory and the like.",
    }
    now_an_adult(person) { ko: "이제 어른이에요: {person}", en: "Now an adult: {person}" }
    owner_is_an_adult() { ko: "관리자는 언제나 어른이에요.", en: "The owner is always an adult." }
    child_by_settings(person) {
        ko: "설정에 아이로 적혀 있어요: {person}\n바꾸려면 .u1z/config.toml의 children을 고치고 u1z를 다시 시작해 주세요.",
        en: "The settings name this child: {person}\nTo change that, edit children in .u1z/config.toml, and restart u1z.",
    }
    member_by_settings(person) {
        ko: "설정으로 등록된 분이에요: {person}\n.u1z/.env의 U1Z_MEMBERS를 고치고 u1z를 다시 시작해 주세요.",
        en: "The settings name this member: {person}\nChange U1Z_MEMBERS in .u1z/.env, and restart u1z.",
    }

    help_command() { ko: "이 안내를 봐요", en: "Show this guide" }
    welcome(examples, commands) {
        ko: "안녕하세요, 우리 집 도우미 u1z예요. DM에서는 그냥 말하고, 서버에서는 저를 @멘션해 주세요. \
             DM에서 나눈 이야기는 다른 가족에게 보여 주지 않고, 결제는 하지 않아요.\n\n\
             **이렇게 말해 보세요**\n{examples}\n\n**명령**\n{commands}",
        en: "Hello, I am u1z, the household's assistant. Just write in a DM, or @mention me in the server. \
             I show your DMs to no other member, and I never pay.\n\n\
             **Things to try**\n{examples}\n\n**Commands**\n{commands}",
    }
    try_list() { ko: "장보기 목록에 우유 넣어 줘", en: "Put milk on the shopping list" }
    try_reminder() { ko: "내일 아침 8시에 약 먹으라고 알려 줘", en: "Remind me to take my pills at 8 tomorrow" }
    try_calendar() { ko: "금요일 3시에 치과 일정 넣어 줘", en: "Put the dentist in the calendar for Friday at 3" }
    try_documents() { ko: "(사진이나 PDF와 함께) 이거 보관해 줘", en: "(with a photo or PDF) Keep this for me" }
    try_web() { ko: "이번 주말 날씨 어때?", en: "What is the weather this weekend?" }
    try_youtube() { ko: "(유튜브 링크와 함께) 이 영상 요약해 줘", en: "(with a YouTube link) Sum up this video" }
    try_errand() { ko: "마트 장바구니에 휴지 담아 줘", en: "Put tissues in the supermarket's cart" }
}
