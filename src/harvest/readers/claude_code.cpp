#include <algorithm>
#include <array>
#include <unordered_set>

#include "harvest/json_fields.h"
#include "harvest/json_formats.h"
#include "harvest/origins.h"
#include "harvest/projects.h"
#include "harvest/readers/agent_log.h"

namespace keepstone {
namespace {

/// What the program wraps around, or puts in place of, the person's words.
constexpr auto kWrappers =
    std::to_array<std::string_view>({"system-reminder",      "command-name",
                                     "command-message",      "command-args",
                                     "local-command-stdout", "local-command-output",
                                     "local-command-stderr", "local-command-caveat",
                                     "task-notification",    "bash-input",
                                     "bash-stdout",          "bash-stderr",
                                     "ide_opened_file",      "ide_selection",
                                     "ide_diagnostics",      "user-prompt-submit-hook",
                                     "teammate-message",     "cross-session-message",
                                     "agent-message",        "bash-exit-code",
                                     "browser_instruction"});
constexpr auto kEditors =
    std::to_array<std::string_view>({"Edit", "MultiEdit", "Write", "NotebookEdit"});
constexpr auto kBookkeeping = std::to_array<std::string_view>(
    {"file-history-snapshot", "queue-operation", "permission-mode", "ai-title", "last-prompt"});

std::string persons_words(std::string text) {
  if (text.starts_with("Another Claude session sent a message")) return {};
  const std::size_t length = text.size();
  for (const std::string_view tag : kWrappers) {
    const std::string open = fmt("<{}", tag);
    const std::string close = fmt("</{}>", tag);
    for (std::size_t at = 0; (at = text.find(open, at)) != std::string::npos;) {
      // Attributes may follow the name.
      if (const char next = text[at + open.size()]; next != '>' && next != ' ') {
        at += open.size();
        continue;
      }
      const std::size_t end = text.find(close, at);
      // Unclosed in mid-sentence, it is the person writing about the tag.
      if (end == std::string::npos && !trim(std::string_view(text).substr(0, at)).empty()) break;
      text.erase(at, end == std::string::npos ? end : end + close.size() - at);
    }
  }
  if (text.starts_with("[Request interrupted by user")) text.erase(0, text.find(']') + 1);
  return text.size() == length ? text : std::string(trim(text));
}

bool is_of_claude_code(const JsonValue& record) {
  const std::string_view type = record["type"].string();
  return (record["sessionId"].is_string() && record["uuid"].is_string() && !type.empty() &&
          record["text"].is_missing() && record["role"].is_missing()) ||
         record["leafUuid"].is_string() || std::ranges::contains(kBookkeeping, type) ||
         (record["parentUuid"].type() != JsonValue::Type::absent && record["message"].is_object());
}

class ClaudeCodeReader : public RecordReader {
 public:
  explicit ClaudeCodeReader(Reading& reading) : reading_(reading) {}

  Result<void> read(const JsonValue& line, std::string_view place) override {
    began_turn_ = false;
    const std::string_view type = line["type"].string();
    const std::string_view uuid = line["uuid"].string();
    if (line["isSidechain"].is_true() || (!uuid.empty() && !seen_.emplace(uuid).second)) return {};
    place_ = place;
    note_context(line);
    const JsonValue attachment = line["attachment"];
    if (type == "assistant") return read_reply(line);
    if (type == "user") return read_user(line);
    if (type == "queue-operation" && line["reason"].string() == "absorbed_mid_turn") {
      return read_queued(line, line["content"], 0);
    }
    const std::string_view mode = attachment["commandMode"].string();
    if (attachment["type"].string() == "queued_command" && (mode.empty() || mode == "prompt") &&
        is_from_person(attachment)) {
      return read_queued(line, attachment["prompt"], 1);
    }
    return {};
  }

  Result<void> finish() override { return release(); }

  [[nodiscard]] bool began_turn() const override { return began_turn_; }

  void resume(std::string_view /*bookmark*/) override {
    turn_.clear();
    seen_.clear();
  }

 private:
  static bool is_from_person(const JsonValue& line) {
    const std::string_view origin = line["origin"]["kind"].string();
    return !line["isMeta"].is_true() && !line["isCompactSummary"].is_true() &&
           (origin.empty() || origin == "human");
  }

