#include "api/session.h"

#include "base/text.h"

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

bool is_unreadable(const Error& error) {
  return error.code == Errc::corrupt || error.code == Errc::io || error.code == Errc::disk_full;
}

}  // namespace

Session::Session(MindFiles files, Effects effects, Result<Settings> settings, Path models,
                 bool offline)
    : files_(std::move(files)),
      effects_(std::move(effects)),
      settings_(settings.value_or(Settings{})),
      settings_fault_(settings ? std::nullopt : std::optional(std::move(settings).error())),
      offline_(offline || settings_.offline),
      model_store_(std::move(models), settings_.model_hub, network()),
      model_(model_store_, settings_, offline_),
      reranker_(model_store_, settings_, offline_) {}

Result<std::unique_ptr<Session>> Session::start(const SessionOptions& options, Effects effects) {
  const std::string name =
      options.mind.value_or(environment("KEEPSTONE_MIND").value_or("personal"));
  MindFiles files = TRY(MindFiles::in(TRY(find_home(options.home)), name));
  Result<Settings> settings = load_settings(files.home / "config.toml");
  const bool offline = TRY(offline_by_environment()) || options.offline;
  Path models = TRY(find_models_folder());
  return std::unique_ptr<Session>(new Session(std::move(files), std::move(effects),
                                              std::move(settings), std::move(models), offline));
}

std::string Session::no_mind_yet() const {
  return fmt(
      "There is no mind '{}' in {} yet. `keepstone import` or `keepstone remember` makes it.",
      files_.name, files_.home.string());
}

Result<Mind*> Session::open(Task& task) {
  if (!mind_) mind_.emplace(TRY(Mind::open_or_create(files_, effects_, task)));
  return &*mind_;
}

Result<void> Session::read(Task& task, const Reader& work) {
  if (!mind_ && !Mind::exists(files_)) {
    task.notice(no_mind_yet());
    Mind empty = TRY(Mind::empty(files_, effects_));
    return work(empty, false);
  }
  const std::vector<std::string> notices_before = task.notices;
  Result<void> done = open(task).and_then([&](Mind* mind) { return work(*mind, false); });
  if (done || !is_unreadable(done.error()) || !path_exists(files_.spare())) return done;

  task.notices = notices_before;
  task.notice(
      fmt("{} Meanwhile, answers come from the spare copy, which holds facts only and is "
          "searched by keyword. Nothing can be stored until the mind is mended or restored.",
          done.error().message));
  Result<Mind> spare = Mind::from_spare(files_, effects_, task);
  const Result<void> from_spare = spare ? work(*spare, true) : done;
  const bool is_own_fault = !from_spare && (from_spare.error().code == Errc::usage ||
                                            from_spare.error().code == Errc::invalid_input);
  return from_spare || is_own_fault ? from_spare : done;
}

Result<Mind*> Session::mind_or_new(Task& task) {
  return open(task).transform_error([&](Error cause) {
    if (cause.code != Errc::corrupt) return cause;
    cause.message +=
        fmt(" Nothing was written. Put back a copy of the mind, or to start afresh move every {}.* "
            "file "
            "out of {}.",
            files_.name, files_.home.string());
    return cause;
  });
}

Result<Mind*> Session::existing_mind(Task& task) {
  if (!mind_ && !Mind::exists(files_)) return fail(Errc::not_found, "{}", no_mind_yet());
  return mind_or_new(task);
}

void Session::catch_breath() {
  if (mind_) mind_->save_uses();
}

std::optional<Error> Session::unfinished_erasure() const {
  return mind_ ? mind_->unfinished_erasure() : std::nullopt;
}

}  // namespace keepstone
