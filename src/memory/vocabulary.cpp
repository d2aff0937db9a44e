#include "memory/vocabulary.h"

#include <algorithm>
#include <map>

#include "memory/item_row.h"
#include "memory/local_state.h"

namespace keepstone {
namespace {

/// In bytes. Anything longer is a hash or the like.
constexpr std::size_t kLongestOfferedWord = 40;
/// An attachment is only checked, which is about this much quicker than finding words.
constexpr std::int64_t kAttachmentDiscount = 16;

/// As the analyzer compares words, before it stems them.
std::string folded_word(std::string_view written) {
  std::string word = fold_accents(written);
  std::erase(word, '_');
  return word;
}

bool is_small_letter(char c) { return c >= 'a' && c <= 'z'; }
bool is_capital_letter(char c) { return c >= 'A' && c <= 'Z'; }

bool may_be_in_a_word(char c) {
  return is_small_letter(c) || is_capital_letter(c) || is_digit(c) || c == '_' ||
         static_cast<unsigned char>(c) >= 0x80;
}

/// Small letters, of which the first may be a capital.
bool is_plain_word(std::string_view run) {
  if (!run.empty() && is_capital_letter(run.front())) run.remove_prefix(1);
  return std::ranges::all_of(run, is_small_letter);
}

}  // namespace

Result<bool> Vocabulary::is_stale(Store& store) const {
  if (!held_.seen_change) return false;
  for (const Change& change : TRY(store.feed.after(*held_.seen_change))) {
    if (change.kind == Change::Kind::erasure || change.kind == Change::Kind::rebuild) return true;
    if (change.kind != Change::Kind::restated || change.first > held_.last_passage) continue;
    // Most of these are a fact's new status, which changes no word.
    const auto privacy =
        TRY(store.db.integer("SELECT privacy FROM items WHERE first_passage = ?", {change.first}));
    if ((privacy == std::to_underlying(Privacy::restricted)) !=
        held_.restricted.contains(change.first))
      return true;
  }
  return false;
}

void Vocabulary::count_words(Analyzer& analyzer, std::string_view text, bool is_restricted,
                             std::size_t most) {
  const auto count = [&](std::string_view written) {
    if (written.size() < 3 || written.size() > kLongestOfferedWord) return;
    auto word = held_.words.find(written);
    if (word == held_.words.end()) {
      if (held_.words.size() >= most || std::ranges::all_of(written, is_digit)) return;
      word = held_.words.emplace(written, Tally{folded_word(written)}).first;
    }
    ++(is_restricted ? word->second.restricted : word->second.open);
  };
  // The analyzer also stems and hashes, so it gets only what is not plainly one word.
  for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
    for (end = begin; end < text.size() && may_be_in_a_word(text[end]);) ++end;
    const std::string_view run = text.substr(begin, end - begin);
    if (is_plain_word(run)) {
      count(run);
    } else {
      for (const Token& token : analyzer.tokens(run)) count(token.range.of(run));
    }
  }
}

// It cannot be cancelled: each keystroke would undo the work that the last one began.
Result<void> Vocabulary::read_new_items(Store& store) {
  const Items items(store, Scope::everything());
  const std::size_t most_spellings = held_.words.size() + limits_.spellings;
  std::int64_t bytes_left = limits_.bytes;
  Task quiet;
  Rows rows = TRY(items.filtered(kRowColumns,
                                 "AND first_passage > ?11 ORDER BY first_passage DESC LIMIT ?12",
                                 {}, held_.last_passage, limits_.items));
  while (bytes_left > 0 && TRY(rows.next())) {
    const ItemRow row = TRY(item_row_in(rows));
    const auto item = TRY(items.load_if_whole(row, quiet, Titled::no));
    if (!item) continue;
    const bool is_restricted = item->body.privacy == Privacy::restricted;
    if (is_restricted) held_.restricted.insert(row.first_passage);
    const std::string_view text = item->text();
    // Cut between words, since half a word is none.
    const std::size_t end =
        std::ssize(text) <= bytes_left
            ? text.size()
            : text.find_last_of(" \n", static_cast<std::size_t>(bytes_left)) + 1;
    count_words(store.analyzer, searchable_text(item->body, {0, end}), is_restricted,
                most_spellings);
    bytes_left -=
        std::ssize(text) + (std::ssize(item->body.field(field::kData)) / kAttachmentDiscount);
  }
  held_.last_passage = TRY(kLastPassage.get(store.db));
  return {};
}

Result<void> Vocabulary::catch_up(Store& store) {
  const std::int64_t end = TRY(store.feed.end());
  // Another connection may have brought it past this one's snapshot.
  if (held_.seen_change >= end) return {};
  if (held_.words.size() > limits_.spellings * 3 / 2 || TRY(is_stale(store))) held_ = {};
  // A reading that fails halfway must leave nothing behind.
  const Result<void> read = read_new_items(store);
  held_.seen_change = end;
  if (!read) held_ = {};
  return read;
}

Result<std::optional<CountedWord>> Vocabulary::commonest(Store& store, Scope scope,
                                                         std::string_view start) {
  invariant(scope.sees_flagged() && scope.allows(Privacy::private_));
  const std::string wanted = folded_word(start);
  const std::scoped_lock lock(mutex_);
  TRY(catch_up(store));
  struct Spellings {
    std::int64_t count = 0;
    /// The commonest one's count, negated, and its letters.
    std::pair<std::int64_t, std::string_view> chief;
  };
  std::map<std::string_view, Spellings> found;
  for (const auto& [written, tally] : held_.words) {
    if (!tally.folded.starts_with(wanted)) continue;
    const std::int64_t count =
        tally.open + (scope.allows(Privacy::restricted) ? tally.restricted : 0);
    if (count == 0) continue;
    Spellings& word = found[tally.folded];
    word.count += count;
    word.chief = std::min(word.chief, {-count, written});
  }
  const auto best =
      std::ranges::max_element(found, {}, [](const auto& word) { return word.second.count; });
  if (best == found.end()) return std::nullopt;
  return CountedWord{std::string(best->second.chief.second), best->second.count};
}

void Vocabulary::drop_if_stale(Store& store) {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (lock && is_stale(store).value_or(true)) held_ = {};
}

std::size_t Vocabulary::size() {
  const std::scoped_lock lock(mutex_);
  return held_.words.size();
}

}  // namespace keepstone
