#include "api/assistant_json.h"
#include "api/assisting.h"
#include "api/filters.h"
#include "api/item_json.h"
#include "api/judging.h"
#include "api/nightly.h"
#include "api/table.h"
#include "assistant/boundary.h"
#include "assistant/conversation.h"
#include "assistant/due.h"
#include "assistant/proposals.h"
#include "assistant/reflection.h"
#include "gate/words.h"

namespace keepstone {
namespace {

constexpr std::int64_t kUsualTurns = 20;
constexpr std::size_t kLongestNote = 2000;

/// On the command line, what an action is about comes after it.
std::string object_of(const Call& call, std::string_view key) {
  return call.request.has(key) ? call.request.text(key) : call.request.text("what");
}

Result<Json> change_assistant(Call& call,
                              const std::function<Result<void>(Store&, Recorder&)>& change) {
  Mind& mind = *TRY(call.session.mind_or_new(call.task));
  return change_with_assistant(call, mind, [&]() -> Result<Json> {
    TRY(mind.write(call.task, [&](Recorder& recorder) { return change(mind.store(), recorder); }));
    return Json();
  });
}

Result<Json> show_assistant(Call& call) {
  Json folders = Json::array();
  for (const Path& folder : TRY(granted_folders(call.session.files())))
    folders.push_back(folder.string());
  return look_at_mind(call, [&](Store& store) -> Result<Json> {
    const Manner manner = TRY(read_manner(store));
    Json dials;
    for (std::size_t i = 0; i < kDials.size(); ++i)
      dials[kDials[i].name] = kDials[i].choices[manner[i]];
    const std::string project = call.caller.project();
    const std::size_t goals = TRY(read_plans(store, call.scope, false)).size();
    const std::size_t commitments = TRY(open_commitments(store, call.scope)).size();
    const Persona persona = TRY(persona_lineage(store)).back();
    return Json{{"identity", persona_json(persona)},
                {"manner", dials},
                {"folders", folders},
                {"world",
                 {{"time", format_time(call.home.effects().now())},
                  {"project", project.empty() ? Json() : Json(project)},
                  {"open_goals", goals},
                  {"open_commitments", commitments}}}};
  });
}

Result<Json> set_assistant(Call& call) {
  const Request& request = call.request;
  std::vector<PersonaChange> changes;
  for (const Facet facet : {Facet::drop, Facet::value, Facet::boundary}) {
    for (std::string& text : request.texts(kFacetNames[std::to_underlying(facet)]))
      changes.push_back({facet, std::move(text)});
  }
  if (request.has("name")) changes.push_back({Facet::name, request.text("name")});
  if (request.has("voice")) changes.push_back({Facet::voice, request.text("voice")});
  if (changes.empty() &&
      std::ranges::none_of(kDials, [&](const Dial& dial) { return request.has(dial.name); }))
    return fail(Errc::usage, "Say what to set, such as --name or --tone.");
  TRY(change_assistant(call, [&](Store& store, Recorder& recorder) -> Result<void> {
    Manner manner = TRY(read_manner(store));
    for (std::size_t i = 0; i < kDials.size(); ++i)
      manner[i] =
          request.choice<std::size_t>(kDials[i].name, kDials[i].choices).value_or(manner[i]);
    TRY(change_manner(store, recorder, manner));
    if (TRY(change_persona(store, recorder, changes))) return {};
    call.task.notice(
        "Only the merger changes the assistant's identity, so this is a proposal. After a sync, "
        "accept it there: see `keepstone review proposals`.");
    TRY(recorder.record(draft_noting(kProposalEvent, spell_changes(changes))));
    return {};
  }));
  return show_assistant(call);
}

Result<Json> list_versions(Call& call) {
  return look_at_mind(call, [](Store& store) -> Result<Json> {
    Json versions = Json::array();
    for (const Persona& persona : TRY(persona_lineage(store)))
      versions.push_back(persona_json(persona));
    return Json{{"versions", versions}};
  });
}

Result<Json> list_turns(Call& call) {
  return look_at_mind(call, [&](Store& store) -> Result<Json> {
    const std::int64_t limit = call.request.integer("limit").value_or(kUsualTurns);
    Item before;
    if (call.request.has("before"))
      before.envelope = TRY(store.log.read_envelope(
          TRY(Items(store, call.scope).resolve(call.request.text("before")))));
    const std::vector<Item> found = TRY(
        recent_turns(store, call.scope, limit + 1, call.request.has("before") ? &before : nullptr));
    const bool has_more = std::ssize(found) > limit;
    Json turns = Json::array();
    for (const Item& turn : found | std::views::drop(has_more ? 1 : 0)) {
      turns.push_back({{"id", turn.id().text()},
                       {"role", turn.body.field(field::kRole)},
                       {"text", turn.text()},
                       {"time", format_time(turn.envelope.recorded_at)},
                       {"trace", id_or_null(trace_of(turn))},
                       {"stopped", turn.body.field(field::kState) == kStoppedState},
                       {"sources", to_json(ids_in_field(turn.body.field(field::kItems)))}});
    }
    return Json{{"turns", turns}, {"more", has_more}};
  });
}

Result<Json> list_record(Call& call) {
  return look_at_mind(call, [&](Store& store) -> Result<Json> {
    const std::vector<Bond> bonds = TRY(read_bonds(store, call.scope));
    return Json{{"entries", bonds_json(bonds)}};
  });
}

Result<Json> add_to_record(Call& call) {
  const Time now = call.home.effects().now();
  Bond bond{call.request.choice<BondKind>("kind", kBondKindNames).value_or(BondKind::commitment),
            collapse_space(object_of(call, "text"))};
  if (bond.text.empty() || bond.text.size() > kLongestNote)
    return fail(Errc::invalid_input, "A note has from 1 to {} bytes.", kLongestNote);
  if (const std::string due = call.request.text("due"); !due.empty()) {
    if (bond.kind != BondKind::commitment)
      return fail(Errc::usage, "Only a commitment can be due.");
    bond.due = parse_unambiguous_time(due).transform(&WrittenTime::instant).or_else([&] {
      const Due read = due_in(due, now);
      return read.rest.empty() ? read.at : std::nullopt;
    });
    if (!bond.due)
      return fail(
          Errc::usage,
          R"(--due takes a time, such as "2027-03-04 09:00", "tomorrow at 9" or "in 2 hours".)");
  }
  TRY(change_assistant(call, [&](Store& /*store*/, Recorder& recorder) {
    return record_bond(recorder, bond).transform([](const Id&) {});
  }));
  return list_record(call);
}

Result<Json> mark_done(Call& call) {
  TRY(call.session.existing_mind(call.task));
  TRY(change_assistant(call, [&](Store& store, Recorder& recorder) -> Result<void> {
    const Noted commitment =
        TRY(find_noted(store, object_of(call, "id"), {&kCommitmentEvent, 1},
                       "a commitment. `keepstone assistant record` lists them"));
    return TRY(is_still_open(store, commitment.id()))
               ? close_noted(recorder, commitment.id(), "done")
               : Result<void>();
  }));
  return list_record(call);
}

Result<Json> change_folders(Call& call) {
  if (!call.caller.is_local)
    return fail(Errc::forbidden, "That names a folder, so it runs only on the command line.");
  TRY((call.request.text("action") == "allow" ? grant_folder : revoke_folder)(
      call.session.files(), absolute_path(object_of(call, "folder"))));
  return show_assistant(call);
}

Result<Json> settle_one_proposal(Call& call) {
  TRY(call.session.existing_mind(call.task));
  TRY(change_assistant(call, [&](Store& store, Recorder& recorder) {
    return settle_proposal(store, recorder, object_of(call, "id"),
                           call.request.text("action") == "accept");
  }));
  return show_assistant(call);
}

Result<Json> reflect_now(Call& call) {
  if (!call.caller.is_local)
    return run_apart(call.home, {"--mind", call.visits.front().mind, "assistant", "reflect"},
                     call.task);
  Mind& mind = *TRY(call.session.existing_mind(call.task));
  const FileLock only_run = TRY(claim_consolidation(call.home));
  const LanguageModels models = TRY(open_language_models(call.home.settings(), call.home.network(),
                                                         call.home.effects(), reach_in(mind)));
  return change_with_assistant(call, mind, [&]() -> Result<Json> {
    const Reflection done = TRY(reflect(assistant_for(call, mind), models));
    return Json{{"facts", done.facts},
                {"contested", done.contested},
                {"rejected", done.rejected},
                {"procedures", done.procedures},
                {"proposals", done.proposals}};
  });
}

struct AssistantAction {
  std::string_view name;
  Result<Json> (*run)(Call&);
  /// The key of what it is about, if it needs that; and its options.
  std::string_view object;
  std::string_view options;
};

constexpr auto kAssistantActions = std::to_array<AssistantAction>({
    {"show", show_assistant},
    {"set", set_assistant, "", "name voice value boundary drop tone pace challenge"},
    {"history", list_versions},
    {"turns", list_turns, "", "limit before"},
    {"record", list_record},
    {"note", add_to_record, "text", "kind due"},
    {"done", mark_done, "id"},
    {"allow", change_folders, "folder"},
    {"disallow", change_folders, "folder"},
    {"reflect", reflect_now},
    {"accept", settle_one_proposal, "id"},
    {"dismiss", settle_one_proposal, "id"},
});

constexpr auto kAssistantActionNames = [] {
  std::array<std::string_view, kAssistantActions.size()> names;
  std::ranges::transform(kAssistantActions, names.begin(), &AssistantAction::name);
  return names;
}();

Result<Json> run_assistant(Call& call) {
  const AssistantAction& action =
      kAssistantActions[call.request.choice<std::size_t>("action", kAssistantActionNames)
                            .value_or(0)];
  for (const Parameter& parameter : find_operation("assistant")->parameters) {
    const std::string_view key = parameter.name;
    const bool applies = is_among(key, "action restricted") || is_among(key, action.options) ||
                         key == action.object || (key == "what" && !action.object.empty());
    if (call.request.has(key) && !applies)
      return fail(Errc::usage, "{} does not go with `assistant {}`.", parameter.spelling(),
                  action.name);
  }
  if (!action.object.empty() && object_of(call, action.object).empty())
    return fail(Errc::usage, "`assistant {}` needs the {} after it.", action.name, action.object);
  return action.run(call);
}

}  // namespace

Operation assistant_operation() {
  const auto dial = [](std::size_t place, std::string_view about) {
    return Parameter{.name = kDials[place].name,
                     .placeholder = "CHOICE",
                     .about = about,
                     .choices = kDials[place].choices};
  };
  return {
      .name = "assistant",
      .summary = "See and shape the assistant: its identity, manner, folders and record",
      .details =
          "Each change of name, voice, values or boundaries is a new version of its identity. "
          "Tone, pace and challenge change how it speaks, and not who it is.",
      .examples = {{"assistant set --name Ada --pace brief", ""},
                   {"assistant history", "Every version of its identity"},
                   {"assistant allow ~/code/garden", "Let it read the files and git history there"},
                   {"assistant turns", "The end of the conversation"},
                   {R"(assistant note "Send Mira the photos" --due "Friday at 5")", "A commitment"},
                   {"assistant record",
                    "Commitments, milestones, phrases, corrections and repairs"},
                   {"assistant reflect", "Distil the conversation now"},
                   {"assistant accept 7Q3M9XKD2B", "A change from `review proposals`"}},
      .parameters = {{.name = "action",
                      .placeholder = "ACTION",
                      .about = "What to do; show unless given",
                      .place = Place::argument,
                      .choices = kAssistantActionNames},
                     {"what", Type::text, "WHAT", "The note, folder or id", Place::sentence},
                     {"name", Type::text, "NAME", "What it is called"},
                     {"voice", Type::text, "TEXT", "How it sounds, such as \"dry and exact\""},
                     {"value", Type::texts, "TEXT", "Add something that it cares about"},
                     {"boundary", Type::texts, "TEXT", "Add something that it will not do"},
                     {"drop", Type::texts, "TEXT", "Remove the value or boundary with these words"},
                     dial(0, "Its tone"),
                     dial(1, "How much it says"),
                     dial(2, "How much it challenges you"),
                     {.name = "kind",
                      .placeholder = "KIND",
                      .about = "Of a note; commitment unless given",
                      .choices = kBondKindNames},
                     {"due", Type::text, "TIME", "When to be reminded of a commitment"},
                     {.name = "limit",
                      .type = Type::integer,
                      .placeholder = "N",
                      .about = "How many turns; 20 unless given",
                      .least = 1,
                      .most = 1000},
                     {"before", Type::text, "ID", "The turns before this one"},
                     {"text", Type::text, "TEXT", "The note, in place of WHAT"},
                     {"id", Type::text, "ID", "The id, in place of WHAT"},
                     {"folder", Type::text, "FOLDER", "The folder, in place of WHAT"},
                     kRestricted},
      .permission = Permission::owner,
      .handler = run_assistant};
}

}  // namespace keepstone
