#include "api/backup_json.h"

#include "api/or_null.h"
#include "vault/shelf.h"

namespace keepstone {

Json describe_backups(const BackupList& list, Time now, std::string_view only_mind,
                      const std::optional<Id>& only_id) {
  Json folders = Json::array();
  for (const RegisteredBackup& backup : list.backups) {
    Json minds = Json::array();
    const bool is_there = backup.folder.is_there();
    for (HeldMind held : backup.minds) {
      if (held.is_removed || (!only_mind.empty() && held.name != only_mind) ||
          only_id.value_or(held.id) != held.id)
        continue;
      if (is_there && !Shelf::has_a_manifest(backup.folder.shelf_for(held.id, held.name)))
        held.backed_up_at = held.proven_at = std::nullopt;
      minds.push_back(
          {{"mind", held.name},
           {"backed_up_at", or_null(held.backed_up_at)},
           {"proven_at", or_null(held.proven_at)},
           {"proven_seconds_ago",
            held.proven_at ? Json(std::max<Time>(0, now - *held.proven_at) / kSecond) : Json()}});
    }
    if (minds.empty() && !only_mind.empty()) continue;
    folders.push_back({{"path", backup.folder.path.string()},
                       {"reachable", is_there},
                       {"takes_every_mind", backup.only.empty()},
                       {"minds", std::move(minds)}});
  }
  return folders;
}

}  // namespace keepstone
