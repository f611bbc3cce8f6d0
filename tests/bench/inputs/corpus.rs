//! Documents with a large vocabulary, whose words are as common as Zipf's law has them.

use fastrand::Rng;

const VOCABULARY: usize = 60_000;
const SYLLABLES: u32 = 1200;
const ENDINGS: [&str; 10] = [" ", " ", " ", " ", "이 ", "를 ", "은 ", "으로 ", "에게 ", "입니다.\n"];

pub struct Corpus {
    words: Vec<String>,
    random: Rng,
}

impl Corpus {
    pub fn new() -> Self {
        let mut random = Rng::with_seed(2027);
        let word = |rank: usize| match rank % 5 {
            4 => (0..random.u8(4..10)).map(|_| random.lowercase()).collect(),
            _ => {
                (0..random.u8(2..5)).filter_map(|_| char::from_u32('가' as u32 + 9 * random.u32(..SYLLABLES))).collect()
            }
        };
        Self { words: (0..=VOCABULARY).map(word).collect(), random }
    }

    /// The commonest has rank 1.
    pub fn word(&self, rank: usize) -> &str {
        &self.words[rank]
    }

    /// Of 5 KB on average.
    pub fn document(&mut self) -> String {
        let (mut text, bytes) = (String::new(), self.random.usize(500..9500));
        while text.len() < bytes {
            text += &self.words[(VOCABULARY as f64).powf(self.random.f64()) as usize];
            text += ENDINGS[self.random.usize(..ENDINGS.len())];
        }
        text
    }
}
