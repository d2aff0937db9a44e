#include <algorithm>
#include <array>

#include "harvest/json_fields.h"
#include "harvest/json_formats.h"
#include "harvest/message_tree.h"
#include "harvest/readers/chatgpt_markup.h"

namespace keepstone {
namespace {

/// Reasoning, tool traffic and standing instructions, whatever role they are filed under.
constexpr auto kNotConversation = std::to_array<std::string_view>(
    {"code", "execution_output", "thoughts", "reasoning_recap", "user_editable_context",
     "model_editable_context", "tether_quote", "tether_browsing_display", "sonic_webpage",
     "system_error", "computer_output"});

constexpr auto kRoles =
    std::to_array<std::string_view>({"user", "assistant", "system", "tool", "developer"});

bool was_shown(const JsonValue& message) {
  const std::string_view role = message["author"]["role"].string();
  const std::string_view recipient = message["recipient"].string();
  const JsonValue metadata = message["metadata"];
  return (role == "user" || role == "assistant") && (recipient.empty() || recipient == "all") &&
         message["channel"].string() != "analysis" &&
         !metadata["is_visually_hidden_from_conversation"].is_true() &&
         !metadata["is_user_system_message"].is_true() &&
         !std::ranges::contains(kNotConversation, message["content"]["content_type"].string());
}

std::string text_of(const JsonValue& content) {
  std::string text(content.string());
  append_part(text, content["parts"].string());
  for (const JsonValue& part : content["parts"].elements()) {
    const std::string_view type = part["content_type"].string();
    append_part(text, part.string());
    if (type.empty() || type == "audio_transcription" || type == "text") {
      append_part(text, part["text"].string());
    }
  }
  if (text.empty()) append_part(text, content["text"].string());
  return text;
}

bool is_conversation(const JsonValue& record) { return record["mapping"].is_object(); }

bool is_of_chatgpt(const JsonValue& record) {
  return is_conversation(record) ||
         std::ranges::any_of(record["conversations"].elements(), is_conversation);
}

class ChatGptReader : public RecordReader {
 public:
  explicit ChatGptReader(Reading& reading) : reading_(reading) {}

  Result<void> read(const JsonValue& record, std::string_view place) override {
    if (!record["conversations"].is_array()) return read_conversation(record, place);
    int number = 0;
    for (const JsonValue& conversation : record["conversations"].elements()) {
      TRY(read_conversation(conversation, fmt("conversation {}", ++number)));
    }
    return {};
  }

 private:
  Result<void> read_conversation(const JsonValue& conversation, std::string_view place) {
    if (conversation.is_object() && conversation["mapping"].is_missing()) return {};
    if (!is_conversation(conversation)) {
      reading_.skip(place, "it is not a well-formed conversation");
      return {};
    }
    if (conversation["is_do_not_remember"].is_true() && !reading_.options.include_unremembered) {
      reading_.skip(place,
                    "ChatGPT was told not to remember it; --include-unremembered imports it");
      return {};
    }

    const auto mapping = conversation["mapping"].members();
    std::vector<TreeNode> nodes;
    nodes.reserve(mapping.size());
    for (const auto& [id, node] : mapping) {
      nodes.push_back(
          {id, node["parent"].string(), node["message"]["create_time"].number().value_or(0)});
    }
    const LiveBranch branch = live_branch(nodes, conversation["current_node"].string());
    if (branch.leaf_was_guessed && nodes.size() > 1) {
      reading_.warn(place,
                    "the conversation does not say which branch is live, so the newest was taken");
    }
    if (branch.was_rejoined) {
      reading_.warn(place,
                    "a message is missing from the chain, so its pieces were joined by time");
    }
    for (const std::size_t index : branch.nodes) {
      const JsonValue message = mapping[index].second["message"];
      if (was_shown(message)) {
        TRY(reading_.add(record_of(message, mapping[index].first, conversation), place));
      } else if (!message.is_missing() &&
                 !std::ranges::contains(kRoles, message["author"]["role"].string())) {
        reading_.skip(place, "one of its messages does not say who wrote it");
      }
      TRY(read_document(message, mapping[index].first, conversation, place));
    }
    return {};
  }

  /// A canvas as first written, or a research report. Each is JSON inside a string.
  Result<void> read_document(const JsonValue& message, std::string_view id,
                             const JsonValue& conversation, std::string_view place) {
    const bool is_canvas = message["recipient"].string() == "canmore.create_textdoc";
    const std::string json =
        is_canvas ? text_of(message["content"])
                  : std::string(message["metadata"]["chatgpt_sdk"]["widget_state"].string());
    if (json.empty()) return {};
    JsonReader reader;
    const std::optional<JsonValue> inner = reader.parse(json);
    if (!inner) {
      if (is_canvas) reading_.skip(place, "one of its canvases is cut short");
      return {};
    }
    const JsonValue written = is_canvas ? *inner : (*inner)["report_message"];
    Record context = record_of(message, id, conversation);
    context.role.clear();
    context.assets.clear();
    Record record = document(std::string(is_canvas ? written["name"].string() : "Research report"),
                             strip_chatgpt_markup(text_of(written["content"])), std::move(context));
    if (record.text.empty()) return {};
    record.is_attachment = record.is_inferred = true;
    return reading_.add(std::move(record), place);
  }

  static Record record_of(const JsonValue& message, std::string_view id,
                          const JsonValue& conversation) {
    const auto started =
        machine_time(first_given({conversation["create_time"], conversation["update_time"]}));
    Record record{
        .text = text_of(message["content"]),
        .role = std::string(message["author"]["role"].string()),
        .id = std::string(id),
        .conversation_id =
            first_given({conversation["conversation_id"], conversation["id"]}).scalar_text(),
        .title = std::string(conversation["title"].string()),
        .time = machine_time(message["create_time"]),
        .conversation_time = started.transform(&WrittenTime::instant)};
    for (const JsonValue& part : message["content"]["parts"].elements()) {
      const std::string_view pointer = part["asset_pointer"].string();
      if (!pointer.empty()) record.assets.emplace_back(pointer.substr(pointer.rfind('/') + 1));
    }
    for (const JsonValue& upload : message["metadata"]["attachments"].elements()) {
      if (upload["id"].is_string()) record.assets.emplace_back(upload["id"].string());
    }
    if (record.role == "assistant") {
      record.text = strip_chatgpt_markup(record.text);
      record.model =
          first_given({message["metadata"]["model_slug"], conversation["default_model_slug"]})
              .string();
    }
    return record;
  }

  Reading& reading_;
};

}  // namespace

const JsonFormat kChatGpt = {{"chatgpt", true}, is_of_chatgpt, start_reader<ChatGptReader>};

}  // namespace keepstone
