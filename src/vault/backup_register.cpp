#include "vault/backup_register.h"

#include <thread>

#include "base/json.h"
#include "base/places.h"
#include "base/text.h"
#include "vault/erased_ids.h"

namespace keepstone {
namespace {

constexpr std::int64_t kRegisterFormat = 1;

Path register_file(const Path& home) { return vault_folder(home) / "backups.json"; }
Path register_lock(const Path& home) { return vault_folder(home) / "backups.lock"; }

/// A path need not be UTF-8.
Json path_json(const Path& path) {
  return is_utf8(path.string()) ? Json(path.string()) : Json{{"base64", to_base64(path.string())}};
}

Path path_in(const Json& json) {
  return json.is_string() ? json.get<std::string>()
                          : from_base64(text_at(json, "base64")).value_or("");
}

Json time_json(std::optional<Time> time) { return time ? Json(*time) : Json(); }

std::optional<Time> time_in(const Json& json) {
  return json.is_null() ? std::nullopt : std::optional(json.get<Time>());
}

Json backup_json(const RegisteredBackup& backup) {
  Json minds = Json::array();
  for (const HeldMind& mind : backup.minds) {
    minds.push_back({{"name", mind.name},
                     {"id", mind.id.text()},
                     {"backed_up_at", time_json(mind.backed_up_at)},
                     {"proven_at", time_json(mind.proven_at)},
                     {"erasures", mind.erasures},
                     {"is_removed", mind.is_removed}});
  }
  return {{"path", path_json(backup.folder.path)},
          {"recipient", backup.folder.recipient},
          {"wrapped_key", to_base64(backup.folder.wrapped_key)},
          {"only", backup.only},
          {"minds", std::move(minds)},
          {"has_stale_audit", backup.has_stale_audit}};
}

std::optional<BackupList> backup_list_in(const Json& json) try {
  BackupList list;
  for (const Json& entry : json.at("backups")) {
    RegisteredBackup& backup = list.backups.emplace_back();
    backup.folder = {path_in(entry.at("path")), entry.at("recipient"),
                     from_base64(text_at(entry, "wrapped_key")).value_or("")};
    if (backup.folder.wrapped_key.empty() || !backup.folder.path.is_absolute()) return std::nullopt;
    entry.at("only").get_to(backup.only);
    backup.has_stale_audit = entry.at("has_stale_audit");
    for (const Json& mind : entry.at("minds")) {
      const auto id = Id::parse(text_at(mind, "id"));
      if (!id || !is_plain_name(text_at(mind, "name"))) return std::nullopt;
      backup.minds.push_back({mind.at("name"), *id, time_in(mind.at("backed_up_at")),
                              time_in(mind.at("proven_at")), mind.at("erasures"),
                              mind.at("is_removed")});
    }
  }
  for (const Json& entry : json.at("exports"))
    list.exports.push_back(
        {path_in(entry.at("path")), Id::parse(text_at(entry, "mind")).value_or(Id{})});
  return list;
} catch (const Json::exception&) {
  return std::nullopt;
}

}  // namespace

Result<bool> HeldMind::is_behind(const Path& home) const {
  return !is_removed && erasures != digest_of(TRY(known_erasures(MindFiles{home, name}, id)));
}

bool RegisteredBackup::takes(std::string_view name) const {
  return only.empty() || std::ranges::contains(only, name);
}

HeldMind& RegisteredBackup::hold(std::string_view name, const Id& id) {
  const auto found = std::ranges::find_if(
      minds, [&](const HeldMind& mind) { return mind.name == name && mind.id == id; });
  HeldMind& held = found != minds.end() ? *found : minds.emplace_back(std::string(name), id);
  held.is_removed = false;
  return held;
}

Result<BackupList> BackupList::load(const Path& home) {
  const Path file = register_file(home);
  if (!path_exists(file)) return BackupList();
  const Json json = parse_json(TRY(read_file(file))).value_or(Json());
  if (json.contains("format") && json["format"] > kRegisterFormat)
    return fail(Errc::needs_upgrade, "A later Keepstone wrote {}. Upgrade Keepstone.",
                file.string());
  auto list = backup_list_in(json);
  if (!list) {
    return fail(Errc::corrupt,
                "{} is damaged, so the backups are not known. Delete it, then run `keepstone "
                "backup DIR` for each.",
                file.string());
  }
  return std::move(*list);
}

RegisteredBackup* BackupList::present_at(const Path& path) {
  const auto found = std::ranges::find_if(backups, [&](const RegisteredBackup& backup) {
    return backup.folder.path == path && backup.folder.is_there();
  });
  return found == backups.end() ? nullptr : &*found;
}

void BackupList::note_export(const Path& path, const Id& mind) {
  std::erase_if(exports, [&](const PastExport& made) { return made.path == path; });
  exports.push_back({path, mind});
}

RegisteredBackup& BackupList::enrol(const BackupFolder& folder, std::vector<std::string> only) {
  RegisteredBackup* known = present_at(folder.path);
  return known != nullptr ? *known : backups.emplace_back(folder, std::move(only));
}

Result<BackupRegister> BackupRegister::open(const Path& home) {
  TRY(create_private_folder(vault_folder(home)));
  FileLock lock = TRY(FileLock::acquire(register_lock(home)));
  return BackupRegister(TRY(load(home)), home, std::move(lock));
}

Result<BackupRegister> BackupRegister::open_soon(const Path& home) {
  constexpr int kTries = 100;
  constexpr std::chrono::milliseconds kPause(30);
  TRY(create_private_folder(vault_folder(home)));
  for (int tried = 0; tried < kTries; ++tried, std::this_thread::sleep_for(kPause)) {
    if (auto lock = FileLock::acquire_if_free(register_lock(home)))
      return BackupRegister(TRY(load(home)), home, std::move(*lock));
  }
  return fail(Errc::busy, "A backup or a restore is running.");
}

Result<void> BackupRegister::save() const {
  Json json = {{"format", kRegisterFormat}, {"backups", Json::array()}, {"exports", Json::array()}};
  for (const RegisteredBackup& backup : backups) json["backups"].push_back(backup_json(backup));
  for (const PastExport& made : exports)
    json["exports"].push_back({{"path", path_json(made.path)}, {"mind", made.mind.text()}});
  return replace_file(register_file(home_), json.dump(2) + "\n");
}

}  // namespace keepstone
