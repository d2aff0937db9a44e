#include "base/unseen.h"

#include <unicode/uchar.h>

#include "base/text.h"

namespace keepstone {

std::string with_unseen_numbered(std::string_view text) {
  std::string shown;
  for (std::size_t at = 0; at < text.size();) {
    const char32_t c = next_character(text, at);
    const auto code = static_cast<UChar32>(c);
    const bool is_unseen = (U_GET_GC_MASK(code) & (U_GC_C_MASK | U_GC_Z_MASK)) != 0 ||
                           u_hasBinaryProperty(code, UCHAR_DEFAULT_IGNORABLE_CODE_POINT) != 0;
    if (is_unseen && c != ' ' && c != '\n') {
      shown += fmt("<U+{:04X}>", code);
    } else {
      append_character(shown, c);
    }
  }
  return shown;
}

}  // namespace keepstone
