#include "harvest/stream.h"

#include <algorithm>

#include "harvest/limits.h"

namespace keepstone {

ByteSource source_of(std::string_view bytes) {
  return [bytes](std::span<char> into) mutable -> Result<std::size_t> {
    const std::size_t count = bytes.copy(into.data(), into.size());
    bytes.remove_prefix(count);
    return count;
  };
}

ByteSource source_of(const File& file) {
  return [&file](std::span<char> into) { return file.read(into); };
}

Result<void> Stream::copy_to(const File& file) {
  for (std::string_view ahead = TRY(peek(1)); !ahead.empty(); ahead = TRY(peek(1))) {
    TRY(file.write(ahead));
    consume(ahead.size());
  }
  return {};
}

Result<std::string_view> Stream::peek(std::size_t count) {
  constexpr std::size_t kChunk = std::size_t{64} * 1024;
  while (buffer_.size() - start_ < count && !has_ended_) {
    buffer_.erase(0, std::exchange(start_, 0));
    const std::size_t had = buffer_.size();
    buffer_.resize(had + kChunk);
    Result<std::size_t> got = source_(std::span(buffer_).subspan(had));
    buffer_.resize(had + got.value_or(0));
    has_ended_ = TRY(std::move(got)) == 0;
  }
  return std::string_view(buffer_).substr(start_);
}

void Stream::consume(std::size_t count) {
  invariant(count <= buffer_.size() - start_);
  const std::string_view gone = std::string_view(buffer_).substr(start_, count);
  for (std::size_t at = 0; (at = gone.find('\n', at)) != std::string_view::npos; ++at) ++line_;
  start_ += count;
  offset_ += std::ssize(gone);
}

Result<std::size_t> Stream::read(std::span<char> into) {
  const std::size_t count = TRY(peek(1)).copy(into.data(), into.size());
  consume(count);
  return count;
}

Result<std::optional<std::string_view>> Stream::read_line(std::size_t longest) {
  for (std::size_t searched = 0;;) {
    const std::string_view ahead = TRY(peek(searched + 1));
    const std::size_t end = std::min(ahead.find('\n', searched), ahead.size());
    if (end > longest) return record_too_large(fmt("line {}", line_));
    if (ahead.empty()) return std::nullopt;
    if (end < ahead.size() || ahead.size() == searched) {
      consume(std::min(end + 1, ahead.size()));
      return ahead.substr(0, end);
    }
    searched = ahead.size();
  }
}

}  // namespace keepstone
