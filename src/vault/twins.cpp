#include "vault/twins.h"

#include "log/format.h"
#include "log/unlock.h"

namespace keepstone {

std::optional<MindIdentity> identity_if_readable(const MindFiles& files, const StorageKey& key,
                                                 const Effects& effects) {
  Result<Database> db = open_mind_file(files.mind(), effects.vfs, key);
  if (!db) return std::nullopt;
  db->leave_untouched();
  const Result<MindIdentity> identity = EventLog(*db).identity();
  return identity ? std::optional(*identity) : std::nullopt;
}

std::optional<Id> id_if_readable(const MindFiles& files, const Effects& effects) {
  Task unattended;
  const Result<StorageKey> key = unlock(files, unattended);
  if (!key) return std::nullopt;
  return identity_if_readable(files, *key, effects).transform([](const MindIdentity& mind) {
    return mind.id;
  });
}

Result<std::vector<std::string>> twins_of(Mind& mind) {
  const Id id = mind.store().identity.id;
  std::vector<std::string> names = TRY(names_with_erasures(mind.files().home, id));
  std::erase_if(names, [&](const std::string& name) {
    const MindFiles other{mind.files().home, name};
    return name == mind.files().name || !Mind::exists(other) ||
           id_if_readable(other, mind.effects()).value_or(id) != id;
  });
  return names;
}

Result<ErasedIds> erasures_of(Mind& mind) {
  const Id id = mind.store().identity.id;
  ErasedIds own = TRY(learn_erasures(mind.files(), id, TRY(erased_in_log(mind.store().db))));
  const std::vector<std::string> twins = TRY(twins_of(mind));
  for (const std::string& name : TRY(names_with_erasures(mind.files().home, id))) {
    if (name != mind.files().name && !std::ranges::contains(twins, name))
      TRY(learn_erasures({mind.files().home, name}, id, own));
  }
  return own;
}

}  // namespace keepstone
