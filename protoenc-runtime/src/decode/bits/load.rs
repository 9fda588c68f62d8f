//! Up to eight bytes as a number, by loads that overlap. They need no call where the length is not a constant.

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn big_endian(bytes: &[u8]) -> u64 {
    let len = bytes.len();
    match (bytes.first_chunk(), bytes.last_chunk()) {
        (Some(first), Some(last)) => {
            u64::from(u32::from_be_bytes(*first)) << (8 * (len - 4)) | u64::from(u32::from_be_bytes(*last))
        }
        _ if len == 0 => 0,
        _ => {
            let from_end = |index: usize| u64::from(bytes[len - 1 - index]) << (8 * index);
            from_end(len - 1) | from_end(len / 2) | from_end(0)
        }
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn little_endian(bytes: &[u8]) -> u64 {
    let len = bytes.len();
    match (bytes.first_chunk(), bytes.last_chunk()) {
        (Some(first), Some(last)) => {
            u64::from(u32::from_le_bytes(*first)) | u64::from(u32::from_le_bytes(*last)) << (8 * (len - 4))
        }
        _ if len == 0 => 0,
        _ => {
            let at = |index: usize| u64::from(bytes[index]) << (8 * index);
            at(0) | at(len / 2) | at(len - 1)
        }
    }
}
