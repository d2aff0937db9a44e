#include "api/table.h"
#include "base/text.h"
#include "models/language/generator.h"

namespace keepstone {
namespace {

constexpr std::array<std::string_view, 4> kConfigActions = {"list", "get", "set", "unset"};

/// A folder is stored by its full path, and must hold a model that can run.
Result<std::string> checked_model(Job job, const std::string& typed) {
  std::error_code ignored;
  const Path folder = absolute_path(typed);
  if (find_in_catalog(typed) == nullptr && typed != "none" &&
      (names_a_folder(typed) || std::filesystem::is_directory(folder, ignored))) {
    TRY(ModelFolder::inspect(folder));
    return folder.string();
  }
  TRY(check_model_choice(job, typed));
  return typed;
}

/// A file is stored by its full path, and must be a GGUF file.
Result<std::string> checked_language_models(Call& call, const std::string& typed) {
  if (typed == "none") return typed;
  std::vector<std::string> stored;
  for (const std::string_view part : comma_separated(typed)) {
    const bool is_file =
        !names_a_server(part) && (part.ends_with(".gguf") || path_exists(absolute_path(part)));
    stored.push_back(is_file ? absolute_path(part).string() : std::string(part));
  }
  std::string setting = join(stored, ", ");
  for (const ModelChoice& choice : TRY(parse_model_choices(setting))) {
    if (choice.protocol == Protocol::gguf) {
      TRY(check_gguf(choice.model));
      if (const auto module = find_llama_module(call.home.settings()); !module)
        call.task.notice(module.error().message);
    } else if (const std::string provider = choice.provider(); !provider.empty()) {
      call.task.notice(
          fmt("{} is beyond this machine. It gets private text only after `keepstone consent grant "
              "cloud --for {}`, and its keys come from {}.",
              choice.name(), provider, choice.key_variable()));
    }
  }
  return setting;
}

Result<void> change_key(Call& call, const std::string& key) {
  std::optional<std::string> value;
  if (call.request.has("value")) value = call.request.text("value");
  const std::optional<Job> job = job_set_by(key);
  if (job && value) value = TRY(checked_model(*job, *value));
  if (value && (key == "language_model" || key == "classifying_model" || key == "chat_model"))
    value = TRY(checked_language_models(call, *value));
  if (value && key == "token_prices") TRY(parse_prices(*value));
  TRY(change_setting(call.home.settings_file(), key, value));
  if (job == Job::embedding && value != "none" && Mind::exists(call.session.files())) {
    call.task.notice(
        "Run `keepstone embed` to use this model on what is stored. Other models' vectors are "
        "kept.");
  }
  return {};
}

Result<Json> run_config(Call& call) {
  const std::string action = call.request.has("action") ? call.request.text("action") : "list";
  const std::string key = call.request.text("key");
  if (key.empty() != (action == "list") || call.request.has("value") != (action == "set")) {
    return fail(Errc::usage,
                "Use `config`, `config get KEY`, `config set KEY VALUE` or `config unset KEY`.");
  }
  const bool changes = action == "set" || action == "unset";
  if (changes) TRY(change_key(call, key));
  if (action == "get") TRY(check_setting_key(key));
  if (const auto& fault = call.home.settings_fault(); fault && !changes)
    return std::unexpected(*fault);

  Json reply = {{"path", call.home.settings_file().string()}, {"settings", Json::array()}};
  const Result<Settings> settings = Settings::load(call.home.settings_file());
  if (!settings) {
    call.task.notice(settings.error().message);
    return reply;
  }
  for (const SettingEntry& entry : describe(*settings)) {
    if (!key.empty() && entry.key != key) continue;
    const Json value = std::visit([](const auto& held) { return Json(held); }, entry.value);
    reply["settings"].push_back({{"key", entry.key},
                                 {"value", value},
                                 {"is_default", entry.is_default},
                                 {"about", entry.about}});
    if (action == "get") reply["value"] = value;
  }
  return reply;
}

}  // namespace

Operation config_operation() {
  return {.name = "config",
          .summary = "Show or change the settings",
          .details = "They are kept in config.toml in the home, which can also be edited by hand.",
          .examples = {{"config", "Every setting, with what it does"},
                       {"config set embedding_model all-MiniLM-L6-v2", ""},
                       {"config set language_model ollama:qwen3:4b", ""},
                       {"config unset offline", "Back to the default"}},
          .parameters = {{.name = "action",
                          .placeholder = "ACTION",
                          .about = "What to do",
                          .place = Place::argument,
                          .choices = kConfigActions},
                         {"key", Type::text, "KEY", "The setting", Place::argument},
                         {"value", Type::text, "VALUE", "Its new value", Place::argument}},
          .outputs = {{"path", kString}, {"settings", kArray}},
          .permission = Permission::owner,
          .target = Target::none,
          .is_local_only = true,
          .runs_with_faulty_settings = true,
          .handler = run_config};
}

}  // namespace keepstone
