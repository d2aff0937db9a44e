#include <algorithm>

#include "harvest/json_fields.h"
#include "harvest/json_formats.h"
#include "harvest/message_tree.h"
#include "harvest/origins.h"

namespace keepstone {
namespace {

bool has_chat_messages(const JsonValue& record) { return !record["chat_messages"].is_missing(); }

bool is_project(const JsonValue& record) {
  return record["uuid"].is_string() &&
         (record["docs"].is_array() || record["prompt_template"].is_string());
}

bool is_memory(const JsonValue& record) {
  return record["conversations_memory"].is_string() || record["project_memories"].is_object() ||
         record["memory_files"].is_array();
}

bool is_manifest(const JsonValue& record) {
  if (!first_given({record["role"], record["text"], record["content"], record["message"]})
           .is_missing())
    return false;
  return std::ranges::any_of(record.members(), [](const auto& member) {
    const std::vector<JsonValue> files = member.second.elements();
    return !files.empty() && std::ranges::any_of(files.front().members(), [](const auto& field) {
      return field.first.contains("url") && field.second.string().starts_with("https://");
    }) && std::ranges::any_of(files.front().members(), [](const auto& field) {
      return field.second.string().contains(".zip");
    });
  });
}

bool is_of_claude(const JsonValue& record) {
  return has_chat_messages(record) || is_project(record) || is_memory(record) ||
         is_manifest(record) ||
         std::ranges::any_of(record["conversations"].elements(), has_chat_messages);
}

/// The messages on the newest branch. Exports without parent ids hold only that one.
std::vector<JsonValue> live_messages(const JsonValue& conversation) {
  std::vector<JsonValue> all = conversation["chat_messages"].elements();
  std::vector<TreeNode> nodes;
  nodes.reserve(all.size());
  for (const JsonValue& message : all) {
    const Time time = machine_time(message["created_at"]).value_or(WrittenTime{}).portable();
    nodes.push_back({message["uuid"].string(), message["parent_message_uuid"].string(),
                     static_cast<double>(time)});
  }
  const auto is_linked = [&](const TreeNode& node) {
    return !node.parent.empty() && node.parent != nodes.front().parent;
  };
  if (std::ranges::none_of(nodes, is_linked)) return all;
  std::vector<JsonValue> live;
  for (const std::size_t index :
       live_branch(nodes, conversation["current_leaf_message_uuid"].string()).nodes) {
    live.push_back(all[index]);
  }
  return live;
}

class ClaudeReader : public RecordReader {
 public:
  explicit ClaudeReader(Reading& reading) : reading_(reading) {}

  Result<void> read(const JsonValue& record, std::string_view place) override {
    place_ = place;
    if (is_project(record)) return read_project(record);
    if (is_memory(record)) return read_memories(record);
    if (!has_chat_messages(record) && is_manifest(record)) {
      return fail(Errc::not_found,
                  "it is only the list of the export's parts. Download the zips that it links to "
                  "(conversations, projects, memories), and import those.");
    }
    if (!record["conversations"].is_array()) return read_conversation(record);
    for (const JsonValue& conversation : record["conversations"].elements())
      TRY(read_conversation(conversation));
    return {};
  }

 private:
  Result<void> read_conversation(const JsonValue& conversation) {
    if (!conversation.is_object() ||
        (has_chat_messages(conversation) && !conversation["chat_messages"].is_array())) {
      reading_.skip(place_, "it is not a well-formed conversation");
    }
    Record context{.conversation_id = conversation["uuid"].scalar_text(),
                   .title = std::string(conversation["name"].string()),
                   .conversation_time =
                       machine_time(conversation["created_at"]).transform(&WrittenTime::instant)};
    for (const JsonValue& message : live_messages(conversation)) {
      const std::string_view sender = message["sender"].string();
      context.time = machine_time(message["created_at"]);
      context.id = message["uuid"].scalar_text();
      if (sender == "human" || sender == "assistant") {
        TRY(read_message(message, context));
      } else {
        reading_.skip(place_, "one of its messages does not say who wrote it");
      }
    }
    return {};
  }

  Result<void> read_message(const JsonValue& message, const Record& context) {
    const std::vector<JsonValue> blocks = message["content"].elements();
    Record record = context;
    record.role = message["sender"].string() == "human" ? "user" : "assistant";
    // The flat text mixes in thinking and placeholders, so it is only for exports with no blocks.
    record.text = blocks.empty() ? first_given({message["text"], message["content"]}).scalar_text()
                                 : text_of_blocks(message["content"]);
    TRY(reading_.add(std::move(record), place_));

    const auto attach = [&](std::string_view name, std::string_view text) {
      Record attached =
          document(std::string(name.empty() ? "Pasted text" : name), std::string(text), context);
      attached.is_attachment = true;
      attached.is_inferred = message["sender"].string() != "human";
      return reading_.add(std::move(attached), place_);
    };
    for (const JsonValue& attachment : message["attachments"].elements()) {
      TRY(attach(attachment["file_name"].string(), attachment["extracted_content"].string()));
    }
    for (const JsonValue& block : blocks) {
      const JsonValue input = block["input"];
      if (block["name"].string() == "artifacts")
        TRY(attach(input["title"].string(), input["content"].string()));
      if (block["name"].string() == "create_file")
        TRY(attach(input["path"].string(), input["file_text"].string()));
    }
    return {};
  }

  Result<void> read_project(const JsonValue& project) {
    const std::string name(project["name"].string());
    const auto add = [&](const JsonValue& owner, std::string title, std::string text) {
      Record record = document(std::move(title), std::move(text));
      record.project = name;
      record.id = owner["uuid"].string();
      if (is_globally_unique(record.id)) record.locator = "claude:" + record.id;
      record.time = machine_time(first_given({owner["created_at"], project["created_at"]}));
      return reading_.add(std::move(record), place_);
    };
    std::string about(project["description"].string());
    append_part(about, project["prompt_template"].string());
    TRY(add(project, name, about));
    for (const JsonValue& doc : project["docs"].elements()) {
      TRY(add(doc, doc["filename"].scalar_text(), doc["content"].scalar_text()));
    }
    return {};
  }

  Result<void> read_memories(const JsonValue& memories) {
    const auto add = [&](std::string_view part, std::string title, const JsonValue& text) {
      Record record = document(std::move(title), std::string(text.string()));
      record.locator = fmt("claude:memory:{}:{}", memories["account_uuid"].string(), part);
      record.is_inferred = true;
      return reading_.add(std::move(record), place_);
    };
    TRY(add("", "Claude's memory", memories["conversations_memory"]));
    for (const auto& [project, text] : memories["project_memories"].members()) {
      TRY(add(project, "Claude's memory of a project", text));
    }
    for (const JsonValue& file : memories["memory_files"].elements()) {
      TRY(add(file["path"].string(), file["path"].scalar_text(), file["content"]));
    }
    return {};
  }

  Reading& reading_;
  std::string place_;
};

}  // namespace

const JsonFormat kClaude = {{"claude", true}, is_of_claude, start_reader<ClaudeReader>};

}  // namespace keepstone
