#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

struct KsYDoc;

namespace keepstone {

/// Bytes `begin` up to `end` of some text give way to `inserted`.
struct Splice {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::string inserted;
};

/// A Yjs document of plain text, for one thread at a time. It remembers what was deleted, so it
/// must never be stored.
class SharedText {
 public:
  /// The name of the `Y.Text` that is edited.
  static constexpr std::string_view kEdited = "text";
  static constexpr std::size_t kMostBytes = std::size_t{4} << 20;

  /// `client` marks what `splice` writes. It has at most 53 bits, and two documents that will meet
  /// may share one only if they write exactly the same.
  explicit SharedText(std::uint64_t client);

  [[nodiscard]] std::string text(std::string_view name = kEdited) const;
  /// The splices are in order, do not overlap, and are of whole characters of UTF-8.
  void splice(const std::vector<Splice>& splices, std::string_view name = kEdited);

  [[nodiscard]] std::string state_vector() const;
  [[nodiscard]] std::string whole() const;
  [[nodiscard]] Result<std::string> update_since(std::string_view state_vector) const;

  /// Whether the update brought anything new. `invalid_input` and `too_large` leave the document
  /// as it was. After `corrupt` it must be dropped.
  [[nodiscard]] Result<bool> apply(std::string_view update);
  /// Takes what `other` has, at any size.
  void absorb(const SharedText& other);

 private:
  std::unique_ptr<KsYDoc, void (*)(KsYDoc*)> document_;
  /// The size when last measured, and all that was applied since.
  std::size_t weight_ = 0;
};

/// Those whose writing a document holds.
[[nodiscard]] Result<std::vector<std::uint64_t>> clients_in(std::string_view state_vector);

}  // namespace keepstone
