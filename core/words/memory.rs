//! Words of memory, the prompt and backups.

words! {
    broken_template(file, cause) {
        ko: "{file}의 템플릿이 잘못됐어요: {cause}\n파일을 고치거나, 지우고 다시 시작하면 기본값으로 돌아가요.",
        en: "The template {file} is broken: {cause}\nCorrect it, or delete it and restart to get the default.",
    }
    nothing_to_compress(limit) {
        ko: "{limit} KB를 넘는 기억이 없어서 줄일 것이 없어요.",
        en: "No memory is over {limit} KB, so there is nothing to compress.",
    }
    compressed(scope, before, after) {
        ko: "{scope}: {before} KB에서 {after} KB로 줄였어요. 원본은 archive/에 있어요.",
        en: "{scope}: compressed from {before} KB to {after} KB. The originals are in archive/.",
    }
    not_compressed(scope, cause) {
        ko: "{scope}: 다 줄이지 못했어요: {cause}\n잃은 기억은 없어요. 다시 실행하거나 light 모델과 COMPRESS.md를 확인해 주세요.",
        en: "{scope} is still too large: {cause}\nNothing is lost. Run it again, or check the light model and COMPRESS.md.",
    }
    memory_command() {
        ko: "여기서 기억하고 있는 것을 나에게만 보여 줘요",
        en: "Show me privately what is remembered here",
    }
    household_memory() { ko: "가족 공통 기억", en: "The household's memory" }
    own_memory() { ko: "여기서의 기억", en: "Memory of this place" }
    parent_memory() { ko: "상위 채널의 기억", en: "Memory of the parent channel" }
    nothing_remembered() {
        ko: "아직 기억하는 것이 없어요. “…라고 기억해 줘” 하고 말해 보세요.",
        en: "I remember nothing here yet. Try saying “remember that …”.",
    }
    how_to_forget() {
        ko: "-# 지우고 싶은 것은 “… 잊어 줘” 하고 말해 주세요.",
        en: "-# To erase something, say “forget …”.",
    }
    memory_is_attached() {
        ko: "-# 길어서 최근 것만 보여 드려요. 전체는 첨부 파일에 있어요.",
        en: "-# These are the latest notes. The attached file has them all.",
    }
    found_in_memory(count) { ko: "기억에서 {count}줄:", en: "In memory ({count}):" }
    found_in_conversations(count) {
        ko: "대화에서 {count}줄과 그에 대한 제 답:",
        en: "In conversations ({count}), with my answers to them:",
    }
    backed_up(file, files, megabytes) {
        ko: "{file}에 백업했어요 (파일 {files}개, {megabytes} MB). 키가 든 .u1z/.env는 빠져 있으니 따로 보관해 주세요.",
        en: "Backed up to {file} ({files} files, {megabytes} MB). The keys in .u1z/.env are not in it; keep them separately.",
    }
    backup_lacks(count) {
        ko: "읽을 수 없는 파일 {count}개는 백업에서 빠졌어요. `u1z backup 파일`을 실행하면 이름이 나오니, 권한을 확인해 주세요.",
        en: "The backup lacks {count} unreadable files. `u1z backup FILE` names them; please check their permissions.",
    }
    backup_failed(cause) {
        ko: "밤사이 백업을 만들지 못했어요: {cause}\n예전 백업은 그대로 있고, 내일 밤에 다시 해 볼게요.",
        en: "The nightly backup failed: {cause}\nEarlier backups are untouched, and I will try again tomorrow night.",
    }
    restored(home) {
        ko: "{home}에 복원했어요. 키는 백업에 없으니 .u1z/.env를 옮겨 오거나 `u1z init`으로 다시 넣어 주세요.",
        en: "Restored to {home}. A backup holds no keys: copy .u1z/.env over, or enter them with `u1z init`.",
    }
}
