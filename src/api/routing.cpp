#include "api/routing.h"

#include "access/bindings.h"
#include "access/pauses.h"
#include "memory/decisions.h"
#include "memory/items.h"

namespace keepstone {
namespace {

using Names = std::vector<std::string>;

void add_once(Names& names, const std::string& name) {
  if (!std::ranges::contains(names, name)) names.push_back(name);
}

class Router {
 public:
  Router(const Request& request, const Caller& caller, Home& home, Task& task)
      : request_(request), caller_(caller), home_(home), task_(task) {}

  Result<Names> route(const Operation& operation, const std::string& named) {
    for (const std::string& name : request_.texts("across")) TRY(check(name));
    if (!named.empty()) TRY(check(named));
    if (!caller_.is_owner() && caller_.grant.minds.empty())
      return fail(Errc::forbidden,
                  "The minds that this caller was granted are gone. Ask the owner for another.");
    const std::string usual =
        caller_.is_owner() ? std::string(kPersonalMind) : caller_.grant.minds.front();
    if (operation.target == Target::none) return Names{named.empty() ? usual : named};
    TRY(load_bindings(operation.target == Target::filing));

    // The folder's mind, then those that belong to no other folder.
    Names minds;
    const std::string here = bindings_.mind_of_path(caller_.folder);
    if (!named.empty() || (!here.empty() && caller_.may_use(here)))
      minds.push_back(named.empty() ? here : named);
    if (named.empty()) add_once(minds, usual);
    for (const std::string& granted : named.empty() ? caller_.grant.minds : Names()) {
      if (caller_.folder.empty() || !bindings_.is_bound(granted)) add_once(minds, granted);
    }

    if (operation.target == Target::across_minds) return to_search(std::move(minds));
    const std::string id = first_id();
    const std::string holder =
        id.empty() || minds.size() == 1 ? minds.front() : holder_of(id, minds);
    // A correction goes where the fact is.
    if (operation.target != Target::filing || request_.has("supersedes")) return Names{holder};
    if (request_.has("from")) {
      if (TRY(where_it_belongs(holder, true, here)) == holder) return Names{holder};
      return fail(Errc::invalid_input,
                  "A fact is kept in the mind of its sources, and this folder's content belongs in "
                  "another. Leave out what it rests on{}.",
                  caller_.is_owner() ? ", or add --personal" : "");
    }
    // An import goes by where its files are, not by where it is run.
    const std::string& aim = named.empty() ? usual : named;
    const std::string mind =
        TRY(where_it_belongs(aim, !named.empty(), operation.is_local_only ? "" : here));
    if (mind != aim) {
      task_.notice(
          fmt("This goes to the mind '{}', not '{}', because its folder is bound to that.{}", mind,
              aim, caller_.is_owner() ? " --personal overrides that." : ""));
    }
    return Names{mind};
  }

 private:
  [[nodiscard]] Result<void> check(const std::string& name) const {
    TRY(MindFiles::in({}, name));
    if (caller_.may_use(name)) return {};
    return fail(Errc::forbidden, "This caller was not granted the mind '{}'. Ask the owner.", name);
  }

  /// The owner can still read without them.
  Result<void> load_bindings(bool are_needed) {
    Result<Bindings> loaded = Bindings::load(home_.registry());
    if (!loaded && !are_needed && caller_.is_owner()) {
      task_.notice(loaded.error().message);
      return {};
    }
    bindings_ = TRY(std::move(loaded));
    return {};
  }

  [[nodiscard]] Names to_search(Names minds) const {
    if (caller_.is_owner()) minds.resize(1);
    for (const std::string& name : request_.texts("across")) add_once(minds, name);
    if (!request_.flag("all_minds")) return minds;
    for (const std::string& name : home_.mind_names()) {
      if (caller_.may_use(name)) add_once(minds, name);
    }
    if (minds.size() > 1 && !Mind::exists({home_.path(), minds.front()}))
      minds.erase(minds.begin());
    return minds;
  }

  [[nodiscard]] std::string first_id() const {
    if (request_.has("id")) return request_.text("id");
    for (const char* name : {"ids", "supersedes", "from"}) {
      if (request_.has(name)) return request_.texts(name).front();
    }
    return {};
  }

  [[nodiscard]] std::string holder_of(const std::string& id, const Names& minds) const {
    for (const std::string& name : minds) {
      Task quiet;
      const auto look = [&](Mind& mind, bool /*is_fallback*/) -> Result<void> {
        const Transaction snapshot = TRY(mind.read());
        TRY(Items(mind.store(), Scope::everything()).resolve(id));
        return {};
      };
      if (Session(home_, name, Lane::reading).read(quiet, look)) return name;
    }
    return minds.front();
  }

  Result<std::string> where_it_belongs(const std::string& aim, bool is_named,
                                       const std::string& here) {
    std::string workspace = bindings_.mind_of_project(request_.text("project"));
    if (workspace.empty()) workspace = here;
    if (workspace.empty() || workspace == aim || (caller_.is_owner() && request_.flag("personal")))
      return aim;
    if ((is_named || workspace != here) && !TRY(is_personal(home_, aim, task_))) return aim;
    if (!caller_.may_use(workspace)) return belongs_elsewhere();
    return workspace;
  }

  const Request& request_;
  const Caller& caller_;
  Home& home_;
  Task& task_;
  Bindings bindings_;
};

}  // namespace

Result<Names> choose_minds(const Operation& operation, const Request& request,
                           const std::string& named, const Caller& caller, Home& home, Task& task) {
  return Router(request, caller, home, task).route(operation, named);
}

Result<bool> is_personal(Home& home, const std::string& mind, Task& task) {
  Session session(home, mind, Lane::reading);
  bool answer = mind == kPersonalMind;
  if (!Mind::exists(session.files())) return answer;
  Task quiet{.cancel = task.cancel, .ask_secret = task.ask_secret};
  TRY(session.read(quiet, [&](Mind& opened, bool /*is_fallback*/) -> Result<void> {
    answer = TRY(scope_of(opened)) == MindScope::personal;
    return {};
  }));
  return answer;
}

Result<Policy> policy_of(Session& session, Task& task) {
  Policy policy;
  if (!Mind::exists(session.files())) return policy;
  TRY(session.read(task, [&](Mind& mind, bool /*is_fallback*/) -> Result<void> {
    policy = TRY(Policy::load(mind));
    return {};
  }));
  return policy;
}

Result<Names> consents_to_store(Home& home, const Policy& policy, const std::string& who) {
  if (TRY(Pauses::load(home.registry())).since)
    return fail(
        Errc::paused,
        "Nothing was stored: the owner has paused recording. `keepstone resume` ends that.");
  if (!policy.allows(ConsentKind::storage, who))
    return fail(Errc::forbidden,
                "Nothing was stored: the owner has withdrawn consent to keep what '{}' brings.",
                who);
  const Consent* consent = policy.find(ConsentKind::storage, who);
  return consent == nullptr ? Names() : Names{consent->id.text()};
}

std::unexpected<Error> no_such_mind(std::string_view name) {
  return fail(Errc::not_found, "There is no mind '{0}'. Make it with `keepstone mind create {0}`.",
              name);
}

std::unexpected<Error> belongs_elsewhere() {
  return fail(
      Errc::forbidden,
      "This belongs to a folder that is bound to a mind which this caller was not granted, so it "
      "was not stored. The owner can add that mind with `keepstone connect AGENT --minds NAME`.");
}

}  // namespace keepstone
