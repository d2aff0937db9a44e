#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/text_map.h"
#include "harvest/reading.h"

// What the readers of coding agents' logs share.

namespace keepstone {

/// A command or an edit, as an item of kind `tool`. `context` has the time, conversation and
/// project.
[[nodiscard]] Record command_record(Record context, std::string_view call_id,
                                    std::string_view command);
[[nodiscard]] Record edit_record(Record context, std::string_view call_id,
                                 const std::vector<std::string>& paths);

/// Adds what is worth keeping of a tool's output: the commits that it made, and if it failed, the
/// lines that say why. The rest of the output is left out.
void add_outcome(Record& tool, std::string_view output, bool has_failed);

/// The files that an `apply_patch` text adds, changes or deletes.
[[nodiscard]] std::vector<std::string> patched_paths(std::string_view patch);

/// An image that a log holds in base64, as an attachment of the message before it.
[[nodiscard]] Record inline_image(Record context, std::string_view media_type,
                                  std::string_view base64);

/// Agents write some messages to more than one stream, and any stream may lack one.
class Echoes {
 public:
  /// Whether this is another stream's copy of a text already seen. A repeat within one stream is
  /// not.
  [[nodiscard]] bool is_echo(std::size_t stream, std::string_view text);
  void clear() { seen_.clear(); }

 private:
  TextMap<std::array<int, 3>> seen_;
};

}  // namespace keepstone
