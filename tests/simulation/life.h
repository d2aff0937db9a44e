#pragma once

#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "memory/mind.h"
#include "support/support.h"

namespace keepstone {

/// A home to ruin, and a seeded person to fill it. It is in memory, where the system allows.
class Life {
 public:
  /// Says every imported line, so every page of text has this word.
  static constexpr std::string_view kSpeaker = "Marguerite";

  explicit Life(std::uint64_t seed);
  Life(const Life&) = delete;
  Life& operator=(const Life&) = delete;
  ~Life();

  /// A file of made-up messages, outside `root`, that ends with `last_words` if there are any.
  [[nodiscard]] Path history(std::size_t messages, std::string_view last_words = {});
  [[nodiscard]] std::string sentence();
  /// By a key file outside `root`. Before the mind is made, or after.
  [[nodiscard]] Result<void> encrypt(const Effects& effects) const;

  std::mt19937_64 random;
  Path outside;
  Path root;
  MindFiles files;

 private:
  int lines_ = 0;
};

[[nodiscard]] Result<void> import_history(Mind& mind, const Path& history);
[[nodiscard]] Result<void> remember_text(Mind& mind, const std::string& text);
[[nodiscard]] Result<void> consolidate_without_model(Mind& mind);
/// Says whether nothing was left pending.
[[nodiscard]] Result<bool> forget_matching(Mind& mind, const std::string& word);

/// A line for each item, with its kind, status and text, sorted.
[[nodiscard]] Result<std::vector<std::string>> items_in(Mind& mind);

}  // namespace keepstone
