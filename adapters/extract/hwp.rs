//! The paragraphs of a binary hwp file (format 5), those in tables and text boxes too.

use std::fs::File;
use std::io::{BufReader, Read};

use cfb::CompoundFile;
use flate2::read::DeflateDecoder;
use u1z_core::attachments::Unreadable;

use super::{UNPACKED_BYTES, damaged};

const FLAGS_AT: usize = 36;
const COMPRESSED: u32 = 1;
/// By a password, for distribution, by DRM, or by a certificate.
const LOCKED: u32 = 1 << 1 | 1 << 2 | 1 << 4 | 1 << 8 | 1 << 10;
const PARAGRAPH_TEXT: u32 = 67;
/// A record with this size has its real size in the next four bytes.
const LONG: u32 = 0xfff;

pub fn text(file: File) -> Result<String, Unreadable> {
    let mut storage = CompoundFile::open(BufReader::new(file)).map_err(damaged)?;
    let mut header = [0; FLAGS_AT + 4];
    storage.open_stream("FileHeader").and_then(|mut stream| stream.read_exact(&mut header)).map_err(damaged)?;
    let flags = take_number(&mut &header[FLAGS_AT..])?;
    if flags & LOCKED != 0 || !storage.is_stream("BodyText/Section0") {
        return Err(Unreadable::Damaged);
    }
    let mut records = Vec::new();
    for stream in (0..).map_while(|section| storage.open_stream(format!("BodyText/Section{section}")).ok()) {
        let stream: Box<dyn Read> =
            if flags & COMPRESSED == 0 { Box::new(stream) } else { Box::new(DeflateDecoder::new(stream)) };
        stream.take(UNPACKED_BYTES + 1).read_to_end(&mut records).map_err(damaged)?;
        if records.len() as u64 > UNPACKED_BYTES {
            return Err(Unreadable::TooLarge);
        }
    }
    paragraphs(&records)
}

fn paragraphs(mut records: &[u8]) -> Result<String, Unreadable> {
    let mut text = Vec::new();
    while !records.is_empty() {
        // Ten bits of tag, ten of depth and twelve of size.
        let header = take_number(&mut records)?;
        let size = if header >> 20 == LONG { take_number(&mut records)? } else { header >> 20 };
        let body = records.split_off(..size as usize).ok_or(Unreadable::Damaged)?;
        if header & 0x3ff == PARAGRAPH_TEXT {
            write_paragraph(body, &mut text);
        }
    }
    Ok(String::from_utf16_lossy(&text))
}

fn write_paragraph(body: &[u8], text: &mut Vec<u16>) {
    let mut units = body.as_chunks().0.iter().copied().map(u16::from_le_bytes);
    while let Some(unit) = units.next() {
        text.extend(match unit {
            10 | 13 => Some(b'\n'.into()),
            9 | 30 | 31 => Some(b' '.into()),
            24 => Some(b'-'.into()),
            0..32 => None,
            _ => Some(unit),
        });
        // Such a control, for a tab, table or picture, takes eight units.
        if matches!(unit, 1..=9 | 11 | 12 | 14..=23) {
            units.nth(6);
        }
    }
}

fn take_number(bytes: &mut &[u8]) -> Result<u32, Unreadable> {
    let mut number = [0; 4];
    bytes.read_exact(&mut number).map_err(damaged)?;
    Ok(u32::from_le_bytes(number))
}
