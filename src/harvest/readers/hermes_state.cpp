#include <fcntl.h>

#include <algorithm>
#include <array>
#include <set>

#include "base/crypto.h"
#include "base/sqlite.h"
#include "harvest/json_fields.h"
#include "harvest/origins.h"
#include "harvest/readers/agent_log.h"
#include "harvest/readers/hermes.h"

namespace keepstone {
namespace {

using namespace std::string_view_literals;
using Columns = std::set<std::string, std::less<>>;

/// How the messages start that Hermes writes itself, in the user's role or the assistant's.
constexpr auto kScaffolding = std::to_array<std::string_view>(
    {"[CONTEXT COMPACTION", "[CONTEXT SUMMARY]:", "[System: ", "[IMPORTANT: Background process ",
     "[IMPORTANT: MCP servers ", "[ASYNC DELEGATION ", "[Your active task list was preserved",
     "You've reached the maximum number of tool-calling iterations"});

/// What follows the `opening` that was found `at`, up to any `closing`. Empty if none was found.
std::string_view enclosed(std::string_view text, std::size_t at, std::string_view opening,
                          std::string_view closing) {
  if (at == std::string_view::npos) return {};
  text.remove_prefix(at + opening.size());
  return trim(text.substr(0, text.find(closing)));
}

/// A slash command is stored as the whole of its skills, with the person's words somewhere inside.
std::string_view words_beside_skills(std::string_view text) {
  constexpr std::string_view kBeforeSkills = "\nUser instruction: ";
  constexpr std::string_view kAfterSkill = "alongside the skill invocation: ";
  return text.substr(0, text.find('\n')).contains(" skill bundle,")
             ? enclosed(text, text.find(kBeforeSkills), kBeforeSkills, "\n\n[Loaded as part of ")
             : enclosed(text, text.rfind(kAfterSkill), kAfterSkill, "\n\n[Runtime note:");
}

std::string_view without_scaffolding(std::string_view text) {
  // Compaction may wrap its summary around a copy of a real message.
  if (text.starts_with("[PRIOR CONTEXT"))
    text = enclosed(text, text.find(']'), "]", "[END OF PRIOR CONTEXT");
  while (text.starts_with("[System note: ") && text.contains(']'))
    text = trim(text.substr(text.find(']') + 1));
  if (text.starts_with("[IMPORTANT: The user has invoked the ")) return words_beside_skills(text);
  const auto opens_with = [&](std::string_view start) { return trim(text).starts_with(start); };
  return std::ranges::any_of(kScaffolding, opens_with) ? std::string_view() : text;
}

Result<Columns> columns_of(Database& db, std::string_view table) {
  Rows rows =
      TRY(db.query("SELECT c.name FROM sqlite_schema s, pragma_table_info(s.name) c WHERE s.type = "
                   "'table' AND s.name = ?",
                   {table}));
  Columns names;
  while (TRY(rows.next())) names.emplace(rows.bytes(0));
  return names;
}

/// Columns come and go between versions, so a missing one reads as `otherwise`. An observed row is
/// what somebody else said in a group.
Result<std::string> query_for(Database& db) {
  const Columns messages = TRY(columns_of(db, "messages"));
  const Columns sessions = TRY(columns_of(db, "sessions"));
  if (!messages.contains("session_id") || !messages.contains("role") ||
      !messages.contains("content") || !sessions.contains("id")) {
    return fail(Errc::not_found,
                "it is a database, but not Hermes's state.db, the only one that Keepstone reads.");
  }
  const auto m = [&](std::string_view name, std::string_view otherwise = "NULL") {
    return messages.contains(name) ? fmt("m.{}", name) : std::string(otherwise);
  };
  const auto s = [&](std::string_view name) {
    return sessions.contains(name) ? fmt("s.{}", name) : "NULL";
  };
  return fmt(
      "SELECT m.rowid, m.session_id, m.role, m.content, {}, {}, {}, {}, {}, {} FROM messages m"
      " LEFT JOIN sessions s ON s.id = m.session_id WHERE (coalesce({}, 1) OR {})"
      " AND NOT coalesce({}, 0)"
      " AND coalesce({}, '') NOT IN ('subagent', 'cron', 'tool') ORDER BY m.rowid",
      m("timestamp"), s("title"), s("started_at"), m("codex_message_items"), m("tool_calls"),
      m("tool_call_id"), m("active"), m("compacted", "0"), m("observed"), s("source"));
}

class StateReader {
 public:
  explicit StateReader(Reading& reading) : reading_(reading) {}

