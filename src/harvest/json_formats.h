#pragma once

#include <memory>
#include <string_view>

#include "base/json_reader.h"
#include "harvest/reading.h"
#include "harvest/stream.h"

namespace keepstone {

/// Reads the records of one file of one format, in order.
class RecordReader {
 public:
  virtual ~RecordReader() = default;

  [[nodiscard]] virtual Result<void> read(const JsonValue& record, std::string_view place) = 0;
  [[nodiscard]] virtual Result<void> finish() { return {}; }

  // For a log that is still growing, so that a later reading need not start from the top.

  /// Whether the record just read began a turn, which is where a reading can start.
  [[nodiscard]] virtual bool began_turn() const { return false; }
  /// What a reading from the last such record needs to know. It holds no remembered text. Nothing
  /// if later records have withdrawn that turn. Call it before `finish`.
  [[nodiscard]] virtual std::optional<std::string> bookmark() const { return ""; }
  /// Call it after reading up to the log's first turn, before going on from a bookmarked one.
  virtual void resume(std::string_view /*bookmark*/) {}
  /// Whether a record has withdrawn turns from before the bookmark.
  [[nodiscard]] virtual bool needs_whole_log() const { return false; }
};

/// A format made of JSON records.
struct JsonFormat {
  Format format;
  /// Whether this one record shows that the file is of this format.
  bool (*recognises)(const JsonValue& record);
  std::unique_ptr<RecordReader> (*start)(Reading& reading);
};

template <class Reader>
std::unique_ptr<RecordReader> start_reader(Reading& reading) {
  return std::make_unique<Reader>(reading);
}

/// Each is defined in its own file under readers/.
extern const JsonFormat kChatGpt;
extern const JsonFormat kClaude;
extern const JsonFormat kClaudeCode;
extern const JsonFormat kCodex;
extern const JsonFormat kGeminiJson;
extern const JsonFormat kPerplexity;
extern const JsonFormat kMcpMemory;
extern const JsonFormat kUniversalJson;

/// Chooses the format by the first records, then reads them all. A record that is not JSON is
/// skipped, with a warning.
[[nodiscard]] Result<void> read_json(Stream& text, Reading& reading);

}  // namespace keepstone
