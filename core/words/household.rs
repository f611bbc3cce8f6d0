//! Words of lists, reminders and `/today`.

use super::Words;
use crate::base::Audience;

words! {
    the_familys() { ko: "가족 공용", en: "the family's" }
    only_yours() { ko: "나만 보기", en: "private" }
    only_its_channel() { ko: "채널 사람만 보기", en: "a closed channel's" }
    only_those_it_is_for() { ko: "주고받는 사람만 보기", en: "sender and recipients only" }
    private_until_posted() { ko: "알릴 때까지 나만 보기", en: "private until it is posted" }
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
    items_added(list, items) { ko: "📝 {list}에 넣었어요: {items}", en: "📝 Added to {list}: {items}" }
    items_changed(list, items) { ko: "✏️ {list}에서 고쳤어요: {items}", en: "✏️ Changed on {list}: {items}" }
    items_ticked(list, items) { ko: "✅ {list}에서 체크했어요: {items}", en: "✅ Ticked on {list}: {items}" }
    items_removed(list, items) { ko: "🗑️ {list}에서 뺐어요: {items}", en: "🗑️ Removed from {list}: {items}" }
    list_removed(list) { ko: "🗑️ 목록을 없앴어요: {list}", en: "🗑️ Removed the list {list}" }
    item_for(name) { ko: "{name} 담당", en: "for {name}" }
    item_overdue(day) { ko: "⚠️ {day}까지였어요", en: "⚠️ was due {day}" }

    reminder_from(sender) { ko: "-# {sender} 님이 보낸 알림이에요.", en: "-# From {sender}." }
    whose_turn(name) { ko: "이번에는 {name} 님 차례예요.", en: "It is {name}'s turn." }
    reminder_late(due) { ko: "-# 늦게 전해요. {due}에 알려 드렸어야 했어요.", en: "-# This is late. It was due on {due}." }
    still_open(due) { ko: "-# 🔁 {due} 알림이 아직 완료되지 않았어요.", en: "-# 🔁 Not done yet. It was due {due}." }
    nagging_stopped() { ko: "-# 🔕 완료되지 않았지만, 이 알림은 그만 보낼게요.", en: "-# 🔕 It is not done, but I will stop asking." }
    earlier_left_open(due) {
        ko: "-# 🔕 지난번({due}) 것은 완료되지 않았어요. 그 알림은 그만 보낼게요.",
        en: "-# 🔕 The last one ({due}) was not done. I will stop asking about it.",
    }
    reminder_done() { ko: "완료", en: "Done" }
    reminder_soon() { ko: "10분 뒤", en: "In 10 minutes" }
    reminder_tomorrow() { ko: "내일", en: "Tomorrow" }
    reminder_done_by(name, time) { ko: "✅ {time}에 {name} 님이 완료했어요.", en: "✅ Done by {name}, {time}." }
    reminder_put_off(due) { ko: "-# 💤 {due}에 다시 알려 드릴게요.", en: "-# 💤 I will remind you again: {due}." }
    reminder_is_for(name) { ko: "{name} 님의 알림이라서 대신 누를 수 없어요.", en: "This reminder is for {name} to answer." }
    alert_of(event) { ko: "일정 알림: {event}", en: "Coming up: {event}" }
    alert_of_invitation() { ko: "초대받은 일정의 알림", en: "The alert of an invitation" }

    reminder_set(job) { ko: "⏰ 알림을 맞췄어요: {job}", en: "⏰ Reminder set: {job}" }
    task_set(job) { ko: "⏰ 작업을 예약했어요: {job}", en: "⏰ Task set: {job}" }
    briefing_set(job) { ko: "⏰ 브리핑을 맞췄어요: {job}", en: "⏰ Briefing set: {job}" }
    job_changed(job) { ko: "✏️ 바꿨어요: {job}", en: "✏️ Changed: {job}" }
    job_done(name, due, member) { ko: "✅ {member} 님이 완료했어요: {name} · {due}", en: "✅ Done by {member}: {name} · {due}" }
    job_done_early(name, due, member) {
        ko: "✅ {member} 님이 미리 완료했어요: {name} · {due}에는 알리지 않아요",
        en: "✅ Done early by {member}: {name} · no reminder {due}",
    }
    job_snoozed(name, until) { ko: "💤 미뤘어요: {name} · {until}", en: "💤 Put off: {name} · {until}" }
    job_cancelled(name, when) { ko: "🗑️ 취소했어요: {name} · {when}", en: "🗑️ Cancelled: {name} · {when}" }
    occurrence_skipped(name, when) { ko: "⏭️ 한 번 건너뛰어요: {name} · {when}", en: "⏭️ Skipped once: {name} · {when}" }
    job_resumed(name) { ko: "▶️ 다시 시작했어요: {name}", en: "▶️ Resumed: {name}" }

    reminders_command() { ko: "알림과 작업을 보고 완료하거나 취소해요", en: "Show, complete and cancel reminders and tasks" }
    reminders_title(count) { ko: "⏰ **알림과 작업** · {count}개", en: "⏰ **Reminders and tasks** · {count}" }
    no_reminders() {
        ko: "예정된 알림이 없어요. “내일 아침 7시에 약 먹으라고 알려줘”처럼 말해 보세요.",
        en: "Nothing is scheduled. Try “remind me to take my pills at 7 tomorrow”.",
    }
    close_job(name) { ko: "완료: {name}", en: "Done: {name}" }
    cancel_job(name) { ko: "취소: {name}", en: "Cancel: {name}" }
    resume_job(name) { ko: "다시 시작: {name}", en: "Resume: {name}" }
    untitled_task() { ko: "예약 작업", en: "Scheduled task" }
    briefing_of_today() { ko: "오늘 브리핑", en: "Briefing on today" }
    briefing_of_tomorrow() { ko: "내일 브리핑", en: "Briefing on tomorrow" }
    briefing_of_week() { ko: "한 주 브리핑", en: "Briefing on the week" }
    job_is_task() { ko: "작업", en: "task" }
    job_is_paused() { ko: "멈춤", en: "paused" }
    job_for(name) { ko: "{name} 님에게", en: "for {name}" }
    job_for_everyone() { ko: "모두에게", en: "for everyone" }
    in_turns(names, next) { ko: "{names} 번갈아서 (다음은 {next})", en: "{names} in turns ({next} next)" }
    nags(how_often) { ko: "완료할 때까지 {how_often}", en: "{how_often} until done" }
    comes_next(when) { ko: "다음: {when}", en: "next: {when}" }
    comes_again(when) { ko: "{when}에 다시", en: "again {when}" }
    not_done_yet() { ko: "아직 완료 전", en: "not done yet" }
    alert_comes(when) { ko: "일정 알림 · {when}", en: "event alert · {when}" }
    days_at(days, times) { ko: "{days} {times}", en: "{days}, {times}" }
    from_time_to_time(first, last, how_often) { ko: "{first}부터 {last}까지 {how_often}", en: "{how_often} from {first} to {last}" }
    so_many_times(count) { ko: "{count}번", en: "{count} times" }
    until_day(day) { ko: "{day}까지", en: "until {day}" }
    due_by(day) { ko: "{day}까지", en: "by {day}" }
    holidays_skipped() { ko: "공휴일 빼고", en: "not on holidays" }
    holidays_earlier() { ko: "휴일이면 그 전 평일에", en: "on the working day before a holiday" }
    holidays_later() { ko: "휴일이면 다음 평일에", en: "on the working day after a holiday" }
    task_paused(failures, name) {
        ko: "⏸️ 예약한 작업이 {failures}번 연속 실패해서 멈췄어요: {name}\n아래 버튼이나 `/reminders`에서 다시 시작할 수 있어요.",
        en: "⏸️ I paused this task after {failures} failures in a row: {name}\nYou can resume it below or in `/reminders`.",
    }

    today_command() { ko: "오늘의 일정, 알림, 목록을 한눈에 봐요", en: "Today's events, reminders and open lists" }
    tomorrow_title(date) { ko: "내일, {date}", en: "Tomorrow, {date}" }
    week_title(date) { ko: "{date}부터 일주일", en: "The week from {date}" }
    today_events() { ko: "📅 **일정**", en: "📅 **Events**" }
    today_to_do() { ko: "📌 **챙길 것**", en: "📌 **Due and overdue**" }
    today_reminders() { ko: "⏰ **남은 알림**", en: "⏰ **Reminders to come**" }
    today_lists() { ko: "📝 **목록**", en: "📝 **Lists**" }
    today_nothing() { ko: "없어요.", en: "None." }
}

impl Words {
    /// Who sees a list or a reminder.
    pub fn whose(self, audience: Audience) -> String {
        match audience {
            Audience::Household => self.the_familys(),
            Audience::Member(_) => self.only_yours(),
            Audience::Channel(_) => self.only_its_channel(),
        }
    }
}
