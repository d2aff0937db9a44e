#pragma once

#include <optional>

#include "base/effects.h"
#include "base/places.h"
#include "base/sqlite.h"
#include "base/task.h"
#include "log/checkpoint.h"
#include "log/event_log.h"

namespace keepstone {

/// What the key and head files say of the writer that this home uses for a mind.
struct RecordedWriter {
  SigningKey key;
  /// False when the files were made on another machine, or for a copy at another path.
  bool made_here = false;
  /// The newest checkpoint that the key signed. Absent when that record is lost.
  std::optional<Checkpoint> head;

  /// Nothing if there is no readable key for this mind.
  [[nodiscard]] static std::optional<RecordedWriter> load(const MindFiles& files, const Id& mind);
};

/// The key that signs for this replica. Use it only under the writers' lock.
class Writer {
 public:
  /// Makes a new mind's first key, and commits the genesis event with it.
  [[nodiscard]] static Result<Writer> found(Database& db, const MindFiles& files,
                                            const Effects& effects);

  /// This home's writer, if its next event cannot fork its log. Otherwise a new one, whose first
  /// event is committed here and says why; that is also a notice. All that the writer has committed
  /// is durable afterwards.
  [[nodiscard]] static Result<Writer> claim(Database& db, const MindFiles& files, const Id& mind,
                                            const Effects& effects, Task& task);

  /// A new writer, whatever this home had. Its first event is committed here, and gives `reason`.
  [[nodiscard]] static Result<Writer> start(Database& db, const MindFiles& files, const Id& mind,
                                            std::string_view reason, const Effects& effects);

  /// Records that another home has this key too, so that the next `claim` starts a new writer.
  [[nodiscard]] Result<void> note_clone(Database& db) const;

  [[nodiscard]] const SigningKey& key() const { return key_; }
  [[nodiscard]] const PublicKey& public_key() const { return key_.public_key(); }

  /// Signs a checkpoint for what is committed, and records it beside the key and in the mind.
  /// Call it outside a transaction: a signature on events that a crash then undid would be a fork.
  [[nodiscard]] Result<void> seal(Database& db) const;

 private:
  Writer(const SigningKey& key, const Id& mind, Path head_file)
      : key_(key), mind_(mind), head_file_(std::move(head_file)) {}

  [[nodiscard]] static Result<Writer> generate(const MindFiles& files, const Id& mind,
                                               const Effects& effects);
  [[nodiscard]] Result<void> begin(Database& db, std::string_view type, Body body,
                                   const Effects& effects) const;

  SigningKey key_;
  Id mind_;
  Path head_file_;
};

/// The key that a writer's home had before it, if it had one. Within a transaction.
[[nodiscard]] Result<std::optional<PublicKey>> former_key_of(Database& db, const PublicKey& writer);

}  // namespace keepstone
