#include "facts/remember.h"

#include <algorithm>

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

void inherit_privacy(const Item& from, Draft& draft, Task& task) {
  if (from.body.privacy >= draft.body.privacy) return;
  draft.body.privacy = from.body.privacy;
  task.notice(fmt("The fact is {}, because {} is.", name_of(from.body.privacy), from.id().brief()));
}

Result<void> cite(const Items& items, const Statement& statement, Draft& draft, Task& task) {
  for (const std::string& typed : statement.from) {
    const Item source = TRY(items.get(typed));
    add_ref(draft, RefType::derived_from, source.id());
    inherit_privacy(source, draft, task);
  }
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
    add_ref(draft, RefType::supersedes, old.id());
    inherit_privacy(old, draft, task);
    if (draft.body.occurred_at < old.body.occurred_at) {
      task.notice(fmt("This starts before {} did, so --as-of will treat that one as never true.",
                      old.id().brief()));
    }
  }
  return {};
}

/// A standing fact in the same words, unless the statement is there to replace some other fact.
Result<std::optional<Item>> find_twin(Store& store, const Items& items, const Draft& draft,
                                      Task& task) {
  for (Item& twin : TRY(items.load_all(TRY(items.worded(wording_of(store, draft.body))), task))) {
    const auto is_new_succession = [&](const Ref& ref) {
      return ref.type == RefType::supersedes && !std::ranges::contains(twin.envelope.refs, ref);
    };
    if (twin.envelope.type == draft.type && twin.body.privacy == draft.body.privacy &&
        std::ranges::none_of(draft.refs, is_new_succession))
      return std::move(twin);
  }
  return std::nullopt;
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

Result<Remembered> remember(Mind& mind, const Statement& statement, Task& task) {
  TRY(check_statement(statement));
  Store& store = mind.store();
  const Items items(store, statement.scope);
  Remembered result;
  TRY(mind.write(task, [&](Recorder& recorder) -> Result<void> {
    Draft draft{.type = name_of(statement.kind), .body = body_of(statement, mind.effects().now())};
    const DoorCounts door = scan_at_the_door(draft.body, statement.keep_secrets);
    TRY(cite(items, statement, draft, task));
    if (const auto twin = TRY(find_twin(store, items, draft, task))) {
      result = {twin->id(), Outcome::duplicate, {twin->id()}};
      if (statement.at || !statement.from.empty() ||
          statement.importance != importance_of(twin->body) ||
          !twin->envelope.targets(RefType::derived_from).empty()) {
        task.notice(
            "That fact was known, and keeps its own date, importance and sources, and is forgotten "
            "with those sources. To change them, repeat this with --supersedes and its id.");
      }
      return {};
    }
    const Event event = TRY(recorder.record(std::move(draft)));
    const ItemRow row =
        TRY(Items(store, Scope::everything()).at(event.position)).value_or(ItemRow{});
    result = {event.envelope.id,
              Outcome::stored,
              event.envelope.targets(RefType::supersedes),
              {row.first_passage, row.first_passage + row.passages - 1},
              door};
    if (!result.related.empty()) result.outcome = Outcome::updated;
    if (!result.related.empty() && event.body->occurred_at > event.envelope.recorded_at) {
      task.notice(
          "Recall gives this fact from now on, although its date is ahead. --as-of gives the old "
          "one until then.");
    }
    if (row.status == Status::contested) {
      result.outcome = Outcome::contested;
      task.notice(
          "Another fact replaces the same one, so both are contested. To settle it, "
          "remember the truth with --supersedes for each.");
    }
    return {};
  }));
  return result;
}

}  // namespace keepstone
