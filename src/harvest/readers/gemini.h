#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"
#include "harvest/reading.h"
#include "harvest/stream.h"

// Google Takeout's My Activity, which comes as JSON or as HTML.

namespace keepstone {

inline constexpr Format kGemini{"gemini", true};

/// One record of either form.
struct GeminiActivity {
  /// The prompt, after a translated word such as "Prompted".
  std::string title;
  std::string answer;
  /// The chat's address. Only newer records have one.
  std::string link;
  std::vector<std::string> files;
  std::optional<Time> time;
};

/// Turns activity, which comes newest first, into conversations. It waits in a nameless file, so
/// that sorting takes little memory.
class GeminiHistory {
 public:
  explicit GeminiHistory(Reading& reading) : reading_(&reading) {}

  /// Feedback and the like are dropped.
  [[nodiscard]] Result<void> add(const GeminiActivity& activity);
  /// Fails with advice if there was no chat.
  [[nodiscard]] Result<void> finish();

 private:
  struct Entry {
    std::optional<Time> time;
    std::int64_t offset = 0;
    std::size_t size = 0;
  };

  Reading* reading_;
  std::optional<File> spool_;
  std::int64_t spooled_ = 0;
  std::vector<Entry> entries_;
};

[[nodiscard]] std::unexpected<Error> no_gemini_chats();

[[nodiscard]] bool looks_like_google_activity(std::string_view start);
[[nodiscard]] Result<void> read_gemini_html(Stream& text, Reading& reading);

/// Reads a date as the HTML form writes it: translated, and in a named zone.
[[nodiscard]] std::optional<Time> parse_activity_date(std::string_view line);

}  // namespace keepstone
