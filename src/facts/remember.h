#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "facts/comparison.h"
#include "memory/door.h"
#include "memory/mind.h"

namespace keepstone {

inline constexpr std::size_t kLongestFact = 100'000;

/// How a fact came to be known. It sets the confidence.
enum class Provenance : std::uint8_t { user_stated, tool_verified, agent_inferred };

inline constexpr std::array<std::string_view, 3> kProvenanceNames = {"user_stated", "tool_verified",
                                                                     "agent_inferred"};

struct Statement {
  std::string text;
  /// When it became true. Now, if absent.
  std::optional<Time> at;
  /// Ids as typed: what it rests on, and the facts that it replaces.
  std::vector<std::string> from;
  std::vector<std::string> supersedes;
  std::string project;
  /// Made stricter if any source, or a fact that it replaces, is.
  Privacy privacy = Privacy::private_;
  Importance importance = Importance::normal;
  bool keep_secrets = false;
  Provenance source = Provenance::user_stated;
  /// A fact, or a procedure with the phrase that calls for it.
  Kind kind = Kind::fact;
  std::string trigger;
  /// Who says so, if not the owner; what they may cite; and the consents under which it is kept.
  std::string agent;
  Scope scope = Scope::everything();
  std::vector<std::string> consents;
  /// The facts that it joins, as a B frame.
  std::vector<std::string> links;
  /// Without them it replaces only what `supersedes` names, and repeats only the same words.
  std::optional<Judges> judges;
};

enum class Outcome : std::uint8_t { stored, duplicate, updated, contested };

inline constexpr std::array<std::string_view, 4> kOutcomeNames = {"stored", "duplicate", "updated",
                                                                  "contested"};

struct Remembered {
  /// For a duplicate, the fact that was there already, unless the owner has thereby confirmed it.
  Id id;
  Outcome outcome = Outcome::stored;
  std::vector<Id> related;
  PassageRange passages;
  DoorCounts door;
};

/// Fails for text that can never be a fact, before any mind is opened or made.
[[nodiscard]] Result<void> check_statement(const Statement& statement);

/// Stores a fact, live at once, unless a standing fact says the same. A procedure replaces the one
/// with the same trigger.
[[nodiscard]] Result<Remembered> remember(Mind& mind, const Statement& statement, Task& task);

/// Records a fact or a procedure, and says what became of it.
[[nodiscard]] Result<Remembered> record_fact(Store& store, Recorder& recorder, Draft draft);

}  // namespace keepstone
