#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/sqlite.h"
#include "log/event.h"

namespace keepstone {

/// An event's place in this file: 1 for the genesis, then gapless. Other replicas differ.
using Position = std::int64_t;

struct Event {
  Position position = 0;
  Envelope envelope;
  /// Absent once erased, and while it is withheld from this replica.
  std::optional<Body> body;
};

inline constexpr std::string_view kGenesisEvent = "genesis";
inline constexpr std::string_view kWriterEvent = "writer";
/// Of a writer's first event: the key that its home had before, in hex.
inline constexpr std::string_view kFormerKeyField = "was";

/// What the genesis event fixes. A mind's name is only a label.
struct MindIdentity {
  Id id;
  Secret secret{};

  [[nodiscard]] Body genesis_body() const;
};

struct EventKind {
  std::string type;
  std::int64_t schema_version = 0;
};

/// Reads the log, within the caller's transaction.
class EventLog {
 public:
  explicit EventLog(Database& db) : db_(&db) {}

  /// Fails with `corrupt`, naming the event, if the body does not match its commitment.
  [[nodiscard]] Result<Event> read(Position position) const;
  /// Works when the body is damaged.
  [[nodiscard]] Result<Envelope> read_envelope(Position position) const;

  [[nodiscard]] Result<std::optional<Position>> find(const Id& id) const;
  /// Up to `most` events whose ids end with `suffix`, which comes from `id_suffix`.
  [[nodiscard]] Result<std::vector<Id>> ending_with(const std::string& suffix, int most) const;
  /// Oldest first.
  [[nodiscard]] Result<std::vector<Position>> with_origin(const Origin& origin) const;
  [[nodiscard]] Result<bool> has_body(Position position) const;
  /// Whether its body is on other devices only.
  [[nodiscard]] Result<bool> is_withheld(Position position) const;
  [[nodiscard]] Result<bool> is_erased(Position position) const;
  [[nodiscard]] Result<std::int64_t> count_withheld() const;
  /// The position of the newest event, which is also how many there are.
  [[nodiscard]] Result<Position> last() const;

  [[nodiscard]] Result<MindIdentity> identity() const;
  [[nodiscard]] Result<std::vector<EventKind>> kinds_to_understand() const;
  /// Through an index, and so only for a type whose events must be understood.
  [[nodiscard]] Result<std::vector<Position>> positions_of(std::string_view type) const;

  /// Removes a body and its salt. Only for an event that an erasure event names.
  [[nodiscard]] Result<void> erase_body(Position position) const;
  /// Leaves a body to other devices. One that `is_wanted` is asked for at each sync.
  [[nodiscard]] Result<void> withhold_body(Position position, bool is_wanted) const;
  /// Stores a body that was withheld. The caller has checked it against its commitment.
  [[nodiscard]] Result<void> fill_body(Position position, std::string_view salt,
                                       std::string_view bytes) const;

 private:
  Database* db_;
};

}  // namespace keepstone
