//! Reading a command's output in bounded memory.

use std::collections::VecDeque;
use std::io;
use std::os::fd::AsFd;

use tokio::io::{AsyncRead, AsyncReadExt};

const TAIL_BYTES: usize = 64 << 10;
/// Output past this is taken to be endless.
const MOST_BYTES: usize = 200 << 20;

/// The start and the end of a stream.
pub struct Capture {
    head: Vec<u8>,
    head_bytes: usize,
    tail: VecDeque<u8>,
    total: usize,
}

impl Capture {
    pub fn keeping(head_bytes: usize) -> Self {
        Self { head: Vec::new(), head_bytes, tail: VecDeque::new(), total: 0 }
    }

    /// Reads to the end. If it is dropped before, what it read is kept.
    ///
    /// # Errors
    /// The stream is endless.
    pub async fn fill(&mut self, mut stream: impl AsyncRead + Unpin) -> io::Result<()> {
        let mut buffer = Vec::with_capacity(TAIL_BYTES);
        while stream.read_buf(&mut buffer).await? > 0 {
            self.add(&buffer);
            buffer.clear();
            if self.total > MOST_BYTES {
                return Err(io::Error::other(format!("it printed over {} MB", MOST_BYTES >> 20)));
            }
        }
        Ok(())
    }

    /// Takes what is left in a pipe that doesn't block. bubblewrap keeps it open until the sandbox is taken apart.
    pub fn drain(&mut self, pipe: impl AsFd) {
        let mut buffer = [0; 4096];
        while let Ok(length @ 1..) = rustix::io::read(&pipe, &mut buffer) {
            self.add(&buffer[..length]);
        }
    }

    fn add(&mut self, bytes: &[u8]) {
        let (head, tail) = bytes.split_at(bytes.len().min(self.head_bytes - self.head.len()));
        self.head.extend(head);
        self.tail.extend(tail);
        self.tail.drain(..self.tail.len().saturating_sub(TAIL_BYTES));
        self.total += bytes.len();
    }

    pub fn into_text(mut self) -> String {
        let dropped = self.total - self.head.len() - self.tail.len();
        if dropped > 0 {
            self.head.extend(format!("\n[{dropped} bytes were not kept]\n").bytes());
        }
        self.head.extend(self.tail);
        String::from_utf8(self.head).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
    }
}
