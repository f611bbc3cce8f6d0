//! Words of changed files, backups and failing disks.

words! {
    files_new(files) { ko: "📄 새 파일: {files}", en: "📄 New: {files}" }
    files_rewritten(files) { ko: "✏️ 고친 파일: {files}", en: "✏️ Changed: {files}" }
    files_moved(files) { ko: "📁 옮김: {files}", en: "📁 Moved: {files}" }
    files_trashed(files) { ko: "🗑️ 휴지통으로: {files}", en: "🗑️ To the trash: {files}" }
    folders_made(folders) { ko: "📁 새 폴더: {folders}", en: "📁 New folder: {folders}" }
    folders_removed(folders) { ko: "🗑️ 지운 폴더: {folders}", en: "🗑️ Folder removed: {folders}" }
    files_counted(count) { ko: "{count}개", en: "{count}" }
    files_and_more(files, count) { ko: "{files} 외 {count}개", en: "{files} and {count} more" }
    gone_from_trash() { ko: "예전 파일이 휴지통에 없어요", en: "the old file is no longer in the trash" }
    files_out_of_reach(cause) { ko: "파일을 옮길 수 없어요: {cause}", en: "the files cannot be moved: {cause}" }

    backup_history_shortened(kept, asked) {
        ko: "백업이 config.toml의 limit_mb를 넘어서, {asked}일치 대신 {kept}일치만 남겼어요. limit_mb를 늘리거나 지워 주세요.",
        en: "To stay within limit_mb in config.toml, only {kept} of the {asked} nightly backups are kept. Raise it, or remove it.",
    }
    backup_damaged(folder) {
        ko: "{folder}의 백업이 손상됐어요. 디스크를 점검하고 그 폴더의 이름을 바꿔 주세요. 다음 밤부터 새로 백업해요.",
        en: "The backups in {folder} are damaged. Check the disk and rename that folder; the next night then starts afresh.",
    }
    backup_line(number, night, home) { ko: "{number}번: {night}, 홈 {home}", en: "{number}: {night}, of the home {home}" }
    incomplete_backup_line(number, night, home) {
        ko: "{number}번: {night}, 홈 {home}, 빠진 파일 있음",
        en: "{number}: {night}, of the home {home}, lacking files",
    }
    database_restored(aside) {
        ko: "데이터베이스를 복원했어요. 파일과 기억은 그대로이고, 손상된 것은 {aside}에 뒀어요. u1z를 다시 시작해 주세요.",
        en: "The database is restored. Files and memory are untouched, and the damaged one is in {aside}. Start u1z again.",
    }
    backups_are_off() {
        ko: "밤마다 하는 백업이 꺼져 있어요 (config.toml의 keep = 0).",
        en: "Nightly backups are off (keep = 0 in config.toml).",
    }
    backups_share_the_card(folder) {
        ko: "백업({folder})이 홈과 같은 디스크에만 있어서, 카드가 고장 나면 함께 사라져요. `u1z init`에서 USB 디스크로 옮겨 주세요.",
        en: "The only backups ({folder}) share a disk with the home, and would die with the card; send them to a USB disk in `u1z init`.",
    }
    backups_are_elsewhere(folder) { ko: "다른 디스크에 있어요: {folder}", en: "On another disk: {folder}" }
    folder_has_no_backup(folder) {
        ko: "가족 폴더 {folder}는 홈 밖에 있어서 백업되지 않아요. 따로 복사해 두세요.",
        en: "The shared folder {folder} is outside the home and has no backup; keep a copy of it yourself.",
    }

    storage_fault(cause) {
        ko: "⚠️ 지금 아무것도 저장할 수 없어요. 알림은 계속 보내지만, 메시지에는 고쳐진 뒤에 답할 수 있어요.\n{cause}",
        en: "⚠️ I cannot store anything just now. Reminders still go out, but messages wait until this is mended.\n{cause}",
    }
    database_damaged(command) {
        ko: "⚠️ 데이터베이스가 손상돼서 시작하지 못했어요. 파일과 백업은 그대로예요. Pi에서 아래 명령으로 마지막 백업의 데이터베이스를 복원한 뒤 다시 시작해 주세요.\n```\n{command}\n```",
        en: "⚠️ I cannot start: the database is damaged. Files and backups are untouched. On the Pi, restore the last backup's database with this, and start me again.\n```\n{command}\n```",
    }
}
