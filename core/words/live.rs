//! Words of `u1z doctor --live`.

words! {
    live_will_cost(model, requests, usual, most) {
        ko: "임시 홈에서 {model} 모델에 요청 {requests}개를 보내고, 설정된 서비스를 한 번씩 실제로 써 봐요. \
             보통 {usual} 정도 들고, {most}에서 멈춰요. 관리자 DM에 메시지 두 개가 남고, Tavily 크레딧 1개를 써요.",
        en: "This puts {requests} requests to {model} in a throwaway home, and really uses each service that is set up. \
             It usually costs about {usual}, and stops at {most}. It leaves two messages in the owner's DM, and takes one Tavily credit.",
    }
    live_go_on() { ko: "시작할까요?", en: "Go on?" }
    live_took(calls, seconds, cost) { ko: "호출 {calls}번, {seconds}초, {cost}", en: "calls: {calls}, {seconds} s, {cost}" }
    live_not_set_up() { ko: "설정되어 있지 않아요.", en: "It is not set up." }
    live_summary(passed, tried, calls, cost) {
        ko: "{tried}개 중 {passed}개 통과. 모델 호출 {calls}번, {cost}. 이 출력에는 키나 가족의 자료가 없으니 버그 신고에 붙여도 돼요.",
        en: "{passed} of {tried} passed, with {calls} model calls for {cost}. This output holds no key and nothing of the family's, so it can go in a bug report.",
    }
    live_failed(count) { ko: "{count}개가 실패했어요. 원인은 위에 있어요.", en: "{count} failed, for the reasons above." }

    live_not_stored(wanted, answer) { ko: "“{wanted}” 저장 안 됨. 답: {answer}", en: "“{wanted}” was not stored. It said: {answer}" }
    live_still_stored(unwanted, answer) { ko: "“{unwanted}” 그대로 남음. 답: {answer}", en: "“{unwanted}” is still stored. It said: {answer}" }
    live_nothing_to_change(missing) { ko: "앞의 요청이 실패해서 “{missing}” 항목이 없어요.", en: "An earlier request failed, so there is no “{missing}”." }
    live_stood_in(answer) { ko: "다른 모델이 대신 답했어요: {answer}", en: "Another model stood in: {answer}" }
    live_wrong_answer(answer) { ko: "답이 틀렸어요: {answer}", en: "The answer is wrong: {answer}" }

    live_cache() { ko: "반복되는 입력이 캐시에서 읽혀요", en: "Repeated input comes from the cache" }
    live_nothing_cached() { ko: "캐시된 토큰이 하나도 없어요.", en: "No token was cached." }
    live_summary_check() { ko: "끝난 대화가 기억으로 요약돼요", en: "An ended conversation is summarised" }
    live_picture() { ko: "사진 읽기", en: "Reading a picture" }
    live_pdf() { ko: "PDF 읽기", en: "Reading a PDF" }
    live_voice() { ko: "음성 받아 적기", en: "Writing down a voice clip" }
    live_discord() { ko: "관리자 DM에 쓰기, 고치기, 파일 올리기", en: "Posting, editing and uploading in the owner's DM" }
    live_first_post() { ko: "u1z 점검 중이에요…", en: "Checking u1z…" }
    live_edited_post() { ko: "u1z 점검: 메시지를 쓰고 고칠 수 있어요.", en: "u1z check: posting and editing work." }
    live_upload_refused() { ko: "파일을 올리지 못했어요.", en: "The upload was refused." }
    live_search() { ko: "웹 검색", en: "Searching the web" }
    live_nothing_found() { ko: "결과가 하나도 없어요.", en: "Nothing was found." }
    live_weather() { ko: "날씨와 미세먼지", en: "Weather and fine dust" }
    live_calendar() { ko: "일정 하나를 쓰고 지우기", en: "Writing and removing one event" }
    live_no_calendar() { ko: "이 계정에는 캘린더가 없어요.", en: "The account has no calendar." }
    live_event_missing() { ko: "방금 쓴 일정을 다시 읽지 못했어요.", en: "The new event could not be read back." }
}
