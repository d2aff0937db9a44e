#include "api/actions.h"
#include "api/observe_choices.h"
#include "api/observing.h"
#include "api/table.h"

namespace keepstone {
namespace {

constexpr std::string_view kObservePurpose =
    "Keepstone reads the active application's name and window title once a second, keeps the last "
    "64 windows in memory for an hour, and shows them to a local chat model when you ask about "
    "them.";

/// Asking also makes the observer take up a change before the command returns.
Result<Json> observe_status(Call& call) {
  call.session.release(call.task);
  Json reply = observer_report(call.home);
  reply["excluded"] = TRY(ObserveChoices::load(call.home.path())).excluded_json();
  return reply;
}

Result<Json> change_observing(Call& call, const std::function<void(ObserveChoices&)>& edit) {
  TRY(ObserveChoices::change(call.home.path(), [&](ObserveChoices& choices) -> Result<void> {
    edit(choices);
    return {};
  }));
  return observe_status(call);
}

Result<void> record_window_consent(Call& call, const std::string& mind, bool is_given) {
  Session session(call.home, mind, Lane::writing);
  if (!is_given && !Mind::exists(session.files())) return {};
  return record_consent(*TRY(session.mind_or_new(call.task)),
                        {.kind = ConsentKind::sensors,
                         .subject = std::string(kWindowSensor),
                         .is_given = is_given,
                         .purpose = std::string(is_given ? kObservePurpose : "")},
                        call.task);
}

Result<Json> observe_on(Call& call) {
  if (call.request.flag("dry_run")) {
    Json reply = TRY(observe_status(call));
    reply["purpose"] = kObservePurpose;
    return reply;
  }
  if (!call.request.flag("yes"))
    return fail(Errc::needs_confirmation, "{} To consent, add --yes.", kObservePurpose);
  const std::string mind = call.session.files().name;
  TRY(record_window_consent(call, mind, true));
  if (const Result<Desktop> desktop = Desktop::connect(); !desktop)
    call.task.notice(desktop.error().message);
  std::string former;
  Json reply = TRY(change_observing(call, [&](ObserveChoices& choices) {
    former = std::exchange(choices.mind, mind);
    choices.is_paused = false;
  }));
  if (!former.empty() && former != mind) TRY(record_window_consent(call, former, false));
  return reply;
}

/// It stops first, so that a mind which cannot be written does not keep it going.
Result<Json> observe_off(Call& call) {
  std::string mind;
  Json reply = TRY(change_observing(
      call, [&](ObserveChoices& choices) { mind = std::exchange(choices.mind, {}); }));
  if (mind.empty()) call.task.notice("Observing was off already.");
  if (!mind.empty()) TRY(record_window_consent(call, mind, false));
  return reply;
}

template <bool kIsPaused>
Result<Json> observe_pause(Call& call) {
  return change_observing(call, [](ObserveChoices& choices) { choices.is_paused = kIsPaused; });
}

Result<void> edit_exclusions(std::vector<std::string>& list, const std::vector<std::string>& typed,
                             bool excludes) {
  for (const std::string& each : typed) {
    const std::string part = fold_case(collapse_space(well_formed(each)));
    if (part.empty())
      return fail(Errc::usage, "An empty name would match every window. Give some text.");
    const bool was_listed = std::erase(list, part) > 0;
    if (excludes) list.push_back(part);
    if (!excludes && !was_listed)
      return fail(Errc::not_found, "That is not an exclusion. `keepstone observe` lists them.");
  }
  return {};
}

template <bool kExcludes>
Result<Json> observe_exclude(Call& call) {
  const std::vector<std::string> applications = call.request.texts("app");
  const std::vector<std::string> titles = call.request.texts("title");
  if (applications.empty() && titles.empty())
    return fail(Errc::usage, "Say which, with --app NAME or --title TEXT.");
  TRY(ObserveChoices::change(call.home.path(), [&](ObserveChoices& choices) -> Result<void> {
    TRY(edit_exclusions(choices.excluded.applications, applications, kExcludes));
    return edit_exclusions(choices.excluded.titles, titles, kExcludes);
  }));
  return observe_status(call);
}

Result<Json> observe_run(Call& call) {
  if (ask_observer(call.home.path()))
    return fail(Errc::busy, "Another process is observing already. `keepstone observe` shows it.");
  const Json before = TRY(observe_status(call));
  if (before["state"] == "off")
    return fail(Errc::forbidden, "Observing is off. {}", text_at(before, "reason"));
  if (call.task.cancel == nullptr)
    return fail(Errc::usage, "Nothing could stop it here. Run it on the command line.");
  TRY(Desktop::connect());
  TRY(keep_observing(call.home, *call.task.cancel,
                     [](std::string_view news) { std::fputs(fmt("{}\n", news).c_str(), stderr); }));
  return observe_status(call);
}

constexpr auto kObserveActions = std::to_array<OperationAction>({
    {"status", observe_status, "status", {}, {}},
    {"on", observe_on, "on [--dry-run] [--yes]", {}, {"dry_run", "yes"}},
    {"off", observe_off, "off", {}, {}},
    {"pause", observe_pause<true>, "pause", {}, {}},
    {"resume", observe_pause<false>, "resume", {}, {}},
    {"exclude", observe_exclude<true>, "exclude [--app NAME] [--title TEXT]", {}, {"app", "title"}},
    {"include",
     observe_exclude<false>,
     "include [--app NAME] [--title TEXT]",
     {},
     {"app", "title"}},
    {"run", observe_run, "run", {}, {}},
});
constexpr auto kObserveActionNames = names_of_actions(kObserveActions);

Result<Json> run_observe(Call& call) { return run_action(call, "observe", kObserveActions); }

}  // namespace

Operation observe_operation() {
  return {.name = "observe",
          .summary = "Let the assistant see which window is active, on Linux",
          .details =
              "Off until you consent with `observe on`, which `observe off` withdraws. It runs "
              "under `keepstone serve`, or in the foreground with `observe run`. Titles stay in "
              "memory, and go only to a local model. `include` removes an exclusion.",
          .examples = {{"observe on", "Says what is read, and asks"},
                       {"observe pause", ""},
                       {"observe exclude --app signal --title bank", ""}},
          .parameters = {{.name = "action",
                          .placeholder = "ACTION",
                          .about = "What to do",
                          .place = Place::argument,
                          .choices = kObserveActionNames},
                         {"app", Type::texts, "NAME", "A part of an application's name"},
                         {"title", Type::texts, "TEXT", "A part of a window's title"},
                         {"dry_run", Type::flag, "", "Only say what would be read"},
                         {"yes", Type::flag, "", "Consent without being asked"}},
          .outputs = {{"state", kString},
                      {"reason", kString},
                      {"windows", kArray},
                      {"observations", kNumber},
                      {"excluded", kObject}},
          .permission = Permission::owner,
          .target = Target::none,
          .is_local_only = true,
          .runs_with_faulty_settings = true,
          .handler = run_observe};
}

}  // namespace keepstone
