#pragma once

#include <string>
#include <string_view>

namespace keepstone {

/// What a reader sees of some HTML, as plain text with Markdown's headings, lists and code fences.
struct HtmlText {
  std::string title;
  /// Without scripts, styles, navigation, controls or hidden elements. Only the `main` element's,
  /// if that has any.
  std::string text;
  bool asks_for_password = false;
};

/// `html` is UTF-8, and may be a fragment, however broken or deeply nested. Nothing is fetched.
[[nodiscard]] HtmlText html_to_text(std::string_view html);

[[nodiscard]] bool looks_like_html(std::string_view start);

/// The name after "charset=" in a meta element or a Content-Type. Empty if there is none.
[[nodiscard]] std::string declared_charset(std::string_view text);

}  // namespace keepstone
