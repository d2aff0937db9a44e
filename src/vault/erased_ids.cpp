#include "vault/erased_ids.h"

#include <ranges>

#include "base/text.h"
#include "memory/item.h"

namespace keepstone {
namespace {

Path erasure_list(const Path& home, const Id& mind) {
  return vault_folder(home) / (mind.text() + ".erased");
}

}  // namespace

std::string to_lines(const ErasedIds& ids) {
  std::string lines;
  for (const Id& id : ids) lines.append(id.text()).push_back('\n');
  return lines;
}

ErasedIds erased_ids_in(std::string_view lines) {
  ErasedIds ids;
  for (const auto line : std::views::split(lines, '\n')) {
    if (const auto id = Id::parse(trim(std::string_view(line)))) ids.insert(ids.end(), *id);
  }
  return ids;
}

std::string digest_of(const ErasedIds& ids) {
  return ids.empty() ? "" : to_hex(bytes_of(sha256({to_lines(ids)})));
}

Result<ErasedIds> erased_in_log(Database& db) {
  ErasedIds ids;
  for (const Position position : TRY(db.integers(
           "SELECT position FROM envelopes WHERE flags & 1 AND type = ?", {kErasureEvent}))) {
    if (const auto record = read_record(db, position))
      ids.insert_range(record->event.envelope.targets(RefType::erases));
  }
  return ids;
}

Result<ErasedIds> known_erasures(const Path& home, const Id& mind) {
  const Path list = erasure_list(home, mind);
  return path_exists(list) ? read_file(list).transform(erased_ids_in) : ErasedIds();
}

Result<ErasedIds> learn_erasures(const Path& home, const Id& mind, const ErasedIds& ids) {
  ErasedIds known = TRY(known_erasures(home, mind));
  if (std::ranges::includes(known, ids)) return known;
  TRY(create_private_folder(vault_folder(home)));
  const FileLock lock = TRY(FileLock::acquire(vault_folder(home) / "erased.lock"));
  known = TRY(known_erasures(home, mind));
  known.insert_range(ids);
  TRY(replace_file(erasure_list(home, mind), to_lines(known)));
  return known;
}

bool Eraser::takes(const Envelope& envelope) {
  if (!envelope.targets(RefType::readmitted_by).empty()) origins_.erase(envelope.origin);
  const auto is_lost_source = [this](const Ref& ref) {
    return ref.type == RefType::derived_from && ids_.contains(ref.target);
  };
  if (!ids_.contains(envelope.id) && !origins_.contains(envelope.origin) &&
      std::ranges::none_of(envelope.refs, is_lost_source))
    return false;
  ids_.insert(envelope.id);
  origins_.insert(envelope.origin);
  return true;
}

}  // namespace keepstone
