#include "wiki/word_changes.h"

#include <algorithm>
#include <cctype>
#include <span>

#include "base/text.h"

namespace keepstone {
namespace {

using Pieces = std::vector<std::string_view>;

/// With more differences than this, all between the first and the last is taken as one.
constexpr std::ptrdiff_t kMostDifferences = 1500;

/// Places among the pieces of the text before, and of the text after.
struct ChangedRun {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::size_t new_begin = 0;
  std::size_t new_end = 0;
};

/// Myers's search. Row `d` says how far into `a` each diagonal gets with `d` differences. Empty if
/// there are too many.
std::vector<std::vector<std::ptrdiff_t>> furthest_reaches(std::span<const std::string_view> a,
                                                          std::span<const std::string_view> b) {
  std::vector<std::vector<std::ptrdiff_t>> rows;
  for (std::ptrdiff_t d = 0; d <= kMostDifferences; ++d) {
    std::vector<std::ptrdiff_t> row;
    for (std::ptrdiff_t k = -d; k <= d; k += 2) {
      const std::size_t i = row.size();
      std::ptrdiff_t x = std::max(k < d ? rows.back()[i] : 0, k > -d ? rows.back()[i - 1] + 1 : 0);
      while (x < std::ssize(a) && x - k < std::ssize(b) &&
             a[static_cast<std::size_t>(x)] == b[static_cast<std::size_t>(x - k)]) {
        ++x;
      }
      row.push_back(x);
      if (x != std::ssize(a) || x - k != std::ssize(b)) continue;
      rows.push_back(std::move(row));
      return rows;
    }
    rows.push_back(std::move(row));
  }
  return {};
}

std::vector<ChangedRun> changed_runs(const Pieces& a, const Pieces& b) {
  const auto rows = furthest_reaches(a, b);
  if (rows.empty()) {
    const auto same = static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
    ChangedRun all{same, a.size(), same, b.size()};
    for (; all.end > same && all.new_end > same && a[all.end - 1] == b[all.new_end - 1]; --all.end)
      --all.new_end;
    return {all};
  }
  std::vector<ChangedRun> runs;
  std::size_t i = rows.back().size() - 1;
  for (std::size_t d = rows.size() - 1; d > 0; --d) {
    const std::vector<std::ptrdiff_t>& row = rows[d - 1];
    const bool is_insertion = i == 0 || (i < d && row[i] > row[i - 1]);
    if (!is_insertion) --i;
    const auto x = static_cast<std::size_t>(row[i]);
    const std::size_t y = x + (d - 1) - (2 * i);
    const ChangedRun step{x, is_insertion ? x : x + 1, y, is_insertion ? y + 1 : y};
    if (runs.empty() || runs.back().begin != step.end || runs.back().new_begin != step.new_end)
      runs.push_back(step);
    runs.back().begin = x;
    runs.back().new_begin = y;
  }
  std::ranges::reverse(runs);
  return runs;
}

/// Where text repeats, an insertion or a deletion fits in several places. This takes the last that
/// starts a line, or else the last.
void settle_runs(std::vector<ChangedRun>& runs, const Pieces& a, const Pieces& b) {
  for (std::size_t i = 0; i < runs.size(); ++i) {
    ChangedRun& run = runs[i];
    const bool inserts = run.begin == run.end;
    if (!inserts && run.new_begin != run.new_end) continue;
    const Pieces& pieces = inserts ? b : a;
    const std::size_t& begin = inserts ? run.new_begin : run.begin;
    const std::size_t& end = inserts ? run.new_end : run.end;
    const std::size_t ceiling = i + 1 < runs.size() ? runs[i + 1].begin : a.size();
    while (run.end < ceiling && pieces[begin] == pieces[end])
      run = {run.begin + 1, run.end + 1, run.new_begin + 1, run.new_end + 1};
    const ChangedRun last = run;
    const std::size_t floor = i > 0 ? runs[i - 1].end : 0;
    const auto starts_a_line = [&] { return begin == 0 || pieces[begin - 1].ends_with('\n'); };
    while (!starts_a_line() && run.begin > floor && pieces[begin - 1] == pieces[end - 1])
      run = {run.begin - 1, run.end - 1, run.new_begin - 1, run.new_end - 1};
    if (!starts_a_line()) run = last;
  }
}

std::vector<Splice> splices_between(std::string_view before, std::string_view after,
                                    Pieces (*cut)(std::string_view)) {
  const Pieces a = cut(before);
  const Pieces b = cut(after);
  const auto offset = [](std::string_view text, const Pieces& pieces, std::size_t i) {
    return i < pieces.size() ? static_cast<std::size_t>(pieces[i].data() - text.data())
                             : text.size();
  };
  std::vector<ChangedRun> runs = changed_runs(a, b);
  settle_runs(runs, a, b);
  std::vector<Splice> splices;
  for (const ChangedRun& run : runs) {
    const ByteRange inserted{offset(after, b, run.new_begin), offset(after, b, run.new_end)};
    const std::size_t begin = offset(before, a, run.begin);
    const std::string_view gap =
        ByteRange{splices.empty() ? 0 : splices.back().end, begin}.of(before);
    if (splices.empty() || (!gap.empty() && gap != " ")) {
      splices.push_back({begin});
    } else {
      splices.back().inserted += gap;
    }
    splices.back().end = offset(before, a, run.end);
    splices.back().inserted += inserted.of(after);
  }
  return splices;
}

Pieces lines_with_ends(std::string_view text) {
  Pieces lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
    text.remove_prefix(lines.back().size());
  }
  return lines;
}

}  // namespace

std::vector<std::string_view> words_and_marks(std::string_view text) {
  // Below it lie the alphabets; from it on, symbols, Chinese, Japanese and emoji.
  constexpr char32_t kFirstMark = 0x2000;
  Pieces pieces;
  bool is_in_a_word = false;
  for (std::size_t at = 0; at < text.size();) {
    std::size_t begin = at;
    const char32_t character = next_character(text, at);
    const bool is_letter =
        character < 0x80 ? std::isalnum(static_cast<int>(character)) != 0 : character < kFirstMark;
    if (std::exchange(is_in_a_word, is_letter) && is_letter) {
      begin -= pieces.back().size();
      pieces.pop_back();
    }
    pieces.push_back(ByteRange{begin, at}.of(text));
  }
  return pieces;
}

std::vector<Splice> line_changes(std::string_view before, std::string_view after) {
  return splices_between(before, after, lines_with_ends);
}

std::vector<Splice> word_changes(std::string_view before, std::string_view after) {
  std::vector<Splice> splices;
  for (const auto& [begin, end, lines] : line_changes(before, after)) {
    for (Splice& words : splices_between(ByteRange{begin, end}.of(before), lines, words_and_marks))
      splices.push_back({begin + words.begin, begin + words.end, std::move(words.inserted)});
  }
  return splices;
}

}  // namespace keepstone
