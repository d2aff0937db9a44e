#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/effects.h"
#include "base/sqlite.h"
#include "log/checkpoint.h"
#include "log/event_log.h"
#include "log/merkle.h"

namespace keepstone {

/// An event before the log has given it an id and a place.
struct Draft {
  std::string_view type;
  Body body;
  /// Random when absent, as it is for whatever is typed in.
  std::optional<Origin> origin;
  std::vector<Ref> refs;
  std::uint64_t flags = 0;
  std::int64_t schema_version = 1;
  Fields extensions;
};

/// The first branch of a writer's log, which is the only one that this replica extends.
struct WriterState {
  std::int64_t number = 0;
  MerkleFrontier tree;

  /// Nothing if this key has written no event here.
  [[nodiscard]] static Result<std::optional<WriterState>> load(Database& db, const PublicKey& key);

  [[nodiscard]] Checkpoint head() const { return {tree.size(), tree.root()}; }
};

/// Stores an envelope's bytes, with the columns by which it is looked up.
[[nodiscard]] Result<void> insert_envelope(Database& db, Position position,
                                           const Envelope& envelope, std::string_view bytes);

/// Extends one writer's sequence. Lives inside one write transaction, which is what keeps the
/// sequence gapless when processes share the writer.
class Appender {
 public:
  [[nodiscard]] static Result<Appender> open(Database& db, const PublicKey& writer,
                                             const Effects& effects);

  [[nodiscard]] const PublicKey& writer() const { return writer_; }

  [[nodiscard]] Result<Event> append(Draft draft);

  /// Records where the writer now stands. Call it before the commit.
  [[nodiscard]] Result<void> finish();

 private:
  Appender(Database& db, const PublicKey& writer, const Effects& effects)
      : db_(&db), effects_(&effects), writer_(writer) {}

  Database* db_;
  const Effects* effects_;
  PublicKey writer_;
  WriterState state_;
  std::int64_t clock_ = 0;
  Position position_ = 0;
  bool appended_ = false;
};

}  // namespace keepstone
