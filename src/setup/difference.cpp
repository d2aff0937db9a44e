#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "base/text.h"
#include "setup/file_change.h"

namespace keepstone {
namespace {

constexpr std::size_t kMostCells = 16'000'000;

/// A line or a token, and what it is compared by.
struct Piece {
  std::string_view text;
  std::string key;
};
using Pieces = std::span<const Piece>;

struct Hunk {
  Pieces removed;
  Pieces added;
  bool is_exact = true;
};

/// Quoted strings, words and single marks.
std::vector<Piece> tokens_of(std::string_view text) {
  constexpr std::string_view kMarks = "\"{}[],: \t\r\n";
  std::vector<Piece> tokens;
  while (!text.empty()) {
    std::size_t size = std::max<std::size_t>(text.find_first_of(kMarks), 1);
    if (text.front() == '"') {
      while (size < text.size() && text[size] != '"') size += text[size] == '\\' ? 2U : 1U;
      ++size;
    }
    const std::string_view token = text.substr(0, size);
    tokens.push_back({token, std::string(token)});
    text.remove_prefix(token.size());
  }
  return tokens;
}

std::vector<Piece> lines_of(std::string_view text) {
  std::vector<Piece> lines;
  while (!text.empty()) {
    Piece line{text.substr(0, text.find('\n'))};
    text.remove_prefix(std::min(line.text.size() + 1, text.size()));
    if (line.text.ends_with('\r')) line.text.remove_suffix(1);
    for (const Piece& token : tokens_of(line.text)) {
      if (token.text != ",") line.key += token.text;
    }
    lines.push_back(std::move(line));
  }
  return lines;
}

std::string_view text_of(Pieces pieces) {
  if (pieces.empty()) return {};
  return {pieces.front().text.begin(), pieces.back().text.end()};
}

/// The fewest changed pieces and, among such answers, the fewest hunks.
std::vector<Hunk> hunks_between(Pieces a, Pieces b) {
  while (!a.empty() && !b.empty() && a.front().key == b.front().key) {
    a = a.subspan(1);
    b = b.subspan(1);
  }
  while (!a.empty() && !b.empty() && a.back().key == b.back().key) {
    a = a.first(a.size() - 1);
    b = b.first(b.size() - 1);
  }
  if (a.empty() || b.empty()) return {{a, b}};
  if (a.size() * b.size() > kMostCells) return {{a, b, false}};

  // What the rest costs from each pair of places, when a hunk is open there and when none is.
  struct Cost {
    std::uint32_t inside = 0;
    std::uint32_t outside = 0;
  };
  constexpr std::uint32_t kPiece = 128;
  constexpr std::uint32_t kNever = UINT32_MAX - kPiece;
  std::vector<Cost> costs((a.size() + 1) * (b.size() + 1));
  const auto cost = [&](std::size_t i, std::size_t j) -> Cost& {
    return costs[(i * (b.size() + 1)) + j];
  };
  const auto keeping = [&](std::size_t i, std::size_t j) {
    return i < a.size() && j < b.size() && a[i].key == b[j].key ? cost(i + 1, j + 1).outside
                                                                : kNever;
  };
  const auto removing = [&](std::size_t i, std::size_t j) {
    return i < a.size() ? cost(i + 1, j).inside + kPiece : kNever;
  };
  for (std::size_t i = a.size() + 1; i-- > 0;) {
    for (std::size_t j = b.size() + 1; j-- > 0;) {
      if (i == a.size() && j == b.size()) continue;
      const std::uint32_t adding = j < b.size() ? cost(i, j + 1).inside + kPiece : kNever;
      const std::uint32_t changing = std::min(removing(i, j), adding);
      cost(i, j) = {std::min(keeping(i, j), changing), std::min(keeping(i, j), changing + 1)};
    }
  }

  std::vector<Hunk> hunks;
  for (std::size_t i = 0, j = 0; i < a.size() || j < b.size(); ++i, ++j) {
    if (cost(i, j).outside == keeping(i, j)) continue;
    const std::size_t first_i = i;
    const std::size_t first_j = j;
    do {
      ++(cost(i, j).inside == removing(i, j) || j == b.size() ? i : j);
    } while ((i < a.size() || j < b.size()) && cost(i, j).inside != keeping(i, j));
    hunks.push_back({a.subspan(first_i, i - first_i), b.subspan(first_j, j - first_j)});
  }
  return hunks;
}

/// Whether a setting shares its line with the start or the end of another.
bool is_crowded(const Piece& line) {
  const std::size_t brace = line.text.find_first_of("{}");
  return brace != std::string_view::npos && line.text.contains('"') &&
         (line.text[brace] == '}' || line.text.find('"', brace) != std::string_view::npos);
}

bool changes_within_a_crowded_line(const Hunk& hunk) {
  return !hunk.removed.empty() && !hunk.added.empty() &&
         (std::ranges::any_of(hunk.removed, is_crowded) ||
          std::ranges::any_of(hunk.added, is_crowded));
}

void show(std::string& shown, std::string_view sign, Pieces lines) {
  for (const Piece& line : lines) shown += fmt("{} {}\n", sign, line.text);
}

void show_size(std::string& shown, const Hunk& hunk) {
  shown += fmt("- ({})\n+ ({})\n", format_size(std::ssize(text_of(hunk.removed))),
               format_size(std::ssize(text_of(hunk.added))));
}

void show_stretches(std::string& shown, const Hunk& lines) {
  const std::vector<Piece> before = tokens_of(text_of(lines.removed));
  const std::vector<Piece> after = tokens_of(text_of(lines.added));
  for (const Hunk& hunk : hunks_between(before, after)) {
    if (hunk.is_exact) {
      show(shown, "-", lines_of(text_of(hunk.removed)));
      show(shown, "+", lines_of(text_of(hunk.added)));
    } else {
      show_size(shown, hunk);
    }
  }
}

}  // namespace

std::string difference(const FileChange& change) {
  const std::vector<Piece> before = lines_of(change.before ? *change.before : std::string_view());
  const std::vector<Piece> after = lines_of(change.after ? *change.after : std::string_view());
  const bool is_one_line = before.size() == 1 && after.size() == 1;
  std::string shown;
  for (const Hunk& hunk : hunks_between(before, after)) {
    if (!hunk.is_exact) {
      show_size(shown, hunk);
    } else if (is_one_line || changes_within_a_crowded_line(hunk)) {
      show_stretches(shown, hunk);
    } else {
      show(shown, "-", hunk.removed);
      show(shown, "+", hunk.added);
    }
  }
  return shown;
}

}  // namespace keepstone
