#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "base/crypto.h"
#include "base/sqlite.h"
#include "index/keyword_matches.h"
#include "index/passages.h"
#include "index/postings.h"

namespace keepstone {

/// Passages gathered in memory, to be stored as one segment.
class SegmentBuilder {
 public:
  /// Passages must come in rising order. `terms` is sorted, with an entry for each occurrence.
  void add(PassageNumber passage, std::span<const Tag> terms);

  [[nodiscard]] std::int64_t total_length() const { return total_length_; }

 private:
  friend class KeywordIndex;

  std::unordered_map<Tag, PostingWriter> postings_;
  PassageNumber first_ = 0;
  PassageNumber end_ = 0;
  std::int64_t passages_ = 0;
  std::int64_t total_length_ = 0;
};

/// BM25 over packed postings: one blob for each segment and term. Each write adds a segment, and
/// segments of like size merge, so a search reads few blobs and there is no unindexed tail.
/// Works within the caller's transaction.
class KeywordIndex {
 public:
  explicit KeywordIndex(Database& db) : db_(&db) {}

  /// Makes the tables anew, empty.
  [[nodiscard]] Result<void> reset() const;

  /// `segment` must hold later passages than any stored.
  [[nodiscard]] Result<void> add(const SegmentBuilder& segment) const;

  /// Leaves no trace of these passages, which are in rising order. A term that only they held
  /// goes too.
  [[nodiscard]] Result<void> remove(std::span<const PassageNumber> passages) const;

  /// Fails with `corrupt` unless every posting can be read and each segment adds up.
  [[nodiscard]] Result<void> check() const;

  /// Scores every passage that holds any of the terms. Past `kMostTerms` that occur, the commonest
  /// are left out.
  [[nodiscard]] Result<KeywordMatches> match(std::span<const Tag> terms) const;

  static constexpr std::size_t kMostTerms = 64;

 private:
  Database* db_;
};

}  // namespace keepstone
