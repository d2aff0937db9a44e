#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "memory/item.h"

// What a fact is about. It is decided once and kept in the fact's body, so it is erased with the
// fact, has its privacy class and its times, and replays the same.

namespace keepstone {

enum class Topic : std::uint8_t {
  other,
  identity,
  people,
  work,
  health,
  goal,
  habit,
  preference,
  belonging,
  event,
  feeling
};

inline constexpr std::array<std::string_view, 11> kTopicNames = {
    "other", "identity",   "people",    "work",  "health", "goal",
    "habit", "preference", "belonging", "event", "feeling"};

enum class EntitySort : std::uint8_t { thing, person, place, organisation, project, animal };

inline constexpr std::array<std::string_view, 6> kEntitySortNames = {
    "thing", "person", "place", "organisation", "project", "animal"};

struct Mention {
  /// As the fact spells it.
  std::string name;
  EntitySort sort = EntitySort::thing;

  friend bool operator==(const Mention&, const Mention&) = default;
};

/// Each end is a mention's name, the speaker's, one of the concepts, or empty for the owner.
struct Edge {
  std::string from;
  /// Reads between the two: "lives in", "has sister".
  std::string relation;
  std::string to;

  friend bool operator==(const Edge&, const Edge&) = default;
};

struct Annotation {
  Topic topic = Topic::other;
  /// From 0 to 100: how much it would matter in an account of its speaker.
  int salience = 50;
  /// Without the speaker, unless the text names them.
  std::vector<Mention> mentions;
  std::vector<Edge> edges;
  /// Common nouns that could head a page, in lower case and the singular: "pottery", "support
  /// group".
  std::vector<std::string> concepts;

  friend bool operator==(const Annotation&, const Annotation&) = default;
};

/// The bytes of its source that a distilled fact rests on. All of them, if it does not say.
[[nodiscard]] ByteRange cited_in(const Item& source, const Item& fact);

/// Tabs and line breaks in a name become spaces.
void set_annotation(Body& fact, const Annotation& annotation);
[[nodiscard]] Annotation annotation_of(const Body& fact);

}  // namespace keepstone
