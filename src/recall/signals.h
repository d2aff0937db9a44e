#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <utility>

namespace keepstone {

/// The evidence that a score is a weighted sum of. Each is about 0 to 1. docs/recall.md explains
/// them, and their names are part of the JSON interface.
enum class Signal : std::uint8_t {
  words,
  words_before,
  words_around,
  meaning,
  meaning_around,
  meaning_in_conversation,
  answers_by_words,
  answers_by_meaning,
  speaker,
  speaker_on_self,
  said_then,
  said_soon_after,
  speaks_of_then,
  dated,
  names,
  asking,
  gives_time,
  gives_amount,
  gives_name,
  reranker,
  led_to,
  project,
  recency,
  importance,
  use,
  connections,
};

inline constexpr std::size_t kSignalCount = std::to_underlying(Signal::connections) + 1;

[[nodiscard]] std::string_view name_of(Signal signal);

/// A number for each signal: its value for one passage, or its weight.
struct Signals {
  std::array<float, kSignalCount> values{};

  [[nodiscard]] float& operator[](Signal signal) { return values[std::to_underlying(signal)]; }
  [[nodiscard]] float operator[](Signal signal) const { return values[std::to_underlying(signal)]; }
  [[nodiscard]] float weighed_by(const Signals& weights) const;
};

enum class Profile : std::uint8_t { balanced, recent, important, connected };

inline constexpr std::array<std::string_view, 4> kProfileNames = {"balanced", "recent", "important",
                                                                  "connected"};

[[nodiscard]] Signals weights_of(Profile profile);

}  // namespace keepstone
