#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace keepstone {

enum class Intent : std::uint8_t { small_talk, statement, correction, question, request };

inline constexpr std::array<std::string_view, 5> kIntentNames = {
    "small talk", "statement", "correction", "question", "request"};

enum class Feeling : std::uint8_t { even, glad, upset, hurried };

inline constexpr std::array<std::string_view, 4> kFeelingNames = {"even", "glad", "upset",
                                                                  "hurried"};

/// What the owner's words say of themselves, before anything is looked up. The rules are English
/// ones; in another language a turn is a question or a statement.
struct Percept {
  Intent intent = Intent::statement;
  Feeling feeling = Feeling::even;
  /// Folded.
  std::vector<std::string> names;
  /// Only memory can answer it, as against general knowledge or advice.
  bool asks_memory = false;
  /// It leans on the turn before: "and when was that?"
  bool refers_back = false;
  /// It asks what was said in this conversation.
  bool is_about_the_talk = false;
  bool is_about_the_assistant = false;
  bool is_about_commitments = false;
  /// It may be about what is on the screen.
  bool is_about_the_screen = false;
  /// It asks what the assistant can do.
  bool asks_for_abilities = false;
  /// It asks about something that may since have changed.
  bool is_about_the_past = false;
  bool asks_why = false;
  /// It asks for a text, such as a letter or a story, whose "I" is not the assistant.
  bool composes = false;
  /// It tells nothing that could answer a later question.
  bool is_echo = false;
  /// What it wants an overview of: a folded name, or "me".
  std::string overview_of;
};

[[nodiscard]] Percept perceive(std::string_view whole);

/// Without the greetings and courtesies that may come before a request.
[[nodiscard]] std::string_view without_courtesies(std::string_view text);

}  // namespace keepstone
