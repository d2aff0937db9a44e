#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "assistant/records.h"

// Who the assistant is, and apart from that how it speaks. Within a transaction.

namespace keepstone {

/// One version of its identity.
struct Persona {
  /// Absent for the one that is built in, which is version 0.
  std::optional<Id> id;
  std::int64_t version = 0;
  std::string name = "Keepstone";
  std::string voice = "plain and friendly";
  std::vector<std::string> values = {"Be honest, and say so when unsure."};
  std::vector<std::string> boundaries = {"Never pretend to be a person."};
  /// The key that signed it, which was the merger's at the time.
  PublicKey authority{};
  Time at = 0;
};

enum class Facet : std::uint8_t { name, voice, value, boundary, drop };

/// Indexed by `Facet`. They are stored.
inline constexpr std::array<std::string_view, 5> kFacetNames = {"name", "voice", "value",
                                                                "boundary", "drop"};

struct PersonaChange {
  Facet facet = Facet::name;
  std::string text;
};

/// A line for each, as "name: Ada", and back.
[[nodiscard]] std::string spell_changes(std::span<const PersonaChange> changes);
[[nodiscard]] std::vector<PersonaChange> changes_in(std::string_view text);

/// Oldest first, from the one that is built in. An event holds only its changes, so forgetting it
/// takes its words out of every later version.
[[nodiscard]] Result<std::vector<Persona>> persona_lineage(Store& store);

/// Makes a new version, unless nothing would change. Fails if it would not fit in a prompt, or
/// drops what is not there. False, with nothing changed, if another device is the merger. Within a
/// write.
[[nodiscard]] Result<bool> change_persona(Store& store, Recorder& recorder,
                                          std::span<const PersonaChange> changes);

struct Dial {
  std::string_view name;
  std::array<std::string_view, 3> choices;
  /// What the model is told for each.
  std::array<std::string_view, 3> instructions;
  std::size_t usual = 1;
};

inline constexpr auto kDials = std::to_array<Dial>({
    {"tone", {"warm", "neutral", "blunt"}, {"Be warm.", "", "Be blunt."}},
    {"pace",
     {"brief", "steady", "thorough"},
     {"Answer in one short sentence.", "Answer in a few sentences at most.", "Answer in full."}},
    {"challenge",
     {"gentle", "balanced", "firm"},
     {"Disagree only gently.", "", "Challenge weak reasoning, and say what was overlooked."}},
});
inline constexpr std::size_t kPaceDial = 1;

/// For each of `kDials`, a place among its choices.
using Manner = std::array<std::size_t, kDials.size()>;

[[nodiscard]] Result<Manner> read_manner(Store& store);
[[nodiscard]] Result<void> change_manner(Store& store, Recorder& recorder, const Manner& manner);

}  // namespace keepstone
