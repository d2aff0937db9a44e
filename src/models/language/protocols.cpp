#include "models/language/protocols.h"

#include <nlohmann/json.hpp>

namespace keepstone {
namespace {

/// Ordered, because a model writes a schema's properties in the order given.
using Json = nlohmann::ordered_json;

std::string to_text(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json messages_of(const Prompt& prompt, bool with_instructions) {
  Json messages = Json::array();
  const auto add = [&](const char* role, const std::string& text) {
    messages.push_back({{"role", role}, {"content", text}});
  };
  if (with_instructions && !prompt.instructions.empty()) add("system", prompt.instructions);
  for (const Prompt::Exchange& example : prompt.examples) {
    add("user", example.input);
    add("assistant", example.output);
  }
  add("user", prompt.input);
  return messages;
}

/// OpenAI and Anthropic refuse open objects and most limits, so limits become descriptions. Gives
/// whether every property is required, which OpenAI's strict mode needs.
bool make_portable(Json& schema) {
  bool requires_all = true;
  for (std::vector<Json*> waiting{&schema}; !waiting.empty();) {
    Json& node = *waiting.back();
    waiting.pop_back();
    if (!node.is_object()) continue;
    for (const char* limit : {"minLength", "maxLength", "minItems", "maxItems", "uniqueItems",
                              "minimum", "maximum", "multipleOf"}) {
      if (!node.contains(limit)) continue;
      node["description"] =
          fmt("{}({}: {})", node.value("description", ""), limit, to_text(node[limit]));
      node.erase(limit);
    }
    if (node.contains("properties")) {
      node["additionalProperties"] = false;
      requires_all &= node.value("required", Json::array()).size() == node["properties"].size();
    }
    if (node.contains("items")) waiting.push_back(&node["items"]);
    for (const char* group : {"properties", "$defs", "anyOf", "allOf"}) {
      if (!node.contains(group)) continue;
      for (Json& child : node[group]) waiting.push_back(&child);
    }
  }
  return requires_all;
}

Json ollama_chat(const Prompt& prompt, Json schema) {
  // Left alone, Ollama drops the start of what does not fit, and says nothing.
  Json body = {
      {"messages", messages_of(prompt, true)},
      {"think", false},
      {"truncate", false},
      {"shift", false},
      {"options",
       {{"temperature", 0}, {"num_ctx", kContextTokens}, {"num_predict", prompt.most_tokens}}}};
  if (!schema.is_null()) body["format"] = std::move(schema);
  return body;
}

Json openai_chat(const Prompt& prompt, Json schema, bool is_makers_own) {
  Json body = {{"messages", messages_of(prompt, true)},
               {is_makers_own ? "max_completion_tokens" : "max_tokens", prompt.most_tokens},
               {"temperature", 0},
               {"reasoning_effort", "none"}};
  if (schema.is_null()) return body;
  const bool is_strict = !is_makers_own || make_portable(schema);
  body["response_format"] = {
      {"type", "json_schema"},
      {"json_schema", {{"name", "answer"}, {"strict", is_strict}, {"schema", std::move(schema)}}}};
  return body;
}

Json anthropic_chat(const Prompt& prompt, Json schema) {
  const auto end_of_prefix = [](const std::string& text) {
    return Json::array(
        {{{"type", "text"}, {"text", text}, {"cache_control", {{"type", "ephemeral"}}}}});
  };
  Json body = {{"messages", messages_of(prompt, false)},
               {"max_tokens", prompt.most_tokens},
               {"temperature", 0},
               {"thinking", {{"type", "disabled"}}}};
  if (!prompt.instructions.empty()) body["system"] = end_of_prefix(prompt.instructions);
  if (const std::size_t examples = prompt.examples.size(); examples > 0)
    body["messages"][(2 * examples) - 1]["content"] = end_of_prefix(prompt.examples.back().output);
  if (schema.is_null()) return body;
  make_portable(schema);
  body["output_config"]["format"] = {{"type", "json_schema"}, {"schema", std::move(schema)}};
  return body;
}

std::int64_t count_in(JsonValue value) {
  return static_cast<std::int64_t>(std::clamp(value.number().value_or(0), 0.0, 1e9));
}

std::optional<Usage> usage_of(std::int64_t input, std::int64_t output) {
  return input + output > 0 ? std::optional(Usage{input, output}) : std::nullopt;
}

ModelAnswer::End end_named(std::string_view reason) {
  if (reason == "length" || reason == "max_tokens" || reason == "model_context_window_exceeded")
    return ModelAnswer::End::cut_off;
  return reason == "refusal" || reason == "content_filter" ? ModelAnswer::End::declined
                                                           : ModelAnswer::End::complete;
}

std::optional<ModelAnswer> ollama_answer(JsonValue root) {
  if (!root["message"].is_object()) return std::nullopt;
  return ModelAnswer{
      std::string(root["message"]["content"].string()),
      root["done"].is_true() ? end_named(root["done_reason"].string()) : ModelAnswer::End::cut_off,
      usage_of(count_in(root["prompt_eval_count"]), count_in(root["eval_count"]))};
}

std::optional<ModelAnswer> openai_answer(JsonValue root) {
  const std::vector<JsonValue> choices = root["choices"].elements();
  if (choices.empty() || !choices[0]["message"].is_object()) return std::nullopt;
  const JsonValue message = choices[0]["message"];
  const JsonValue usage = root["usage"];
  return ModelAnswer{
      std::string(message["content"].string()),
      end_named(message["refusal"].string().empty() ? choices[0]["finish_reason"].string()
                                                    : "refusal"),
      usage_of(count_in(usage["prompt_tokens"]), count_in(usage["completion_tokens"]))};
}

std::int64_t anthropic_input_tokens(JsonValue usage) {
  return count_in(usage["input_tokens"]) + count_in(usage["cache_creation_input_tokens"]) +
         count_in(usage["cache_read_input_tokens"]);
}

std::optional<ModelAnswer> anthropic_answer(JsonValue root) {
  if (!root["stop_reason"].is_string()) return std::nullopt;
  const JsonValue usage = root["usage"];
  ModelAnswer answer{"", end_named(root["stop_reason"].string()),
                     usage_of(anthropic_input_tokens(usage), count_in(usage["output_tokens"]))};
  for (const JsonValue block : root["content"].elements()) {
    if (block["type"].string() == "text") answer.text += block["text"].string();
  }
  return answer;
}

std::optional<ModelAnswer::End> end_if_named(JsonValue reason) {
  return reason.string().empty() ? std::nullopt : std::optional(end_named(reason.string()));
}

std::optional<AnswerPiece> ollama_piece(JsonValue event) {
  if (!event["message"].is_object() && !event["done"].is_true()) return std::nullopt;
  AnswerPiece piece{.text = event["message"]["content"].string(),
                    .usage = {count_in(event["prompt_eval_count"]), count_in(event["eval_count"])}};
  if (event["done"].is_true()) piece.end = end_named(event["done_reason"].string());
  return piece;
}

std::optional<AnswerPiece> openai_piece(JsonValue event) {
  if (!event["choices"].is_array()) return std::nullopt;
  const std::vector<JsonValue> choices = event["choices"].elements();
  const JsonValue choice = choices.empty() ? JsonValue() : choices[0];
  const JsonValue usage = event["usage"];
  return AnswerPiece{choice["delta"]["content"].string(),
                     choice["delta"]["refusal"].string().empty()
                         ? end_if_named(choice["finish_reason"])
                         : ModelAnswer::End::declined,
                     {count_in(usage["prompt_tokens"]), count_in(usage["completion_tokens"])}};
}

std::optional<AnswerPiece> anthropic_piece(JsonValue event) {
  if (!event["type"].is_string()) return std::nullopt;
  const JsonValue usage = event["usage"].is_object() ? event["usage"] : event["message"]["usage"];
  return AnswerPiece{event["delta"]["text"].string(),
                     end_if_named(event["delta"]["stop_reason"]),
                     {anthropic_input_tokens(usage), count_in(usage["output_tokens"])}};
}

std::vector<float> floats_in(JsonValue list) {
  std::vector<float> values;
  for (const JsonValue value : list.elements()) {
    if (!value.number()) return {};
    values.push_back(static_cast<float>(*value.number()));
  }
  return values;
}

}  // namespace

bool carries_the_schema(std::string_view field) {
  return field == "response_format" || field == "output_config";
}

Result<ProviderRequest> chat_request(const ModelChoice& choice, const Prompt& prompt,
                                     std::span<const std::string_view> left_out) {
  Json schema = prompt.schema.empty() ? Json() : Json::parse(prompt.schema, nullptr, false);
  if (schema.is_discarded())
    return fail(Errc::internal, "A prompt's schema is not JSON. Please report this.");
  ProviderRequest request;
  Json body;
  if (choice.protocol == Protocol::ollama) {
    request.path = "/api/chat";
    body = ollama_chat(prompt, std::move(schema));
  } else if (choice.protocol == Protocol::openai) {
    request.path = "/chat/completions";
    body = openai_chat(prompt, std::move(schema), choice.is_makers_own());
  } else {
    request.path = choice.url.ends_with("/v1") ? "/messages" : "/v1/messages";
    body = anthropic_chat(prompt, std::move(schema));
  }
  body["model"] = choice.model;
  body["stream"] = static_cast<bool>(prompt.on_text);
  if (prompt.on_text && choice.protocol == Protocol::openai)
    body["stream_options"]["include_usage"] = true;
  for (const char* field : {"stream_options", "temperature", "reasoning_effort", "thinking",
                            "response_format", "output_config"}) {
    if (std::ranges::contains(left_out, std::string_view(field))) body.erase(field);
    if (body.contains(field)) request.optional_fields.emplace_back(field);
  }
  request.body = to_text(body);
  return request;
}

std::optional<ModelAnswer> read_chat_answer(Protocol protocol, std::string_view body) {
  JsonReader reader;
  const JsonValue root = reader.parse(body).value_or(JsonValue());
  if (!root["error"].is_missing()) return std::nullopt;
  if (protocol == Protocol::ollama) return ollama_answer(root);
  return protocol == Protocol::openai ? openai_answer(root) : anthropic_answer(root);
}

std::optional<AnswerPiece> read_answer_piece(Protocol protocol, JsonValue event) {
  if (!event["error"].is_missing()) return AnswerPiece{.is_error = true};
  if (protocol == Protocol::ollama) return ollama_piece(event);
  return protocol == Protocol::openai ? openai_piece(event) : anthropic_piece(event);
}

ProviderRequest ollama_details_request(const std::string& model) {
  return {"/api/show", to_text({{"model", model}})};
}

ProviderRequest embedding_request(const ModelChoice& choice, std::span<const std::string> texts) {
  Json body = {{"model", choice.model}, {"input", std::vector(texts.begin(), texts.end())}};
  if (choice.protocol != Protocol::ollama) return {"/embeddings", to_text(body)};
  body["truncate"] = false;
  return {"/api/embed", to_text(body)};
}

std::vector<std::vector<float>> read_embeddings(Protocol protocol, std::string_view body) {
  JsonReader reader;
  const JsonValue root = reader.parse(body).value_or(JsonValue());
  const bool is_ollama = protocol == Protocol::ollama;
  const std::vector<JsonValue> listed = root[is_ollama ? "embeddings" : "data"].elements();
  std::vector<std::vector<float>> vectors(listed.size());
  for (std::size_t i = 0; i < listed.size(); ++i) {
    const JsonValue index = listed[i]["index"];
    const std::size_t place = index.is_missing() ? i : static_cast<std::size_t>(count_in(index));
    if (place >= vectors.size()) return {};
    vectors[place] = floats_in(is_ollama ? listed[i] : listed[i]["embedding"]);
  }
  return vectors;
}

}  // namespace keepstone
