//! Words of the admin page.

words! {
    language_tag() { ko: "ko", en: "en" }

    admin_token() { ko: "관리 토큰", en: "Admin token" }
    admin_token_hint() { ko: ".u1z/.env 파일의 U1Z_ADMIN_TOKEN 값이에요.", en: "It is U1Z_ADMIN_TOKEN in .u1z/.env." }
    admin_sign_in() { ko: "로그인", en: "Sign in" }
    admin_sign_out() { ko: "로그아웃", en: "Sign out" }
    admin_wrong_token() { ko: "토큰이 맞지 않아요.", en: "That is not the token." }
    admin_locked() { ko: "틀린 토큰이 너무 많이 들어왔어요. 1분 뒤에 다시 해 주세요.", en: "Too many wrong tokens were tried. Wait a minute." }
    admin_closed() {
        ko: "관리 토큰이 없어서 닫혀 있어요. u1z init을 실행하고 u1z를 다시 시작해 주세요.",
        en: "This page is closed, as there is no admin token. Run u1z init, and start u1z again.",
    }
    admin_other_site() { ko: "다른 사이트에서 보낸 요청은 받지 않아요.", en: "Requests from other sites are refused." }
    admin_back() { ko: "저장하지 않고 돌아가기", en: "Go back without saving" }
    admin_nothing() { ko: "없어요.", en: "None." }
    admin_unreadable() { ko: "지금은 불러올 수 없어요.", en: "This cannot be loaded now." }

    admin_connected() { ko: "Discord에 연결되어 있어요", en: "Connected to Discord" }
    admin_disconnected() { ko: "Discord에 연결되어 있지 않아요", en: "Not connected to Discord" }
    admin_running(since) { ko: "{since}부터 실행 중", en: "Running since {since}" }

    admin_spending() { ko: "사용 요금", en: "Spending" }
    admin_last_days(days) { ko: "최근 {days}일", en: "Last {days} days" }
    admin_total() { ko: "합계", en: "Total" }
    admin_today() { ko: "오늘", en: "Today" }
    admin_this_month() { ko: "이번 달", en: "This month" }
    admin_cached(days, calls, percent) {
        ko: "최근 {days}일 동안 호출 {calls}번, 입력 중 캐시에서 읽은 비율 {percent}%",
        en: "In the last {days} days: {calls} calls, with {percent}% of the input read from the cache",
    }
    admin_model() { ko: "모델", en: "Model" }
    admin_by_day() { ko: "날짜별로 보기", en: "Day by day" }
    admin_unpriced(calls) {
        ko: "가격을 모르는 호출 {calls}번은 요금에서 빠져 있어요.",
        en: "Calls left out, as their price is unknown: {calls}.",
    }

    admin_events(days) { ko: "앞으로 {days}일 일정", en: "Events in the next {days} days" }
    admin_calendar_is_slow() { ko: "캘린더 응답을 기다리고 있어요…", en: "Waiting for the calendar…" }
    admin_reminders() { ko: "다가오는 알림", en: "Coming reminders" }
    admin_lists() { ko: "목록", en: "Lists" }
    admin_errors() { ko: "최근 오류", en: "Recent errors" }
    admin_times(count) { ko: "{count}번", en: "{count} times" }
    admin_see_log(what) { ko: "{what}: 문제가 있었어요. 원인은 로그에 있어요.", en: "{what}: it failed, and the log says why." }

    admin_memory() { ko: "가족 기억", en: "The family's memory" }
    admin_memory_hint() {
        ko: "모든 대화가 아는 내용이에요(MEMORY.txt). 고친 내용은 새 대화부터 적용돼요.",
        en: "What every conversation knows (MEMORY.txt). New conversations get your changes.",
    }
    admin_save() { ko: "저장", en: "Save" }
    admin_saved() { ko: "저장했어요.", en: "Saved." }
    admin_changed_meanwhile() {
        ko: "그사이 내용이 바뀌어서 저장하지 않았어요. 서로 다른 줄을 색으로 표시했으니, 필요한 줄을 맨 아래 글에 합친 뒤 다시 저장해 주세요.",
        en: "Not saved: it was changed meanwhile. The lines that differ are marked. Take what you need into the text at the bottom, and save again.",
    }
    admin_newer_text() { ko: "지금 저장된 내용", en: "The saved text" }
    admin_typed_text() { ko: "방금 쓰신 내용", en: "Your text" }
    admin_hid_secret() {
        ko: "비밀번호나 키는 기억에 남기지 않아서 [REDACTED]로 가렸어요.",
        en: "Memory holds no password or key, so one was replaced with [REDACTED].",
    }
    admin_unsaved_draft() { ko: "아직 저장하지 않은 글이에요.", en: "This text is not saved yet." }
    admin_drop_draft() { ko: "버리기", en: "Discard it" }
    admin_would_empty() {
        ko: "아직 저장하지 않았어요. 가족 기억을 정말 모두 지울까요? 되돌릴 수 없어요.",
        en: "Not saved yet. Do you want to erase all of the family's memory? That cannot be undone.",
    }
    admin_empty_it() { ko: "모두 지우기", en: "Erase it all" }
    admin_too_long(kilobytes) {
        ko: "너무 길어서 저장하지 않았어요. {kilobytes}KB 이하로 줄여 주세요. 긴 글은 doc 폴더에 두면 좋아요.",
        en: "Not saved: it is over {kilobytes} KB. Long texts belong in the doc folder.",
    }
    admin_not_saved(cause) { ko: "저장하지 못했어요: {cause}", en: "Not saved: {cause}" }
    admin_sign_in_to_save() {
        ko: "아직 저장하지 않았어요. 다시 로그인하면 아래 글을 저장해요.",
        en: "Not saved yet. Sign in again to save the text below.",
    }
}
