#include "models/language/answer_stream.h"

#include <algorithm>
#include <bit>

#include "base/text.h"

namespace keepstone {
namespace {

constexpr std::string_view kThoughtOpens = "<think>";
constexpr std::string_view kThoughtCloses = "</think>";

/// How many bytes at the end are the start of a character.
std::size_t unfinished_bytes(std::string_view text) {
  for (std::size_t back = 1; back <= std::min<std::size_t>(3, text.size()); ++back) {
    const auto length = static_cast<std::size_t>(
        std::countl_one(static_cast<unsigned char>(text[text.size() - back])));
    if (length != 1) return length > back ? back : 0;
  }
  return 0;
}

}  // namespace

bool AnswerStream::write(std::string_view bytes) {
  if (is_stopped_) return false;
  held_ += bytes;
  skip_opening();
  if (part_ == Part::answer) pass_on_whole_characters();
  return !is_stopped_;
}

void AnswerStream::close() {
  if (!is_stopped_ && part_ != Part::thought) pass_on_whole_characters();
}

void AnswerStream::skip_opening() {
  while (part_ != Part::answer) {
    if (part_ == Part::thought) {
      const std::size_t end = held_.find(kThoughtCloses);
      if (end == std::string::npos) {
        held_.erase(0, held_.size() - std::min(held_.size(), kThoughtCloses.size()));
        return;
      }
      held_.erase(0, end + kThoughtCloses.size());
      part_ = Part::opening;
    }
    held_.erase(0, held_.find_first_not_of(" \t\r\n"));
    if (held_.size() < kThoughtOpens.size() && kThoughtOpens.starts_with(held_)) return;
    part_ = held_.starts_with(kThoughtOpens) ? Part::thought : Part::answer;
  }
}

void AnswerStream::pass_on_whole_characters() {
  const std::size_t whole = held_.size() - unfinished_bytes(held_);
  const std::string piece = well_formed(std::string_view(held_).substr(0, whole));
  held_.erase(0, whole);
  if (piece.empty()) return;
  text_ += piece;
  is_stopped_ = !on_text_(piece);
}

}  // namespace keepstone
