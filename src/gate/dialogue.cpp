// `read_dialogue` of gate/gate.h.

#include <ranges>

#include "base/regex.h"
#include "gate/gate.h"
#include "gate/words.h"

namespace keepstone {
namespace {

/// The name before the colon, if the line starts with one.
std::string_view label_of(std::string_view line) {
  static const Regex label(
      R"((?u)^[ \t]*((?:[\p{Lu}\p{Lo}][\p{L}\p{N}.'’_-]*(?: [\p{Lu}\p{N}][\p{L}\p{N}.'’_-]*){0,2})|user|assistant|human|me)(?::(?:\s|$)|：))");
  constexpr std::size_t kLongest = 60;
  const auto found = label.find(line.substr(0, character_start(line, kLongest)));
  if (!found) return {};
  const std::string_view name = found->of(line);
  const bool is_heading =
      is_among(fold_case(name),
               "note ps p.s. update edit correction reminder subject from to cc "
               "date re todo warning error example summary fyi btw");
  return is_heading ? std::string_view() : name;
}

}  // namespace

std::vector<Utterance> read_dialogue(std::string_view source) {
  std::vector<Utterance> turns;
  for (const auto range : std::views::split(source, '\n')) {
    std::string_view line(range);
    if (const std::string_view label = label_of(line); !label.empty()) {
      const std::string name = fold_case(label);
      line.remove_prefix(line.find(label) + label.size());
      line.remove_prefix(line.starts_with(':') ? 1 : std::string_view("：").size());
      turns.push_back({.speaker = std::string(is_among(name, "user human me owner") ? "" : label),
                       .is_assistant = is_among(name, "assistant ai bot chatgpt system tool")});
    } else if (turns.empty()) {
      if (trim(line).empty()) continue;
      turns.emplace_back();
    }
    turns.back().text += line;
    turns.back().text += '\n';
  }
  for (Utterance& turn : turns) turn.text = std::string(trim(turn.text));
  return turns;
}

}  // namespace keepstone
