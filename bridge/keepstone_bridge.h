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

/// Replaces a lower-case word by its Snowball English stem and returns the new length.
std::ptrdiff_t ks_stem_english(char* word, std::size_t length);
}
