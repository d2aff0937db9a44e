#include "index/keyword_index.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace keepstone {
namespace {

constexpr float kSaturation = 1.2F;     // BM25's k1
constexpr float kLengthWeight = 0.75F;  // BM25's b

constexpr std::size_t kSegmentsToMerge = 8;
/// A segment with this many term occurrences is left alone, which bounds how long a merge holds
/// the writers' lock.
constexpr std::int64_t kFullSegment = std::int64_t{1} << 19;

struct Segment {
  /// Also the segment's key.
  PassageNumber first = 0;
  PassageNumber end = 0;
  std::int64_t passages = 0;
  std::int64_t total_length = 0;
};

using TermPostings = std::unordered_map<Tag, PostingWriter>;

std::unexpected<Error> damaged() {
  return fail(Errc::corrupt, "The keyword index is damaged. Run `keepstone rebuild`.");
}

Result<std::vector<Segment>> read_segments(Database& db) {
  constexpr PassageNumber kMostPassages = PassageNumber{1} << 31;
  Rows rows =
      TRY(db.query("SELECT first, end, passages, total_length FROM segments ORDER BY first"));
  std::vector<Segment> segments;
  while (TRY(rows.next())) {
    const Segment segment{rows.integer(0), rows.integer(1), rows.integer(2), rows.integer(3)};
    const PassageNumber earliest = segments.empty() ? 0 : segments.back().end;
    if (segment.first < earliest || segment.end <= segment.first || segment.end > kMostPassages) {
      return damaged();
    }
    segments.push_back(segment);
  }
  return segments;
}

Result<void> write_postings(Database& db, PassageNumber segment, Tag term,
                            const PostingWriter& postings) {
  if (postings.size() == 0) {
    return db.run("DELETE FROM postings WHERE segment = ? AND term = ?", {segment, term});
  }
  return db.run("INSERT OR REPLACE INTO postings VALUES (?, ?, ?, ?)",
                {segment, term, postings.size(), Blob{postings.bytes()}});
}

Result<void> write_segment(Database& db, const Segment& segment, const TermPostings& postings) {
  std::vector<std::pair<Tag, const PostingWriter*>> in_key_order;
  in_key_order.reserve(postings.size());
  for (const auto& [term, list] : postings) in_key_order.emplace_back(term, &list);
  std::ranges::sort(in_key_order);
  for (const auto& [term, list] : in_key_order) TRY(write_postings(db, segment.first, term, *list));
  return db.run("INSERT OR REPLACE INTO segments VALUES (?, ?, ?, ?)",
                {segment.first, segment.end, segment.passages, segment.total_length});
}

/// How many of the newest segments to merge: the longest run of which none is over a quarter.
/// A merge thus moves each posting into a segment at least four times as large, so a posting is
/// rewritten only a few times.
std::size_t count_to_merge(std::span<const Segment> segments) {
  std::size_t chosen = 0;
  std::int64_t total = 0;
  std::int64_t largest = 0;
  for (std::size_t count = 1; count <= segments.size(); ++count) {
    const std::int64_t length = segments[segments.size() - count].total_length;
    if (length >= kFullSegment) break;
    total += length;
    largest = std::max(largest, length);
    if (count >= kSegmentsToMerge && total >= 4 * largest) chosen = count;
  }
  return chosen;
}

/// Replaces the newest segments, `run`, by one.
Result<void> merge(Database& db, std::span<const Segment> run) {
  Segment merged{run.front().first, run.back().end};
  for (const Segment& segment : run) {
    merged.passages += segment.passages;
    merged.total_length += segment.total_length;
  }
  TermPostings postings;
  {
    Rows rows = TRY(db.query("SELECT term, bytes FROM postings WHERE segment >= ? ORDER BY segment",
                             {merged.first}));
    while (TRY(rows.next())) {
      PostingWriter& list = postings[rows.integer(0)];
      if (!for_each_posting(rows.bytes(1), merged.end, [&](const Posting& p) { list.add(p); })) {
        return damaged();
      }
    }
  }
  TRY(db.run("DELETE FROM postings WHERE segment >= ?", {merged.first}));
  TRY(db.run("DELETE FROM segments WHERE first >= ?", {merged.first}));
  return write_segment(db, merged, postings);
}

/// Reads the whole segment rather than analysing the text again: the text may be damaged, and a
/// later Unicode version may split it differently.
Result<void> remove_from(Database& db, Segment segment, std::span<const PassageNumber> passages) {
  TermPostings changed;
  std::map<PassageNumber, std::uint32_t> removed_lengths;
  {
    Rows rows =
        TRY(db.query("SELECT term, bytes FROM postings WHERE segment = ?", {segment.first}));
    while (TRY(rows.next())) {
      PostingWriter kept;
      bool differs = false;
      const bool whole = for_each_posting(rows.bytes(1), segment.end, [&](const Posting& posting) {
        if (std::ranges::binary_search(passages, posting.passage)) {
          removed_lengths[posting.passage] = posting.passage_length;
          differs = true;
        } else {
          kept.add(posting);
        }
      });
      if (!whole) return damaged();
      if (differs) changed.emplace(rows.integer(0), std::move(kept));
    }
  }
  for (const auto& [passage, length] : removed_lengths) {
    --segment.passages;
    segment.total_length -= length;
  }
  TRY(write_segment(db, segment, changed));
  return db.run("DELETE FROM segments WHERE first = ? AND passages = 0", {segment.first});
}

}  // namespace

