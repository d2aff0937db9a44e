// `source_lines` of gate/evidence.h.

#include <ranges>

#include "gate/evidence.h"
#include "gate/sentence_ends.h"

namespace keepstone {
namespace {

/// The nearest other speaker, looking back first.
std::optional<std::size_t> turn_of_listener(std::span<const Utterance> source, std::size_t turn) {
  constexpr std::size_t kReach = 12;
  const auto is_other = [&](std::size_t i) {
    return i < source.size() && (source[i].speaker != source[turn].speaker ||
                                 source[i].is_assistant != source[turn].is_assistant);
  };
  for (std::size_t step = 1; step <= kReach; ++step) {
    if (is_other(turn - step)) return turn - step;
  }
  for (std::size_t step = 1; step <= kReach; ++step) {
    if (is_other(turn + step)) return turn + step;
  }
  return std::nullopt;
}

std::string name_of(const Utterance& turn) {
  return turn.is_assistant ? "the assistant" : turn.speaker;
}

/// A turn may open by taking back its speaker's last words, even after a reply.
void retract_earlier(std::vector<Line>& lines, const Utterance& turn, std::size_t number,
                     std::string_view opening) {
  if (correction_length(opening) == 0 && !takes_back(opening)) return;
  for (Line& line : lines | std::views::reverse) {
    if (line.turn + 2 < number) return;
    if (line.speaker != name_of(turn)) continue;
    if (line.stance == Stance::statement) line.stance = Stance::retracted;
    return;
  }
}

}  // namespace

std::vector<Line> source_lines(std::span<const Utterance> source) {
  constexpr std::size_t kTurnsOfPlay = 8;
  std::vector<Line> lines;
  std::size_t end_of_play = 0;
  for (std::size_t i = 0; i < source.size(); ++i) {
    const Utterance& turn = source[i];
    const auto other = turn_of_listener(source, i);
    const std::vector<Sentence> sentences = sentences_of(turn.text);
    if (!sentences.empty()) retract_earlier(lines, turn, i, sentences.front().range.of(turn.text));
    for (const auto& [range, stance] : sentences) {
      const std::string_view text = range.of(turn.text);
      if (i < end_of_play && ends_fiction(text)) end_of_play = 0;
      lines.push_back({.turn = i,
                       .speaker = name_of(turn),
                       .listener = other ? name_of(source[*other]) : "somebody",
                       .is_assistant = turn.is_assistant,
                       .stance = i < end_of_play ? Stance::fiction : stance,
                       .text = std::string(text)});
    }
    if (starts_role_play(turn.text) && !ends_fiction(turn.text)) end_of_play = i + kTurnsOfPlay;
  }
  return lines;
}

}  // namespace keepstone
