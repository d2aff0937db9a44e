#include <algorithm>
#include <array>
#include <set>

#include "base/regex.h"
#include "harvest/json_fields.h"
#include "harvest/json_formats.h"
#include "harvest/projects.h"
#include "harvest/readers/agent_log.h"

namespace keepstone {
namespace {

/// What the program sends under the user's role.
constexpr auto kInjected =
    std::to_array<std::string_view>({"# AGENTS.md instructions",
                                     "# AGENTS.md\n",
                                     "<environment_context>",
                                     "<INSTRUCTIONS>",
                                     "<user_instructions>",
                                     "<skill>",
                                     "<turn_aborted>",
                                     "<subagent_notification>",
                                     "<user_shell_command>",
                                     "<user_action>",
                                     "<image name=",
                                     "<audio name=",
                                     "<external_",
                                     "<codex_internal_context",
                                     "<goal_context>",
                                     "<hook_prompt ",
                                     "<recommended_plugins>",
                                     "<agent_message_board_notification>",
                                     "Warning: apply_patch was requested via",
                                     "Warning: The maximum number of unified exec",
                                     "Warning: Your account was flagged for"});
constexpr auto kMediaFrames =
    std::to_array<std::string_view>({"<image>", "</image>", "<audio>", "</audio>"});

enum LogStream : std::uint8_t { kResponses, kEvents, kItems };

std::string typed_words(std::string_view text) {
  const auto opens_with = [&](std::string_view start) { return trim(text).starts_with(start); };
  if (std::ranges::contains(kMediaFrames, text) || std::ranges::any_of(kInjected, opens_with))
    return {};
  // The desktop app's heading is one that a person might write too.
  const bool is_from_the_app =
      opens_with("# Files mentioned by the user:") || opens_with("<in-app-browser-context");
  std::string_view heading = "## My request for Codex:";
  if (is_from_the_app && !text.contains(heading)) heading = "## My request:";
  const std::size_t at = text.find(heading);
  return std::string(at == std::string_view::npos ? text : trim(text.substr(at + heading.size())));
}

/// A string, or words such as ["bash", "-lc", "make"].
std::string command_in(const JsonValue& value) {
  std::vector<std::string_view> words;
  for (const JsonValue& word : value.elements()) words.push_back(word.string());
  if (words.size() == 3 && (words[1] == "-lc" || words[1] == "-c")) return std::string(words[2]);
  return words.empty() ? std::string(value.string()) : join(words, " ");
}

bool is_of_codex(const JsonValue& record) {
  const std::string_view type = record["type"].string();
  return (record["payload"].is_object() &&
          (type == "session_meta" || type == "response_item" || type == "event_msg")) ||
         record["record_type"].string() == "state" ||
         (record["id"].is_string() && record["timestamp"].is_string() &&
          (record["instructions"].type() != JsonValue::Type::absent || record["git"].is_object() ||
           record.members().size() == 2));
}

class CodexReader : public RecordReader {
 public:
  explicit CodexReader(Reading& reading) : reading_(reading) {}

  Result<void> read(const JsonValue& line, std::string_view /*place*/) override {
    const std::string_view type = line["type"].string();
    const JsonValue payload = line["payload"];
    began_turn_ = false;
    // A summary is no evidence, and may repeat what Keepstone injected.
    if (line["metadata"]["compaction_output"].is_true()) return {};
    context_.time = machine_time(line["timestamp"]);
    if (type == "session_meta" || (type.empty() && line["id"].is_string())) {
      read_session(payload.is_object() ? payload : line);
    } else if (type == "turn_context") {
      model_ = payload["model"].string();
    } else if (type == "event_msg") {
      read_event(payload);
    } else if (type == "response_item" || payload.is_missing()) {
      read_response(payload.is_object() ? payload : line);
    }
    return {};
  }

