#include "index/vector_index.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <numeric>

#include "base/bytes.h"
#include "index/vector_kernels.h"
#include "index/vector_rows.h"

namespace keepstone {
namespace {

constexpr auto kSlots = static_cast<std::int64_t>(CodeBlock::kSlots);
/// How many passages each step hands on. The larger the mind, the more there are that a code cannot
/// tell from the best.
std::size_t count_to_rescore(std::size_t wanted, std::int64_t size) {
  return wanted + static_cast<std::size_t>(std::max(64.0, 1.2 * std::sqrt(size)));
}
std::size_t count_to_estimate(std::size_t rescored, std::int64_t size) {
  return (3 * rescored) + static_cast<std::size_t>(size / 64);
}

std::size_t slot_of(PassageNumber passage) { return static_cast<std::size_t>(passage % kSlots); }

/// The direction from the space's centre to `vector`, at unit length.
std::vector<float> centred(const VectorSpace& space, std::span<const float> vector) {
  invariant(vector.size() == space.centre.size());
  std::vector<float> rest(vector.size());
  std::ranges::transform(vector, space.centre, rest.begin(), std::minus());
  const float length =
      std::sqrt(std::inner_product(rest.begin(), rest.end(), rest.begin(), 1e-12F));
  for (float& value : rest) value /= length;
  return rest;
}

/// A float scale, then one int8 a dimension.
std::string quantised(std::span<const float> vector) {
  float largest = 1e-12F;
  for (const float value : vector) largest = std::max(largest, std::abs(value));
  const float scale = largest / 127;
  std::string bytes(bytes_of(std::span(&scale, 1)));
  for (const float value : vector) bytes.push_back(static_cast<char>(std::lround(value / scale)));
  return bytes;
}

/// Blocks of one space, read once, changed, and written back together.
class BlockEdits {
 public:
  BlockEdits(Database& db, const VectorSpace& space) : db_(db), space_(space) {}

  Result<CodeBlock*> holding(PassageNumber passage) {
    auto found = blocks_.find(passage / kSlots);
    if (found == blocks_.end()) {
      found =
          blocks_.emplace(passage / kSlots, TRY(read_block(db_, space_, passage / kSlots))).first;
    }
    return &found->second;
  }

  Result<void> save(std::int64_t growth) {
    if (growth == 0) return {};
    for (const auto& [number, block] : blocks_) {
      // An update of the same length rewrites only the pages that differ.
      TRY(db_.run("INSERT INTO vector_codes VALUES (?1, ?2) ON CONFLICT DO UPDATE SET bytes = ?2",
                  {key_of(space_, number), Blob{block.bytes()}}));
    }
    return db_.run("UPDATE vector_spaces SET size = size + ? WHERE number = ?",
                   {growth, space_.number});
  }

 private:
  Database& db_;
  const VectorSpace& space_;
  std::map<std::int64_t, CodeBlock> blocks_;
};

/// The `count` smallest distances seen, kept by a limit that only falls.
class NearestCodes {
 public:
  explicit NearestCodes(std::size_t count) : count_(count) {}

  [[nodiscard]] bool would_take(std::uint16_t distance) const { return distance < limit_; }

  void take(std::uint16_t distance, PassageNumber passage) {
    kept_.emplace_back(distance, passage);
    if (kept_.size() >= 2 * count_) prune();
  }

  std::vector<PassageNumber> passages() {
    if (kept_.size() > count_) prune();
    std::vector<PassageNumber> passages;
    passages.reserve(kept_.size());
    for (const auto& [distance, passage] : kept_) passages.push_back(passage);
    return passages;
  }

 private:
  void prune() {
    std::ranges::nth_element(kept_, kept_.begin() + static_cast<std::ptrdiff_t>(count_) - 1);
    kept_.resize(count_);
    limit_ = kept_.back().first;
  }

