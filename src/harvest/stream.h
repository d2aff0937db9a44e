#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/files.h"
#include "base/result.h"

namespace keepstone {

/// Fills some of the span and says how much. Zero means the end.
using ByteSource = std::function<Result<std::size_t>(std::span<char>)>;

/// Serves bytes that outlive it.
[[nodiscard]] ByteSource source_of(std::string_view bytes);
/// Serves the rest of a file that outlives it.
[[nodiscard]] ByteSource source_of(const File& file);

/// Bytes read once, front to back, with look-ahead. It holds only what has been looked at and not
/// yet consumed. A view that it gives lasts until the next call that reads.
class Stream {
 public:
  explicit Stream(ByteSource source) : source_(std::move(source)) {}

  /// Everything buffered: at least `count` bytes, unless the source ends first.
  [[nodiscard]] Result<std::string_view> peek(std::size_t count);
  void consume(std::size_t count);
  [[nodiscard]] Result<std::size_t> read(std::span<char> into);
  /// Consumes all that is left.
  [[nodiscard]] Result<void> copy_to(const File& file);

  /// The next line without its LF, or nothing at the end. Fails with `too_large` past `longest`.
  [[nodiscard]] Result<std::optional<std::string_view>> read_line(std::size_t longest);

  /// The line that the next byte is on, from 1.
  [[nodiscard]] std::int64_t line() const { return line_; }
  [[nodiscard]] std::int64_t offset() const { return offset_; }

 private:
  ByteSource source_;
  std::string buffer_;
  std::size_t start_ = 0;
  bool has_ended_ = false;
  std::int64_t line_ = 1;
  std::int64_t offset_ = 0;
};

}  // namespace keepstone
