#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "base/files.h"

struct KsTokenizer;

namespace keepstone {

using TokenIds = std::vector<std::uint32_t>;

/// A model's own tokenizer, run by Hugging Face's library. Safe to share between threads.
class Tokenizer {
 public:
  [[nodiscard]] static Result<Tokenizer> load(const Path& tokenizer_json);

  /// All of the text, without the tokens that open and close a sequence.
  [[nodiscard]] Result<TokenIds> encode(std::string_view text) const;

  [[nodiscard]] const TokenIds& opening() const { return opening_; }
  [[nodiscard]] const TokenIds& closing() const { return closing_; }

 private:
  [[nodiscard]] Result<TokenIds> encode(std::string_view text, bool framed) const;

  std::shared_ptr<KsTokenizer> tokenizer_;
  TokenIds opening_;
  TokenIds closing_;
};

}  // namespace keepstone
