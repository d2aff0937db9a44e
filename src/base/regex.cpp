#include "base/regex.h"

#include <keepstone_bridge.h>

#include "base/result.h"

namespace keepstone {

Regex::Regex(std::string_view pattern) {
  KsRegex* compiled = ks_regex_new(pattern.data(), pattern.size());
  invariant(compiled != nullptr);
  regex_.reset(compiled, ks_regex_free);
}

std::optional<ByteRange> Regex::find(std::string_view text) const {
  KsMatch match{};
  if (!ks_regex_find(regex_.get(), text.data(), text.size(), 0, &match)) return std::nullopt;
  return ByteRange{match.begin, match.end};
}

std::vector<ByteRange> Regex::find_all(std::string_view text) const {
  std::vector<ByteRange> found;
  KsMatch match{};
  for (std::size_t from = 0;
       from <= text.size() && ks_regex_find(regex_.get(), text.data(), text.size(), from, &match);
       from = std::max(match.whole_end, from + 1)) {
    found.push_back({match.begin, match.end});
  }
  return found;
}

}  // namespace keepstone
