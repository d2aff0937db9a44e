#include "models/chosen_model.h"

#include <array>

#include "base/places.h"
#include "models/language/choice.h"
#include "models/language/served_embedder.h"

namespace keepstone {
namespace {

struct JobSetting {
  Job job;
  std::string_view key;
  std::string Settings::* choice;
  std::string_view gives;
};

/// Indexed by `Job`.
constexpr auto kSettings = std::to_array<JobSetting>(
    {{Job::embedding, "embedding_model", &Settings::embedding_model, "search by meaning"},
     {Job::reranking, "reranking_model", &Settings::reranking_model, "reranking"},
     {Job::entailment, "entailment_model", &Settings::entailment_model, "the checking of claims"}});

const JobSetting& setting_for(Job job) { return kSettings[std::to_underlying(job)]; }

}  // namespace

std::optional<Job> job_set_by(std::string_view key) {
  const auto* setting = std::ranges::find(kSettings, key, &JobSetting::key);
  return setting == kSettings.end() ? std::nullopt : std::optional(setting->job);
}

bool names_a_folder(std::string_view choice) {
  return choice.starts_with('/') || choice.starts_with("~/");
}

Result<void> check_model_choice(Job job, const std::string& choice) {
  if (job == Job::embedding && names_a_server(choice)) {
    TRY(describe_served_embedder(choice));
    return {};
  }
  const CatalogModel* known = find_in_catalog(choice);
  if (choice == "none" || names_a_folder(choice) || (known != nullptr && known->job == job))
    return {};
  return fail(Errc::invalid_settings,
              "'{}' is neither a model that `keepstone models` lists for {} nor the full path of a "
              "folder. Choose one with `keepstone config set {} NAME`.",
              choice, name_of(job), setting_for(job).key);
}

Result<void> check_model_choices(const Settings& settings) {
  for (const JobSetting& setting : kSettings) {
    if (const auto fits = check_model_choice(setting.job, settings.*setting.choice); !fits)
      return std::unexpected(fits.error().during(setting.key));
  }
  if (const auto fits = parse_model_choices(settings.language_model); !fits)
    return std::unexpected(fits.error().during("language_model"));
  if (const auto fits = parse_model_choices(settings.classifying_model); !fits)
    return std::unexpected(fits.error().during("classifying_model"));
  if (const auto fits = parse_model_choices(settings.chat_model); !fits)
    return std::unexpected(fits.error().during("chat_model"));
  if (const auto fits = parse_prices(settings.token_prices); !fits)
    return std::unexpected(fits.error().during("token_prices"));
  return {};
}

template <class Loaded>
ChosenModel<Loaded>::ChosenModel(const ModelStore& store, const Settings& settings, bool offline)
    : store_(&store),
      known_(find_in_catalog(settings.*setting_for(Loaded::kJob).choice)),
      name_(known_ != nullptr ? known_->name : settings.*setting_for(Loaded::kJob).choice),
      threads_(static_cast<std::size_t>(settings.embedding_threads)),
      offline_(offline) {}

template <class Loaded>
std::string ChosenModel<Loaded>::command_to_fetch() const {
  return Loaded::kJob == Job::embedding ? "`keepstone embed`"
                                        : fmt("`keepstone models pull {}`", name_);
}

template <class Loaded>
Error ChosenModel<Loaded>::unusable(const Error& cause) const {
  if (cause.code == Errc::interrupted) return cause;
  if (names_a_server(name_))
    return {Errc::model_unavailable, fmt("The embedding model cannot be used. {}", cause.message)};
  return {Errc::model_unavailable,
          fmt("The model {} cannot be used. {} {}", name_, cause.message,
              known_ != nullptr ? fmt("Run `keepstone models pull {}` to mend it.", name_)
                                : "Mend the folder, or choose a model from `keepstone models`.")};
}

template <class Loaded>
Result<ModelFolder> ChosenModel<Loaded>::inspect() const {
  if (const std::scoped_lock lock(looking_); folder_) return *folder_;
  if (is_turned_off()) {
    const JobSetting& setting = setting_for(Loaded::kJob);
    return fail(Errc::model_unavailable,
                "The setting {0} is none; `keepstone config unset {0}` turns {1} on.", setting.key,
                setting.gives);
  }
  if (names_a_server(name_)) return describe_served_embedder(name_);
  if (known_ != nullptr && !store_->has(*known_)) {
    return fail(Errc::model_unavailable, "The model {} is not downloaded{}. Run {}{}.", name_,
                offline_ ? ", and offline mode is on" : "", command_to_fetch(),
                offline_ ? " when online" : "");
  }
  return ModelFolder::inspect(known_ != nullptr ? store_->folder_of(*known_) : absolute_path(name_))
      .transform_error([this](const Error& cause) { return unusable(cause); });
}

template <class Loaded>
Result<Loaded> ChosenModel<Loaded>::download_and_load(const Task& task) const {
  if constexpr (Loaded::kJob == Job::embedding) {
    if (names_a_server(name_)) {
      // Offline, because it is on this machine and must stay so.
      return open_served_embedder(name_, real_network(true))
          .transform_error([this](const Error& cause) { return unusable(cause); });
    }
  }
  if (known_ != nullptr && !store_->has(*known_)) {
    if (const auto done = store_->download(*known_, task); !done) {
      TRY(task.keep_going());
      if (!offline_) {
        return fail(Errc::model_unavailable,
                    "The model {} could not be downloaded: {} Run {} to try again.", name_,
                    done.error().message, command_to_fetch());
      }
    }
  }
  return Loaded::load(TRY(inspect()), threads_).transform_error([this](const Error& cause) {
    return unusable(cause);
  });
}

template <class Loaded>
Result<const Loaded*> ChosenModel<Loaded>::load(const Task& task) {
  using Clock = std::chrono::steady_clock;
  const std::scoped_lock turn(loading_);
  if (!loaded_ || (!*loaded_ && (loaded_->error().code == Errc::interrupted ||
                                 Clock::now() - tried_at_ > std::chrono::minutes(1)))) {
    loaded_ = download_and_load(task);
    tried_at_ = Clock::now();
    if (auto folder = inspect(); folder && *loaded_) {
      const std::scoped_lock lock(looking_);
      folder_ = std::move(*folder);
    }
  }
  if (!*loaded_) return std::unexpected(loaded_->error());
  return &**loaded_;
}

template class ChosenModel<Embedder>;
template class ChosenModel<Reranker>;
template class ChosenModel<Entailer>;

}  // namespace keepstone
