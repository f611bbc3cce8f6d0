//! Words of the calendar.

words! {
    all_day() { ko: "종일", en: "All day" }
    untitled_event() { ko: "(제목 없음)", en: "(untitled)" }
    private_event() { ko: "나만 보기", en: "private" }
    closed_channel_event() { ko: "비공개 채널", en: "closed channel" }
    day_of_days(day, days) { ko: "{day}/{days}일째", en: "Day {day} of {days}:" }
    from_time(time) { ko: "{time}부터", en: "From {time}" }
    until_time(time) { ko: "{time}까지", en: "Until {time}" }
    week_command() { ko: "오늘부터 일주일의 일정을 봐요", en: "The events of the next seven days" }
    month_command() { ko: "이번 달 달력을 그림으로 봐요", en: "This month as a picture" }
    legend_family() { ko: "가족", en: "Family" }
    legend_subscription() { ko: "구독", en: "Subscribed" }
    legend_restricted() { ko: "비공개", en: "Not shared" }
    event_added() { ko: "📅 일정 추가", en: "📅 Added" }
    event_changed() { ko: "📅 일정 변경", en: "📅 Changed" }
    occurrence_changed() { ko: "📅 이날만 변경", en: "📅 Changed this once" }
    series_changed() { ko: "📅 반복 일정 전체 변경", en: "📅 Changed the whole series" }
    event_removed() { ko: "🗑️ 일정 삭제", en: "🗑️ Removed" }
    occurrence_removed() { ko: "🗑️ 이날만 삭제", en: "🗑️ Removed this once" }
    series_removed() { ko: "🗑️ 반복 일정 전체 삭제", en: "🗑️ Removed the whole series" }
    event_kept_privately() { ko: "📅 개인 일정으로 저장 (DM에서만 보여요)", en: "📅 Kept as a private event, which shows only in the DM" }
    invitation_event() { ko: "초대받은 일정", en: "an invitation" }
    next_occurrence(when) { ko: "다음은 {when}", en: "next {when}" }
    so_many_occurrences(count) { ko: "모두 {count}번", en: "{count} times" }
    lunar_date(month, day) { ko: "음력 {month}월 {day}일", en: "day {day} of lunar month {month}" }
    leap_lunar_date(month, day) { ko: "음력 윤{month}월 {day}일", en: "day {day} of lunar leap month {month}" }
    event_alerts(leads) { ko: "알림 {leads}", en: "alerts {leads}" }
    event_has_no_alerts() { ko: "알림 없음", en: "no alerts" }
    alert_on_the_day() { ko: "당일", en: "on the day" }
    alert_at_start() { ko: "시작할 때", en: "at the start" }
    days_before_event(count) { ko: "{count}일 전", en: "{count} d before" }
    hours_before_event(count) { ko: "{count}시간 전", en: "{count} h before" }
    minutes_before_event(count) { ko: "{count}분 전", en: "{count} min before" }
    undo_server_down() { ko: "캘린더 서버에 연결하지 못했어요", en: "the calendar server is not available" }
    undo_server_refused() { ko: "캘린더 서버가 받지 않았어요", en: "the calendar server refused it" }
    event_clashes() { ko: "시간 겹침", en: "clashes" }
    public_holiday(name) { ko: "{name} (공휴일)", en: "{name} (public holiday)" }
    calendar_empty() { ko: "일정이 없어요.", en: "No events." }
    calendar_server_down() {
        ko: "가족 캘린더 서버에 연결하지 못했어요. 가족 일정이 빠졌거나 바뀌었을 수 있어요.",
        en: "The family's calendar server is not available. Family events may be missing or out of date.",
    }
    subscription_down(name) {
        ko: "구독 캘린더 ‘{name}’에 연결하지 못했어요. 그 일정이 빠졌거나 바뀌었을 수 있어요.",
        en: "The subscription ‘{name}’ is not available. Its events may be missing or out of date.",
    }
    events_unreadable(count) {
        ko: "날짜나 반복 규칙을 읽을 수 없는 일정 {count}개는 빠져 있어요.",
        en: "Events left out because their dates or repeat rules can't be read: {count}.",
    }
    holidays_cover(first, last) {
        ko: "공휴일은 {first}년부터 {last}년까지만 나와요.",
        en: "Public holidays are known only from {first} to {last}.",
    }
    holiday_line_unreadable(line) {
        ko: ".u1z/holidays.txt의 {line}번째 줄을 읽지 못했어요. ‘2027-10-01 임시공휴일’처럼 적어 주세요.",
        en: "Line {line} of .u1z/holidays.txt can't be read. Write it like ‘2027-10-01 Temporary holiday’.",
    }
    holiday_file_unreadable(cause) {
        ko: "직접 적은 공휴일은 빠져 있어요: {cause}",
        en: "The household's own holidays are left out: {cause}",
    }
    calendar_too_many() {
        ko: "일정이 10,000개를 넘어서 보여 드릴 수 없어요.",
        en: "There are more than 10,000 events, which is too many to show.",
    }
    calendar_failed() because cause { ko: "일정을 읽지 못했어요: {cause}", en: "The calendar can't be read: {cause}" }
    calendar_imported(added, updated, unchanged) {
        ko: "일정 {added}개를 추가하고 {updated}개를 고쳤어요. {unchanged}개는 이미 있었어요.",
        en: "Events added: {added}, updated: {updated}, already there: {unchanged}.",
    }
}

impl super::Words {
    /// `2027년 3월`
    pub fn month_name(self, day: chrono::NaiveDate) -> String {
        day.format(if self == Self::Korean { "%Y년 %-m월" } else { "%B %Y" }).to_string()
    }

    /// `오후 3시–4시`, of two spoken times. A part of the day that both have is said once.
    pub fn time_range(self, start: &str, end: &str) -> String {
        let shared =
            end.split_once(' ').filter(|(part_of_day, _)| self == Self::Korean && start.starts_with(part_of_day));
        format!("{start}–{}", shared.map_or(end, |(_, rest)| rest))
    }
}
