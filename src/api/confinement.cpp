#include "api/confinement.h"

#include "api/filters.h"
#include "api/sync/peer_book.h"

namespace keepstone {
namespace {

/// These give no remembered text, and some must work on a mind that cannot be opened.
constexpr auto kNeverConfined = std::to_array<std::string_view>(
    {"body", "device", "sync", "status", "verify", "rebuild", "embed", "anchor", "consent"});

/// Any other is refused, so that a new operation is safe until it is listed. `consolidate` only
/// asks the merger.
bool keeps_to_its_scope(std::string_view operation, const Request& request) {
  constexpr auto kScoped = std::to_array<std::string_view>(
      {"recall", "context", "show", "list", "timeline", "graph", "check", "review", "save", "prove",
       "remember", "record", "import", "forget", "consolidate"});
  const std::string action = request.text("action");
  if (operation == "wiki") return action != "edit" && action != "import";
  if (operation == "fact") return action == "history";
  if (operation == "export") return has_a_filter(request);
  return std::ranges::contains(kScoped, operation);
}

}  // namespace

Result<bool> has_actuators_here(Mind& mind) {
  const auto recorded = RecordedWriter::load(mind.files(), mind.store().identity.id);
  if (!recorded) return false;
  const Roster roster = TRY(Roster::load(mind.store().db));
  const Device* self = roster.find_or_forebear(recorded->key.public_key());
  return self != nullptr && self->holding.has_actuators;
}

Result<bool> has_actuators_here(Session& session, Task& task) {
  bool answer = false;
  if (!path_exists(sync_folder_of(session.files().home)) || !Mind::exists(session.files()))
    return answer;
  TRY(session.read(task, [&](Mind& mind, bool /*is_fallback*/) -> Result<void> {
    const Transaction snapshot = TRY(mind.read());
    answer = TRY(has_actuators_here(mind));
    return {};
  }));
  return answer;
}

Scope within_confinement(Scope scope) {
  return Scope::automatic(std::max(scope.strictest(), Privacy::shareable));
}

std::unexpected<Error> refusal_by_confinement(std::string_view mind) {
  return fail(Errc::forbidden,
              "This device has actuators, and that could read private items of the mind '{}'. Do "
              "it on a device that has none.",
              mind);
}

Result<void> confine(Call& call, const Operation& operation) {
  if (operation.target == Target::none || std::ranges::contains(kNeverConfined, operation.name))
    return {};
  for (Visit& visit : call.visits) {
    // The handler's own lane, so that it is lent the connection that this opens.
    Session session(call.home, visit.mind, call.session.lane());
    const Result<bool> is_confined = has_actuators_here(session, call.task);
    // A search of several minds says itself which it could not open, and goes on.
    if (!is_confined && call.visits.size() > 1) {
      visit.scope = within_confinement(visit.scope);
      continue;
    }
    if (!is_confined) return std::unexpected(is_confined.error());
    if (!*is_confined) continue;
    if (!keeps_to_its_scope(operation.name, call.request))
      return refusal_by_confinement(visit.mind);
    visit.scope = within_confinement(visit.scope);
    call.task.notice(fmt(
        "This device has actuators, so it reads only shareable and public items of the mind '{}'.",
        visit.mind));
  }
  return {};
}

Scope scope_of_changes(const Call& call) {
  return call.caller.is_owner() && call.scope.allows(Privacy::private_) ? Scope::everything()
                                                                        : call.scope;
}

}  // namespace keepstone
