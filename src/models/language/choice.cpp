#include "models/language/choice.h"

#include <array>
#include <ranges>

#include "base/network.h"
#include "base/places.h"
#include "base/text.h"

namespace keepstone {
namespace {

struct Service {
  std::string_view name;
  std::string_view usual_url;
  /// The variable that the maker's own tools read. Empty for a server that people run themselves.
  std::string_view makers_variable;
};

/// Indexed by `Protocol`.
constexpr auto kServices =
    std::to_array<Service>({{"", "", ""},
                            {"ollama", "http://127.0.0.1:11434", ""},
                            {"openai", "https://api.openai.com/v1", "OPENAI_API_KEY"},
                            {"anthropic", "https://api.anthropic.com", "ANTHROPIC_API_KEY"}});

const Service& service_of(Protocol protocol) { return kServices[std::to_underlying(protocol)]; }

Protocol protocol_of(std::string_view choice) {
  for (const Protocol protocol : {Protocol::ollama, Protocol::openai, Protocol::anthropic}) {
    if (choice.starts_with(fmt("{}:", service_of(protocol).name))) return protocol;
  }
  return Protocol::gguf;
}

/// Ollama passes prompts for these on to its makers' servers, whichever protocol they came by.
bool is_ollama_cloud(std::string_view model) {
  const std::string name = fold_case(model);
  return name.contains(':') && (name.ends_with(":cloud") || name.ends_with("-cloud"));
}

}  // namespace

std::vector<std::string_view> comma_separated(std::string_view text) {
  std::vector<std::string_view> parts;
  for (const auto part : std::views::split(text, ',')) {
    if (const auto trimmed = trim(std::string_view(part)); !trimmed.empty())
      parts.push_back(trimmed);
  }
  return parts;
}

bool names_a_server(std::string_view choice) { return protocol_of(choice) != Protocol::gguf; }

// No error here quotes the choice, in which somebody may have typed a key.
Result<ModelChoice> ModelChoice::parse(std::string_view text) {
  const Protocol protocol = protocol_of(text);
  if (protocol == Protocol::gguf) {
    if (text.starts_with('/') || text.starts_with("~/"))
      return ModelChoice{protocol, absolute_path(text).string(), ""};
    return fail(Errc::invalid_settings,
                "Name a model by its GGUF file's full path, or as ollama:MODEL, openai:MODEL or "
                "anthropic:MODEL, with @URL after it for another server.");
  }
  text.remove_prefix(text.find(':') + 1);
  std::string_view url = service_of(protocol).usual_url;
  if (const std::size_t at = text.find('@'); at != std::string_view::npos) {
    url = text.substr(at + 1);
    text = text.substr(0, at);
  }
  while (url.ends_with('/')) url.remove_suffix(1);
  if (text.empty() || text.contains("://") || text.contains(' ')) {
    return fail(Errc::invalid_settings, "Write the model as {0}:MODEL or {0}:MODEL@URL.",
                service_of(protocol).name);
  }
  if (!is_web_address(url) || host_of(std::string(url)).empty() ||
      url.find_first_of("@?#") != std::string_view::npos) {
    return fail(Errc::invalid_settings,
                "After @ comes an address that starts with https:// or http://, with no password "
                "or query. Keys go in environment variables.");
  }
  return ModelChoice{protocol, std::string(text), std::string(url)};
}

std::string ModelChoice::name() const {
  return protocol == Protocol::gguf ? Path(model).filename().string()
                                    : fmt("{}:{}", service_of(protocol).name, model);
}

bool ModelChoice::is_makers_own() const {
  const Service& service = service_of(protocol);
  return !service.makers_variable.empty() && port_of(url).empty() &&
         host_of(url) == host_of(std::string(service.usual_url));
}

std::string ModelChoice::provider() const {
  if (protocol == Protocol::gguf) return "";
  if (is_makers_own()) return std::string(service_of(protocol).name);
  std::string host = host_of(url);
  if (!is_loopback(host)) return host;
  return is_ollama_cloud(model) ? "ollama.com" : "";
}

std::string ModelChoice::key_variable() const {
  if (is_makers_own()) return std::string(service_of(protocol).makers_variable);
  const std::string port = port_of(url);
  std::string variable = "KEEPSTONE_KEY_";
  for (const char letter : host_of(url) + (port.empty() ? "" : "." + port)) {
    if (letter >= 'a' && letter <= 'z') {
      variable += static_cast<char>(letter - 'a' + 'A');
    } else if (letter >= '0' && letter <= '9') {
      variable += letter;
    } else {
      // a-b.com must not get the keys of a.b.com.
      variable += letter == '-' ? "__" : "_";
    }
  }
  return variable;
}

std::vector<std::string> ModelChoice::keys() const {
  std::string listed = environment(key_variable().c_str()).value_or("");
  // A line break in a key would start another header.
  std::ranges::replace_if(listed, [](unsigned char byte) { return byte <= ' '; }, ',');
  const std::vector<std::string_view> parts = comma_separated(listed);
  return {parts.begin(), parts.end()};
}

Result<std::vector<ModelChoice>> parse_model_choices(std::string_view setting) {
  std::vector<ModelChoice> choices;
  if (setting == "none") return choices;
  for (const std::string_view part : comma_separated(setting))
    choices.push_back(TRY(ModelChoice::parse(part)));
  if (choices.empty()) return fail(Errc::invalid_settings, "Name a model, or none.");
  return choices;
}

Result<Prices> parse_prices(std::string_view setting) {
  Prices prices;
  for (const std::string_view part : comma_separated(setting)) {
    const std::size_t equals = part.find('=');
    const std::size_t slash = part.find('/', equals);
    const auto amount = [](std::string_view text) { return parse_number(trim(text)).value_or(-1); };
    Price price{-1, -1};
    if (equals > 0 && slash != std::string_view::npos)
      price = {amount(part.substr(equals + 1, slash - equals - 1)), amount(part.substr(slash + 1))};
    const auto is_sound = [](double value) { return value >= 0 && value < 1e9; };
    if (!is_sound(price.input) || !is_sound(price.output)) {
      return fail(Errc::invalid_settings,
                  "Write each price as MODEL=INPUT/OUTPUT, for a million tokens: big-model=3/15.");
    }
    prices[std::string(trim(part.substr(0, equals)))] = price;
  }
  return prices;
}

}  // namespace keepstone
