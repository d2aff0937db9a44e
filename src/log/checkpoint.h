#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/crypto.h"
#include "base/id.h"

namespace keepstone {

/// A writer's statement of how long its log is and what it holds.
struct Checkpoint {
  std::int64_t size = 0;
  Hash root{};

  friend bool operator==(const Checkpoint&, const Checkpoint&) = default;
};

/// Both a checkpoint's origin line and the name of its key.
[[nodiscard]] std::string log_name(const Id& mind, const PublicKey& writer);

/// A C2SP tlog-checkpoint in a C2SP signed note, naming the mind and the writer.
[[nodiscard]] std::string sign_checkpoint(const Checkpoint& checkpoint, const Id& mind,
                                          const SigningKey& key);

/// Nothing unless `writer` signed the note for this mind. Others' signatures are ignored.
[[nodiscard]] std::optional<Checkpoint> open_checkpoint(std::string_view note, const Id& mind,
                                                        const PublicKey& writer);

/// The mind that a note claims to be of. Unchecked.
[[nodiscard]] std::optional<Id> mind_named_by(std::string_view note);
/// The writer that a note claims to be by. Unchecked.
[[nodiscard]] std::optional<PublicKey> writer_named_by(std::string_view note);

}  // namespace keepstone
