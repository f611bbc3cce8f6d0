//! Why something failed, for a member. Systems and services give their causes in English.

use std::fmt::Display;

use super::Words;

/// Phrases of the operating system, SQLite and HTTP, in lower case, with what they mean in Korean. The first wins.
const CAUSES: [(&[&str], &str); 14] = [
    (&["pass init"], "비밀번호 보관함이 아직 없어요. 관리자가 `u1z init`이나 `pass init`으로 만들어야 해요"),
    (&["store is locked"], "비밀번호 보관함이 잠겨 있어요. 관리자가 `u1z doctor`로 고치는 법을 볼 수 있어요"),
    (&["no space left", "disk is full", "disk quota exceeded"], "저장 공간이 가득 찼어요"),
    (&["read-only", "readonly"], "저장 장치에 쓸 수 없어요"),
    (&["image is malformed", "not a database", "damaged"], "저장된 데이터가 손상됐어요"),
    (&["i/o error", "input/output error"], "저장 장치에 오류가 났어요"),
    (&["is locked"], "다른 작업이 데이터를 쓰고 있어요"),
    (&["not utf-8"], "파일이 UTF-8로 저장되어 있지 않아요"),
    (&["permission denied", "missing access", "missing permissions", "403"], "권한이 없어요"),
    (&["no such file", "not found", "unknown channel", "404"], "찾을 수 없어요"),
    (&["401", "unauthorized"], "로그인 정보가 맞지 않아요"),
    (&["timed out", "in time"], "응답이 너무 늦어요"),
    (&["connect", "lookup", "dns", "unreachable", "network"], "네트워크에 연결할 수 없어요"),
    (&["500", "502", "503", "504", "overloaded"], "상대 서버에 문제가 있어요"),
];
const UNKNOWN: &str = "자세한 원인은 관리자가 로그에서 볼 수 있어요";

impl Words {
    /// `cause` in this language. Where that loses its details, the log gets them.
    pub fn cause(self, cause: impl Display) -> String {
        let cause = cause.to_string();
        // u1z's own Korean sentences end in 요.
        if self == Self::English || cause.trim_end_matches('.').ends_with('요') {
            return cause;
        }
        tracing::info!("a member was told of this: {cause}");
        let lower = cause.to_lowercase();
        let known = CAUSES.iter().find(|(phrases, _)| phrases.iter().any(|phrase| mentions(&lower, phrase)));
        known.map_or(UNKNOWN, |(_, korean)| korean).into()
    }
}

/// A status code counts only as a whole number, since ports and ids hold such digits too.
fn mentions(cause: &str, phrase: &str) -> bool {
    match phrase.bytes().all(|byte| byte.is_ascii_digit()) {
        true => cause.split(|letter: char| !letter.is_ascii_alphanumeric()).any(|word| word == phrase),
        false => cause.contains(phrase),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_korean_member_reads_no_english_and_no_path() {
        let full = "cannot write /var/lib/u1z/u1z.db: database or disk is full";
        assert_eq!(Words::Korean.cause(full), "저장 공간이 가득 찼어요");
        assert_eq!(Words::Korean.cause("Connection refused (os error 111)"), "네트워크에 연결할 수 없어요");
        assert_eq!(Words::Korean.cause("cannot frobnicate 일기.txt"), UNKNOWN);
        assert_eq!(Words::Korean.cause("예산을 다 썼어요."), "예산을 다 썼어요.");
        assert_eq!(Words::English.cause(full), full);
    }

    #[test]
    fn a_cause_is_not_taken_for_one_that_looks_like_it() {
        assert_eq!(Words::Korean.cause("http://pi:40412: connection refused"), "네트워크에 연결할 수 없어요");
        assert_eq!(Words::Korean.cause("HTTP 404"), "찾을 수 없어요");
        assert_eq!(Words::Korean.cause("400 malformed request"), UNKNOWN);
        assert_eq!(Words::Korean.cause("Quota exceeded for metric"), UNKNOWN);
    }
}
