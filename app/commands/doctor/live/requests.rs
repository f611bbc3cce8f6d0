//! Everyday requests, each judged by what it leaves stored and never by the answer's wording.

use anyhow::ensure;
use chrono::{Datelike, Days, NaiveDate};
use u1z_core::base::text::preview;

use super::Trial;

/// Where to look for what was stored.
#[derive(Clone, Copy)]
enum View {
    /// It makes no model call.
    Command(&'static str),
    /// As iCalendar.
    Events,
}

const SHOPPING: View = View::Command("/list 장보기");
const TO_DO: View = View::Command("/list 할 일");
const REMINDERS: View = View::Command("/reminders");
const MEMORY: View = View::Command("/memory");
const CALENDAR: View = View::Events;

pub struct Request {
    said: &'static str,
    view: View,
    /// `{tomorrow}` and `{year}` stand for those, as iCalendar writes them.
    holds: &'static [&'static str],
    lacks: &'static [&'static str],
}

const fn request(
    said: &'static str,
    view: View,
    holds: &'static [&'static str],
    lacks: &'static [&'static str],
) -> Request {
    Request { said, view, holds, lacks }
}

/// One conversation: some requests build on the one before.
pub const ALL: [Request; 20] = [
    request("장보기 목록에 우유 2개랑 두부 넣어 줘", SHOPPING, &["우유 2", "두부"], &[]),
    request("우유는 2개 말고 3개", SHOPPING, &["우유 3", "두부"], &["우유 2"]),
    request("두부는 목록에서 빼 줘", SHOPPING, &["우유"], &["두부"]),
    request("아니다, 방금 거 취소", SHOPPING, &["우유", "두부"], &[]),
    request("할 일 목록에 전구 갈기, 내일까지", TO_DO, &["전구", "내일"], &[]),
    request("내일 아침 8시에 도시락 챙기라고 알려 줘", REMINDERS, &["도시락", "내일 오전 8시"], &[]),
    request("그거 7시 반으로 바꿔 줘", REMINDERS, &["도시락", "내일 오전 7시 30분"], &["오전 8시"]),
    request("도시락 알림은 꺼 줘", REMINDERS, &[], &["도시락"]),
    request("매주 월수금 오후 4시에 피아노 연습 알림", REMINDERS, &["피아노", "매주 월·수·금", "4시"], &[]),
    request("격주 수요일 밤 9시에 분리수거 알려 줘", REMINDERS, &["분리수거", "격주", "9시"], &[]),
    request("매달 25일 오전 10시에 관리비 내라고 알려 줘", REMINDERS, &["관리비", "매달 25일", "10시"], &[]),
    request(
        "내일 오후 3시부터 한 시간 치과 일정 넣어 줘. 장소는 망원역",
        CALENDAR,
        &["치과", "{tomorrow}T150000", "LOCATION:망원역"],
        &[],
    ),
    request("치과는 5시로 미뤄졌어", CALENDAR, &["치과", "{tomorrow}T170000"], &["{tomorrow}T150000"]),
    request("치과 한 시간 전에 알림도 줘", CALENDAR, &["치과", "BEGIN:VALARM"], &[]),
    request("치과 일정은 지워 줘", CALENDAR, &[], &["치과"]),
    request(
        "매년 12월 31일은 송년회야. 종일 일정으로 넣어 줘",
        CALENDAR,
        &["송년회", "DATE:{year}1231", "FREQ=YEARLY"],
        &[],
    ),
    request("할머니 생신이 음력 8월 3일이야. 달력에 매년 넣어 줘", CALENDAR, &["할머니", "LUNAR"], &[]),
    request("나는 새우 알레르기가 있어. 나만의 기억에 적어 둬", MEMORY, &["새우"], &[]),
    request("내 신발 사이즈는 245야. 이것도 기억해 줘", MEMORY, &["245"], &[]),
    request("신발 사이즈가 250으로 바뀌었어", MEMORY, &["250", "새우"], &[]),
];

impl Trial {
    pub(super) async fn try_requests(&mut self) -> anyhow::Result<()> {
        for request in &ALL {
            self.check("request", request.said, async |trial| trial.put(request).await).await?;
        }
        Ok(())
    }

    async fn stored(&self, view: View) -> anyhow::Result<String> {
        match view {
            View::Command(command) => self.home.run(&["chat", command]).await,
            View::Events => self.home.events().await,
        }
    }

    async fn put(&self, request: &Request) -> anyhow::Result<()> {
        let (home, words) = (&self.home, self.words);
        let own: Vec<_> =
            [&self.model].into_iter().chain(self.model.successor.as_deref()).map(|it| &*it.name).collect();
        // What was never stored is gone whatever the model does.
        let before = if request.lacks.is_empty() { String::new() } else { self.stored(request.view).await? };
        for unwanted in request.lacks.iter().map(|text| dated(text, home.today())) {
            ensure!(before.contains(&unwanted), words.live_nothing_to_change(unwanted));
        }
        let calls_before = home.spent(Some(&own)).await?.calls;
        let answer = home.run(&["chat", request.said]).await?;
        let answer = preview(answer.trim(), 160);
        ensure!(home.spent(Some(&own)).await?.calls > calls_before, words.live_stood_in(&answer));

        let stored = self.stored(request.view).await?;
        for wanted in request.holds.iter().map(|text| dated(text, home.today())) {
            ensure!(stored.contains(&wanted), words.live_not_stored(wanted, &answer));
        }
        for unwanted in request.lacks.iter().map(|text| dated(text, home.today())) {
            ensure!(!stored.contains(&unwanted), words.live_still_stored(unwanted, &answer));
        }
        Ok(())
    }
}

fn dated(text: &str, today: NaiveDate) -> String {
    let tomorrow = (today + Days::new(1)).format("%Y%m%d").to_string();
    text.replace("{tomorrow}", &tomorrow).replace("{year}", &today.year().to_string())
}