  std::size_t count_;
  std::uint16_t limit_ = UINT16_MAX;
  std::vector<std::pair<std::uint16_t, PassageNumber>> kept_;
};

}  // namespace

float similarity(const VectorSpace& space, std::span<const float> a, std::span<const float> b) {
  const std::vector<float> first = centred(space, a);
  return std::inner_product(first.begin(), first.end(), centred(space, b).begin(), 0.F);
}

Result<void> VectorIndex::reset() {
  cache_.clear();
  return db_->script(R"(
DROP TABLE IF EXISTS vector_spaces;
DROP TABLE IF EXISTS vector_codes;
DROP TABLE IF EXISTS vectors;
CREATE TABLE vector_spaces (
  number INTEGER PRIMARY KEY,
  model TEXT NOT NULL UNIQUE,
  centre BLOB NOT NULL,
  size INTEGER NOT NULL);
CREATE TABLE vector_codes (key INTEGER PRIMARY KEY, bytes BLOB NOT NULL);
CREATE TABLE vectors (key INTEGER PRIMARY KEY, bytes BLOB NOT NULL);
)");
}

Result<std::optional<VectorSpace>> VectorIndex::find_space(std::string_view model) const {
  Rows row =
      TRY(db_->query("SELECT number, centre, size FROM vector_spaces WHERE model = ?", {model}));
  if (!TRY(row.next())) return std::nullopt;
  return space_in(row);
}

Result<VectorSpace> VectorIndex::create_space(std::string_view model,
                                              std::span<const float> centre) const {
  TRY(db_->run("INSERT INTO vector_spaces (model, centre, size) VALUES (?, ?, 0)",
               {model, Blob{bytes_of(centre)}}));
  return VectorSpace{db_->last_row_id(), {centre.begin(), centre.end()}};
}

Result<bool> VectorIndex::is_empty() const {
  return !TRY(db_->integer("SELECT 1 FROM vector_spaces WHERE size > 0")).has_value();
}

Result<std::int64_t> VectorIndex::add(const VectorSpace& space,
                                      std::span<const PassageVector> vectors) const {
  BlockEdits edits(*db_, space);
  const VectorChecksum checksum = TRY(VectorChecksum::of(*db_, space));
  std::int64_t added = 0;
  for (const auto& [passage, values] : vectors) {
    CodeBlock* block = TRY(edits.holding(passage));
    if (block->has(slot_of(passage))) continue;
    const std::vector<float> rest = centred(space, values);
    block->set(slot_of(passage), sign_code(rest));
    std::string row = quantised(rest);
    row += checksum(passage, *block, row);
    TRY(db_->run("INSERT OR REPLACE INTO vectors VALUES (?, ?)",
                 {key_of(space, passage), Blob{row}}));
    ++added;
  }
  TRY(edits.save(added));
  return added;
}

Result<void> VectorIndex::remove(std::span<const PassageNumber> passages) const {
  std::vector<VectorSpace> spaces;
  Rows rows = TRY(db_->query("SELECT number, centre, size FROM vector_spaces"));
  while (TRY(rows.next())) spaces.push_back(TRY(space_in(rows)));
  for (const VectorSpace& space : spaces) {
    BlockEdits edits(*db_, space);
    std::int64_t removed = 0;
    for (const PassageNumber passage : passages) {
      TRY(edits.holding(passage))->clear(slot_of(passage));
      TRY(db_->run("DELETE FROM vectors WHERE key = ?", {key_of(space, passage)}));
      removed += db_->changes();
    }
    TRY(edits.save(-removed));
  }
  return {};
}

Result<const CodeBlock*> VectorIndex::cached_block(const VectorSpace& space, std::int64_t number) {
  if (std::exchange(cached_space_, space.number) != space.number) cache_.clear();
  auto found = cache_.find(number);
  if (found == cache_.end()) {
    found = cache_.emplace(number, TRY(read_block(*db_, space, number))).first;
  }
  return &found->second;
}

Result<bool> VectorIndex::has(const VectorSpace& space, PassageNumber passage) {
  return TRY(cached_block(space, passage / kSlots))->has(slot_of(passage));
}

void VectorIndex::forget_codes(PassageNumber first, PassageNumber last) {
  if (first > last) return;
  cache_.erase(cache_.lower_bound(first / kSlots), cache_.upper_bound(last / kSlots));
}

Result<std::vector<PassageNumber>> VectorIndex::nearest_codes(const VectorSpace& space,
                                                              std::span<const float> query,
                                                              std::size_t count,
                                                              const PassageFilter& filter) {
  const std::vector<std::uint64_t> code = sign_code(query);
  const std::int64_t base = key_of(space, 0);
  const auto last_key =
      TRY(db_->integer("SELECT max(key) FROM vector_codes WHERE key BETWEEN ? AND ?",
                       {base, base + (INT32_MAX / kSlots)}));
  NearestCodes nearest(count);
  std::array<std::uint16_t, CodeBlock::kSlots> distances{};
  for (std::int64_t number = 0; last_key && base + number <= *last_key; ++number) {
    if (!filter.admits_any(number * kSlots, kSlots)) continue;
    const CodeBlock* block = TRY(cached_block(space, number));
    hamming_distances(code, block->codes(), distances);
    for (std::size_t slot = 0; slot < distances.size(); ++slot) {
      if (!nearest.would_take(distances[slot]) || !block->has(slot)) continue;
      const PassageNumber passage = (number * kSlots) + static_cast<PassageNumber>(slot);
      if (filter.admits(passage)) nearest.take(distances[slot], passage);
    }
  }
  return nearest.passages();
}

Result<std::vector<Scored>> VectorIndex::search(const VectorSpace& space,
                                                std::span<const float> query, std::size_t count,
                                                const PassageFilter& filter) {
  if (query.size() != space.centre.size()) return damaged_vectors();
  const std::int64_t size = std::max<std::int64_t>(space.size, 0);
  const std::size_t rescored = count_to_rescore(count, size);
  const std::vector<float> direction = centred(space, query);
  const CodeScorer estimate(direction);
  std::vector<Scored> found;
  for (const PassageNumber passage :
       TRY(nearest_codes(space, direction, count_to_estimate(rescored, size), filter))) {
    const CodeBlock* block = TRY(cached_block(space, passage / kSlots));
    found.push_back({passage, estimate(*block, slot_of(passage))});
  }
  keep_best(found, rescored);
  // So that fetching them walks the file forwards.
  std::ranges::sort(found, {}, &Scored::passage);
  for (auto& [passage, score] : found) {
    Rows row = TRY(db_->query("SELECT bytes FROM vectors WHERE key = ?", {key_of(space, passage)}));
    if (!TRY(row.next()) ||
        row.bytes(0).size() != sizeof(float) + query.size() + kVectorChecksumBytes)
      return damaged_vectors();
    const std::string_view bytes = row.bytes(0);
    float scale = 0;
    std::memcpy(&scale, bytes.data(), sizeof scale);
    if (!std::isfinite(scale)) return damaged_vectors();
    const std::span values(reinterpret_cast<const std::int8_t*>(&bytes[sizeof scale]),
                           query.size());
    score = scale * dot_product(direction, values);
  }
  keep_best(found, count);
  return found;
}

}  // namespace keepstone
