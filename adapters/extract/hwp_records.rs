//! The streams of a binary hwp file (format 5), unpacked into their records.

use std::io::{Read, Seek};

use aes::Aes128;
use aes::cipher::{BlockCipherDecrypt, KeyInit};
use cfb::CompoundFile;
use flate2::read::DeflateDecoder;
use u1z_core::attachments::Unreadable;

use super::bytes::{take, u32_at};
use super::{UNPACKED_BYTES, damaged};

const FLAGS_AT: usize = 36;
const COMPRESSED: u32 = 1;
/// 배포용: anyone may view it, with no password, but not edit it.
const FOR_DISTRIBUTION: u32 = 1 << 2;
/// By a password, by DRM, or by a certificate.
const LOCKED: u32 = 1 << 1 | 1 << 4 | 1 << 8 | 1 << 10;
/// A record with this size has its real size in the next four bytes.
const LONG: u32 = 0xfff;

pub struct Streams {
    /// Fonts, shapes and styles.
    pub info: Vec<u8>,
    /// All sections, one after another.
    pub body: Vec<u8>,
}

#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub tag: u32,
    /// What belongs to a record follows it, one level deeper.
    pub level: u32,
    pub body: &'a [u8],
}

pub fn streams(storage: &mut CompoundFile<impl Read + Seek>) -> Result<Streams, Unreadable> {
    let flags = u32_at(&read(storage, "FileHeader")?.unwrap_or_default(), FLAGS_AT)?;
    if flags & LOCKED != 0 {
        return Err(Unreadable::Locked);
    }
    let unpack = |packed: &[u8], records: &mut Vec<u8>| {
        let stream: Box<dyn Read + '_> =
            if flags & COMPRESSED == 0 { Box::new(packed) } else { Box::new(DeflateDecoder::new(packed)) };
        stream.take(UNPACKED_BYTES + 1).read_to_end(records).map_err(damaged)?;
        if records.len() as u64 > UNPACKED_BYTES { Err(Unreadable::TooLarge) } else { Ok(()) }
    };
    let (mut info, mut body) = (Vec::new(), Vec::new());
    if let Some(packed) = read(storage, "DocInfo")? {
        unpack(&packed, &mut info)?;
    }
    let is_for_distribution = flags & FOR_DISTRIBUTION != 0;
    let folder = if is_for_distribution { "ViewText" } else { "BodyText" };
    for section in 0.. {
        match read(storage, &format!("{folder}/Section{section}"))? {
            Some(packed) if is_for_distribution => unpack(&unscramble(&packed)?, &mut body)?,
            Some(packed) => unpack(&packed, &mut body)?,
            None if section == 0 => return Err(Unreadable::Damaged),
            None => break,
        }
    }
    Ok(Streams { info, body })
}

pub fn records(mut stream: &[u8]) -> Result<Vec<Record<'_>>, Unreadable> {
    let mut records = Vec::new();
    while !stream.is_empty() {
        // Ten bits of tag, ten of level and twelve of size.
        let header = u32_at(take(&mut stream, 4)?, 0)?;
        let size = if header >> 20 == LONG { u32_at(take(&mut stream, 4)?, 0)? } else { header >> 20 };
        records.push(Record {
            tag: header & 0x3ff,
            level: header >> 10 & 0x3ff,
            body: take(&mut stream, size as usize)?,
        });
    }
    Ok(records)
}

fn read(storage: &mut CompoundFile<impl Read + Seek>, name: &str) -> Result<Option<Vec<u8>>, Unreadable> {
    let Ok(mut stream) = storage.open_stream(name) else { return Ok(None) };
    let mut bytes = Vec::new();
    stream.read_to_end(&mut bytes).map_err(damaged)?;
    Ok(Some(bytes))
}

/// A section for distribution is in AES. Its first record holds the key, masked by runs of Visual C's `rand`.
fn unscramble(mut section: &[u8]) -> Result<Vec<u8>, Unreadable> {
    const KEY_RECORD_BYTES: usize = 256;
    take(&mut section, 4)?;
    let masked = take(&mut section, KEY_RECORD_BYTES)?;
    let mut state = u32_at(masked, 0)?;
    let mut random = || {
        state = state.wrapping_mul(214_013).wrapping_add(2_531_011);
        (state >> 16) as u8
    };
    let mask = std::iter::repeat_with(|| std::iter::repeat_n(random(), usize::from(random() & 0xf) + 1)).flatten();
    let unmasked = masked.iter().zip(mask).map(|(byte, mask)| byte ^ mask);
    let key: Vec<u8> = unmasked.skip(4 + usize::from(masked[0] & 0xf)).take(16).collect();
    let cipher = Aes128::new_from_slice(&key).map_err(damaged)?;
    let decrypt = |bytes: &[u8; 16]| {
        let mut block = (*bytes).into();
        cipher.decrypt_block(&mut block);
        block
    };
    Ok(section.as_chunks().0.iter().flat_map(decrypt).collect())
}
