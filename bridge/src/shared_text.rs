//! Yjs documents of plain text, in the v1 encoding, with offsets in UTF-16 as JavaScript has them.

use std::ptr;

use yrs::updates::decoder::Decode;
use yrs::updates::encoder::Encode;
use yrs::{
    ClientID, Doc, GetString, OffsetKind, Options, ReadTxn, StateVector, Text, Transact, Update,
};

use crate::{Bytes, bytes, guarded, owned, text};

#[unsafe(no_mangle)]
pub extern "C" fn ks_ydoc_new(client: u64) -> *mut Doc {
    guarded(|| {
        if client >> 53 != 0 {
            return None;
        }
        let mut options = Options::with_client_id(ClientID::new(client));
        options.offset_kind = OffsetKind::Utf16;
        Some(Box::into_raw(Box::new(Doc::with_options(options))))
    })
    .unwrap_or(ptr::null_mut())
}

/// # Safety
/// `doc` must come from `ks_ydoc_new` and not be used again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ks_ydoc_free(doc: *mut Doc) {
    guarded(|| {
        drop(unsafe { Box::from_raw(doc) });
        Some(())
    });
}

/// # Safety
/// `name` must be readable.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ks_ydoc_text(doc: &Doc, name: Bytes) -> *mut Vec<u8> {
    owned(|| {
        let shared = doc.get_or_insert_text(unsafe { text(&name) }?);
        Some(shared.get_string(&doc.try_transact().ok()?).into())
    })
}

/// # Safety
/// `name` and `inserted` must be readable.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ks_ydoc_splice(
    doc: &Doc,
    name: Bytes,
    at: u32,
    removed: u32,
    inserted: Bytes,
) -> bool {
    guarded(|| {
        let shared = doc.get_or_insert_text(unsafe { text(&name) }?);
        let inserted = unsafe { text(&inserted) }?;
        let length = u32::try_from(inserted.encode_utf16().count()).ok()?;
        let mut change = doc.try_transact_mut().ok()?;
        if at.checked_add(removed)? > shared.len(&change) {
            return None;
        }
        shared.insert(&mut change, at, inserted);
        if removed > 0 {
            shared.remove_range(&mut change, at.checked_add(length)?, removed);
        }
        Some(())
    })
    .is_some()
}

#[unsafe(no_mangle)]
pub extern "C" fn ks_ydoc_state_vector(doc: &Doc) -> *mut Vec<u8> {
    owned(|| Some(doc.try_transact().ok()?.state_vector().encode_v1()))
}

/// # Safety
/// `state_vector` must be readable.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ks_ydoc_update_since(doc: &Doc, state_vector: Bytes) -> *mut Vec<u8> {
    let known = unsafe { bytes(state_vector.start, state_vector.length) };
    owned(|| {
        let known = StateVector::decode_v1(known).ok()?;
        Some(doc.try_transact().ok()?.encode_state_as_update_v1(&known))
    })
}

/// # Safety
/// `update` must be readable.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ks_ydoc_apply(doc: &Doc, update: Bytes) -> i32 {
    let update = unsafe { bytes(update.start, update.length) };
    guarded(|| {
        let update = Update::decode_v1(update).ok()?;
        let mut change = doc.try_transact_mut().ok()?;
        change.apply_update(update).ok()?;
        let is_news = !change.insert_set().is_empty()
            || !change.delete_set().is_empty()
            || change.has_missing_updates();
        Some(i32::from(is_news))
    })
    .unwrap_or(-1)
}
