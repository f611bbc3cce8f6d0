//! Little-endian numbers in the records of binary formats.

use u1z_core::attachments::Unreadable;

pub fn u16_at(record: &[u8], at: usize) -> Result<u16, Unreadable> {
    array_at(record, at).map(u16::from_le_bytes)
}

pub fn u32_at(record: &[u8], at: usize) -> Result<u32, Unreadable> {
    array_at(record, at).map(u32::from_le_bytes)
}

/// Removes the first `count` bytes, and gives them.
pub fn take<'a>(bytes: &mut &'a [u8], count: usize) -> Result<&'a [u8], Unreadable> {
    bytes.split_off(..count).ok_or(Unreadable::Damaged)
}

fn array_at<const N: usize>(record: &[u8], at: usize) -> Result<[u8; N], Unreadable> {
    record.get(at..).and_then(<[u8]>::first_chunk).copied().ok_or(Unreadable::Damaged)
}