  /// A fork copies its parent's history with new times. So a record's identity is the first session
  /// of the family and all that was said up to it, which the copies share.
  Result<void> finish() override {
    if (is_subagent_) return {};
    Hash so_far = said_before_.value_or(sha256({family_}));
    for (Record& record : records_) {
      so_far = extended(so_far, record);
      if (record.kind != Kind::document && !family_.empty()) {
        const std::string_view action =
            std::string_view(record.text).substr(0, record.text.find('\n'));
        record.identity = fmt("{} {} {}", to_hex(bytes_of(so_far)), record.id, action);
      }
      TRY(reading_.add(std::move(record), "the session"));
    }
    return {};
  }

  [[nodiscard]] bool began_turn() const override { return began_turn_; }

  [[nodiscard]] std::optional<std::string> bookmark() const override {
    if (!last_turn_) return std::nullopt;
    const Hash so_far = std::ranges::fold_left(std::span(records_).first(*last_turn_),
                                               said_before_.value_or(sha256({family_})), extended);
    return std::string(bytes_of(so_far)) + model_at_last_turn_;
  }

  void resume(std::string_view bookmark) override {
    ByteReader in(bookmark);
    said_before_ = in.fixed<sizeof(Hash)>();
    model_ = bookmark.substr(std::min(sizeof(Hash), bookmark.size()));
    records_.clear();
    prompts_.clear();
    last_turn_.reset();
    awaits_reply_ = false;
  }

  [[nodiscard]] bool needs_whole_log() const override { return needs_whole_log_; }

 private:
  static Hash extended(const Hash& so_far, const Record& record) {
    return record.kind == Kind::message ? sha256({bytes_of(so_far), record.role, record.text})
                                        : so_far;
  }

  void read_session(const JsonValue& session) {
    if (records_.empty())
      family_ = first_given({session["forked_from_id"], session["id"]}).string();
    if (!context_.conversation_id.empty()) return;
    context_.conversation_id = session["id"].string();
    context_.conversation_time =
        machine_time(session["timestamp"]).transform(&WrittenTime::instant);
    context_.folder = session["cwd"].string();
    context_.project =
        project_of(session["cwd"].string(), session["git"]["repository_url"].string());
    is_subagent_ = session["thread_source"].string() == "subagent" ||
                   !session["source"]["subagent"].is_missing() ||
                   !session["source"]["internal"].is_missing();
  }

  void read_event(const JsonValue& event) {
    const std::string_view type = event["type"].string();
    const JsonValue item = event["item"];
    const std::string_view kind = type == "item_completed" ? item["type"].string() : "";
    if (type == "user_message") say(kEvents, "user", event["message"]);
    if (type == "agent_message") say(kEvents, "assistant", event["message"]);
    if (type == "thread_rolled_back") roll_back(event["num_turns"].number().value_or(1));
    if (kind == "UserMessage") say(kItems, "user", item["content"]);
    if (kind == "AgentMessage") say(kItems, "assistant", item["content"]);
    if (kind == "CommandExecution") {
      call(item["id"].string(), command_in(item["command"]));
      settle(item["id"].string(), item["aggregated_output"].string(),
             item["exit_code"].number().value_or(0) != 0);
    }
    if (kind == "FileChange" && find_call(item["id"].string()) == nullptr) {
      std::vector<std::string> paths;
      for (const auto& [path, change] : item["changes"].members()) paths.emplace_back(path);
      for (const JsonValue& change : item["changes"].elements())
        paths.emplace_back(change["path"].string());
      records_.push_back(edit_record(context_, item["id"].string(), paths));
    }
  }

  void read_response(const JsonValue& item) {
    const std::string_view type = item["type"].string();
    const std::string_view id = item["call_id"].string();
    if (type == "message") say(kResponses, item["role"].string(), item["content"]);
    if (type == "local_shell_call") call(id, command_in(item["action"]["command"]));
    if (type == "custom_tool_call" && item["name"].string() == "apply_patch")
      call(id, item["input"].string());
    if (type == "function_call") {
      const JsonValue arguments = inner_.parse(item["arguments"].string()).value_or(JsonValue());
      const bool is_patch = item["name"].string() == "apply_patch";
      call(id, command_in(is_patch ? arguments["input"]
                                   : first_given({arguments["command"], arguments["cmd"]})));
    }
    if (type.ends_with("_call_output")) read_output(id, text_of_blocks(item["output"]));
  }

