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
    remembered(fact) { ko: "기억했어요: {fact}", en: "Remembered: {fact}" }
    remembered_for_all(fact) { ko: "가족 공통 기억에 넣었어요: {fact}", en: "Remembered for the household: {fact}" }
    remembered_already(fact) { ko: "이미 기억하고 있어요: {fact}", en: "Remembered already: {fact}" }
    replaced(old, new) { ko: "기억을 바꿨어요: {old} → {new}", en: "Changed in memory: {old} → {new}" }
    replaced_for_all(old, new) {
        ko: "가족 공통 기억을 바꿨어요: {old} → {new}",
        en: "Changed in the household's memory: {old} → {new}",
    }
    old_and_new_fact(old, new) { ko: "지금: {old}\n바꾼 뒤: {new}", en: "Now: {old}\nAfter: {new}" }
    household_memory_is_full(size, limit) {
        ko: "가족 공통 기억(MEMORY.txt)이 {size} KB로 한도 {limit} KB를 넘어서 더는 적지 않아요. 모든 대화가 이 파일을 읽어서 클수록 비용이 늘어요.\n관리 페이지에서 필요 없는 줄을 지우거나, config.toml의 [memory] limit_kb를 늘려 주세요.",
        en: "The household's memory (MEMORY.txt) is {size} KB, over its limit of {limit} KB, so I add nothing more to it. Every conversation reads it, and pays for its size.\nDelete lines on the admin page, or raise limit_kb under [memory] in config.toml.",
    }
    found_in_memory() { ko: "기억에서:", en: "In memory:" }
    found_in_conversations() { ko: "대화에서:", en: "In conversations:" }
    private_lines_go_too() {
        ko: "부탁한 대화방의 기억과 지난 대화에서 같은 내용을 지워요. 따로 나눈 대화라서 그 줄들은 보여 드리지 않아요.",
        en: "It is erased from the memory and the past of the chat where this was asked. That chat is private, so its lines are not shown.",
    }
    repeats_go_too() {
        ko: "지난 대화에서 같은 내용이 나온 줄과 그에 대한 제 답도 지워요.",
        en: "Lines of past conversations that repeat this go too, with my answers to them.",
    }
    forgotten() { ko: "말씀하신 내용을 잊었어요.", en: "I have forgotten it." }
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
