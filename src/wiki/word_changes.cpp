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

/// Unicode has the alphabets, then symbols, then scripts without spaces, then emoji.
constexpr char32_t kFirstSymbol = 0x2000;
constexpr char32_t kFirstIdeograph = 0x3040;
constexpr char32_t kFirstEmoji = 0x1F000;

bool is_word_character(char32_t character) {
  return character < 0x80 ? std::isalnum(static_cast<int>(character)) != 0
                          : character < kFirstSymbol;
}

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

/// Without the pieces at either end that both have.
ChangedRun narrowed(ChangedRun run, const Pieces& a, const Pieces& b) {
  const auto has_both = [&] { return run.begin < run.end && run.new_begin < run.new_end; };
  for (; has_both() && a[run.begin] == b[run.new_begin]; ++run.begin) ++run.new_begin;
  for (; has_both() && a[run.end - 1] == b[run.new_end - 1]; --run.end) --run.new_end;
  return run;
}

std::vector<ChangedRun> changed_runs(const Pieces& a, const Pieces& b) {
  const auto rows = furthest_reaches(a, b);
  if (rows.empty()) return {narrowed({0, a.size(), 0, b.size()}, a, b)};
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

bool is_word_or_ideograph(std::string_view piece) {
  std::size_t at = 0;
  const char32_t first = next_character(piece, at);
  return is_word_character(first) || (first >= kFirstIdeograph && first < kFirstEmoji);
}

/// Only words are matched, since spaces and stops would match by chance. All that changed between
/// two matched words is one run.
std::vector<ChangedRun> runs_between_words(const Pieces& a, const Pieces& b) {
  const auto pick_words = [](const Pieces& pieces, Pieces& words) {
    std::vector<std::size_t> places;
    for (std::size_t i = 0; i < pieces.size(); ++i) {
      if (!is_word_or_ideograph(pieces[i])) continue;
      words.push_back(pieces[i]);
      places.push_back(i);
    }
    // The ends match each other.
    words.emplace_back();
    places.push_back(pieces.size());
    return places;
  };
  Pieces old_words;
  Pieces new_words;
  const std::vector<std::size_t> old_places = pick_words(a, old_words);
  const std::vector<std::size_t> new_places = pick_words(b, new_words);
  const std::vector<ChangedRun> changed = changed_runs(old_words, new_words);
  std::vector<ChangedRun> runs;
  auto next = changed.begin();
  ChangedRun gap;
  for (std::size_t x = 0, y = 0; x < old_words.size(); ++x, ++y) {
    for (; next != changed.end() && next->begin == x; ++next) {
      x = next->end;
      y = next->new_end;
    }
    const ChangedRun run = narrowed({gap.begin, old_places[x], gap.new_begin, new_places[y]}, a, b);
    if (run.begin < run.end || run.new_begin < run.new_end) runs.push_back(run);
    gap = {.begin = old_places[x] + 1, .new_begin = new_places[y] + 1};
  }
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
                                    Pieces (*cut)(std::string_view),
                                    std::vector<ChangedRun> (*compare)(const Pieces&,
                                                                       const Pieces&)) {
  const Pieces a = cut(before);
  const Pieces b = cut(after);
  const auto offset = [](std::string_view text, const Pieces& pieces, std::size_t i) {
    return i < pieces.size() ? static_cast<std::size_t>(pieces[i].data() - text.data())
                             : text.size();
  };
  std::vector<ChangedRun> runs = compare(a, b);
  settle_runs(runs, a, b);
  std::vector<Splice> splices;
  for (const ChangedRun& run : runs) {
    const std::size_t begin = offset(before, a, run.begin);
    if (splices.empty() || splices.back().end != begin) splices.push_back({begin});
    splices.back().end = offset(before, a, run.end);
    splices.back().inserted +=
        ByteRange{offset(after, b, run.new_begin), offset(after, b, run.new_end)}.of(after);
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
  Pieces pieces;
  bool is_in_a_word = false;
  for (std::size_t at = 0; at < text.size();) {
    std::size_t begin = at;
    const bool is_letter = is_word_character(next_character(text, at));
    if (std::exchange(is_in_a_word, is_letter) && is_letter) {
      begin -= pieces.back().size();
      pieces.pop_back();
    }
    pieces.push_back(ByteRange{begin, at}.of(text));
  }
  return pieces;
}

std::vector<Splice> line_changes(std::string_view before, std::string_view after) {
  return splices_between(before, after, lines_with_ends, changed_runs);
}

std::vector<Splice> word_changes(std::string_view before, std::string_view after) {
  std::vector<Splice> splices;
  for (const auto& [begin, end, lines] : line_changes(before, after)) {
    for (Splice& words : splices_between(ByteRange{begin, end}.of(before), lines, words_and_marks,
                                         runs_between_words))
      splices.push_back({begin + words.begin, begin + words.end, std::move(words.inserted)});
  }
  return splices;
}

}  // namespace keepstone
