#include "harvest/capture.h"

#include <fcntl.h>

#include "harvest/cursor.h"
#include "harvest/json_formats.h"
#include "harvest/limits.h"
#include "memory/injection.h"
#include "memory/local_state.h"

namespace keepstone {
namespace {

/// Takes a line and where it lies. False to stop.
using LineVisitor =
    std::function<Result<bool>(const JsonValue&, std::int64_t begin, std::int64_t end)>;

/// A log up to the size that it had when it was opened.
class Log {
 public:
  static Result<Log> open(const Path& path) {
    // Without O_NONBLOCK, a pipe would hold this for ever.
    File file = TRY(File::open(path, O_RDONLY | O_NONBLOCK));
    const std::int64_t size = TRY(file.size());
    return Log{std::move(file), size};
  }

  /// A line that is not JSON, such as one half written, is passed over.
  [[nodiscard]] Result<void> visit(std::int64_t from, const LineVisitor& visitor) const {
    std::int64_t at = from;
    Stream lines([&](std::span<char> into) -> Result<std::size_t> {
      const auto left = static_cast<std::size_t>(size - at);
      const std::size_t count =
          left == 0 ? 0 : TRY(file.read_at(at, into.first(std::min(into.size(), left))));
      at += static_cast<std::int64_t>(count);
      return count;
    });
    JsonReader parser;
    for (std::int64_t begin = from; const auto line = TRY(lines.read_line(kLargestRecord));) {
      const auto value = parser.parse(*line);
      if (value && !TRY(visitor(*value, begin, from + lines.offset()))) break;
      begin = from + lines.offset();
    }
    return {};
  }

  /// Null while it holds no line that tells.
  [[nodiscard]] Result<const JsonFormat*> format() const {
    const JsonFormat* found = nullptr;
    TRY(visit(0, [&](const JsonValue& line, std::int64_t, std::int64_t) -> Result<bool> {
      for (const JsonFormat* format : {&kCodex, &kClaudeCode}) {
        if (format->recognises(line)) found = format;
      }
      return found == nullptr;
    }));
    return found;
  }

  /// Changes if the log is written anew.
  [[nodiscard]] Result<Tag> mark_at(std::int64_t offset, const Store& store) const {
    std::string bytes(256, '\0');
    bytes.resize(TRY(file.read_at(offset, bytes)));
    return store.tag(bytes.substr(0, bytes.find('\n')));
  }

  File file;
  std::int64_t size = 0;
};

using RecordSink = std::function<Result<void>(Record)>;

/// Reads from the cursor to the end, and gives where the next reading starts. Nothing if the cursor
/// will not do.
Result<std::optional<Cursor>> read_from(const Cursor& cursor, const Log& log,
                                        const JsonFormat& format, const RecordSink& sink,
                                        const Task& task) {
  bool is_at_cursor = false;
  std::int64_t to_pass = cursor.unwanted;
  Reading reading({}, {}, [&](const Reading&, Record record) -> Result<void> {
    return !is_at_cursor || to_pass-- > 0 ? Result<void>() : sink(std::move(record));
  });
  const std::unique_ptr<RecordReader> reader = format.start(reading);
  if (cursor.opening > 0) {
    TRY(log.visit(0, [&](const JsonValue& line, std::int64_t, std::int64_t end) -> Result<bool> {
      TRY(reader->read(line, "the log"));
      return end < cursor.opening;
    }));
    TRY(reading.finish());
    reader->resume(cursor.bookmark);
  }
  is_at_cursor = true;
  Cursor next = cursor;
  TRY(log.visit(cursor.turn,
                [&](const JsonValue& line, std::int64_t begin, std::int64_t end) -> Result<bool> {
                  TRY(task.keep_going());
                  TRY(reader->read(line, "the log"));
                  if (reader->began_turn())
                    next = {.opening = next.opening > 0 ? next.opening : end, .turn = begin};
                  return true;
                }));
  if (reader->needs_whole_log()) return std::nullopt;
  const std::optional<std::string> bookmark = reader->bookmark();
  if (bookmark && (next.turn != cursor.turn || cursor.opening == 0)) {
    next.bookmark = *bookmark;
  } else {
    next = cursor;
  }
  TRY(reader->finish());
  TRY(reading.finish());
  next.size = log.size;
  return next;
}

/// Gives the passages that `add` may have added.
Result<Captured> take_in(Mind& mind, Filing filing, const SourceFile& file, Task& task,
                         const std::function<Result<void>(Intake&)>& add) {
  const PassageNumber before = TRY(kLastPassage.get(mind.store().db));
  std::vector<Id> items;
  filing.on_added = [&](const Id& id) { items.push_back(id); };
  Intake intake(mind, std::move(filing), task);
  intake.begin_file(file);
  TRY(add(intake));
  TRY(intake.flush());
  return Captured{
      intake.counts(), std::move(items), {before + 1, TRY(kLastPassage.get(mind.store().db))}};
}

}  // namespace

Result<Captured> capture_log(Mind& mind, const Path& path, const std::optional<Filing>& filing,
                             Task& task) {
  const Log log = TRY(Log::open(path));
  Cursor cursor = TRY(Cursor::load(mind, path));
  if (cursor.size > log.size || cursor.mark != TRY(log.mark_at(cursor.turn, mind.store())))
    cursor = {};
  if (cursor.size == log.size) return Captured{};
  const JsonFormat* format = TRY(log.format());
  if (format == nullptr) {
    return fail(Errc::invalid_input,
                "{} is not a log of Claude Code or Codex, so it is not recorded.", path.string());
  }

  std::string last_reply;
  const auto read = [&](Intake& intake) -> Result<void> {
    const auto store = [&](Record record) {
      if (record.role == "assistant") last_reply = record.text;
      return filing ? intake.add(format->format.name, std::move(record)) : Result<void>();
    };
    std::optional<Cursor> next = TRY(read_from(cursor, log, *format, store, task));
    if (!next) next = TRY(read_from({}, log, *format, store, task));
    cursor = next.value_or(Cursor{});
    return {};
  };
  Captured captured =
      TRY(take_in(mind, filing.value_or(Filing{}), {.path = path.string()}, task, read));
  if (!filing) {
    // The next reading starts at the top of the last turn, and must pass over what that holds now.
    std::int64_t more = 0;
    const auto count = [&](const Record&) -> Result<void> {
      ++more;
      return {};
    };
    TRY(read_from(cursor, log, *format, count, task));
    cursor.unwanted += more;
  }
  cursor.mark = TRY(log.mark_at(cursor.turn, mind.store()));
  TRY(cursor.save(mind, path, task));
  captured.last_reply = std::move(last_reply);
  return captured;
}

Result<Captured> capture_exchange(Mind& mind, const Exchange& exchange, const Filing& filing,
                                  Task& task) {
  const Time now = mind.effects().now();
  return take_in(mind, filing, {}, task, [&](Intake& intake) -> Result<void> {
    for (const bool is_user : {true, false}) {
      Record record{.text = well_formed(is_user ? exchange.user : exchange.assistant),
                    .role = is_user ? "user" : "assistant",
                    .model = is_user ? "" : well_formed(exchange.model),
                    .conversation_id = well_formed(exchange.conversation),
                    .occurred_at = now};
      remove_injected(record.text);
      if (trim(record.text).empty()) continue;
      record.identity = live_identity(record.conversation_id, record.role, record.text);
      if (exchange.number) record.identity += std::to_string(*exchange.number);
      TRY(intake.add(kLiveSource, std::move(record)));
    }
    return {};
  });
}

}  // namespace keepstone
