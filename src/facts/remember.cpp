#include "facts/remember.h"

#include <algorithm>

#include "facts/annotate.h"
#include "facts/history.h"
#include "facts/placement.h"
#include "facts/procedure.h"
#include "memory/items.h"
#include "memory/succession.h"

namespace keepstone {
namespace {

/// Indexed by `Provenance`.
constexpr auto kTrust = std::to_array<std::pair<Interpretation, std::uint16_t>>(
    {{Interpretation::user_confirmed, Body::kCertain},
     {Interpretation::observed, 900},
     {Interpretation::inferred, 600}});
constexpr std::size_t kLongestTrigger = 500;

Body body_of(const Statement& statement, Time now) {
  // Times are printed to the second, and a printed time must work as --as-of.
  const auto [interpretation, confidence] = kTrust[std::to_underlying(statement.source)];
  Body body{.agent_id = statement.agent,
            .occurred_at = statement.at.value_or(now) / kSecond * kSecond,
            .project = statement.project,
            .privacy = statement.privacy,
            .consent_policy_ids = statement.consents,
            .interpretation = interpretation,
            .confidence = confidence};
  // An agent's word that the person said so is not the person's own confirmation.
  if (!statement.agent.empty() && interpretation == Interpretation::user_confirmed)
    body.interpretation = Interpretation::observed;
  body.set(field::kText, well_formed(statement.text));
  body.set(field::kTrigger, well_formed(statement.trigger));
  body.set(field::kSource, std::string(kProvenanceNames[std::to_underlying(statement.source)]));
  body.set(field::kImportance,
           std::string(kImportanceNames[std::to_underlying(statement.importance)]));
  return body;
}

void add_ref(Draft& draft, RefType type, const Id& target) {
  if (!std::ranges::contains(draft.refs, Ref{type, target})) draft.refs.push_back({type, target});
}

void inherit_privacy(Privacy privacy, Draft& draft, Task& task) {
  if (privacy >= draft.body.privacy) return;
  draft.body.privacy = privacy;
  task.notice(
      fmt("The fact is {}, because something that it rests on or replaces is.", name_of(privacy)));
}

Result<void> replace(const Item& old, Draft& draft, Task& task) {
  if (old.row.kind == Kind::procedure && old.row.status == Status::superseded)
    return fail(Errc::invalid_input, "{} has a newer version. Replace that one.", old.id().brief());
  if (!may_override(draft.body, old.body)) {
    if (old.row.kind == Kind::procedure) {
      return fail(Errc::forbidden,
                  "{} rests on a firmer word than this, so it stays. Ask the owner to change it.",
                  old.id().brief());
    }
    add_ref(draft, RefType::contests, old.id());
    return {};
  }
  add_ref(draft, RefType::supersedes, old.id());
  inherit_privacy(old.body.privacy, draft, task);
  if (old.row.kind == Kind::procedure)
    draft.body.set(kProcedureVersion, std::to_string(version_of(old.body) + 1));
  if (draft.body.occurred_at < old.body.occurred_at) {
    task.notice(fmt("This starts before {} did, so --as-of will treat that one as never true.",
                    old.id().brief()));
  }
  return {};
}

Result<void> cite(const Items& items, const Statement& statement, Draft& draft, Task& task) {
  for (const std::string& typed : statement.from) {
    const Item source = TRY(items.get(typed));
    add_ref(draft, RefType::derived_from, source.id());
    inherit_privacy(source.body.privacy, draft, task);
  }
  for (const std::string& typed : statement.links)
    add_ref(draft, RefType::links, TRY(items.get(typed)).id());
  for (const std::string& typed : statement.supersedes) {
    const Item old = TRY(items.get(typed));
    if (old.row.kind != statement.kind) {
      return fail(Errc::invalid_input,
                  "{0} is a {1}, and a {2} can supersede only a {2}. To cite it, use --from.",
                  old.id().text(), name_of(old.row.kind), name_of(statement.kind));
    }
    if (statement.project.empty() && &typed == &statement.supersedes.front()) {
      draft.body.project = old.body.project;
    }
    if (draft.body.project != old.body.project) {
      return fail(Errc::invalid_input,
                  "{} belongs to another project, and a fact supersedes only within its own. Leave "
                  "out --project.",
                  old.id().text());
    }
    if (statement.trigger.empty())
      draft.body.set(field::kTrigger, std::string(old.body.field(field::kTrigger)));
    TRY(replace(old, draft, task));
  }
  return {};
}

Result<void> replace_same_trigger(const Items& items, Draft& draft, Task& task) {
  const auto trigger_of = [](const Body& body) {
    return collapse_space(fold_case(body.field(field::kTrigger)));
  };
  if (trigger_of(draft.body).empty()) return {};
  const Filter standing{
      .kind = Kind::procedure, .project = draft.body.project, .without_superseded = true};
  for (const Item& old : TRY(items.load_all(TRY(items.list(standing)), task))) {
    if (old.body.project == draft.body.project && trigger_of(old.body) == trigger_of(draft.body))
      TRY(replace(old, draft, task));
  }
  return {};
}

/// A twin stands in for the statement, unless that is there to replace some other fact.
const Item* twin_for(const Draft& draft, const Placement& placement) {
  const auto twin = std::ranges::find_if(placement.twins, [&](const Item& each) {
    return std::ranges::all_of(draft.refs, [&](const Ref& ref) {
      return ref.type == RefType::derived_from || std::ranges::contains(each.envelope.refs, ref);
    });
  });
  return twin == placement.twins.end() ? nullptr : &*twin;
}

void notice_duplicate(const Statement& statement, const Item& twin, Task& task) {
  if (twin.row.status == Status::contested) {
    task.notice(
        fmt("That fact was known, and is contested. `keepstone fact confirm {}` settles that.",
            twin.id().brief()));
  } else if (statement.at || !statement.from.empty() ||
             statement.importance != importance_of(twin.body) ||
             !twin.envelope.targets(RefType::derived_from).empty()) {
    task.notice(
        "That fact was known, and keeps its own date, importance and sources, and is forgotten "
        "with those sources. To change them, repeat this with --supersedes and its id.");
  }
}

void notice_outcome(const Remembered& result, bool is_ahead, Task& task) {
  if (result.outcome == Outcome::contested) {
    task.notice(
        "It conflicts with another fact, and it is not clear which holds, so both are contested. "
        "The owner settles that with `keepstone review`.");
  } else if (result.outcome == Outcome::updated && is_ahead) {
    task.notice(
        "Recall gives this fact from now on, although its date is ahead. --as-of gives the old "
        "one until then.");
  } else if (result.outcome == Outcome::stored && !result.related.empty()) {
    task.notice(fmt("A later fact, {}, has replaced it, so only --as-of gives it.",
                    result.related.front().brief()));
  }
}

}  // namespace

Result<void> check_statement(const Statement& statement) {
  if (trim(well_formed(statement.text)).empty()) {
    return fail(Errc::invalid_input, "There is no text to remember. Give a sentence.");
  }
  if (!statement.trigger.empty() &&
      (statement.kind != Kind::procedure || statement.trigger.size() > kLongestTrigger)) {
    return fail(Errc::usage, "--trigger goes with --kind procedure, and may be up to {}.",
                format_size(kLongestTrigger));
  }
  if (statement.text.size() > kLongestFact) {
    return fail(Errc::invalid_input,
                "A fact may be up to {}, and this is {}. Use `keepstone import` for long text.",
                format_size(kLongestFact), format_size(std::ssize(statement.text)));
  }
  return {};
}

Result<Remembered> record_fact(Store& store, Recorder& recorder, Draft draft) {
  const Event event = TRY(recorder.record(std::move(draft)));
  const ItemRow row = TRY(Items(store, Scope::everything()).at(event.position)).value_or(ItemRow{});
  Remembered result{event.envelope.id,
                    Outcome::stored,
                    event.envelope.targets(RefType::supersedes),
                    {row.first_passage, row.first_passage + row.passages - 1}};
  if (!result.related.empty() && row.status == Status::current) result.outcome = Outcome::updated;
  if (row.status == Status::contested) result.outcome = Outcome::contested;
  result.related.insert_range(result.related.begin(), event.envelope.targets(RefType::precedes));
  result.related.append_range(event.envelope.targets(RefType::contests));
  return result;
}

Result<Remembered> remember(Mind& mind, const Statement& statement, Task& task) {
  TRY(check_statement(statement));
  Store& store = mind.store();
  const Items items(store, statement.scope);
  const Time now = mind.effects().now();
  Draft draft{.type = name_of(statement.kind), .body = body_of(statement, now)};
  const DoorCounts door = scan_at_the_door(draft.body, statement.keep_secrets);
  const bool is_fact = statement.kind == Kind::fact;
  if (is_fact) set_annotation(draft.body, annotate({std::string(draft.body.field(field::kText))}));
  // Whoever names what it replaces has judged that already, and flagged text replaces nothing
  // unasked.
  const bool is_judged = statement.judges && statement.supersedes.empty() && door.flagged == 0;
  std::vector<Likeness> likenesses;
  if (is_judged && is_fact)
    likenesses =
        TRY(compare_facts(mind, statement.scope, {&draft.body, 1}, *statement.judges, task))
            .front();

  Remembered result;
  TRY(mind.write(task, [&](Recorder& recorder) -> Result<void> {
    TRY(cite(items, statement, draft, task));
    const Placement placement =
        TRY(place_fact(store, statement.scope, draft, likenesses, !statement.at, task));
    const Item* twin = twin_for(draft, placement);
    // The owner's own word must not depend on an agent's, or on a message.
    const bool confirms = twin != nullptr && twin->row.status != Status::superseded &&
                          draft.body.interpretation == Interpretation::user_confirmed &&
                          !may_override(twin->body, draft.body);
    if (twin != nullptr && !confirms) {
      result = {twin->id(), Outcome::duplicate, {twin->id()}};
      notice_duplicate(statement, *twin, task);
      return {};
    }
    if (confirms) {
      TRY(replace(*twin, draft, task));
      for (const Item& rival : TRY(rivals_of(store, statement.scope, *twin, task)))
        TRY(replace(rival, draft, task));
    }
    if (!is_fact && (is_judged || !statement.agent.empty()))
      TRY(replace_same_trigger(items, draft, task));
    draft.refs.append_range(placement.refs);
    inherit_privacy(placement.privacy, draft, task);
    result = TRY(record_fact(store, recorder, std::move(draft)));
    result.door = door;
    if (confirms && result.outcome == Outcome::updated && result.related.size() == 1)
      result.outcome = Outcome::duplicate;
    return {};
  }));
  notice_outcome(result, statement.at > now, task);
  return result;
}

}  // namespace keepstone
