//! Words of lists, reminders and `/today`.

words! {
    the_familys() { ko: "가족 공용", en: "the family's" }
    only_yours() { ko: "나만 보기", en: "private" }
    page_of(page, pages) { ko: "{page}/{pages}쪽", en: "page {page} of {pages}" }
    previous_page() { ko: "◀ 이전", en: "◀ Previous" }
    next_page() { ko: "다음 ▶", en: "Next ▶" }
    and_so_many_more(count) { ko: "외 {count}개", en: "and {count} more" }

    shopping_list() { ko: "장보기", en: "Shopping" }
    list_command() { ko: "목록을 보고, 눌러서 체크해요", en: "Show a list and tick it off by tapping" }
    list_name_field() { ko: "목록 이름 (비워 두면 장보기)", en: "The list's name (Shopping if left out)" }
    list_title(name, whose, open) { ko: "📝 **{name}** ({whose}) · {open}개 남음", en: "📝 **{name}** ({whose}) · {open} left" }
    list_is_empty() {
        ko: "비어 있어요. 넣을 것을 저에게 말해 주세요.",
        en: "It is empty. Tell me what to put on it.",
    }
    no_such_list(name) { ko: "여기서 볼 수 있는 ‘{name}’ 목록은 없어요.", en: "There is no list named ‘{name}’ here." }
    other_lists(names) { ko: "-# 다른 목록: {names}", en: "-# Other lists: {names}" }
    clear_ticked() { ko: "체크한 것 치우기", en: "Clear ticked" }
    refresh_list() { ko: "새로고침", en: "Refresh" }

    reminder_from(sender) { ko: "-# {sender} 님이 보낸 알림이에요.", en: "-# From {sender}." }
    reminder_late(due) { ko: "-# 늦게 전해요. {due}에 알려 드렸어야 했어요.", en: "-# This is late. It was due on {due}." }
    reminder_done() { ko: "완료", en: "Done" }
    reminder_soon() { ko: "10분 뒤", en: "In 10 minutes" }
    reminder_tomorrow() { ko: "내일", en: "Tomorrow" }
    reminder_done_by(name) { ko: "-# ✅ {name} 님이 완료했어요.", en: "-# ✅ Done by {name}." }
    reminder_put_off(due) { ko: "-# 💤 {due}에 다시 알려 드릴게요.", en: "-# 💤 I will remind you again on {due}." }
    reminder_is_for(name) { ko: "{name} 님의 알림이라서 대신 누를 수 없어요.", en: "This reminder is for {name} to answer." }

    reminders_command() { ko: "예정된 알림과 작업을 보고 취소해요", en: "Show and cancel reminders and tasks" }
    reminders_title(count) { ko: "⏰ **예정된 알림과 작업** · {count}개", en: "⏰ **Reminders and tasks** · {count}" }
    no_reminders() {
        ko: "예정된 알림이 없어요. “내일 아침 7시에 약 먹으라고 알려줘”처럼 말해 보세요.",
        en: "Nothing is scheduled. Try “remind me to take my pills at 7 tomorrow”.",
    }
    cancel_job(id, text) { ko: "#{id} 취소: {text}", en: "Cancel #{id}: {text}" }
    resume_job(id) { ko: "#{id} 다시 시작", en: "Resume #{id}" }
    job_cancelled(text) { ko: "🗑️ 취소했어요: {text}", en: "🗑️ Cancelled: {text}" }
    job_resumed(text) { ko: "▶️ 다시 시작했어요: {text}", en: "▶️ Resumed: {text}" }
    job_is_task() { ko: "작업", en: "task" }
    job_is_paused() { ko: "멈춤", en: "paused" }
    job_for(name) { ko: "{name} 님에게", en: "for {name}" }
    job_for_everyone() { ko: "모두에게", en: "for everyone" }
    every_day() { ko: "매일", en: "daily" }
    every_weekday() { ko: "평일마다", en: "on weekdays" }
    every_week() { ko: "매주", en: "weekly" }
    every_month() { ko: "매달", en: "monthly" }
    every_year() { ko: "매년", en: "yearly" }
    repeats_by(rule) { ko: "반복 `{rule}`", en: "repeats `{rule}`" }
    task_paused(failures, text) {
        ko: "⏸️ 예약한 작업이 {failures}번 연속 실패해서 멈췄어요: {text}\n아래 버튼이나 `/reminders`에서 다시 시작할 수 있어요.",
        en: "⏸️ I paused this task after {failures} failures in a row: {text}\nYou can resume it below or in `/reminders`.",
    }

    today_command() { ko: "오늘의 일정, 알림, 목록을 한눈에 봐요", en: "Today's events, reminders and open lists" }
    today_events() { ko: "📅 **일정**", en: "📅 **Events**" }
    today_reminders() { ko: "⏰ **남은 알림**", en: "⏰ **Reminders to come**" }
    today_lists() { ko: "📝 **목록**", en: "📝 **Lists**" }
    today_nothing() { ko: "없어요.", en: "None." }
}