  /// The output is JSON in a string, or text under a heading that gives the exit code.
  void read_output(std::string_view id, const std::string& output) {
    static const Regex kFailure(R"((?m)^(?:Exit code:|Process exited with code) -?[1-9])");
    constexpr std::string_view kHeading = "\nOutput:\n";
    const JsonValue wrapped =
        output.starts_with('{') ? inner_.parse(output).value_or(JsonValue()) : JsonValue();
    if (wrapped["output"].is_string()) {
      settle(id, wrapped["output"].string(),
             wrapped["metadata"]["exit_code"].number().value_or(0) != 0);
      return;
    }
    const std::size_t heading = output.find(kHeading);
    settle(id,
           std::string_view(output).substr(
               heading == std::string::npos ? 0 : heading + kHeading.size()),
           kFailure.find(std::string_view(output).substr(0, heading)).has_value());
  }

  void say(LogStream stream, std::string_view role, const JsonValue& content) {
    const bool is_user = role == "user";
    if (!is_user && role != "assistant") return;
    std::string text = is_user ? typed_words(content.string()) : text_of_blocks(content);
    for (const JsonValue& block : is_user ? content.elements() : std::vector<JsonValue>()) {
      append_part(text, typed_words(block["text"].string()));
    }
    if (!trim(text).empty() && !(is_user ? prompts_ : replies_).is_echo(stream, text)) {
      (is_user ? replies_ : prompts_).clear();
      // After a prompt with no reply, that prompt's echo may be yet to come.
      began_turn_ = is_user && !awaits_reply_;
      awaits_reply_ = is_user;
      if (began_turn_) {
        last_turn_ = records_.size();
        model_at_last_turn_ = model_;
      }
      Record& record = records_.emplace_back(context_);
      record.role = role;
      record.text = std::move(text);
      if (!is_user) record.model = model_;
    }
    for (const JsonValue& block : content.elements()) {
      const std::string_view url = block["image_url"].string();
      if (is_user && reading_.options.keep_attachments && url.starts_with("data:")) {
        records_.push_back(
            inline_image(context_, url.substr(0, url.find(';')), url.substr(url.find(',') + 1)));
      }
    }
  }

  Record* find_call(std::string_view id) {
    for (auto record = records_.rbegin(); record != records_.rend() && record->role != "user";
         ++record) {
      if (record->kind == Kind::tool && !id.empty() && record->id == id) return &*record;
    }
    return nullptr;
  }

  void call(std::string_view id, std::string_view command) {
    if (find_call(id) != nullptr) return;
    const std::vector<std::string> paths = patched_paths(command);
    records_.push_back(paths.empty() ? command_record(context_, id, command)
                                     : edit_record(context_, id, paths));
    unsettled_.emplace(id);
  }

  void settle(std::string_view id, std::string_view output, bool has_failed) {
    Record* tool = find_call(id);
    if (tool != nullptr && unsettled_.erase(std::string(id)) > 0)
      add_outcome(*tool, output, has_failed);
  }

  void roll_back(double turns) {
    while (turns >= 1 && !records_.empty()) {
      if (records_.back().role == "user") --turns;
      records_.pop_back();
    }
    needs_whole_log_ = needs_whole_log_ || (said_before_ && turns >= 1);
    last_turn_.reset();
    awaits_reply_ = false;
    prompts_.clear();
    replies_.clear();
  }

  Reading& reading_;
  JsonReader inner_;
  Record context_;
  std::string family_;
  std::string model_;
  bool is_subagent_ = false;
  Echoes prompts_;
  Echoes replies_;
  std::set<std::string> unsettled_;
  /// Held to the end, because a later line can withdraw earlier turns.
  std::vector<Record> records_;
  /// Stands for the turns before a bookmark.
  std::optional<Hash> said_before_;
  /// Where in `records_` it began.
  std::optional<std::size_t> last_turn_;
  std::string model_at_last_turn_;
  bool began_turn_ = false;
  bool awaits_reply_ = false;
  bool needs_whole_log_ = false;
};

}  // namespace

const JsonFormat kCodex = {{"codex", true}, is_of_codex, start_reader<CodexReader>};

}  // namespace keepstone
