#include "identity/gating.h"

#include <bit>

#include "base/places.h"
#include "log/wrapped_key.h"

namespace keepstone {
namespace {

constexpr std::string_view kTrustTitle = "keepstone trust 1\n";

std::string name_of_pass(std::string_view pass) { return to_hex(bytes_of(sha256({pass}))); }

}  // namespace

Path Gating::file_for(std::string_view kind, std::string_view name) const {
  invariant(is_plain_name(name));
  return folder_ / fmt("{}.{}", name, kind);
}

Result<void> Gating::remove_all(std::string_view kind) const {
  std::error_code fault;
  for (std::filesystem::directory_iterator entry(folder_, fault), end; !fault && entry != end;
       entry.increment(fault)) {
    if (entry->path().extension() == fmt(".{}", kind)) TRY(remove_file(entry->path()));
  }
  return {};
}

Result<void> Gating::turn_on(std::string_view passphrase, const Effects& effects) const {
  // The slot's secret is of no use: opening it is the proof.
  const WrappedKey gate{.slots = {TRY(KeySlot::seal(effects.random<sizeof(Secret)>(),
                                                    Way::passphrase, passphrase, "", effects))}};
  TRY(create_private_folder(folder_));
  if (!is_on()) TRY(remove_all("revoked"));
  TRY(drop_all_trust());
  return gate.save(folder_ / "gate");
}

Result<void> Gating::drop_all_trust() const {
  const FileLock turn = TRY(FileLock::acquire(folder_ / "trust.lock"));
  return remove_all("trust");
}

Result<void> Gating::turn_off() const {
  TRY(remove_file(folder_ / "gate"));
  for (const std::string_view kind : {"trust", "revoked", "pass"}) TRY(remove_all(kind));
  return {};
}

Result<bool> Gating::is_the_passphrase(std::string_view passphrase) const {
  const Path file = folder_ / "gate";
  const std::optional<WrappedKey> gate = TRY(WrappedKey::load(file));
  const KeySlot* slot = gate ? gate->find(Way::passphrase) : nullptr;
  if (slot == nullptr) {
    return fail(Errc::corrupt,
                "The passphrase cannot be checked, as its file is damaged. Delete {}, which turns "
                "gating off, and run `keepstone identity on`.",
                file.string());
  }
  return TRY(slot->open(passphrase)).has_value();
}

Trust Gating::trust_at(std::string_view place) const {
  const std::string content = read_file(file_for("trust", place)).value_or("");
  ByteReader in(content);
  if (in.take(kTrustTitle.size()) != kTrustTitle) return {};
  const auto time = [&] { return static_cast<Time>(in.number_up_to(INT64_MAX)); };
  Trust trust{std::bit_cast<double>(in.number()), time(), time()};
  for (Trust::LastReading& reading : trust.readings) reading = {time(), in.number_up_to(1) == 1};
  const bool is_a_chance = trust.chance >= 0 && trust.chance <= 1;
  return in.ok() && in.at_end() && is_a_chance ? trust : Trust{};
}

Result<void> Gating::change_trust(std::string_view place,
                                  const std::function<void(Trust&)>& change) const {
  const FileLock turn = TRY(FileLock::acquire(folder_ / "trust.lock"));
  Trust trust = trust_at(place);
  change(trust);
  std::string content(kTrustTitle);
  put_number(content, std::bit_cast<std::uint64_t>(trust.chance));
  put_number(content, static_cast<std::uint64_t>(trust.at));
  put_number(content, static_cast<std::uint64_t>(trust.unlocked_at));
  for (const Trust::LastReading& reading : trust.readings) {
    put_number(content, static_cast<std::uint64_t>(reading.at));
    put_number(content, reading.was_against ? 1 : 0);
  }
  return replace_file(file_for("trust", place), content).transform_error([&](Error cause) {
    cause.message += fmt(" If that cannot be mended, deleting {} turns gating off.",
                         (folder_ / "gate").string());
    return cause;
  });
}

bool Gating::is_granted(std::string_view job) const {
  return !path_exists(file_for("revoked", job));
}

Result<void> Gating::set_granted(std::string_view job, bool granted) const {
  const Path mark = file_for("revoked", job);
  return granted ? remove_file(mark) : replace_file(mark, "");
}

Result<void> Gating::check_granted(std::string_view job) const {
  if (!is_on() || is_granted(job)) return {};
  return fail(Errc::forbidden,
              "The standing grant for '{0}' was revoked. `keepstone identity grant --job {0}` "
              "gives it again.",
              job);
}

Result<std::string> Gating::issue_pass(const Effects& effects) const {
  std::string pass = to_hex(bytes_of(effects.random<sizeof(Secret)>()));
  TRY(replace_file(file_for("pass", name_of_pass(pass)), ""));
  return pass;
}

bool Gating::redeem_pass(std::string_view pass) const {
  std::error_code ignored;
  return std::filesystem::remove(file_for("pass", name_of_pass(pass)), ignored);
}

}  // namespace keepstone
