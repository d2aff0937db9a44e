#include "vault/export.h"

#include "log/heads.h"
#include "log/merkle.h"
#include "memory/decisions.h"
#include "vault/event_record.h"
#include "vault/export_layout.h"
#include "vault/export_pages.h"
#include "wiki/export.h"

namespace keepstone {
namespace {

std::string signer_pem(const PublicKey& key) {
  const std::string ed25519_prefix = from_hex("302a300506032b6570032100").value_or("");
  return fmt("-----BEGIN PUBLIC KEY-----\n{}\n-----END PUBLIC KEY-----\n",
             to_base64(ed25519_prefix + std::string(bytes_of(key))));
}

Json standing_json(const ItemRow& row) {
  return {{"status", kStatusNames[std::to_underlying(row.status)]},
          {"valid_to", row.valid_to ? Json(*row.valid_to) : Json()},
          {"privacy_class", name_of(row.privacy)},
          {"flagged", row.is_flagged}};
}

Result<std::vector<Position>> positions_to_export(Store& store,
                                                  const std::optional<Selection>& part) {
  std::vector<Position> positions;
  if (!part) {
    for (Position position = 1, last = TRY(store.log.last()); position <= last; ++position)
      positions.push_back(position);
    return positions;
  }
  for (const ItemRow& row : TRY(Items(store, part->scope).list(part->filter)))
    positions.push_back(row.position);
  if (positions.empty()) return fail(Errc::not_found, "Nothing matches, so nothing was exported.");
  std::ranges::sort(positions);
  return positions;
}

Result<void> export_event(Store& store, Scope scope, Position position, ExportFolder& folder,
                          ExportSummary& summary) {
  const EventRecord record = TRY(read_record(store.db, position));
  const std::string place = place_in_export(record.event);
  Json line = to_json(record);
  const Items items(store, scope);
  if (const auto row = TRY(items.at(position))) {
    line["standing"] = standing_json(*row);
    ++summary.items[std::to_underlying(row->privacy)];
    TRY(add_to_pages(folder, place, TRY(items.load(*row))));
  } else {
    TRY(add_to_pages(folder, place, record.event));
  }
  return folder.append(place + ".jsonl", to_line(line) + "\n");
}

/// What belongs to the mind as a whole.
Result<void> export_the_rest(Store& store, ExportFolder& folder, const std::string& owner_name,
                             Task& task) {
  for (const SignedHead& head : TRY(signed_heads(store.db, store.identity.id)))
    TRY(folder.append(fmt("preservation/checkpoints/{}.txt", to_hex(bytes_of(head.writer))),
                      head.note));
  if (const UseCounts uses = TRY(read_uses(store.db)); !uses.empty())
    TRY(folder.append(std::string(kExportUses), to_line(uses) + "\n"));
  const Wiki wiki = TRY(Wiki::open(store, Scope::everything(), owner_name, task));
  if (!wiki.pages().empty())
    TRY(export_wiki(wiki, folder.root() / "memory/autobiographical/wiki", task));
  return {};
}

}  // namespace

Result<Exported> export_mind(Mind& mind, const Path& root, const std::optional<Selection>& part,
                             const std::string& owner_name, Task& task) {
  TRY(ExportFolder::check_is_free(root));
  Store& store = mind.store();
  const SigningKey key = TRY(mind.signing_key(task));
  ExportSummary summary{mind.files().name, store.identity.id, name_of(TRY(scope_of(mind))),
                        mind.effects().now(), !part};
  // Taken between two writes, so that the last one is signed.
  std::optional<FileLock> turn(TRY(FileLock::acquire(mind.files().lock())));
  const Transaction snapshot = TRY(mind.read());
  turn.reset();

  const std::vector<Position> positions = TRY(positions_to_export(store, part));
  ExportFolder folder(root);
  Exported exported;
  for (const Position position : positions) {
    TRY(task.keep_going());
    task.report({"Exporting", ++exported.events, std::ssize(positions)});
    TRY(export_event(store, part ? part->scope : Scope::everything(), position, folder, summary));
  }
  if (!part) TRY(export_the_rest(store, folder, owner_name, task));
  TRY(add_front_pages(folder, summary));
  TRY(folder.append("preservation/signer.pem", signer_pem(key.public_key())));

  Json manifest = {{"keepstone_export", kExportFormat},
                   {"mind", summary.mind.text()},
                   {"name", summary.name},
                   {"made_at", summary.made_at},
                   {"whole", summary.is_whole},
                   {"events", exported.events},
                   {"was_encrypted", mind.storage_key().has_value()},
                   {"signer", to_hex(bytes_of(key.public_key()))}};
  if (!part)
    manifest["last_leaf"] =
        to_hex(bytes_of(leaf_hash(encode(TRY(store.log.read_envelope(positions.back()))))));
  manifest["files"] = TRY(folder.take_stock());
  const std::string text = manifest.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
  TRY(folder.append(std::string(kExportSignature), ""));
  TRY(replace_file(root / kExportSignature, bytes_of(key.sign(text))));
  TRY(replace_file(root / kExportManifest, text));
  folder.keep();

  for (const std::int64_t count : summary.items) exported.items += count;
  exported.restricted = summary.items[std::to_underlying(Privacy::restricted)];
  exported.files = std::ssize(manifest["files"]);
  for (const Json& file : manifest["files"]) exported.bytes += file["bytes"].get<std::int64_t>();
  return exported;
}

}  // namespace keepstone
