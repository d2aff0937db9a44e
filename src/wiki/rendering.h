#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "wiki/sentences.h"

namespace keepstone {

inline constexpr std::string_view kNotesHeading = "## Notes";
inline constexpr std::string_view kSummaryLabel = "**In short:** ";

struct RenderedPage {
  std::string markdown;
  /// In their order on the page.
  std::vector<PageSentence> sentences;
  /// Those that the owner has removed, which are not in the Markdown.
  std::vector<PageSentence> struck;
  /// The generated lines that are not sentences: headings, and links to other pages.
  std::vector<std::string> frame;
  std::optional<Item> own;
};

enum class CitationStyle : std::uint8_t {
  /// `[7Q3M9XKD2B]`, which `show` opens.
  id,
  /// A link to a note of that name.
  link,
};

/// As it is now, unless `version` is given. Every version has the facts' present status.
[[nodiscard]] Result<RenderedPage> render_page(const Wiki& wiki, const WikiPage& page,
                                               const std::optional<PageVersion>& version = {},
                                               CitationStyle style = CitationStyle::id);

}  // namespace keepstone
