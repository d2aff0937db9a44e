#include "vault/erased_ids.h"

#include <ranges>

#include "base/text.h"
#include "memory/item.h"
#include "vault/backup_folder.h"

namespace keepstone {
namespace {

constexpr std::string_view kListEnding = ".erased";

Path erasure_list(const MindFiles& files, const Id& mind) {
  return vault_folder(files.home) / fmt("{}.{}{}", files.name, mind.text(), kListEnding);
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
  for (const Position position : TRY(EventLog(db).positions_of(kErasureEvent))) {
    if (const auto record = read_record(db, position))
      ids.insert_range(record->event.envelope.targets(RefType::erases));
  }
  return ids;
}

Result<ErasedIds> known_erasures(const MindFiles& files, const Id& mind) {
  const Path list = erasure_list(files, mind);
  return path_exists(list) ? read_file(list).transform(erased_ids_in) : ErasedIds();
}

Result<ErasedIds> known_erasures(const Path& home, const Id& mind) {
  ErasedIds ids;
  for (const std::string& name : TRY(names_with_erasures(home, mind)))
    ids.merge(TRY(known_erasures(MindFiles{home, name}, mind)));
  return ids;
}

Result<ErasedIds> learn_erasures(const MindFiles& files, const Id& mind, const ErasedIds& ids) {
  ErasedIds known = TRY(known_erasures(files, mind));
  if (std::ranges::includes(known, ids) && path_exists(erasure_list(files, mind))) return known;
  TRY(create_private_folder(vault_folder(files.home)));
  const FileLock lock = TRY(FileLock::acquire(vault_folder(files.home) / "erased.lock"));
  known = TRY(known_erasures(files, mind));
  known.insert_range(ids);
  TRY(replace_file(erasure_list(files, mind), to_lines(known)));
  return known;
}

Result<std::vector<std::string>> names_with_erasures(const Path& home, const Id& mind) {
  const std::string ending = fmt(".{}{}", mind.text(), kListEnding);
  std::vector<std::string> names;
  for (const std::string& file : TRY(names_in(vault_folder(home)))) {
    std::string name = file.substr(0, file.find('.'));
    if (is_plain_name(name) && file == name + ending) names.push_back(std::move(name));
  }
  return names;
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
