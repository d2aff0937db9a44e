#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/json_reader.h"
#include "models/language/answer_stream.h"
#include "models/language/protocols.h"

namespace keepstone {

/// Reads a server's answer as it arrives: server-sent events, a JSON object a line, or, from a
/// server that does not stream, one whole answer.
class StreamedReply {
 public:
  StreamedReply(Protocol protocol, AnswerStream& out) : protocol_(protocol), out_(&out) {}

  /// `bytes` may end anywhere. False when there is no use in reading on.
  bool take(std::string_view bytes);
  /// Call it when the body has ended.
  void finish();

  /// Absent if the server never said that it was done, or reported an error.
  [[nodiscard]] std::optional<ModelAnswer::End> end() const { return end_; }
  /// Whether anything in it was of this protocol.
  [[nodiscard]] bool has_begun() const { return has_begun_; }
  /// Zero where the server gave no count.
  [[nodiscard]] const Usage& usage() const { return usage_; }

 private:
  void read_line(std::string_view line);

  Protocol protocol_;
  AnswerStream* out_;
  JsonReader reader_;
  /// Until it has begun, this keeps the lines already read too.
  std::string body_;
  std::size_t line_start_ = 0;
  bool has_begun_ = false;
  bool has_failed_ = false;
  std::optional<ModelAnswer::End> end_;
  Usage usage_;
};

}  // namespace keepstone
