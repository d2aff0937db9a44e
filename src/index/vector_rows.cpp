#include "index/vector_rows.h"

#include <cstring>

#include "base/crypto.h"

namespace keepstone {
namespace {

Result<void> check_space(Database& db, const VectorSpace& space) {
  constexpr auto kPerBlock = static_cast<std::int64_t>(CodeBlock::kSlots);
  const VectorChecksum checksum = TRY(VectorChecksum::of(db, space));
  const std::int64_t base = key_of(space, 0);
  const std::size_t length = sizeof(float) + space.centre.size();
  std::int64_t count = 0;
  for (const std::int64_t key : TRY(db.integers(
           "SELECT key FROM vector_codes WHERE key BETWEEN ? AND ?", {base, base + INT32_MAX}))) {
    const CodeBlock block = TRY(read_block(db, space, key - base));
    for (std::size_t slot = 0; slot < CodeBlock::kSlots; ++slot) {
      if (!block.has(slot)) continue;
      const PassageNumber passage = ((key - base) * kPerBlock) + static_cast<PassageNumber>(slot);
      const std::string row =
          TRY(db.bytes("SELECT bytes FROM vectors WHERE key = ?", {base + passage})).value_or("");
      if (row.size() < length ||
          row.substr(length) != checksum(passage, block, std::string_view(row).substr(0, length)))
        return damaged_vectors();
      ++count;
    }
  }
  return count == space.size ? Result<void>() : damaged_vectors();
}

}  // namespace

std::unexpected<Error> damaged_vectors() {
  return fail(Errc::corrupt, "The vector index is damaged. Run `keepstone rebuild`.");
}

Result<VectorSpace> space_in(const Rows& row) {
  const std::string_view centre = row.bytes(1);
  if (centre.empty() || centre.size() % sizeof(float) != 0) return damaged_vectors();
  VectorSpace space{row.integer(0), std::vector<float>(centre.size() / sizeof(float)),
                    row.integer(2)};
  std::memcpy(space.centre.data(), centre.data(), centre.size());
  return space;
}

Result<CodeBlock> read_block(Database& db, const VectorSpace& space, std::int64_t number) {
  Rows row = TRY(db.query("SELECT bytes FROM vector_codes WHERE key = ?", {key_of(space, number)}));
  if (!TRY(row.next())) return CodeBlock(space.centre.size());
  auto block = CodeBlock::load(space.centre.size(), row.bytes(0));
  if (!block) return damaged_vectors();
  return std::move(*block);
}

Result<VectorChecksum> VectorChecksum::of(Database& db, const VectorSpace& space) {
  const auto model =
      TRY(db.bytes("SELECT model FROM vector_spaces WHERE number = ?", {space.number}));
  VectorChecksum checksum;
  checksum.space_ = sha256({model.value_or(""), bytes_of(std::span<const float>(space.centre))});
  return checksum;
}

std::string VectorChecksum::operator()(PassageNumber passage, const CodeBlock& block,
                                       std::string_view values) const {
  std::string place;
  put_signed(place, passage);
  const std::span<const std::uint64_t> codes = block.codes();
  for (std::size_t at = static_cast<std::size_t>(passage) % CodeBlock::kSlots; at < codes.size();
       at += CodeBlock::kSlots)
    place += bytes_of(codes.subspan(at, 1));
  return std::string(
      bytes_of(sha256({bytes_of(space_), place, values})).substr(0, kVectorChecksumBytes));
}

Result<void> check_vectors(Database& db) {
  std::int64_t total = 0;
  Rows rows = TRY(db.query("SELECT number, centre, size FROM vector_spaces"));
  while (TRY(rows.next())) {
    const VectorSpace space = TRY(space_in(rows));
    TRY(check_space(db, space));
    total += space.size;
  }
  return TRY(db.integer("SELECT count(*) FROM vectors")) == total ? Result<void>()
                                                                  : damaged_vectors();
}

}  // namespace keepstone
