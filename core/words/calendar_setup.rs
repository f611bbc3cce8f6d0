//! Words of connecting the phones' calendar.

words! {
    type_google() { ko: "Google 캘린더는 주소 대신 google이라고 적으세요.", en: "For Google Calendar, type google instead of an address." }
    calendar_is_connected() {
        ko: "이미 연결된 계정이 있어요. 함께 볼 달력만 바꾸려면 Enter를 누르세요.",
        en: "An account is connected. To change only which of its calendars are shared, press Enter.",
    }
    about_google_client() {
        ko: "Google은 우리 집 전용 OAuth 클라이언트가 있어야 해요. 무료이고, 다른 기기의 브라우저에서 한 번만 만들면 돼요.\n\
             1. https://console.cloud.google.com 에서 프로젝트를 만들고, API 라이브러리에서 ‘CalDAV API’를 사용 설정하세요.\n\
             2. OAuth 동의 화면을 ‘외부’로 만든 뒤 ‘앱 게시’를 누르세요. ‘테스트’ 상태로 두면 7일마다 연결이 끊겨요.\n\
             3. 유형이 ‘데스크톱 앱’인 OAuth 클라이언트를 만들고, ID와 보안 비밀번호를 여기에 붙여 넣으세요.",
        en: "Google needs an OAuth client of your own. It is free, and made once, in a browser on any device.\n\
             1. At https://console.cloud.google.com make a project, and enable ‘CalDAV API’ in its API library.\n\
             2. Set up the OAuth consent screen as ‘External’ and press ‘Publish app’. In ‘Testing’, the sign-in ends after 7 days.\n\
             3. Make an OAuth client of the type ‘Desktop app’, and paste its ID and secret here.",
    }
    google_client_is_saved() { ko: "저장된 클라이언트로 다시 로그인하려면 Enter를 누르세요.", en: "Press Enter to sign in again with the saved client." }
    google_client_id() { ko: "클라이언트 ID:", en: "Client ID:" }
    open_google_sign_in(url) {
        ko: "휴대폰이나 PC에서 이 주소를 열고, 가족 달력이 있는 계정으로 허용하세요. ‘확인하지 않은 앱’이라고 나오면 ‘고급’에서 계속하세요.\n\n{url}\n\n\
             끝나면 ‘연결할 수 없음’ 화면이 나오는데, 정상이에요. 그 화면의 주소(http://127.0.0.1…)를 통째로 복사하세요.",
        en: "Open this on a phone or computer, and allow it with the account that has the family's calendar. If Google calls the app unverified, go on under ‘Advanced’.\n\n{url}\n\n\
             It ends on a page that cannot be reached, as it should. Copy that page's whole address (http://127.0.0.1…).",
    }
    paste_google_address() { ko: "복사한 주소 (Enter는 그만두기):", en: "The copied address (Enter to give up):" }
    google_wrong_address() {
        ko: "위 주소에서 허용한 뒤에 나온 주소가 아니에요. code=와 state=가 들어 있는 주소 전체를 붙여 넣으세요.",
        en: "That is not where the address above led. Paste the whole address, which holds code= and state=.",
    }
    google_denied() { ko: "허용되지 않았어요. 위 주소를 다시 열고 허용해 주세요.", en: "Access was not allowed. Open the address above again, and allow it." }
    google_code_expired() { ko: "이미 썼거나 오래된 주소예요. 위 주소를 다시 열어 주세요.", en: "That address was used or is too old. Open the one above again." }
    google_wrong_client() { ko: "Google이 이 클라이언트 ID와 보안 비밀번호를 받지 않아요. 다시 복사해 주세요.", en: "Google refuses this client's ID and secret; copy them again." }
    google_not_desktop() {
        ko: "Google이 계속 쓸 토큰을 주지 않았어요. 클라이언트 유형이 ‘데스크톱 앱’이어야 해요.",
        en: "Google gave no lasting token; the client's type must be ‘Desktop app’.",
    }
    google_unreachable(cause) { ko: "Google에 연결하지 못했어요 ({cause}). 다시 붙여 넣어 보세요.", en: "Google cannot be reached ({cause}); paste it again." }

    google_hides_calendars() {
        ko: "공유받은 가족 달력이 보이지 않으면 https://calendar.google.com/calendar/syncselect 에서 체크한 뒤 `u1z init`을 다시 실행하세요.",
        en: "If a calendar that was shared with you is missing, tick it at https://calendar.google.com/calendar/syncselect and run `u1z init` again.",
    }

    about_sharing_calendars() {
        ko: "고른 달력의 일정은 아이를 포함해 온 가족이 보고 고칠 수 있어요. 회사 달력은 빼 주세요.",
        en: "The whole family, children too, sees and can change the calendars that you choose. Leave out those for work.",
    }
    calendar_is_default() { ko: "기본", en: "default" }
    calendar_is_read_only() { ko: "읽기 전용", en: "read-only" }
    calendar_is_shared() { ko: "함께 보는 중", en: "shared now" }
    which_calendars() { ko: "함께 볼 달력 번호 (예: 1,3 · Enter는 그대로):", en: "The calendars to share, as in 1,3 (Enter changes nothing):" }
    not_calendar_numbers(count) { ko: "1부터 {count}까지의 번호를 적어 주세요.", en: "Give numbers from 1 to {count}." }
    no_calendar_is_writable() { ko: "새 일정을 적을 수 있는 달력을 하나는 골라 주세요.", en: "Choose at least one that new events can be written to." }
    which_calendar_to_write() { ko: "새 일정을 적을 달력 번호 (Enter는 1):", en: "The one for new events (Enter for 1):" }
    only_one_is_shared() {
        ko: "하나만 함께 봐요: u1z가 적어 오던 달력, 없으면 계정의 기본 달력이에요.",
        en: "Only one is shared: the one that u1z has been writing to, or else the account's default.",
    }

    one_calendar_shared(name, others) {
        ko: "📅 캘린더 계정에서 ‘{name}’ 달력만 가족과 함께 보고 있어요. 나머지 {others}개는 개인 일정일 수 있어서 뺐어요.\n\
             더하거나 바꾸려면 u1z가 설치된 기기에서 `u1z init`을 실행해 달력 항목을 고른 뒤(또는 config.toml의 `caldav_calendars`), u1z를 다시 시작해 주세요.",
        en: "📅 Of your calendar account, the family sees only ‘{name}’. Its other calendars ({others}) may be private, so I left them out.\n\
             To add or change some, run `u1z init` on u1z's machine and choose the calendar (or set `caldav_calendars` in config.toml), then restart u1z.",
    }
    google_signed_out() {
        ko: "📅 Google 캘린더 연결이 만료됐어요. 다시 연결할 때까지 마지막으로 받은 일정만 보이고, 가족 일정은 바꿀 수 없어요.\n\
             u1z가 설치된 기기에서 `u1z init`을 실행해 달력 항목에서 google로 다시 로그인한 뒤, u1z를 다시 시작해 주세요.\n\
             일주일 만에 끊겼다면 Google Cloud의 OAuth 동의 화면에서 ‘앱 게시’를 먼저 눌러 주세요.",
        en: "📅 The sign-in to Google Calendar has expired. Until it is renewed I show my last copy, and cannot change family events.\n\
             Run `u1z init` on u1z's machine, choose the calendar, sign in to google again, and restart u1z.\n\
             If it lasted only a week, first press ‘Publish app’ on the OAuth consent screen in Google Cloud.",
    }
}
