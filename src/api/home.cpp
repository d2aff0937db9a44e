#include "api/home.h"

#include <set>

#include "access/audit_chain.h"
#include "api/session.h"
#include "base/text.h"
#include "live/rooms.h"
#include "models/chat_model.h"

namespace keepstone {
namespace {

Result<bool> offline_by_environment() {
  const std::string value = fold_case(environment("KEEPSTONE_OFFLINE").value_or("0"));
  if (value == "1" || value == "true" || value == "yes") return true;
  if (value == "0" || value == "false" || value == "no") return false;
  return fail(Errc::invalid_settings, "KEEPSTONE_OFFLINE must be 1 or 0.");
}

Result<Settings> load_settings(const Path& file) {
  Settings settings = TRY(Settings::load(file));
  if (const auto known = check_model_choices(settings); !known) {
    return std::unexpected(known.error().during(file.string()));
  }
  return settings;
}

Result<void> read_for_rooms(Home& home, const std::string& name,
                            const std::function<Result<void>(Store&)>& work) {
  Task quiet;
  Session session(home, name, Lane::reading);
  Mind& mind = *TRY(session.existing_mind(quiet));
  const Transaction snapshot = TRY(mind.read());
  return work(mind.store());
}

}  // namespace

Home::Home(Path path, Effects effects, Result<Settings> settings, Path models, bool offline)
    : path_(std::move(path)),
      effects_(std::move(effects)),
      settings_(settings.value_or(Settings{})),
      settings_fault_(settings ? std::nullopt : std::optional(std::move(settings).error())),
      offline_(offline || settings_.offline),
      model_store_(std::move(models), settings_.model_hub, network()),
      model_(model_store_, settings_, offline_),
      reranker_(model_store_, settings_, offline_),
      entailer_(model_store_, settings_, offline_),
      chat_model_(std::make_unique<ChatModel>([this] { return load_settings(settings_file()); },
                                              network(), effects_)),
      minds_(static_cast<std::size_t>(settings_.open_minds)),
      rooms_(std::make_unique<Rooms>(std::bind_front(read_for_rooms, std::ref(*this)),
                                     settings_.my_name, effects_)) {}

Home::~Home() { std::ignore = audit_.flush(); }

Result<std::unique_ptr<Home>> Home::start(const HomeOptions& options, Effects effects) {
  Path path = TRY(find_home(options.home));
  Result<Settings> settings = load_settings(path / "config.toml");
  const bool offline = TRY(offline_by_environment()) || options.offline;
  Path models = TRY(find_models_folder());
  return std::unique_ptr<Home>(new Home(std::move(path), std::move(effects), std::move(settings),
                                        std::move(models), offline));
}

std::vector<std::string> Home::mind_names() const {
  std::set<std::string> names;
  std::error_code fault;
  for (std::filesystem::directory_iterator entry(path_, fault), end; !fault && entry != end;
       entry.increment(fault)) {
    const Path& file = entry->path();
    if ((file.extension() == ".mind" || file.extension() == ".spare") &&
        is_plain_name(file.stem().native()))
      names.insert(file.stem());
  }
  return {names.begin(), names.end()};
}

std::vector<MindFiles> Home::minds_other_than(std::string_view name) const {
  std::vector<MindFiles> others;
  for (std::string& other : mind_names()) {
    if (other != name) others.push_back({path_, std::move(other)});
  }
  return others;
}

bool Home::is_in_use() const {
  return registry_.exists() || path_exists(settings_file()) || !mind_names().empty();
}

Result<void> Home::prune_hourly() {
  const Time now = effects_.now();
  if (now < next_pruning_) return {};
  next_pruning_ = now + kHour;
  // Read afresh: neither a server's old setting nor a faulty file's default may shorten the time.
  const Result<Settings> settings = Settings::load(settings_file());
  return settings ? prune_audit(registry_, settings->audit_days) : Result<void>();
}

Result<void> Home::catch_breath() {
  minds_.tend();
  TRY(audit_.flush().transform_error(
      [](const Error& cause) { return cause.during("Calls are not being logged"); }));
  return prune_hourly();
}

}  // namespace keepstone
