#include "api/sync/invitations.h"

#include "api/sync/peer_book.h"
#include "base/json.h"

namespace keepstone {
namespace {

constexpr std::size_t kCodeLength = 10;
constexpr std::int64_t kMostCodeTries = 5;
constexpr std::size_t kMostInvitations = 100;
constexpr Time kInvitationLife = 10 * kMinute;

/// Runs `change` on the home's open invitations, by slot, and stores them even if it fails.
template <class Change>
std::invoke_result_t<Change, Json&> with_invitations(const Path& home, Time now, Change change) {
  const Path file = sync_folder_of(home) / "invitations";
  TRY(create_private_folder(sync_folder_of(home)));
  const FileLock lock = TRY(FileLock::acquire(with_suffix(file, ".guard")));
  const Json stored = read_file(file).and_then(parse_json).value_or(Json::object());
  Json open = Json::object();
  for (const auto& [slot, entry] : stored.items()) {
    if (entry.is_object() && entry.value("expires_at", Time{0}) > now) open[slot] = entry;
  }
  auto result = change(open);
  if (open != stored) TRY(open.empty() ? remove_file(file) : replace_file(file, to_line(open)));
  return result;
}

}  // namespace

std::string_view slot_of(std::string_view code) { return code.substr(0, 2); }

std::string spell_code(std::string_view code) {
  return fmt("{}-{}", code.substr(0, kCodeLength / 2), code.substr(kCodeLength / 2));
}

Result<std::string> code_typed(std::string_view typed) {
  std::string bare(typed);
  std::erase_if(bare, [](char c) { return c == '-' || c == ' '; });
  if (const auto code = id_suffix(bare); code && code->size() == kCodeLength) return *code;
  return fail(Errc::invalid_input,
              "A pairing code has ten letters and digits, such as 7Q3M9-XKD2B. `keepstone device "
              "invite` prints one.");
}

std::unexpected<Error> wrong_code() {
  return fail(Errc::unauthenticated,
              "That code is wrong, used, or over ten minutes old. `keepstone device invite` on the "
              "other device makes a new one.");
}

Result<Invitation> issue_invitation(const Path& home, Invitation invitation,
                                    const Effects& effects) {
  const Time now = effects.now();
  return with_invitations(home, now, [&](Json& open) -> Result<Invitation> {
    if (open.size() >= kMostInvitations)
      return fail(Errc::over_limit, "{} codes are open. Use one, or wait ten minutes.",
                  open.size());
    while (invitation.code.empty() || open.contains(slot_of(invitation.code)))
      invitation.code = Id{effects.random<16>()}.brief();
    invitation.expires_at = now + kInvitationLife;
    Body holding;
    invitation.holding.store_in(holding);
    open[slot_of(invitation.code)] = {{"code", invitation.code},
                                      {"mind", invitation.mind},
                                      {"name", invitation.device_name},
                                      {"holding", to_base64(encode(holding))},
                                      {"expires_at", invitation.expires_at},
                                      {"tries", 0}};
    return invitation;
  });
}

Result<Invitation> try_invitation(const Path& home, std::string_view slot, Time now) {
  if (!path_exists(sync_folder_of(home))) return wrong_code();
  return with_invitations(home, now, [&](Json& open) -> Result<Invitation> {
    const auto found = open.find(slot);
    if (found == open.end()) return wrong_code();
    Json& entry = *found;
    const auto holding = from_base64(text_at(entry, "holding")).and_then(decode_body);
    const auto tries = entry.value("tries", kMostCodeTries);
    if (!holding || tries >= kMostCodeTries || text_at(entry, "code").empty() ||
        !is_plain_name(text_at(entry, "mind")))
      return wrong_code();
    entry["tries"] = tries + 1;
    return Invitation{entry["code"], entry["mind"], std::string(text_at(entry, "name")),
                      Holding::stored_in(*holding), entry["expires_at"]};
  });
}

Result<void> use_invitation(const Path& home, const Invitation& invitation) {
  return with_invitations(home, 0, [&](Json& open) -> Result<void> {
    const auto found = open.find(slot_of(invitation.code));
    if (found == open.end() || text_at(*found, "code") != invitation.code) return wrong_code();
    open.erase(found);
    return {};
  });
}

}  // namespace keepstone
