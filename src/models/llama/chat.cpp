#include "models/llama/chat.h"

#include <jinja/parser.h>
#include <jinja/runtime.h>
#include <json-schema-to-grammar.h>

#include <algorithm>
#include <utility>

namespace keepstone::llama {
namespace {

constexpr std::string_view kPlaceholder = "KEEPSTONE0MESSAGE";

/// It is numbered, since some templates move the instructions to the last turn.
std::string placeholder(std::size_t message) {
  return std::string(kPlaceholder) + std::to_string(message) + "X";
}

std::string text_of(const llama_vocab* vocab, llama_token token) {
  return token == LLAMA_TOKEN_NULL ? "" : llama_vocab_get_text(vocab, token);
}

/// Some vocabularies also flag runs of spaces in this way.
bool is_special(const llama_vocab* vocab, llama_token token) {
  const auto flags = llama_vocab_get_attr(vocab, token);
  const std::string_view text = llama_vocab_get_text(vocab, token);
  return ((flags & LLAMA_TOKEN_ATTR_CONTROL) != 0 && !text.empty()) ||
         ((flags & LLAMA_TOKEN_ATTR_USER_DEFINED) != 0 && text.size() > 1 &&
          (text.front() == '<' || text.front() == '['));
}

}  // namespace

struct ChatFormat::Template {
  std::string source;
  jinja::program program;

