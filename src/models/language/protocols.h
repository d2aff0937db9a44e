#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/json_reader.h"
#include "models/language/generator.h"

// The JSON that each kind of server takes and gives.

namespace keepstone {

struct ProviderRequest {
  /// After the model's URL.
  std::string_view path;
  std::string body;
  /// The fields in it that some servers or models refuse, and that we can do without.
  std::vector<std::string_view> optional_fields;
};

[[nodiscard]] Result<ProviderRequest> chat_request(const ModelChoice& choice, const Prompt& prompt,
                                                   std::span<const std::string_view> left_out);

/// Whether this optional field is the one that holds an answer to its schema.
[[nodiscard]] bool carries_the_schema(std::string_view field);

struct ModelAnswer {
  enum class End : std::uint8_t { complete, cut_off, declined };

  std::string text;
  End end = End::complete;
  /// Absent if the server does not count.
  std::optional<Usage> usage;
};

/// Nothing if it is not an answer in this protocol.
[[nodiscard]] std::optional<ModelAnswer> read_chat_answer(Protocol protocol, std::string_view body);

/// One event of a streamed answer.
struct AnswerPiece {
  /// It lives as long as the JSON that it came from.
  std::string_view text;
  std::optional<ModelAnswer::End> end;
  /// So far. Zero where this event does not say.
  Usage usage;
  bool is_error = false;
};

/// Nothing if it is not an event of this protocol.
[[nodiscard]] std::optional<AnswerPiece> read_answer_piece(Protocol protocol, JsonValue event);

[[nodiscard]] ProviderRequest ollama_details_request(const std::string& model);

[[nodiscard]] ProviderRequest embedding_request(const ModelChoice& choice,
                                                std::span<const std::string> texts);

/// In the order of the texts. Empty if it is not an answer in this protocol.
[[nodiscard]] std::vector<std::vector<float>> read_embeddings(Protocol protocol,
                                                              std::string_view body);

}  // namespace keepstone
