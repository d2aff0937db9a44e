#include "api/backups.h"
#include "api/embedding.h"
#include "api/filters.h"
#include "api/item_json.h"
#include "api/routing.h"
#include "api/table.h"
#include "facts/promotion.h"
#include "log/storage_keys.h"
#include "memory/classification.h"
#include "memory/erasure.h"
#include "memory/local_state.h"
#include "memory/parcel.h"

namespace keepstone {
namespace {

std::unexpected<Error> needs_a_yes(std::string_view what) {
  return fail(Errc::needs_confirmation,
              "This would {}. Add --yes to do it, or --dry-run to look first.", what);
}

std::unexpected<Error> nothing_matches() {
  return fail(Errc::not_found, "Nothing matches, so nothing was changed.");
}

/// The mind that `to` names. It must exist, so that a slip makes no new one.
Result<Session> destination(Call& call) {
  const std::string name =
      call.request.has("to") ? call.request.text("to") : call.session.files().name;
  const MindFiles files = TRY(MindFiles::in(call.home.path(), name));
  if (!call.caller.may_use(name))
    return fail(Errc::forbidden, "This caller was not granted the mind '{}'.", name);
  if (!Mind::exists(files)) return no_such_mind(name);
  return Session(call.home, name, Lane::writing);
}

/// What is stored by now can be found by keyword, so a failure is only a notice.
void embed_from(PassageNumber first, Call& call, Session& session) {
  const auto embedded = session.existing_mind(call.task).and_then(
      [&](Mind* mind) { return embed_after_write(call, *mind, {.first = first}); });
  if (!embedded) call.task.notice(embedded.error().message);
  session.release(call.task);
}

Result<Json> classify_items(Call& call) {
  const Request& request = call.request;
  TRY(check_selection(request));
  Mind& mind = *TRY(call.session.existing_mind(call.task));
  const Selection selection = TRY(selection_of(call, mind));
  const Privacy privacy = privacy_named(request.text("privacy"));
  const bool is_dry_run = request.flag("dry_run");
  if (!is_dry_run && !request.flag("yes") && !request.has("ids")) {
    const std::int64_t opened = TRY(classify(mind, selection, privacy, true, call.task)).opened;
    if (opened > 0)
      return needs_a_yes(fmt("open {} up to {}", counted(opened, "item"), name_of(privacy)));
  }
  const Reclassified done = TRY(classify(mind, selection, privacy, is_dry_run, call.task));
  if (done.left_stricter > 0) {
    call.task.notice(
        fmt("What rests on these keeps its stricter class: {}. `keepstone list --restricted` shows "
            "each one's.",
            counted(done.left_stricter, "item")));
  }
  if (done.held > 0) {
    call.task.notice(
        fmt("Left {} unchanged, for resting on something stricter. Open its sources too; "
            "`keepstone show ID` lists them.",
            counted(done.held, "item")));
  } else if (done.items.empty()) {
    call.task.notice(fmt("Nothing matches that is not {} already.", name_of(privacy)));
  }
  return Json{{"items", to_json(done.items)},
              {"derived", done.derived},
              {"privacy", name_of(privacy)},
              {"dry_run", is_dry_run}};
}

Result<Json> move_items(Call& call) {
  const Request& request = call.request;
  TRY(check_selection(request));
  Session there = TRY(destination(call));
  const bool is_same_mind = there.files().name == call.session.files().name;
  if (is_same_mind && !request.has("to_project"))
    return fail(Errc::usage,
                "These are in the mind '{}' already. Name another with --to, or a project with "
                "--to-project.",
                there.files().name);
  std::optional<std::string> project;
  if (request.has("to_project")) project = well_formed(request.text("to_project"));
  Mind& mind = *TRY(call.session.existing_mind(call.task));
  const Selection selection = TRY(selection_of(call, mind));
  const Parcel parcel = TRY(pack(mind, selection, call.task));
  if (mind.storage_key() && !TRY(Protection::of(there.files())).is_encrypted)
    call.task.notice(fmt("The mind '{}' is not encrypted, as this one is.", there.files().name));
  call.session.release(call.task);
  if (parcel.items.empty()) return nothing_matches();

  std::vector<Id> ids(parcel.items.size());
  std::ranges::transform(parcel.items, ids.begin(),
                         [](const Event& event) { return event.envelope.id; });
  Json reply = {{"items", to_json(ids)},
                {"copies", Json::array()},
                {"to", there.files().name},
                {"pending", Json::array()},
                {"dry_run", request.flag("dry_run")}};
  const std::vector<Id> left = is_same_mind ? std::vector<Id>() : sources_left_by(parcel);
  if (!left.empty()) {
    call.task.notice(
        fmt("This rests on {} that stays behind. Forgetting or restricting that will not reach the "
            "other mind.",
            counted(std::ssize(left), "item")));
  }
  if (request.flag("dry_run")) return reply;
  if (!request.flag("yes") && ids.size() != selection.ids.size())
    return needs_a_yes(fmt("move {}", counted(std::ssize(ids), "item")));

  Mind& target = *TRY(there.existing_mind(call.task));
  if (!call.caller.is_owner())
    TRY(consents_to_store(call.home, TRY(Policy::load(target)), call.caller.grant.name));
  const PassageNumber first = TRY(kLastPassage.get(target.store().db)) + 1;
  const std::map<Id, Id> copies =
      TRY(unpack(target, parcel.from, parcel.items, project, call.task));
  TRY(mark_as_read(target, parcel, copies, call.task));
  // The originals are about to leave the backups.
  extend_backups(call, target);
  there.release(call.task);
  if (!left.empty())
    TRY(note_copy(*TRY(call.session.existing_mind(call.task)), left, there.files().name,
                  call.task));
  ErasureRequest originals{.expected = std::ssize(ids), .loss = Loss::moved};
  for (const Id& id : ids) {
    originals.selection.ids.push_back(id.text());
    reply["copies"].push_back(copies.at(id).text());
  }
  reply["pending"] =
      TRY(forget(*TRY(call.session.existing_mind(call.task)), originals, call.task)
              .transform_error([](const Error& cause) {
                return cause.during(
                    "The copies are stored, but the originals remain. Run this again to finish");
              }))
          .pending;
  for (const std::string& left_over :
       erase_from_backups(call, *TRY(call.session.existing_mind(call.task))).pending)
    reply["pending"].push_back(left_over);
  call.session.release(call.task);
  // After the erasure, which in the same mind would take a title's copy along.
  if (!parcel.titles.empty())
    TRY(unpack(*TRY(there.existing_mind(call.task)), parcel.from, parcel.titles, project,
               call.task));
  embed_from(first, call, there);
  return reply;
}

Result<Json> promote(Call& call) {
  Session there = TRY(destination(call));
  Mind& mind = *TRY(call.session.existing_mind(call.task));
  const MindScope from = TRY(scope_of(mind));
  Item procedure;
  {
    const Transaction snapshot = TRY(mind.read());
    procedure = TRY(Items(mind.store(), call.scope).get(call.request.text("id")));
  }
  call.session.release(call.task);
  Mind& target = *TRY(there.existing_mind(call.task));
  const MindScope to = TRY(scope_of(target));
  TRY(check_promotion(procedure, from, to));
  const bool is_dry_run = call.request.flag("dry_run");
  Json reply = {{"procedure", to_json(procedure)},
                {"to", there.files().name},
                {"scope", name_of(to)},
                {"copy", nullptr},
                {"dry_run", is_dry_run}};
  if (is_dry_run) return reply;
  if (!call.request.flag("yes"))
    return needs_a_yes(
        fmt("share that procedure with the {} mind '{}'", name_of(to), there.files().name));
  const PassageNumber first = TRY(kLastPassage.get(target.store().db)) + 1;
  reply["copy"] = TRY(adopt_procedure(target, procedure, from, call.task)).text();
  embed_from(first, call, there);
  TRY(note_copy(*TRY(call.session.existing_mind(call.task)), {procedure.id()}, there.files().name,
                call.task));
  return reply;
}

}  // namespace

Operation classify_operation() {
  return {
      .name = "classify",
      .summary = "Change the privacy class of items",
      .details =
          "Whatever rests on an item becomes at least as strict, and nothing becomes more open "
          "than its sources.",
      .examples = {{"classify 7Q3M9XKD2B --privacy restricted", "Out of every agent's reach"},
                   {"classify --project garden --privacy shareable", "Says how many, then asks"}},
      .parameters = with_selection({{.name = "privacy",
                                     .placeholder = "CLASS",
                                     .about = "The new class",
                                     .is_required = true,
                                     .choices = kPrivacyNames}}),
      .outputs = {{"items", kArray},
                  {"derived", kNumber},
                  {"privacy", kString},
                  {"dry_run", kBoolean}},
      .permission = Permission::admin,
      .handler = classify_items};
}

Operation move_operation() {
  return {.name = "move",
          .summary = "Move items to another mind or project",
          .details =
              "It stores copies, with new ids, and then erases the originals as `forget` does. "
              "Their other versions, and the facts that rest on them, go along.",
          .examples = {{"move --project github.com/acme/api --to acme", "Into the mind acme"},
                       {"move 7Q3M9XKD2B --to-project garden", ""}},
          .parameters =
              with_selection({{"to", Type::text, "MIND", "The mind that is to have them"},
                              {"to_project", Type::text, "NAME", "The project to file them under"},
                              kNoEmbed}),
          .outputs = {{"items", kArray},
                      {"copies", kArray},
                      {"to", kString},
                      {"pending", kArray},
                      {"dry_run", kBoolean}},
          .permission = Permission::admin,
          .handler = move_items};
}

Operation promote_operation() {
  return {.name = "promote",
          .summary = "Share a procedure with a mind of wider scope",
          .details =
              "It shows the procedure and asks for your approval. The copy leaves behind what it "
              "rests on.",
          .examples = {{"--mind acme promote 7Q3M9XKD2B --to platform", ""}},
          .parameters = {{"id", Type::text, "ID", "The procedure", Place::argument, true},
                         {"to", Type::text, "MIND", "The wider mind", Place::option, true},
                         kDryRun,
                         kYes},
          .outputs = {{"procedure", kObject},
                      {"to", kString},
                      {"scope", kString},
                      {"dry_run", kBoolean}},
          .permission = Permission::owner,
          .handler = promote};
}

}  // namespace keepstone