  void note_context(const JsonValue& line) {
    if (line["sessionId"].is_string()) context_.conversation_id = line["sessionId"].string();
    // The first folder, since an agent may move about during a session.
    if (context_.project.empty()) {
      context_.folder = line["cwd"].string();
      context_.project = project_of(context_.folder);
    }
    const std::string_view title = first_given({line["customTitle"], line["aiTitle"]}).string();
    if (!title.empty()) context_.title = title;
    context_.time = machine_time(line["timestamp"]);
  }

  /// A resumed session copies earlier lines under a new session id, so the uuid alone is the
  /// identity.
  [[nodiscard]] Record message(const JsonValue& line, std::string role, std::string text) const {
    Record record = context_;
    record.role = std::move(role);
    record.text = std::move(text);
    record.id = line["uuid"].string();
    if (is_globally_unique(record.id)) record.identity = record.id;
    return record;
  }

  Result<void> read_queued(const JsonValue& line, const JsonValue& prompt, std::size_t stream) {
    const std::string text = persons_words(text_of_blocks(prompt));
    if (!text.empty() && !queued_.is_echo(stream, text))
      turn_.push_back(message(line, "user", text));
    return {};
  }

  Result<void> read_user(const JsonValue& line) {
    const JsonValue content = line["message"]["content"];
    std::string text = persons_words(std::string(content.string()));
    std::vector<Record> images;
    bool is_tool_result = false;
    for (const JsonValue& block : content.elements()) {
      const std::string_view type = block["type"].string();
      if (type == "text") append_part(text, persons_words(std::string(block["text"].string())));
      if (type == "image" && reading_.options.keep_attachments) {
        images.push_back(inline_image(context_, block["source"]["media_type"].string(),
                                      block["source"]["data"].string()));
      }
      if (type == "tool_result") read_result(block);
      is_tool_result = is_tool_result || type == "tool_result";
    }
    if (!is_from_person(line) || (text.empty() && (is_tool_result || images.empty()))) return {};
    TRY(release());
    queued_.clear();
    began_turn_ = true;
    turn_.push_back(message(line, "user", text.empty() ? "[attachment]" : text));
    turn_.append_range(images);
    return {};
  }

  void read_result(const JsonValue& block) {
    const auto call = std::ranges::find_if(turn_, [&](const Record& record) {
      return record.kind == Kind::tool && record.id == block["tool_use_id"].string();
    });
    if (call != turn_.end())
      add_outcome(*call, text_of_blocks(block["content"]), block["is_error"].is_true());
  }

  Result<void> read_reply(const JsonValue& line) {
    const JsonValue reply = line["message"];
    if (reply["model"].string() == "<synthetic>" || line["isApiErrorMessage"].is_true()) return {};
    if (const std::string_view id = reply["id"].string(); id.empty() || id != reply_id_) {
      TRY(release());
      reply_id_ = id;
    }
    if (const std::string text = text_of_blocks(reply["content"]); !trim(text).empty()) {
      const auto earlier = std::ranges::find(turn_, "assistant", &Record::role);
      if (earlier == turn_.end()) {
        turn_.push_back(message(line, "assistant", text));
        turn_.back().model = reply["model"].string();
      } else {
        append_part(earlier->text, text);
      }
    }
    for (const JsonValue& block : reply["content"].elements()) {
      const JsonValue input = block["input"];
      const std::string_view id = block["id"].string();
      if (block["type"].string() != "tool_use") continue;
      if (std::ranges::contains(kEditors, block["name"].string())) {
        turn_.push_back(
            edit_record(context_, id,
                        {first_given({input["file_path"], input["notebook_path"]}).scalar_text()}));
      } else if (block["name"].string() == "Bash" || block["name"].string() == "PowerShell") {
        turn_.push_back(command_record(context_, id, input["command"].string()));
      }
    }
    return {};
  }

  Result<void> release() {
    for (Record& record : std::exchange(turn_, {})) TRY(reading_.add(std::move(record), place_));
    return {};
  }

  Reading& reading_;
  std::string place_;
  Record context_;
  std::unordered_set<std::string> seen_;
  Echoes queued_;
  /// One reply spans several lines, and its tools' results come after it.
  std::vector<Record> turn_;
  std::string reply_id_;
  bool began_turn_ = false;
};

}  // namespace

const JsonFormat kClaudeCode = {
    {"claude-code", true}, is_of_claude_code, start_reader<ClaudeCodeReader>};

}  // namespace keepstone
