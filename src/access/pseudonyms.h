#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "access/audit.h"

namespace keepstone {

/// The only place where the audit has names: of agents, tokens and minds, and of whoever a grant or
/// a consent was for. A pseudonym is random, so it says nothing once its name is erased.
class Pseudonyms {
 public:
  /// Within a transaction, as are the others that take a database.
  [[nodiscard]] static Result<Pseudonyms> load(Database& db);

  /// Puts pseudonyms for the entry's names, and stores those that are new.
  [[nodiscard]] Result<void> conceal(Access& entry, Database& db, const Effects& effects);
  /// Puts the names back. One that was erased stays a pseudonym.
  void reveal(Access& entry) const;

  /// By pseudonym. A name is absent once erased, and has several pseudonyms if homes were merged.
  std::map<std::string, std::optional<std::string>> names;
};

/// Erases the name from the file, its free pages and its WAL. Its pseudonyms stay. Fails with
/// `busy` if a reader keeps the WAL from being emptied; a second call then finishes the work.
[[nodiscard]] Result<void> erase_name(Registry& registry, const std::string& name);

}  // namespace keepstone