  /// Empty if the template refuses these roles, or leaves a message out.
  [[nodiscard]] std::string render(const llama_vocab* vocab, std::size_t count,
                                   bool has_system_role) const {
    common_json messages = common_json::array();
    if (has_system_role) messages.push_back({{"role", "system"}, {"content", placeholder(0)}});
    for (std::size_t i = 1; i < count; ++i) {
      std::string content = i == 1 && !has_system_role ? placeholder(0) + "\n\n" : "";
      content += placeholder(i);
      messages.push_back({{"role", i % 2 == 1 ? "user" : "assistant"}, {"content", content}});
    }
    const common_json variables{{"messages", messages},
                                {"bos_token", text_of(vocab, llama_vocab_bos(vocab))},
                                {"eos_token", text_of(vocab, llama_vocab_eos(vocab))},
                                {"add_generation_prompt", true},
                                {"enable_thinking", false}};
    try {
      jinja::context context(source);
      jinja::global_from_json(context, variables, false);
      jinja::runtime runtime(context);
      std::string layout =
          jinja::runtime::gather_string_parts(runtime.execute(program))->as_string().str();
      for (std::size_t i = 0; i < count; ++i) {
        if (layout.find(placeholder(i)) == std::string::npos) return "";
      }
      return layout;
    } catch (const std::exception&) {
      return "";
    }
  }
};

ChatFormat::ChatFormat(const llama_model& model) : vocab_(llama_model_get_vocab(&model)) {
  const char* source = llama_model_chat_template(&model, nullptr);
  if (source == nullptr) throw Failure(Status::not_for_chat);
  try {
    const jinja::lexer_result lexed = jinja::lexer().tokenize(source);
    template_ = std::make_unique<Template>(lexed.source, jinja::parse_from_tokens(lexed));
  } catch (const std::exception&) {
    throw Failure(Status::not_for_chat);
  }
  for (llama_token token = 0; token < llama_vocab_n_tokens(vocab_); ++token) {
    if (is_special(vocab_, token)) markers_.push_back({llama_vocab_get_text(vocab_, token), token});
  }
  std::ranges::sort(markers_, std::greater(), [](const Marker& m) { return m.text.size(); });
}

ChatFormat::~ChatFormat() = default;

std::string ChatFormat::layout(std::size_t message_count) const {
  for (const bool has_system_role : {true, false}) {
    std::string rendered = template_->render(vocab_, message_count, has_system_role);
    if (rendered.empty()) continue;
    // Some templates open a thought whatever they are told. Closed at once, it is skipped.
    if (rendered.ends_with("<think>\n")) rendered += "\n</think>\n\n";
    return rendered;
  }
  throw Failure(Status::not_for_chat);
}

const ChatFormat::Marker* ChatFormat::marker_at(std::string_view text) const {
  const auto found =
      std::ranges::find_if(markers_, [&](const Marker& m) { return text.starts_with(m.text); });
  return found == markers_.end() ? nullptr : &*found;
}

Tokens ChatFormat::words(std::string_view text) const {
  // At worst a token for each byte, after each space has become a three-byte sign.
  Tokens tokens((3 * text.size()) + 8);
  const std::int32_t count =
      llama_tokenize(vocab_, text.data(), static_cast<std::int32_t>(text.size()), tokens.data(),
                     static_cast<std::int32_t>(tokens.size()), false, false);
  if (count < 0) throw Failure(Status::prompt_too_long);
  tokens.resize(static_cast<std::size_t>(count));
  return tokens;
}

void ChatFormat::append_plain(std::string_view text, Tokens& tokens) const {
  const auto append = [&](std::string_view part) {
    for (const llama_token token : words(part)) {
      if (!is_special(vocab_, token)) tokens.push_back(token);
    }
  };
  // llama.cpp matches tokens such as <think> even in plain text, so each is cut in two.
  std::size_t start = 0;
  for (auto at = text.find_first_of("<["); at != std::string_view::npos;
       at = text.find_first_of("<[", at + 1)) {
    if (marker_at(text.substr(at)) == nullptr) continue;
    append(text.substr(start, at + 1 - start));
    start = at + 1;
  }
  if (start < text.size()) append(text.substr(start));
}

TokenizedChat ChatFormat::tokenize(std::span<const Text> messages) const {
  const std::string whole = layout(messages.size());
  TokenizedChat chat;
  if (const llama_token opening = llama_vocab_bos(vocab_);
      llama_vocab_get_add_bos(vocab_) && !whole.starts_with(text_of(vocab_, opening))) {
    chat.tokens.push_back(opening);
  }
  std::string plain;
  for (std::string_view rest = whole; !rest.empty();) {
    if (rest.starts_with(kPlaceholder)) {
      std::size_t i = 0;
      while (i < messages.size() && !rest.starts_with(placeholder(i))) ++i;
      if (i == messages.size()) throw Failure(Status::not_for_chat);
      plain.append(messages[i].bytes, messages[i].size);
      if (i + 1 == messages.size()) chat.prefix = chat.tokens.size();
      rest.remove_prefix(placeholder(i).size());
    } else if (const Marker* marker = marker_at(rest)) {
      append_plain(std::exchange(plain, {}), chat.tokens);
      chat.tokens.push_back(marker->token);
      rest.remove_prefix(marker->text.size());
      if ((llama_vocab_get_attr(vocab_, marker->token) & LLAMA_TOKEN_ATTR_RSTRIP) != 0)
        rest.remove_prefix(std::min(rest.find_first_not_of(" \n"), rest.size()));
    } else {
      plain += rest.front();
      rest.remove_prefix(1);
    }
  }
  append_plain(plain, chat.tokens);
  if (chat.prefix == chat.tokens.size()) throw Failure(Status::not_for_chat);
  return chat;
}

std::string grammar_of(const std::string& schema) {
  try {
    return json_schema_to_grammar(common_json::parse(schema), true);
  } catch (const std::exception&) {
    throw Failure(Status::bad_schema);
  }
}

}  // namespace keepstone::llama

// The schema converter needs these three from llama.cpp's common.cpp, which would bring in the rest
// of its tools.

std::string string_join(const std::vector<std::string>& values, const std::string& separator) {
  std::string joined;
  for (std::size_t i = 0; i < values.size(); ++i)
    joined.append(i > 0 ? separator : "") += values[i];
  return joined;
}

std::string string_repeat(const std::string& text, std::size_t times) {
  return string_join(std::vector(times, text), "");
}

std::vector<std::string> string_split(const std::string& text, const std::string& separator) {
  std::vector<std::string> parts;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    parts.push_back(text.substr(start, end - start));
    start = end + separator.size();
  }
  return parts;
}
