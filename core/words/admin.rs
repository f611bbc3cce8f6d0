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

    admin_spending(days) { ko: "최근 {days}일 사용 요금", en: "Spending in the last {days} days" }
    admin_today() { ko: "오늘", en: "Today" }
    admin_this_month() { ko: "이번 달", en: "This month" }
    admin_cached() { ko: "캐시 비율", en: "Cached" }
    admin_model() { ko: "모델", en: "Model" }
    admin_calls() { ko: "호출", en: "Calls" }
    admin_cost() { ko: "요금", en: "Cost" }
    admin_by_day() { ko: "날짜별로 보기", en: "Day by day" }
    admin_unpriced(calls) {
        ko: "가격을 모르는 호출 {calls}번은 요금에서 빠져 있어요.",
        en: "Calls left out, as their price is unknown: {calls}.",
    }

    admin_events(days) { ko: "앞으로 {days}일 일정", en: "Events in the next {days} days" }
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
        ko: "그사이 내용이 바뀌어서 저장하지 않았어요. 지금 저장된 내용을 보고, 쓰신 글에 합친 뒤 다시 저장해 주세요.",
        en: "Not saved: it was changed meanwhile. Take what you need from the saved text into yours, and save again.",
    }
    admin_newer_text() { ko: "지금 저장된 내용", en: "The saved text" }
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
