#pragma once

#include <cstddef>
#include <cstdint>

// Text is UTF-8 and need not end in NUL. No function unwinds: failure is null or -1.
extern "C" {

struct KsTokenizer;

/// Parses a `tokenizer.json`, with its padding and truncation turned off.
KsTokenizer* ks_tokenizer_new(const char* json, std::size_t length);
void ks_tokenizer_free(KsTokenizer* tokenizer);

/// Writes up to `capacity` ids and returns how many the text has. Safe to call from many threads.
std::ptrdiff_t ks_tokenizer_encode(const KsTokenizer* tokenizer, const char* text,
                                   std::size_t length, bool add_special_tokens, std::uint32_t* ids,
                                   std::size_t capacity);

struct KsRegex;

struct KsMatch {
  /// Of the first capturing group that took part, or else of the whole match.
  std::size_t begin;
  std::size_t end;
  std::size_t whole_end;
};

/// Compiles a pattern that matches bytes, with Unicode classes off unless it asks for them.
KsRegex* ks_regex_new(const char* pattern, std::size_t length);
void ks_regex_free(KsRegex* regex);

/// Finds the first match at or after `from`. Safe to call from many threads.
bool ks_regex_find(const KsRegex* regex, const char* text, std::size_t length, std::size_t from,
                   KsMatch* match);

struct KsBytes {
  const char* start;
  std::size_t length;
};

/// Each writes 32 bytes to `hash`.
void ks_sha256(const KsBytes* parts, std::size_t count, std::uint8_t* hash);
bool ks_hmac_sha256(KsBytes key, KsBytes message, std::uint8_t* hash);

/// Bytes that the caller must free.
struct KsBuffer;
KsBytes ks_buffer_bytes(const KsBuffer* buffer);
void ks_buffer_free(KsBuffer* buffer);

/// Keys of the age format are in their text form. `seed` is 32 bytes.
KsBuffer* ks_age_identity(const std::uint8_t* seed);
KsBuffer* ks_age_recipient(KsBytes identity);
KsBuffer* ks_age_seal(const KsBytes* recipients, std::size_t count, KsBytes plain);
KsBuffer* ks_age_open(KsBytes identity, KsBytes sealed);
/// With scrypt, of 2 to the power `work` rounds.
KsBuffer* ks_age_wrap(KsBytes passphrase, std::uint8_t work, KsBytes plain);
KsBuffer* ks_age_unwrap(KsBytes passphrase, KsBytes sealed);

struct KsPake;

/// One end of a SPAKE2 exchange. Writes the 33 bytes to send to `message`.
KsPake* ks_pake_begin(bool dials, KsBytes code, std::uint8_t* message);
/// Writes 32 bytes to `key`, which are the other end's only if it had the same code. Works once.
bool ks_pake_finish(KsPake* pake, KsBytes message, std::uint8_t* key);
void ks_pake_free(KsPake* pake);

/// Replaces a lower-case word by its Snowball English stem and returns the new length.
std::ptrdiff_t ks_stem_english(char* word, std::size_t length);
}
