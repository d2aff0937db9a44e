#include "facts/procedure.h"

#include <algorithm>
#include <optional>
#include <ranges>
#include <utility>

#include "base/text.h"

namespace keepstone {
namespace {

constexpr std::string_view kDigits = "0123456789";
constexpr std::string_view kBlanks = " \t";
constexpr std::size_t kNowhere = std::string_view::npos;
constexpr std::size_t kLongestSlot = 64;

/// What follows "1.", "2)", "Step 3:" or a bullet, if the line opens with one.
std::optional<std::string_view> after_marker(std::string_view line) {
  constexpr std::size_t kMostDigits = 3;
  for (const std::string_view bullet : {"- ", "* ", "+ ", "• "}) {
    if (line.starts_with(bullet)) return line.substr(bullet.size());
  }
  std::string_view closers = ".)";
  if (line.starts_with("Step ") || line.starts_with("step ")) {
    line.remove_prefix(line.find(' ') + 1);
    closers = ".):";
  }
  const std::size_t digits = line.find_first_not_of(kDigits);
  if (digits == 0 || digits > kMostDigits || digits + 1 >= line.size() ||
      !closers.contains(line[digits]) || !kBlanks.contains(line[digits + 1]))
    return std::nullopt;
  return line.substr(digits + 2);
}

std::vector<std::string> steps_on_lines(std::string_view text) {
  std::vector<std::string> steps;
  std::size_t step_indent = 0;
  bool is_open = false;
  bool follows_blank = false;
  bool is_in_code = false;
  for (const auto part : std::views::split(text, '\n')) {
    const std::string_view whole(part);
    const std::string_view line = trim(whole);
    const bool is_set_off = std::exchange(follows_blank, line.empty());
    if (line.empty()) continue;
    const std::size_t indent = whole.find_first_not_of(kBlanks);
    const bool is_code = is_in_code || line.starts_with("```");
    if (line.starts_with("```")) is_in_code = !is_in_code;
    const bool is_nested = is_open && indent > step_indent + 1;
    if (const auto step = after_marker(line); step && !is_code && !is_nested) {
      steps.emplace_back(trim(*step));
      step_indent = indent;
      is_open = true;
    } else if (is_open && (is_code || is_nested || !is_set_off)) {
      // Code keeps the indentation that it has within its step.
      steps.back().append("\n").append(is_code ? whole.substr(0, whole.find_last_not_of('\r') + 1)
                                               : line);
    } else {
      is_open = false;
    }
  }
  return steps;
}

/// Where "2. ", "2) " or "(2) " stands, from `from` on. One that opens a clause is preferred to one
/// that may end a sentence, as in "1. Set it to 2. 2. Wait."
std::optional<ByteRange> find_number(std::string_view line, int number, std::size_t from) {
  std::optional<ByteRange> first;
  const std::string digits = std::to_string(number);
  for (std::size_t at = from; (at = line.find(digits, at)) != kNowhere; ++at) {
    const std::string_view rest = line.substr(at + digits.size());
    const std::size_t begin = at > from && line[at - 1] == '(' ? at - 1 : at;
    if ((!rest.starts_with(". ") && !rest.starts_with(") ")) ||
        (begin > 0 && !kBlanks.contains(line[begin - 1])))
      continue;
    const ByteRange marker{begin, at + digits.size() + 2};
    const std::size_t last = begin == 0 ? kNowhere : line.find_last_not_of(kBlanks, begin - 1);
    if (last == kNowhere || std::string_view(".,;:!?").contains(line[last])) return marker;
    if (!first) first = marker;
  }
  return first;
}

std::vector<std::string> steps_within(std::string_view line) {
  std::vector<std::string> steps;
  int number = 1;
  for (auto marker = find_number(line, number, 0); marker;) {
    const auto next = find_number(line, ++number, marker->end);
    std::string_view step = trim(ByteRange{marker->end, next ? next->begin : line.size()}.of(line));
    if (step.ends_with(',') || step.ends_with(';')) step.remove_suffix(1);
    if (!step.empty()) steps.emplace_back(step);
    marker = next;
  }
  return steps;
}

bool is_in_word(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || static_cast<unsigned char>(c) >= 0x80;
}

/// As in `${HOME}`, `HEAD@{upstream}`, `%{http_code}` and `\begin{table}`.
bool opens_code(std::string_view before) {
  if (!before.empty() && std::string_view("$^%#").contains(before.back())) return true;
  if (before.ends_with("HEAD@") || before.ends_with(" @")) return true;
  while (!before.empty() && is_in_word(before.back())) before.remove_suffix(1);
  return before.ends_with('\\');
}

struct Slot {
  ByteRange range;
  std::string_view name;
};

std::optional<Slot> slot_at(std::string_view text, std::size_t at) {
  const std::string_view near = text.substr(at, kLongestSlot);
  const bool is_double = near.starts_with("{{");
  const std::size_t braces = is_double ? 2 : 1;
  const std::size_t close = near.find(is_double ? "}}" : "}");
  if (close == kNowhere) return std::nullopt;
  std::string_view name = ByteRange{braces, close}.of(near);
  if (is_double) name = trim(name);
  const auto is_in_name = [&](char c) {
    return is_in_word(c) || kDigits.contains(c) || c == '_' || c == '-' || (is_double && c == ' ');
  };
  if (name.empty() || !is_in_word(name.front()) || !std::ranges::all_of(name, is_in_name) ||
      opens_code(text.substr(0, at)))
    return std::nullopt;
  return Slot{{at, at + close + braces}, name};
}

std::vector<Slot> find_slots(std::string_view text) {
  std::vector<Slot> slots;
  for (std::size_t at = 0; (at = text.find('{', at)) < text.size();) {
    const auto slot = slot_at(text, at);
    if (slot) slots.push_back(*slot);
    at = slot ? slot->range.end : text.find_first_not_of('{', at);
  }
  return slots;
}

}  // namespace

std::vector<std::string> steps_in(std::string_view text) {
  std::vector<std::string> steps = steps_on_lines(text);
  if (steps.size() > 1) return steps;
  for (const auto line : std::views::split(text, '\n')) {
    if (auto within = steps_within(std::string_view(line)); within.size() > 1) return within;
  }
  return steps;
}

std::vector<std::string> slots_in(std::string_view text) {
  std::vector<std::string> names;
  for (const Slot& slot : find_slots(text)) {
    if (!std::ranges::contains(names, slot.name)) names.emplace_back(slot.name);
  }
  return names;
}

std::string filled(std::string_view text, const Fields& values) {
  std::string result;
  std::size_t copied = 0;
  for (const Slot& slot : find_slots(text)) {
    const auto value = values.find(slot.name);
    if (value == values.end()) continue;
    result.append(ByteRange{copied, slot.range.begin}.of(text)).append(value->second);
    copied = slot.range.end;
  }
  return result.append(text.substr(copied));
}

std::int64_t version_of(const Body& procedure) {
  return std::clamp<std::int64_t>(parse_integer(procedure.field(kProcedureVersion)).value_or(1), 1,
                                  INT64_MAX - 1);
}

}  // namespace keepstone
