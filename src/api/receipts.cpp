#include "api/receipts.h"

#include "api/item_json.h"
#include "api/sync/devices_json.h"
#include "base/text.h"
#include "memory/scrub.h"
#include "vault/export_layout.h"
#include "vault/receipt.h"
#include "vault/twins.h"

namespace keepstone {
namespace {

constexpr std::int64_t kReceiptFormat = 1;
constexpr std::int64_t kLargestReceipt = 200'000'000;

Result<std::vector<std::string>> checks_of_mind(Mind& mind, const Receipt& erasure) {
  Store& store = mind.store();
  const Transaction snapshot = TRY(mind.read());
  for (const Id& id : erasure.items) {
    const Position position = TRY(store.log.find(id)).value_or(0);
    if (TRY(store.log.has_body(position)) || TRY(Items(store, Scope::everything()).at(position)))
      return fail(Errc::corrupt, "Event {} is still there. Run `keepstone verify`.", id.text());
  }
  std::vector<std::string> checked = {
      "The mind's log has no text for any of these, and its index lists none."};
  if (!TRY(is_scrub_owed(store.db)))
    checked.emplace_back(
        "The mind's file was rewritten without them, its write-ahead log was emptied, and the old "
        "spare copy was removed.");
  return checked;
}

}  // namespace

std::vector<std::string> exports_of(Mind& mind) {
  std::vector<std::string> paths;
  const BackupList list = BackupList::load(mind.files().home).value_or(BackupList());
  for (const PastExport& made : list.exports) {
    if (made.mind == mind.store().identity.id && path_exists(made.path / kExportManifest))
      paths.push_back(made.path.string());
  }
  return paths;
}

Result<Json> signed_receipt(Call& call, Mind& mind, const Receipt& erasure,
                            const BackupsReached& backups) {
  std::vector<std::string> checked = TRY(checks_of_mind(mind, erasure));
  for (const Path& folder : backups.clean)
    checked.push_back(fmt("The backup in {} has no text for any of these.", folder.string()));
  std::vector<std::string> beyond;
  beyond.reserve(erasure.source_files.size());
  for (const std::string& file : erasure.source_files)
    beyond.push_back(fmt("The imported file {}, which Keepstone never changes.", file));
  for (const std::string& folder : exports_of(mind))
    beyond.push_back(fmt("The export in {}.", folder));
  for (const std::string& other : erasure.other_minds)
    beyond.push_back(fmt("What was promoted or moved to the mind '{}'.", other));
  for (const std::string& twin : TRY(twins_of(mind))) {
    beyond.push_back(
        fmt("The mind '{}', which is another copy of this one, and its backups.", twin));
    call.task.notice(fmt(
        "The mind '{}' is another copy of this one. It keeps this until it is forgotten there too.",
        twin));
  }
  beyond.append_range(TRY(devices_behind(mind)).beyond);
  for (const Path& folder : backups.away)
    beyond.push_back(fmt("The backup in {}, which was rewritten earlier and cannot be reached now.",
                         folder.string()));
  beyond.append_range(std::to_array<std::string>(
      {"Copies made by hand of the home, a backup or an export, and backups that are not "
       "registered.",
       "Disk snapshots, a syncing service's old versions, and blocks that a disk has not yet "
       "reused.",
       "Whatever an agent, a model's provider or a person has already read."}));
  const SigningKey key = TRY(mind.signing_key(call.task));
  return sign_receipt({{"keepstone_receipt", kReceiptFormat},
                       {"mind", mind.store().identity.id.text()},
                       {"at", format_time(mind.effects().now())},
                       {"erased", to_json(erasure.items)},
                       {"checked", checked},
                       {"pending", erasure.pending},
                       {"cannot_check", beyond}},
                      key);
}

Result<std::vector<std::string>> check_receipt(Call& call, const Path& file) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(file, ignored))
    return fail(Errc::not_found, "{} is not a file. Check the path.", file.string());
  if (size_on_disk(file) > kLargestReceipt)
    return fail(Errc::too_large, "A receipt may be up to {}, so {} is none.",
                format_size(kLargestReceipt), file.string());
  Json receipt = parse_json(as_exported(TRY(read_file(file)))).value_or(Json());
  // The whole reply of `forget --json` will do.
  if (receipt.contains("receipt")) receipt = Json(receipt["receipt"]);
  if (!receipt.contains("keepstone_receipt"))
    return fail(Errc::invalid_input,
                "{} is not an erasure receipt. `keepstone forget --receipt FILE` writes one.",
                file.string());
  if (receipt["keepstone_receipt"] > kReceiptFormat)
    return fail(Errc::needs_upgrade, "A later Keepstone wrote this receipt. Upgrade Keepstone.");
  if (!has_true_signature(receipt))
    return std::vector<std::string>{"The receipt is not as it was signed."};
  call.task.notice(fmt(
      "On {} the key {} signed that {} erased from the mind {}, with {} pending. Anybody can make "
      "a key: compare it with the one that `keepstone prove --checkpoint` names.",
      text_at(receipt, "at"), text_at(receipt, "signer"),
      counted(std::ssize(receipt["erased"]), "item") +
          (receipt["erased"].size() == 1 ? " was" : " were"),
      text_at(receipt, "mind"),
      receipt["pending"].empty() ? "nothing" : counted(std::ssize(receipt["pending"]), "place")));
  return {};
}

}  // namespace keepstone
