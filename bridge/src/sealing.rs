//! The age file format, for backups.

use std::io::{Read, Write};
use std::{iter, slice};

use age::secrecy::SecretString;
use age::{Decryptor, Encryptor, Identity, Recipient, scrypt, x25519};
use bech32::{Bech32, Hrp};

use crate::{Bytes, bytes, owned, text};

/// What stock age accepts: four gigabytes of memory.
const MOST_WORK: u8 = 22;

fn seal<'a>(recipients: impl Iterator<Item = &'a dyn Recipient>, plain: &[u8]) -> Option<Vec<u8>> {
    let room = Vec::with_capacity(plain.len() + plain.len() / 1024 + 1024);
    let encryptor = Encryptor::with_recipients(recipients).ok()?;
    let mut stream = encryptor.wrap_output(room).ok()?;
    stream.write_all(plain).ok()?;
    stream.finish().ok()
}

fn open(identity: &dyn Identity, sealed: &[u8]) -> Option<Vec<u8>> {
    let decryptor = Decryptor::new_buffered(sealed).ok()?;
    let mut stream = decryptor.decrypt(iter::once(identity)).ok()?;
    let mut plain = Vec::with_capacity(sealed.len());
    stream.read_to_end(&mut plain).ok()?;
    Some(plain)
}

#[unsafe(no_mangle)]
pub extern "C" fn ks_age_identity(seed: &[u8; 32]) -> *mut Vec<u8> {
    owned(|| {
        let prefix = Hrp::parse("age-secret-key-").ok()?;
        Some(bech32::encode_upper::<Bech32>(prefix, seed).ok()?.into())
    })
}

/// # Safety
/// `identity` must be readable.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ks_age_recipient(identity: Bytes) -> *mut Vec<u8> {
    owned(|| {
        let identity: x25519::Identity = unsafe { text(&identity) }?.parse().ok()?;
        Some(identity.to_public().to_string().into())
    })
}

/// # Safety
/// `recipients` must point at `count` readable ranges, and `plain` must be readable.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ks_age_seal(
    recipients: *const Bytes,
    count: usize,
    plain: Bytes,
) -> *mut Vec<u8> {
    owned(|| {
        #[expect(deprecated, reason = "only age 1.3 and later open its successor")]
        let keys = unsafe { slice::from_raw_parts(recipients, count) }
            .iter()
            .map(|recipient| unsafe { text(recipient) }?.parse().ok())
            .collect::<Option<Vec<x25519::Recipient>>>()?;
        let plain = unsafe { bytes(plain.start, plain.length) };
        seal(keys.iter().map(|key| key as &dyn Recipient), plain)
    })
}

/// # Safety
/// Both ranges must be readable.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ks_age_open(identity: Bytes, sealed: Bytes) -> *mut Vec<u8> {
    owned(|| {
        let identity: x25519::Identity = unsafe { text(&identity) }?.parse().ok()?;
        open(&identity, unsafe { bytes(sealed.start, sealed.length) })
    })
}

/// # Safety
/// Both ranges must be readable.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ks_age_wrap(passphrase: Bytes, work: u8, plain: Bytes) -> *mut Vec<u8> {
    owned(|| {
        let mut key = scrypt::Recipient::new(SecretString::from(unsafe { text(&passphrase) }?));
        key.set_work_factor(work);
        let plain = unsafe { bytes(plain.start, plain.length) };
        seal(iter::once(&key as &dyn Recipient), plain)
    })
}

/// # Safety
/// Both ranges must be readable.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ks_age_unwrap(passphrase: Bytes, sealed: Bytes) -> *mut Vec<u8> {
    owned(|| {
        let mut key = scrypt::Identity::new(SecretString::from(unsafe { text(&passphrase) }?));
        key.set_max_work_factor(MOST_WORK);
        open(&key, unsafe { bytes(sealed.start, sealed.length) })
    })
}

/// # Safety
/// `buffer` must come from a `ks_` function.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ks_buffer_bytes(buffer: *const Vec<u8>) -> Bytes {
    let buffer = unsafe { &*buffer };
    Bytes {
        start: buffer.as_ptr(),
        length: buffer.len(),
    }
}

/// # Safety
/// `buffer` must come from a `ks_` function and not be used again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ks_buffer_free(buffer: *mut Vec<u8>) {
    drop(unsafe { Box::from_raw(buffer) });
}
