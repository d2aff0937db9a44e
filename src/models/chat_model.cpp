#include "models/chat_model.h"

#include <semaphore>
#include <tuple>

#include "base/places.h"
#include "base/text.h"
#include "models/language/discovery.h"
#include "models/language/generator.h"

namespace keepstone {
namespace {

std::string wanted_for_chat(const Settings& settings) {
  if (const auto given = environment(kChatModelVariable)) return std::string(trim(*given));
  return settings.chat_model != "none" ? settings.chat_model : settings.language_model;
}

/// The variable may hold what the settings may not: an address alone, or a relative path.
Result<std::vector<ModelChoice>> choices_for_chat(const std::string& wanted, const Network& network,
                                                  const Task& task) {
  if (is_web_address(wanted)) return std::vector{TRY(model_served_at(wanted, network, task))};
  const bool is_one_file =
      !names_a_server(wanted) && !wanted.contains(',') && wanted.ends_with(".gguf");
  return parse_model_choices(is_one_file ? absolute_path(wanted).string() : wanted)
      .transform_error([](const Error& cause) { return cause.during(kChatModelVariable); });
}

/// What a loaded model depends on.
auto loading_terms(const Settings& settings) {
  return std::tuple(wanted_for_chat(settings), settings.llama_module, settings.gpu_layers,
                    settings.embedding_threads, settings.language_model_megabytes);
}

}  // namespace

struct ChatModel::State {
  Result<void> keep_up_with(const Settings& settings, const Task& task) {
    // The owner may have mended the cause since the last turn, so it is worth another try.
    const bool is_all_down = std::ranges::all_of(
        models, [](const OpenModel& model) { return model.generator->is_down(); });
    if (!is_all_down && terms == loading_terms(settings)) return {};
    models.clear();
    const auto memory = std::make_shared<MemoryCap>(MemoryCap::from(settings));
    for (const ModelChoice& choice :
         TRY(choices_for_chat(wanted_for_chat(settings), network, task)))
      models.push_back({choice, generator_for(choice, settings, memory, network, effects)});
    terms = loading_terms(settings);
    return {};
  }

  std::function<Result<Settings>()> read_settings;
  Network network;
  Effects effects;
  /// Guards what follows. Unlike a mutex, it may be given back by another thread.
  std::binary_semaphore turn{1};
  std::vector<OpenModel> models;
  decltype(loading_terms({})) terms;
};

ChatModel::ChatModel(std::function<Result<Settings>()> read_settings, Network network,
                     Effects effects)
    : state_(std::make_unique<State>(std::move(read_settings), std::move(network),
                                     std::move(effects))) {}

ChatModel::~ChatModel() = default;

Result<ChatLease> ChatModel::lease(ProviderReach reach, Task& task) {
  while (!state_->turn.try_acquire_for(std::chrono::milliseconds(20))) TRY(task.keep_going());
  ChatLease lease;
  lease.turn_ = std::shared_ptr<State>(state_.get(), [](State* state) { state->turn.release(); });

  const Settings settings = TRY(state_->read_settings());
  TRY(state_->keep_up_with(settings, task));
  if (state_->models.empty()) {
    return fail(Errc::model_unavailable,
                "No model is chosen to chat with. `keepstone chatmodel` offers some, or run "
                "`keepstone config set chat_model MODEL`.");
  }
  if (const std::string provider = state_->models.front().choice.provider(); !provider.empty())
    lease.reach_ = reach ? std::max(reach(provider), Privacy::private_) : Privacy::public_;
  lease.model_ =
      TRY(first_that_answers(state_->models, settings, state_->effects, std::move(reach)));
  return lease;
}

bool ChatModel::is_chosen() const {
  const Result<Settings> settings = state_->read_settings();
  return !settings || wanted_for_chat(*settings) != "none";
}

Result<std::string> ChatModel::name(const Task& task) const {
  const std::vector<ModelChoice> choices =
      TRY(choices_for_chat(wanted_for_chat(TRY(state_->read_settings())), state_->network, task));
  return choices.empty() ? "" : choices.front().name();
}

}  // namespace keepstone
