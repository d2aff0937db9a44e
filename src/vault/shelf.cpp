#include "vault/shelf.h"

#include <ranges>

#include "base/places.h"
#include "base/text.h"
#include "log/merkle.h"

namespace keepstone {
namespace {

constexpr std::string_view kShelfManifestName = "manifest.age";
constexpr std::string_view kErasuresName = "erasures.age";
constexpr std::string_view kPackEnding = ".tar.age";

std::string hex_digest(std::string_view bytes) { return to_hex(bytes_of(sha256({bytes}))); }

Json shelf_json(const ShelfManifest& manifest) {
  Json packs = Json::array();
  for (const Pack& pack : manifest.packs) {
    packs.push_back(
        {{"file", pack.file}, {"first", pack.first}, {"last", pack.last}, {"sha256", pack.sha256}});
  }
  return {{"format", kBackupFormat},
          {"mind", manifest.mind.text()},
          {"name", manifest.name},
          {"made_at", manifest.made_at},
          {"was_encrypted", manifest.was_encrypted},
          {"last_leaf", manifest.last_leaf},
          {"packs", std::move(packs)},
          {"erased", manifest.erased},
          {"uses", manifest.uses}};
}

std::optional<ShelfManifest> shelf_manifest_in(const Json& json) try {
  ShelfManifest manifest{.mind = Id::parse(text_at(json, "mind")).value_or(Id{}),
                         .name = json.at("name"),
                         .made_at = json.at("made_at"),
                         .was_encrypted = json.at("was_encrypted"),
                         .last_leaf = json.at("last_leaf"),
                         .erased = json.at("erased"),
                         .uses = json.at("uses")};
  for (const Json& entry : json.at("packs")) {
    Pack pack{entry.at("file"), entry.at("first"), entry.at("last"), entry.at("sha256")};
    if (pack.file.contains('/') || pack.first != manifest.events() + 1 || pack.last < pack.first)
      return std::nullopt;
    manifest.packs.push_back(std::move(pack));
  }
  if (!is_plain_name(manifest.name) || manifest.packs.empty()) return std::nullopt;
  return manifest;
} catch (const Json::exception&) {
  return std::nullopt;
}

}  // namespace

Shelf::Shelf(Path path, const BackupFolder& folder, const MindIdentity& mind)
    : path_(std::move(path)),
      key_(folder.key_for(mind)),
      recipients_{folder.recipient, key_.recipient} {}

std::unexpected<Error> Shelf::damaged(std::string_view name) const {
  return fail(Errc::corrupt, "{} is {}.", (path_ / name).string(),
              path_exists(path_ / name) ? "damaged" : "missing");
}

Result<std::string> Shelf::open_file(std::string_view name) const {
  auto plain = key_.open(TRY(read_file(path_ / name)));
  if (!plain) return damaged(name);
  return std::move(*plain);
}

Result<void> Shelf::seal_file(std::string_view name, std::string_view plain) const {
  TRY(create_private_folder(path_));
  return replace_file(path_ / name, TRY(seal_for(recipients_, plain)));
}

Result<std::optional<ShelfManifest>> Shelf::manifest() const {
  if (!path_exists(path_ / kShelfManifestName)) return std::nullopt;
  const Json json = parse_json(TRY(open_file(kShelfManifestName))).value_or(Json());
  if (json.contains("format") && json["format"] > kBackupFormat)
    return fail(Errc::needs_upgrade, "A later Keepstone made {}. Upgrade Keepstone.",
                path_.string());
  auto parsed = shelf_manifest_in(json);
  if (!parsed) return damaged(kShelfManifestName);
  return parsed;
}

Result<void> Shelf::commit(const ShelfManifest& manifest) const {
  TRY(seal_file(kShelfManifestName, to_line(shelf_json(manifest)) + "\n"));
  return remove_packs_but(manifest.packs);
}

Result<void> Shelf::remove_packs_but(std::span<const Pack> kept) const {
  std::set<std::string_view> listed;
  for (const Pack& pack : kept) listed.insert(pack.file);
  for (const std::string& name : TRY(names_in(path_))) {
    // Drafts too, and the copies that a syncing service makes on a conflict.
    if (name.contains(".tar") && name.contains(".age") && !listed.contains(name))
      TRY(remove_file(path_ / name));
  }
  return sync_folder(path_);
}

Result<std::vector<EventRecord>> Shelf::read(const Pack& pack) const {
  if (!path_exists(path_ / pack.file)) return damaged(pack.file);
  const std::string sealed = TRY(read_file(path_ / pack.file));
  const auto files = key_.open(sealed).and_then(from_tar);
  if (!files || files->size() != 1 || hex_digest(sealed) != pack.sha256) return damaged(pack.file);
  std::vector<EventRecord> records;
  for (const auto line : std::views::split(files->begin()->second, '\n')) {
    if (line.empty()) continue;
    auto record = parse_record(std::string_view(line));
    if (!record || record->event.position != pack.first + std::ssize(records))
      return damaged(pack.file);
    records.push_back(std::move(*record));
  }
  if (std::ssize(records) != pack.last - pack.first + 1) return damaged(pack.file);
  return records;
}

bool Shelf::is_whole(const Pack& pack) const {
  return read_file(path_ / pack.file).transform(hex_digest) == pack.sha256;
}

Result<Pack> Shelf::write(Position first, Position last, std::string lines) const {
  const std::string range = fmt("{:09}-{:09}", first, last);
  TarFiles files;
  files[fmt("{}/{}.jsonl", path_.filename().string(), range)] = std::move(lines);
  const std::string sealed = TRY(seal_for(recipients_, TRY(to_tar(files))));
  Pack pack{.first = first, .last = last, .sha256 = hex_digest(sealed)};
  // A rewritten pack has a new name, so the old manifest stays true until the new one is there.
  pack.file = fmt("{}-{}{}", range, pack.sha256.substr(0, 8), kPackEnding);
  TRY(create_private_folder(path_));
  TRY(replace_file(path_ / pack.file, sealed));
  return pack;
}

Result<std::vector<Pack>> Shelf::packs_lying_there() const {
  constexpr std::size_t kDigits = 9;
  std::vector<Pack> packs;
  for (const std::string& name : TRY(names_in(path_))) {
    if (!name.ends_with(kPackEnding) || name.size() <= 2 * kDigits) continue;
    const auto first = parse_integer(name.substr(0, kDigits));
    const auto last = parse_integer(name.substr(kDigits + 1, kDigits));
    if (first && last) packs.push_back({name, *first, *last});
  }
  std::ranges::stable_sort(packs, {},
                           [](const Pack& pack) { return std::pair(pack.first, -pack.last); });
  return packs;
}

Result<Position> Shelf::reach() const {
  Position highest = 0;
  for (const Pack& pack : TRY(packs_lying_there())) highest = std::max(highest, pack.last);
  return highest;
}

Result<std::optional<ShelfManifest>> Shelf::manifest_of_packs() const {
  ShelfManifest found{.name = mind_name_on(path_)};
  for (Pack& pack : TRY(packs_lying_there())) {
    if (pack.first != found.events() + 1 || pack.last < pack.first) continue;
    pack.sha256 = hex_digest(TRY(read_file(path_ / pack.file)));
    const Result<std::vector<EventRecord>> records = read(pack);
    if (!records && records.error().code != Errc::corrupt) return std::unexpected(records.error());
    if (!records) continue;
    for (const EventRecord& record : *records) {
      if (!record.event.body) found.erased.insert(record.event.position);
    }
    if (const auto& genesis = records->front().event.body; genesis && pack.first == 1)
      found.mind = Id::parse(genesis->field("mind")).value_or(Id{});
    const Envelope& newest = records->back().event.envelope;
    found.made_at = newest.recorded_at;
    found.last_leaf = to_hex(bytes_of(leaf_hash(encode(newest))));
    found.packs.push_back(std::move(pack));
  }
  return found.packs.empty() ? std::nullopt : std::optional(std::move(found));
}

bool Shelf::has_a_manifest(const Path& shelf) { return path_exists(shelf / kShelfManifestName); }

Result<ErasedIds> Shelf::erasures() const {
  if (!path_exists(path_ / kErasuresName)) return ErasedIds();
  return open_file(kErasuresName).transform(erased_ids_in);
}

Result<void> Shelf::save_erasures(const ErasedIds& ids) const {
  if (ids.empty() || erasures() == ids) return {};
  return seal_file(kErasuresName, to_lines(ids));
}

}  // namespace keepstone
