#include "consolidate/episode.h"

#include <algorithm>
#include <ranges>

#include "gate/assertions.h"
#include "memory/backlog.h"

namespace keepstone {
namespace {

constexpr std::int64_t kTurnsLookedBack = 12;
/// A game is announced at the start of a turn.
constexpr std::size_t kBytesLookedAt = 400;

std::string_view first_bytes_of(const Item& turn) {
  const std::string_view text = turn.text();
  return text.size() <= kBytesLookedAt ? text
                                       : text.substr(0, character_start(text, kBytesLookedAt));
}

bool leaves_play(const Item& turn) {
  constexpr auto kPhrases =
      std::to_array<std::string_view>({"by the way", "unrelated", "different question",
                                       "another question", "another topic", "anyway", "for real"});
  const std::string opening = fold_case(first_bytes_of(turn));
  return ends_fiction(opening) || std::ranges::any_of(kPhrases, [&](std::string_view phrase) {
           return opening.contains(phrase);
         });
}

/// People play with an assistant; among themselves they mostly talk about stories.
bool is_in_play(const Item& episode, const std::vector<Item>& earlier) {
  const auto is_assistants = [](const Item& turn) { return role_of(turn.body) == Role::assistant; };
  if (std::ranges::none_of(earlier, is_assistants) || leaves_play(episode)) return false;
  for (const Item& turn : earlier | std::views::reverse) {
    if (role_of(turn.body) != Role::user) continue;
    if (std::ranges::contains(sentences_of(first_bytes_of(turn)), Stance::fiction,
                              &Sentence::stance))
      return true;
    if (leaves_play(turn)) break;
  }
  return false;
}

}  // namespace

Result<EpisodeToRead> with_surroundings(Store& store, Item episode, Task& task) {
  const Items items(store, Scope::automatic());
  EpisodeToRead source{std::move(episode)};
  std::vector<Item> earlier =
      TRY(items.load_all(TRY(items.before(source.item, kTurnsLookedBack)), task));
  source.is_in_play = is_in_play(source.item, earlier);
  if (!earlier.empty()) source.before = std::move(earlier.back());
  for (const Position version : TRY(store.log.with_origin(source.item.envelope.origin))) {
    const auto row = TRY(is_read(store, version)) ? TRY(items.at(version)) : std::nullopt;
    if (auto older = row ? TRY(items.load_if_whole(*row, task)) : std::nullopt)
      source.older.push_back(std::move(*older));
  }
  return source;
}

std::string_view why_not_read(const Item& episode) {
  if (episode.body.interpretation == Interpretation::inferred) return "by_a_model";
  if (episode.row.kind == Kind::message)
    return role_of(episode.body) == Role::user ? "" : "not_a_person";
  const std::string_view format = episode.body.field(field::kSource);
  const bool is_note = (format == "markdown" || format == "text") &&
                       episode.body.field(field::kConversation).empty();
  return is_note ? "" : "not_a_note";
}

}  // namespace keepstone
