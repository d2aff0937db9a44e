#pragma once

#include <llama.h>

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "models/llama/interface.h"

namespace keepstone::llama {

using Tokens = std::vector<llama_token>;

/// Thrown inside the module, and turned into its status at the edge.
struct Failure : std::exception {
  explicit Failure(Status why) : status(why) {}
  Status status;
};

struct TokenizedChat {
  Tokens tokens;
  /// How many of them do not depend on the last message.
  std::size_t prefix = 0;
};

/// Lays messages out with a model's own chat template. The template only ever sees placeholders, so
/// no message can open a turn or end one.
class ChatFormat {
 public:
  explicit ChatFormat(const llama_model& model);
  ~ChatFormat();

  /// `messages` are as in `Request`.
  [[nodiscard]] TokenizedChat tokenize(std::span<const Text> messages) const;

 private:
  struct Template;
  struct Marker {
    std::string_view text;
    llama_token token;
  };

  [[nodiscard]] std::string layout(std::size_t message_count) const;
  [[nodiscard]] const Marker* marker_at(std::string_view text) const;
  [[nodiscard]] Tokens words(std::string_view text) const;
  void append_plain(std::string_view text, Tokens& tokens) const;

  const llama_vocab* vocab_;
  std::unique_ptr<Template> template_;
  /// The special tokens, longest first.
  std::vector<Marker> markers_;
};

/// The GBNF grammar of a JSON Schema.
[[nodiscard]] std::string grammar_of(const std::string& schema);

}  // namespace keepstone::llama
