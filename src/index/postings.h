#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "base/bytes.h"
#include "index/passages.h"

namespace keepstone {

/// One passage that holds a term. Its length is repeated in each posting, so that scoring a term
/// needs nothing but that term's blob.
struct Posting {
  PassageNumber passage = 0;
  std::uint32_t count = 0;
  std::uint32_t passage_length = 0;
};

/// Packs postings in rising order of passage: the gap from the last, the count, the length.
class PostingWriter {
 public:
  void add(const Posting& posting) {
    put_number(bytes_, static_cast<std::uint64_t>(posting.passage - last_));
    put_number(bytes_, posting.count);
    put_number(bytes_, posting.passage_length);
    last_ = posting.passage;
    ++size_;
  }

  [[nodiscard]] std::string_view bytes() const { return bytes_; }
  [[nodiscard]] std::int64_t size() const { return size_; }

 private:
  std::string bytes_;
  PassageNumber last_ = 0;
  std::int64_t size_ = 0;
};

/// Calls `visit` with each posting. False if the bytes are damaged or reach `end`.
template <class Visit>
[[nodiscard]] bool for_each_posting(std::string_view bytes, PassageNumber end, Visit visit) {
  ByteReader in(bytes);
  Posting posting;
  while (!in.at_end()) {
    const std::uint64_t gap = in.number();
    posting.count = static_cast<std::uint32_t>(in.number());
    posting.passage_length = static_cast<std::uint32_t>(in.number());
    if (!in.ok() || std::cmp_greater_equal(gap, end - posting.passage)) return false;
    posting.passage += static_cast<PassageNumber>(gap);
    visit(posting);
  }
  return true;
}

}  // namespace keepstone
