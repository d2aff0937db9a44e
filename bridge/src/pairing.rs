//! SPAKE2, which turns a short code that two devices share into a strong key.

use std::ptr;

use spake2::{Ed25519Group, Identity, Password, Spake2};

use crate::{Bytes, bytes, guarded};

/// Empty once it has been finished.
type Pake = Option<Spake2<Ed25519Group>>;

/// # Safety
/// `code` must be readable.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ks_pake_begin(
    dials: bool,
    code: Bytes,
    message: &mut [u8; 33],
) -> *mut Pake {
    let code = Password::new(unsafe { bytes(code.start, code.length) });
    guarded(|| {
        let start = if dials {
            Spake2::start_a
        } else {
            Spake2::start_b
        };
        let (state, sent) = start(
            &code,
            &Identity::new(b"dialler"),
            &Identity::new(b"listener"),
        );
        *message = sent.try_into().ok()?;
        Some(Box::into_raw(Box::new(Some(state))))
    })
    .unwrap_or(ptr::null_mut())
}

/// # Safety
/// `message` must be readable.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ks_pake_finish(
    pake: &mut Pake,
    message: Bytes,
    key: &mut [u8; 32],
) -> bool {
    let message = unsafe { bytes(message.start, message.length) };
    guarded(|| {
        *key = pake.take()?.finish(message).ok()?.try_into().ok()?;
        Some(())
    })
    .is_some()
}

/// # Safety
/// `pake` must come from `ks_pake_begin`, and not be used again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ks_pake_free(pake: *mut Pake) {
    if !pake.is_null() {
        drop(unsafe { Box::from_raw(pake) });
    }
}
