#include "harvest/siblings.h"

#include "harvest/arrival.h"

namespace keepstone {

Siblings Siblings::open(const std::vector<MindFiles>& minds, const Effects& effects) {
  Siblings all;
  for (const MindFiles& files : minds) {
    Task quiet;
    if (auto mind = Mind::open(files, effects, quiet)) all.siblings_.push_back({std::move(*mind)});
  }
  return all;
}

void Siblings::begin_file() {
  for (Sibling& sibling : siblings_) sibling.origins.reset();
}

Result<bool> Siblings::know(std::string_view source, const Record& record) {
  bool is_known = false;
  for (auto& [mind, origins] : siblings_) {
    const Secret& secret = mind.store().identity.secret;
    const Transaction snapshot = TRY(mind.read());
    const Ledger ledger(mind.store());
    if (record.kind == Kind::document) {
      const Arrival there =
          TRY(judge_document(ledger, names_of_document(secret, record), record.is_live));
      const auto& kept = there.earlier.kept;
      const bool is_open_to_edits = there.is == Arrival::Is::newer_version && kept && kept->body &&
                                    kept->body->privacy != Privacy::restricted;
      is_known = is_known || (there.is != Arrival::Is::novel && !is_open_to_edits);
      continue;
    }
    if (!origins) origins.emplace(secret, source);
    const Earlier earlier = TRY(ledger.with_origin(origins->of(record)));
    is_known = is_known || earlier.is_known();
  }
  return is_known;
}

}  // namespace keepstone
