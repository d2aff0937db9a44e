#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/settings.h"

namespace keepstone {

enum class Protocol : std::uint8_t { gguf, ollama, openai, anthropic };

/// One model in a setting: a GGUF file's path, or PROTOCOL:MODEL with an optional @URL.
struct ModelChoice {
  Protocol protocol = Protocol::gguf;
  /// As the server knows it, or the file's full path.
  std::string model;
  /// With no slash at its end. Empty for a file.
  std::string url;

  [[nodiscard]] static Result<ModelChoice> parse(std::string_view text);

  /// The file's name, or PROTOCOL:MODEL.
  [[nodiscard]] std::string name() const;
  /// Whose cloud a prompt reaches, as a consent names it. Empty if it stays on this machine.
  [[nodiscard]] std::string provider() const;
  /// Whether `url` is OpenAI's or Anthropic's own.
  [[nodiscard]] bool is_makers_own() const;
  /// The environment variable that holds keys for this host and port, and for no other.
  [[nodiscard]] std::string key_variable() const;
  [[nodiscard]] std::vector<std::string> keys() const;

  friend auto operator<=>(const ModelChoice&, const ModelChoice&) = default;
};

/// Whether it starts with a protocol's name and a colon.
[[nodiscard]] bool names_a_server(std::string_view choice);

/// A first choice and its fallbacks, with commas between them. Empty for "none".
[[nodiscard]] Result<std::vector<ModelChoice>> parse_model_choices(std::string_view setting);

/// Of a million tokens.
struct Price {
  double input = 0;
  double output = 0;
};

/// By model, with or without its protocol.
using Prices = std::map<std::string, Price, std::less<>>;

[[nodiscard]] Result<Prices> parse_prices(std::string_view setting);

/// The parts between commas, trimmed, and without the empty ones.
[[nodiscard]] std::vector<std::string_view> comma_separated(std::string_view text);

}  // namespace keepstone
