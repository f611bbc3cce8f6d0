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
}
