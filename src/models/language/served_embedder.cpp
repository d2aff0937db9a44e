#include "models/language/served_embedder.h"

#include <array>

#include "base/text.h"
#include "models/language/endpoint.h"
#include "models/language/protocols.h"

namespace keepstone {
namespace {

/// A server does not say what its model was trained to see before a text.
struct Family {
  std::string_view in_name;
  std::string_view query_prefix;
  std::string_view passage_prefix;
};

constexpr std::string_view kSearchInstruction =
    "Represent this sentence for searching relevant passages: ";
constexpr auto kFamilies = std::to_array<Family>({
    {"nomic-embed-text", "search_query: ", "search_document: "},
    {"embeddinggemma", "task: search result | query: ", "title: none | text: "},
    {"e5-", "query: ", "passage: "},
    {"bge-small-en", kSearchInstruction, ""},
});

Result<ModelChoice> local_choice(std::string_view text) {
  ModelChoice choice = TRY(ModelChoice::parse(text));
  if (choice.protocol == Protocol::anthropic) {
    return fail(Errc::invalid_settings,
                "Anthropic's protocol has no embeddings. Use ollama:MODEL or openai:MODEL@URL.");
  }
  if (!choice.provider().empty()) {
    return fail(Errc::invalid_settings,
                "An embedding model reads everything, restricted items too, so its server must run "
                "it on this machine. Name one at localhost, such as ollama:MODEL.");
  }
  return choice;
}

}  // namespace

Result<ModelFolder> describe_served_embedder(std::string_view choice) {
  const ModelChoice served = TRY(local_choice(choice));
  // Without the address, so that a server can move to another port.
  ModelFolder model{.fingerprint = served.name()};
  const std::string name = fold_case(served.model);
  for (const Family& family : kFamilies) {
    if (!name.contains(family.in_name)) continue;
    model.query_prefix = family.query_prefix;
    model.passage_prefix = family.passage_prefix;
  }
  return model;
}

Result<Embedder> open_served_embedder(std::string_view choice, Network network) {
  const ModelChoice served = TRY(local_choice(choice));
  const auto ask = [served, endpoint = ModelEndpoint(served, std::move(network), Effects::real())](
                       std::span<const std::string> texts,
                       const Task& task) -> Result<std::vector<Embedding>> {
    const ProviderRequest request = embedding_request(served, texts);
    const ServerAnswer answer = TRY(endpoint.post_once(request.path, request.body, task));
    if (!answer.is_ok()) return std::unexpected(endpoint.error_for(answer));
    return read_embeddings(served.protocol, answer.body);
  };
  Embedder embedder(TRY(describe_served_embedder(choice)), ask);
  TRY(embedder.embed_query("ready"));
  return embedder;
}

}  // namespace keepstone
