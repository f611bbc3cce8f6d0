//! Words of conversations and their delivery.

words! {
    cannot_post(address, cause) {
        ko: "{address}에 글을 올리지 못했어요: {cause}\n채널 권한(메시지 보내기)이나 DM 허용 설정을 확인해 주세요.",
        en: "I could not post to {address}: {cause}\nPlease check my Send Messages permission there, or that DMs are allowed.",
    }
    rerouted(address) {
        ko: "-# {address}에 보낼 수 없어서 여기로 보내요.",
        en: "-# I could not post to {address}, so this comes here.",
    }
}
