#include "models/language/discovery.h"

#include "base/json_reader.h"
#include "base/places.h"
#include "base/text.h"
#include "models/language/endpoint.h"
#include "models/language/protocols.h"

namespace keepstone {
namespace {

/// As Ollama reads OLLAMA_HOST: the scheme, the host and the port may each be left out.
std::string ollama_url(std::string host) {
  if (!is_web_address(host)) {
    if (host.starts_with(':')) host.insert(0, "127.0.0.1");
    host.insert(0, "http://");
    while (host.ends_with('/')) host.pop_back();
    if (port_of(host).empty()) host += ":11434";
  }
  // These name where it listens, which includes loopback.
  for (const std::string_view everywhere : {"0.0.0.0", "[::]"}) {
    if (host_of(host) == everywhere && host.contains(everywhere))
      host.replace(host.find(everywhere), everywhere.size(), "127.0.0.1");
  }
  return host;
}

/// An Ollama too old to list what a model can do is judged by the model's name.
bool can_chat(const ModelEndpoint& ollama, const std::string& model, const Task& task) {
  const ProviderRequest request = ollama_details_request(model);
  const Result<ServerAnswer> answer = ollama.look_up(request.path, request.body, task);
  if (!answer || !answer->is_ok()) return false;
  JsonReader reader;
  const JsonValue abilities = reader.parse(answer->body).value_or(JsonValue())["capabilities"];
  if (!abilities.is_array()) return !model.contains("embed");
  return std::ranges::contains(abilities.elements(), "completion", &JsonValue::string);
}

}  // namespace

Result<ModelChoice> model_served_at(const std::string& base_url, const Network& network,
                                    const Task& task) {
  ModelChoice choice = TRY(ModelChoice::parse("openai:MODEL@" + base_url));
  const ModelEndpoint server(choice, network, Effects::real());
  const Result<ServerAnswer> answer = server.look_up("/models", std::nullopt, task);
  if (!answer && answer.error().code == Errc::unreachable) {
    return fail(Errc::unreachable, "No model answers at {}. Check that it is right and running.",
                choice.url);
  }
  if (!answer) return std::unexpected(answer.error());
  JsonReader reader;
  for (const JsonValue listed :
       reader.parse(answer->body).value_or(JsonValue())["data"].elements()) {
    choice.model = listed["id"].string();
    if (answer->is_ok() && !choice.model.empty() && !choice.model.contains("embed")) return choice;
  }
  return fail(Errc::model_unavailable,
              "{0}/models answered HTTP {1} and lists no model for chat. Check the address, which "
              "mostly ends in /v1, and any key in {2}, or name the model as openai:MODEL@{0}.",
              choice.url, answer->status, choice.key_variable());
}

std::vector<OllamaModel> ollama_chat_models(const Network& network, Task& task) {
  const std::optional<std::string> host = environment("OLLAMA_HOST");
  if (!host && environment("KEEPSTONE_TEST_ROOT")) return {};
  const std::string url = ollama_url(std::string(trim(host.value_or("127.0.0.1"))));
  const Result<ModelChoice> any = ModelChoice::parse("ollama:MODEL@" + url);
  if (!any || !any->provider().empty()) {
    task.notice(
        "OLLAMA_HOST is not an address on this machine, so its models are not offered. To use one, "
        "run `keepstone config set chat_model ollama:MODEL@URL`.");
    return {};
  }
  const ModelEndpoint ollama(*any, network, Effects::real());
  const Result<ServerAnswer> answer = ollama.look_up("/api/tags", std::nullopt, task);
  if (!answer || !answer->is_ok()) return {};
  std::vector<OllamaModel> models;
  JsonReader reader;
  for (const JsonValue listed :
       reader.parse(answer->body).value_or(JsonValue())["models"].elements()) {
    const std::string_view name = listed["name"].string();
    const Result<ModelChoice> choice = ModelChoice::parse(fmt("ollama:{}@{}", name, any->url));
    // A comma in the setting would start a fallback.
    if (!choice || name.contains(',') || !choice->provider().empty() ||
        !listed["remote_host"].string().empty() || !can_chat(ollama, choice->model, task))
      continue;
    const double bytes = std::clamp(listed["size"].number().value_or(0), 0.0, 1e15);
    models.push_back({*choice, static_cast<std::int64_t>(bytes),
                      std::string(listed["details"]["parameter_size"].string())});
  }
  return models;
}

}  // namespace keepstone
