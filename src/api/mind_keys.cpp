#include "api/mind_keys.h"

#include "base/text.h"
#include "log/recovery_key.h"
#include "log/storage_keys.h"
#include "log/unlock.h"
#include "memory/encryption.h"
#include "vault/assembly.h"
#include "vault/backup_register.h"

namespace keepstone {
namespace {

constexpr std::size_t kShortestMindPassphrase = 8;

/// With `may_reuse`, the passphrase that unlocks minds in this environment will do.
Result<std::string> choose_mind_passphrase(const MindFiles& files, bool may_reuse, Task& task) {
  std::optional<std::string> given = environment("KEEPSTONE_NEW_PASSPHRASE");
  if (const auto usual = environment("KEEPSTONE_PASSPHRASE");
      !given && may_reuse && usual && !read_recovery_key(*usual))
    given = usual;
  if (!given && !task.ask_secret) {
    return fail(Errc::invalid_input,
                "This needs a new passphrase. Run it at a terminal, or set "
                "KEEPSTONE_NEW_PASSPHRASE.");
  }
  std::string passphrase(
      trim(given ? *given
                 : TRY(task.ask_secret(fmt("New passphrase for the mind '{}': ", files.name)))));
  if (passphrase.size() < kShortestMindPassphrase || !is_utf8(passphrase)) {
    return fail(Errc::invalid_input,
                "A passphrase is text of at least {} bytes; several words are best. Nothing was "
                "changed.",
                kShortestMindPassphrase);
  }
  if (!given && trim(TRY(task.ask_secret("The same again: "))) != passphrase)
    return fail(Errc::invalid_input, "The two differ, so nothing was changed. Try again.");
  return passphrase;
}

/// Those that the request names, else those of `before`, else a passphrase.
Result<Ways> ways_wanted(Call& call, const MindFiles& files, const WrappedKey& before) {
  const Request& request = call.request;
  const bool is_named = names_a_way(request);
  Ways ways{.keyring = is_named ? request.flag("keyring") : before.find(Way::keyring) != nullptr};
  if (request.has("key_file")) ways.key_file = absolute_path(request.text("key_file"));
  if (const KeySlot* slot = before.find(Way::key_file); slot != nullptr && !is_named) {
    if (!path_exists(slot->place)) {
      return fail(Errc::not_found,
                  "The key file {} is missing. Name the ways to unlock the mind: --passphrase, "
                  "--key-file FILE or --keyring.",
                  slot->place);
    }
    ways.key_file = slot->place;
  }
  if (is_named ? request.flag("passphrase")
               : before.slots.empty() || before.find(Way::passphrase) != nullptr)
    ways.passphrase = TRY(choose_mind_passphrase(files, true, call.task));
  return ways;
}

Result<std::string> encrypt_as_wanted(Call& call, const MindFiles& files,
                                      const WrappedKey& before) {
  const Ways ways = TRY(ways_wanted(call, files, before));
  // A restore that was killed leaves a draft, under the old key or none.
  if (has_an_assembly(files.home)) {
    const BackupRegister turn = TRY(BackupRegister::open(files.home));
    TRY(discard_assemblies(files.home));
  }
  std::string recovery_key = TRY(encrypt_mind(files, ways, call.home.effects(), call.task));
  if (const KeySlot* old = before.find(Way::key_file);
      old != nullptr && ways.key_file == old->place)
    call.task.notice(
        "The same key file still unlocks it. If that has leaked, run this with --key-file and a "
        "new file.");
  if (before.find(Way::passphrase) != nullptr && ways.passphrase &&
      !environment("KEEPSTONE_NEW_PASSPHRASE") &&
      ways.passphrase == trim(environment("KEEPSTONE_PASSPHRASE").value_or("")))
    call.task.notice(
        "The same passphrase still unlocks it. If that has leaked, run this with a new one in "
        "KEEPSTONE_NEW_PASSPHRASE.");
  if (!ways.key_file && !ways.keyring) {
    call.task.notice(
        fmt("Hooks, servers and scheduled jobs never ask for a passphrase, so they find this mind "
            "locked unless KEEPSTONE_PASSPHRASE is set. To let them in, run `keepstone mind rekey "
            "{} --passphrase --keyring`, or use --key-file.",
            files.name));
  }
  return recovery_key;
}

/// So that the present passphrase is asked for before a new one.
Result<Protection> unlock_encrypted(const MindFiles& files, const Task& task) {
  Task quiet{.cancel = task.cancel, .ask_secret = task.ask_secret};
  if (TRY(unlock(files, quiet))) return Protection::of(files);
  return fail(Errc::invalid_input,
              "The mind '{0}' is not encrypted. `keepstone mind encrypt {0}` encrypts it.",
              files.name);
}

}  // namespace

bool names_a_way(const Request& request) {
  return request.flag("passphrase") || request.has("key_file") || request.flag("keyring");
}

Result<std::string> encrypt_by_request(Call& call, const MindFiles& files) {
  const bool exists = Mind::exists(files);
  if (exists && TRY(Protection::of(files)).is_encrypted) {
    return fail(
        Errc::invalid_input,
        "The mind '{0}' is encrypted already. `keepstone mind rekey {0}` gives it new keys.",
        files.name);
  }
  std::string recovery_key = TRY(encrypt_as_wanted(call, files, {}));
  if (exists) {
    call.task.notice(
        "The plain file was deleted, but a disk can keep what was deleted, and snapshots, exports "
        "and imported files are as they were.");
  }
  return recovery_key;
}

Result<std::string> rekey_by_request(Call& call, const MindFiles& files) {
  return encrypt_as_wanted(call, files,
                           TRY(unlock_encrypted(files, call.task)).wrapped.value_or(WrappedKey{}));
}

Result<void> change_passphrase(Call& call, const MindFiles& files) {
  TRY(unlock_encrypted(files, call.task));
  return set_passphrase(files, TRY(choose_mind_passphrase(files, false, call.task)),
                        call.home.effects(), call.task);
}

Result<void> decrypt_by_request(Call& call, const MindFiles& files) {
  TRY(unlock_encrypted(files, call.task));
  if (call.request.flag("dry_run")) return {};
  if (call.request.flag("yes")) return decrypt_mind(files, call.home.effects(), call.task);
  return fail(
      Errc::needs_confirmation,
      "This would let anyone who has the files of the mind '{}' read it. Add --yes to do it.",
      files.name);
}

Result<Json> describe_protection(const MindFiles& files) {
  const Protection protection = TRY(Protection::of(files));
  Json ways = Json::array();
  for (const KeySlot& slot : protection.wrapped.value_or(WrappedKey{}).slots)
    ways.push_back(kWayNames[std::to_underlying(slot.way)]);
  return Json{{"encrypted", protection.is_encrypted}, {"unlocked_by", ways}};
}

}  // namespace keepstone
