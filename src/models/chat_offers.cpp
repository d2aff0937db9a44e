#include "models/chat_offers.h"

#include <array>

#include "base/text.h"
#include "models/language/discovery.h"
#include "models/language/generator.h"

namespace keepstone {
namespace {

constexpr auto kQwenSmall = std::to_array<PinnedFile>(
    {{"Qwen3-1.7B-Q8_0.gguf", 1'834'426'016,
      "061b54daade076b5d3362dac252678d17da8c68f07560be70818cace6590cb1a"}});
constexpr auto kQwenMedium = std::to_array<PinnedFile>(
    {{"Qwen3-4B-Q4_K_M.gguf", 2'497'280'256,
      "7485fe6f11af29433bc51cab58009521f205840f5b4ae3a32fa7f92e8534fdf5"}});
constexpr auto kQwenLarge = std::to_array<PinnedFile>(
    {{"Qwen3-8B-Q4_K_M.gguf", 5'027'783'488,
      "d98cdcbd03e17ce47681435b5150e34c1417f50b5c0019dd560e4882c5745785"}});

// Working memory is a full context, as much again for saved prefixes, and one batch's buffers.
constexpr auto kPinnedForChat = std::to_array<PinnedChatModel>(
    {{{"Qwen/Qwen3-1.7B-GGUF", "90862c4b9d2787eaed51d12237eafdfe7c5f6077",
       "Apache-2.0. The quickest, and the weakest", "", "", kQwenSmall},
      1'150'000'000},
     {{"Qwen/Qwen3-4B-GGUF", "bc640142c66e1fdd12af0bd68f40445458f3869b", "Apache-2.0. For a laptop",
       "", "", kQwenMedium},
      1'400'000'000},
     {{"Qwen/Qwen3-8B-GGUF", "7c41481f57cb95916b40956ab2f0b139b296d974",
       "Apache-2.0. The strongest, and slow without a GPU", "", "", kQwenLarge},
      1'400'000'000}});

/// The largest that leaves room to spare, or else the smallest.
void recommend_one(std::span<ChatOffer> offers, std::int64_t most_memory) {
  const auto merit = [&](const ChatOffer& offer) {
    return offer.bytes <= most_memory * 2 / 5 ? offer.bytes : -offer.bytes;
  };
  if (!offers.empty()) std::ranges::max_element(offers, {}, merit)->is_recommended = true;
}

}  // namespace

std::span<const PinnedChatModel> pinned_chat_models() { return kPinnedForChat; }

std::vector<ChatOffer> chat_offers(std::span<const PinnedChatModel> pinned,
                                   const Settings& settings, const ModelStore& store,
                                   const Network& network, Task& task) {
  const std::int64_t most_memory = MemoryCap::from(settings).most;
  std::vector<ChatOffer> offers;
  for (const auto& [choice, bytes, parameters] : ollama_chat_models(network, task)) {
    offers.push_back(
        {choice.name(),
         parameters.empty() ? "In your Ollama" : fmt("In your Ollama. {} parameters", parameters),
         bytes, fmt("{}@{}", choice.name(), choice.url)});
  }
  const std::size_t served = offers.size();
  for (const auto& [model, working_bytes] : pinned) {
    if (model.size() + working_bytes > most_memory) continue;
    offers.push_back({std::string(model.name), std::string(model.about), model.size(),
                      (store.folder_of(model) / model.files.front().path).string(), &model});
  }
  if (offers.empty() && !pinned.empty()) {
    task.notice(
        fmt("No model to download fits in the {} that GGUF models may take. The setting "
            "language_model_megabytes raises that, or name a smaller file with `keepstone config "
            "set chat_model FILE`.",
            format_size(most_memory)));
  }
  // What is here already comes before a download.
  recommend_one(std::span(offers).first(served > 0 ? served : offers.size()), most_memory);
  return offers;
}

}  // namespace keepstone
