#include "memory/injection.h"

#include "base/text.h"

namespace keepstone {

void remove_injected(std::string& text) {
  const std::string_view opening = kContextOpening.substr(0, kContextOpening.size() - 1);
  const std::string_view closing = kContextClosing.substr(0, kContextClosing.size() - 1);
  std::string kept;
  std::size_t rest = 0;
  for (std::size_t at = 0; (at = text.find(opening, at)) != std::string::npos;) {
    const std::size_t begin = std::exchange(at, at + opening.size());
    // With no line break after it, somebody is writing about the tag.
    if (at == text.size() || (text[at] != '\n' && text[at] != '\r')) continue;
    at = text.find(closing, at);
    if (at == std::string::npos) break;
    kept.append(text, rest, begin - rest);
    rest = at += closing.size();
  }
  if (rest > 0) text = trim(kept.append(text, rest));
}

}  // namespace keepstone
