#include "models/tokenizer.h"

#include <keepstone_bridge.h>

#include <algorithm>

namespace keepstone {

Result<Tokenizer> Tokenizer::load(const Path& tokenizer_json) {
  const std::string json = TRY(read_file(tokenizer_json));
  KsTokenizer* parsed = ks_tokenizer_new(json.data(), json.size());
  if (parsed == nullptr) {
    return fail(Errc::model_unavailable, "{} is not a tokenizer.", tokenizer_json.string());
  }
  Tokenizer tokenizer;
  tokenizer.tokenizer_.reset(parsed, ks_tokenizer_free);

  const TokenIds framed = TRY(tokenizer.encode("a", true));
  const TokenIds bare = TRY(tokenizer.encode("a", false));
  const auto inside = std::ranges::search(framed, bare);
  tokenizer.opening_.assign(framed.begin(), inside.begin());
  tokenizer.closing_.assign(inside.end(), framed.end());
  return tokenizer;
}

Result<TokenIds> Tokenizer::encode(std::string_view text) const { return encode(text, false); }

Result<TokenIds> Tokenizer::encode(std::string_view text, bool framed) const {
  TokenIds ids((text.size() / 2) + 8);
  for (;;) {
    const std::ptrdiff_t count = ks_tokenizer_encode(tokenizer_.get(), text.data(), text.size(),
                                                     framed, ids.data(), ids.size());
    if (count < 0) return fail(Errc::model_unavailable, "The model's tokenizer refused a text.");
    const bool fitted = count <= std::ssize(ids);
    ids.resize(static_cast<std::size_t>(count));
    if (fitted) return ids;
  }
}

}  // namespace keepstone
