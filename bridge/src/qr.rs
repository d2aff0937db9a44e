//! QR codes. `keepstone_qr.h` is the contract.

use qrcodegen::{QrCode, QrCodeEcc};

use crate::{Bytes, owned, text};

/// # Safety
/// `content` must be readable.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ks_qr_code(content: Bytes) -> *mut Vec<u8> {
    let content = unsafe { text(&content) };
    owned(|| {
        let code = QrCode::encode_text(content?, QrCodeEcc::Low).ok()?;
        let mut rows = Vec::new();
        for y in 0..code.size() {
            rows.extend((0..code.size()).map(|x| if code.get_module(x, y) { b'#' } else { b' ' }));
            rows.push(b'\n');
        }
        Some(rows)
    })
}
