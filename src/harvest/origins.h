#pragma once

#include <cstdint>
#include <string_view>
#include <unordered_map>

#include "harvest/reading.h"
#include "log/event.h"

namespace keepstone {

/// The source of turns that were recorded as they were said, rather than read from a file.
inline constexpr std::string_view kLiveSource = "chat";

/// Starts the identity of a recording, which is known by the hash that follows and not by its text.
inline constexpr std::string_view kRecordingIdentity = "recording:";

[[nodiscard]] std::string live_identity(std::string_view conversation, std::string_view role,
                                        std::string_view text);

/// Gives the records of one file their origins. The same record gets the same origin from any
/// file, at any time, on any device of the mind, so these rules are part of the format.
class Origins {
 public:
  Origins(const Secret& secret, std::string_view source) : secret_(secret), source_(source) {}

  /// Call it once for each record, in the file's order.
  [[nodiscard]] Origin of(const Record& record);

  /// The id of the conversation that `first` opens. An id such as "c1" is not enough alone, since
  /// unrelated files share it.
  [[nodiscard]] Id conversation_of(const Record& first, const Origin& first_origin) const;

 private:
  Secret secret_;
  std::string source_;
  /// How often each wording has come so far. People repeat themselves, and each time counts.
  std::unordered_map<std::uint64_t, std::uint32_t> occurrences_;
};

/// Whether an id is unique worldwide, which we take to mean that it holds a UUID.
[[nodiscard]] bool is_globally_unique(std::string_view id);

/// Each of a conversation's titles has this origin, so that forgetting one holds back the next.
[[nodiscard]] Origin title_origin(const Secret& secret, std::string_view conversation);

/// The keyed hashes by which a document is recognised.
struct DocumentNames {
  /// Also the origin of a new document, so that devices agree on it wherever they keep the file.
  Origin content{};
  std::optional<Origin> place;
  /// The origin of a new document whose content was once another's.
  Origin content_in_place{};
};

[[nodiscard]] DocumentNames names_of_document(const Secret& secret, const Record& document);

}  // namespace keepstone