  Result<void> read(Database& db) {
    Rows row = TRY(db.query(TRY(query_for(db))));
    reading_.format = {"hermes", true};
    while (TRY(row.next())) TRY(read_row(row));
    return release_calls();
  }

 private:
  enum Column : std::uint8_t {
    kRow,
    kSession,
    kRole,
    kContent,
    kTime,
    kTitle,
    kStarted,
    kItems,
    kCalls,
    kCallId
  };

  Result<void> read_row(const Rows& row) {
    place_ = fmt("message {}", row.integer(kRow));
    Record record{.role = std::string(row.bytes(kRole)),
                  .conversation_id = well_formed(row.bytes(kSession)),
                  .title = well_formed(row.bytes(kTitle)),
                  .time = parse_time(row.bytes(kTime), DateOrder::day_first),
                  .conversation_time = parse_number(row.bytes(kStarted)).and_then(from_epoch)};
    if (record.role == "tool") read_result(row);
    if (record.role != "user" && record.role != "assistant") return {};
    TRY(release_calls());
    note_calls(row, record);

    const std::string stored = text_of(row);
    record.text = without_scaffolding(stored);
    record.id = std::to_string(row.integer(kRow));
    record.live_identity = live_identity(record.conversation_id, record.role, record.text);
    if (record.time) {
      // Compaction copies rows, even into a child session, with their text and time.
      record.identity = fmt("{} {} {}", record.time->portable(), record.role, record.text);
      if (!seen_.insert(sha256({record.identity})).second) return {};
    }
    return reading_.add(std::move(record), place_);
  }

  std::string text_of(const Rows& row) {
    constexpr std::string_view kStructured = "\0json:"sv;
    const std::string_view content = row.bytes(kContent);
    if (content.starts_with(kStructured))
      return text_of_blocks(parse(content.substr(kStructured.size())));
    std::string text = well_formed(content);
    if (!trim(text).empty()) return text;
    for (const JsonValue& item : parse(row.bytes(kItems)).elements())
      append_part(text, text_of_blocks(item["content"]));
    return text;
  }

  void note_calls(const Rows& row, const Record& context) {
    for (const JsonValue& call : parse(row.bytes(kCalls)).elements()) {
      const std::string_view name = call["function"]["name"].string();
      const JsonValue arguments =
          arguments_.parse(call["function"]["arguments"].string()).value_or(JsonValue());
      const std::string_view id = call["id"].string();
      if (name == "terminal")
        calls_.push_back(command_record(context, id, arguments["command"].string()));
      if (name == "write_file" || name == "patch")
        calls_.push_back(edit_record(context, id, {arguments["path"].scalar_text()}));
    }
  }

  void read_result(const Rows& row) {
    for (Record& call : calls_) {
      if (call.id != row.bytes(kCallId)) continue;
      const JsonValue result = parse(row.bytes(kContent));
      add_outcome(
          call, first_given({result["output"], result["error"]}).string(),
          result["exit_code"].number().value_or(0) != 0 || !result["error"].string().empty());
    }
  }

  Result<void> release_calls() {
    for (Record& call : std::exchange(calls_, {})) TRY(reading_.add(std::move(call), place_));
    return {};
  }

  JsonValue parse(std::string_view json) { return parser_.parse(json).value_or(JsonValue()); }

  Reading& reading_;
  std::string place_;
  JsonReader parser_;
  JsonReader arguments_;
  std::vector<Record> calls_;
  std::set<Hash> seen_;
};

}  // namespace

Result<void> read_hermes_state(Stream& raw, Reading& reading) {
  // Even a read-only connection makes and changes files beside a database.
  const TemporaryFolder folder = TRY(TemporaryFolder::create());
  const Path copy = folder.path() / "state.db";
  TRY(raw.copy_to(TRY(File::open(copy, O_WRONLY | O_CREAT))));
  const Path wal = with_suffix(reading.file.path, "-wal");
  if (reading.file.archive.empty() && !reading.file.path.empty() && path_exists(wal)) {
    const File source = TRY(File::open(wal, O_RDONLY));
    TRY(Stream(source_of(source))
            .copy_to(TRY(File::open(with_suffix(copy, "-wal"), O_WRONLY | O_CREAT))));
  }
  Database db = TRY(Database::open(copy, Database::Mode::read_write, ""));
  return StateReader(reading).read(db).transform_error([](Error cause) {
    if (cause.code != Errc::corrupt) return cause;
    return Error{Errc::invalid_input,
                 "the database is damaged, or changed as it was read. Close Hermes and try again."};
  });
}

}  // namespace keepstone