void SegmentBuilder::add(PassageNumber passage, std::span<const Tag> terms) {
  invariant(passage >= end_ && std::ranges::is_sorted(terms));
  if (terms.empty()) return;
  if (passages_++ == 0) first_ = passage;
  end_ = passage + 1;
  total_length_ += std::ssize(terms);
  for (auto run = terms.begin(); run != terms.end();) {
    const auto next = std::find_if(run, terms.end(), [&](Tag term) { return term != *run; });
    postings_[*run].add({passage, static_cast<std::uint32_t>(next - run),
                         static_cast<std::uint32_t>(terms.size())});
    run = next;
  }
}

Result<void> KeywordIndex::reset() const {
  return db_->script(R"(
DROP TABLE IF EXISTS segments;
DROP TABLE IF EXISTS postings;
CREATE TABLE segments (
  first INTEGER PRIMARY KEY,
  end INTEGER NOT NULL,
  passages INTEGER NOT NULL,
  total_length INTEGER NOT NULL);
CREATE TABLE postings (
  segment INTEGER NOT NULL,
  term INTEGER NOT NULL,
  passages INTEGER NOT NULL,
  bytes BLOB NOT NULL,
  PRIMARY KEY (segment, term)) WITHOUT ROWID;
)");
}

Result<void> KeywordIndex::add(const SegmentBuilder& segment) const {
  if (segment.passages_ == 0) return {};
  TRY(write_segment(*db_, {segment.first_, segment.end_, segment.passages_, segment.total_length_},
                    segment.postings_));
  const std::vector<Segment> segments = TRY(read_segments(*db_));
  const std::size_t count = count_to_merge(segments);
  if (count == 0) return {};
  return merge(*db_, std::span(segments).last(count));
}

Result<void> KeywordIndex::remove(std::span<const PassageNumber> passages) const {
  for (const Segment& segment : TRY(read_segments(*db_))) {
    const auto first = std::ranges::lower_bound(passages, segment.first);
    const auto last = std::ranges::lower_bound(passages, segment.end);
    if (first != last) TRY(remove_from(*db_, segment, {first, last}));
  }
  return {};
}

Result<void> KeywordIndex::check() const {
  for (const Segment& segment : TRY(read_segments(*db_))) {
    std::int64_t length = 0;
    Rows rows = TRY(db_->query("SELECT bytes FROM postings WHERE segment = ?", {segment.first}));
    while (TRY(rows.next())) {
      if (!for_each_posting(rows.bytes(0), segment.end,
                            [&](const Posting& p) { length += p.count; }))
        return damaged();
    }
    if (length != segment.total_length) return damaged();
  }
  return {};
}

Result<KeywordMatches> KeywordIndex::match(std::span<const Tag> terms) const {
  const std::vector<Segment> segments = TRY(read_segments(*db_));
  if (segments.empty()) return KeywordMatches({});
  float passages = 0;
  float total_length = 0;
  for (const Segment& segment : segments) {
    passages += static_cast<float>(segment.passages);
    total_length += static_cast<float>(segment.total_length);
  }
  const float per_length = kSaturation * kLengthWeight * passages / total_length;

  std::vector<TermMatches> found;
  std::size_t occurring = 0;
  for (const Tag term : terms) {
    TermMatches& matches = found.emplace_back(term);
    const auto add = [&](const Posting& posting) {
      const auto count = static_cast<float>(posting.count);
      const auto length = static_cast<float>(posting.passage_length);
      matches.passages.push_back(
          {posting.passage,
           (kSaturation + 1) * count /
               (count + (kSaturation * (1 - kLengthWeight)) + (per_length * length))});
    };
    Rows rows = TRY(db_->query(
        "SELECT p.bytes FROM segments s CROSS JOIN postings p ON p.segment = s.first AND p.term = ?"
        " ORDER BY s.first",
        {term}));
    while (TRY(rows.next())) {
      if (!for_each_posting(rows.bytes(0), segments.back().end, add)) return damaged();
    }
    if (!std::ranges::is_sorted(matches.passages, {}, &Scored::passage)) return damaged();
    const auto holders = static_cast<float>(matches.passages.size());
    matches.rarity = std::log1p((passages - holders + 0.5F) / (holders + 0.5F));
    for (Scored& hit : matches.passages) hit.score *= matches.rarity;
    if (!matches.passages.empty()) ++occurring;
    if (occurring > kMostTerms) {
      found.erase(std::ranges::min_element(found, {}, &TermMatches::rarity));
      --occurring;
    }
  }
  return KeywordMatches(std::move(found));
}

}  // namespace keepstone
