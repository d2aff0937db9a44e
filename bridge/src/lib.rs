//! C entry points to Rust-only libraries. `keepstone_bridge.h` is the contract.

mod pairing;
mod qr;
mod sealing;
mod shared_text;

use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;
use std::{ptr, slice, str};

use hmac::{Hmac, Mac};
use regex::bytes::{Regex, RegexBuilder};
use rust_stemmers::{Algorithm, Stemmer};
use sha2::{Digest, Sha256};
use tokenizers::Tokenizer;

/// Turns a panic into `None`. Its message is not printed, because it may quote the text.
fn guarded<T>(work: impl FnOnce() -> Option<T>) -> Option<T> {
    static SILENCE: Once = Once::new();
    SILENCE.call_once(|| panic::set_hook(Box::new(|_| {})));
    panic::catch_unwind(AssertUnwindSafe(work)).ok().flatten()
}

/// # Safety
/// `start` must point at `length` readable bytes, unless `length` is zero.
unsafe fn bytes<'a>(start: *const u8, length: usize) -> &'a [u8] {
    if length == 0 {
        &[]
    } else {
        unsafe { slice::from_raw_parts(start, length) }
    }
}

fn owned(work: impl FnOnce() -> Option<Vec<u8>>) -> *mut Vec<u8> {
    guarded(work).map_or(ptr::null_mut(), |made| Box::into_raw(Box::new(made)))
}

/// # Safety
/// `range` must be readable.
unsafe fn text<'a>(range: &Bytes) -> Option<&'a str> {
    str::from_utf8(unsafe { bytes(range.start, range.length) }).ok()
}

/// # Safety
/// `json` must point at `length` readable bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ks_tokenizer_new(json: *const u8, length: usize) -> *mut Tokenizer {
    let json = unsafe { bytes(json, length) };
    guarded(|| {
        let mut tokenizer = Tokenizer::from_bytes(json).ok()?;
        tokenizer.with_padding(None).with_truncation(None).ok()?;
        // A message that spells "[SEP]" is text, not a control token.
        tokenizer.set_encode_special_tokens(true);
        Some(Box::into_raw(Box::new(tokenizer)))
    })
    .unwrap_or(ptr::null_mut())
}

/// # Safety
/// `tokenizer` must come from `ks_tokenizer_new` and not be used again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ks_tokenizer_free(tokenizer: *mut Tokenizer) {
    drop(unsafe { Box::from_raw(tokenizer) });
}

/// # Safety
/// `text` must point at `length` readable bytes, and `ids` at `capacity` writable ids.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ks_tokenizer_encode(
    tokenizer: &Tokenizer,
    text: *const u8,
    length: usize,
    add_special_tokens: bool,
    ids: *mut u32,
    capacity: usize,
) -> isize {
    let text = unsafe { bytes(text, length) };
    guarded(|| {
        let text = str::from_utf8(text).ok()?;
        let encoding = tokenizer.encode_fast(text, add_special_tokens).ok()?;
        let found = encoding.get_ids();
        unsafe { ptr::copy_nonoverlapping(found.as_ptr(), ids, found.len().min(capacity)) };
        isize::try_from(found.len()).ok()
    })
    .unwrap_or(-1)
}

/// # Safety
/// `word` must point at `length` writable bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ks_stem_english(word: *mut u8, length: usize) -> isize {
    guarded(|| {
        let text = str::from_utf8(unsafe { bytes(word, length) }).ok()?;
        let stem = Stemmer::create(Algorithm::English).stem(text).into_owned();
        if stem.len() > length {
            return None;
        }
        unsafe { ptr::copy_nonoverlapping(stem.as_ptr(), word, stem.len()) };
        isize::try_from(stem.len()).ok()
    })
    .unwrap_or(-1)
}

#[repr(C)]
pub struct Match {
    begin: usize,
    end: usize,
    whole_end: usize,
}

/// # Safety
/// `pattern` must point at `length` readable bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ks_regex_new(pattern: *const u8, length: usize) -> *mut Regex {
    guarded(|| {
        let pattern = str::from_utf8(unsafe { bytes(pattern, length) }).ok()?;
        let regex = RegexBuilder::new(pattern).unicode(false).build().ok()?;
        Some(Box::into_raw(Box::new(regex)))
    })
    .unwrap_or(ptr::null_mut())
}

/// # Safety
/// `regex` must come from `ks_regex_new` and not be used again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ks_regex_free(regex: *mut Regex) {
    drop(unsafe { Box::from_raw(regex) });
}

/// # Safety
/// `text` must point at `length` readable bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ks_regex_find(
    regex: &Regex,
    text: *const u8,
    length: usize,
    from: usize,
    found: &mut Match,
) -> bool {
    let text = unsafe { bytes(text, length) };
    guarded(|| {
        // Most texts hold no match, and finding that out allocates nothing.
        let whole = regex.find_at(text, from)?;
        let groups = regex.captures_at(text, whole.start())?;
        let part = groups.iter().skip(1).flatten().next().unwrap_or(whole);
        *found = Match {
            begin: part.start(),
            end: part.end(),
            whole_end: whole.end(),
        };
        Some(())
    })
    .is_some()
}

#[repr(C)]
pub struct Bytes {
    start: *const u8,
    length: usize,
}

/// # Safety
/// `parts` must point at `count` readable ranges, and `hash` at 32 writable bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ks_sha256(parts: *const Bytes, count: usize, hash: &mut [u8; 32]) {
    let mut state = Sha256::new();
    for part in unsafe { slice::from_raw_parts(parts, count) } {
        state.update(unsafe { bytes(part.start, part.length) });
    }
    *hash = state.finalize().into();
}

/// # Safety
/// `key` and `message` must be readable, and `hash` must point at 32 writable bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ks_hmac_sha256(key: Bytes, message: Bytes, hash: &mut [u8; 32]) -> bool {
    let Ok(mut state) = Hmac::<Sha256>::new_from_slice(unsafe { bytes(key.start, key.length) })
    else {
        return false;
    };
    state.update(unsafe { bytes(message.start, message.length) });
    *hash = state.finalize().into_bytes().into();
    true
}
