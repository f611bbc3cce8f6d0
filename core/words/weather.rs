//! Words of the weather.

words! {
    sky_clear() { ko: "맑음", en: "clear" }
    sky_partly_cloudy() { ko: "구름 많음", en: "partly cloudy" }
    sky_overcast() { ko: "흐림", en: "overcast" }
    sky_fog() { ko: "안개", en: "fog" }
    sky_drizzle() { ko: "이슬비", en: "drizzle" }
    sky_rain() { ko: "비", en: "rain" }
    sky_snow() { ko: "눈", en: "snow" }
    sky_thunder() { ko: "천둥·번개", en: "thunderstorms" }
    low_and_high(low, high) { ko: "최저 {low}° 최고 {high}°", en: "low {low}°, high {high}°" }
    chance_of_rain(percent) { ko: "강수 확률 {percent}%", en: "precipitation {percent}%" }
    about_millimetres(amount) { ko: "약 {amount}mm", en: "about {amount} mm" }

    fine_dust(grade) { ko: "미세먼지 {grade}", en: "fine dust {grade}" }
    ultrafine_dust(grade) { ko: "초미세먼지 {grade}", en: "ultrafine dust {grade}" }
    dust_good() { ko: "좋음", en: "good" }
    dust_moderate() { ko: "보통", en: "moderate" }
    dust_bad() { ko: "나쁨", en: "bad" }
    dust_very_bad() { ko: "매우 나쁨", en: "very bad" }
    dust_at_times(grade, peak) { ko: "{grade}(한때 {peak})", en: "{grade} ({peak} at times)" }

    weather_credit() {
        ko: "-# 예보: [Open-Meteo.com](<https://open-meteo.com/>), CAMS (CC BY 4.0)",
        en: "-# Forecast: [Open-Meteo.com](<https://open-meteo.com/>), CAMS (CC BY 4.0)",
    }
    weather_failed(cause) { ko: "⚠️ 날씨를 가져오지 못했어요 ({cause}).", en: "⚠️ The weather is not available ({cause})." }
    dust_failed(cause) { ko: "⚠️ 미세먼지는 가져오지 못했어요 ({cause}).", en: "⚠️ Fine dust is not available ({cause})." }
    weather_late(seconds) { ko: "{seconds}초 동안 응답이 없어요", en: "no answer within {seconds} s" }
    weather_empty() { ko: "예보가 비어 있어요", en: "the forecast was empty" }
    try_weather() { ko: "우리 집은 망원동이야. 내일 우산 필요해?", en: "We live in Mangwon-dong. Will it rain tomorrow?" }
    home_kept() { ko: "🏠 날씨를 볼 우리 집 위치 저장", en: "🏠 Kept the home's place for the weather" }
}
