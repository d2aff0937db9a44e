#include "facts/remember.h"

#include <algorithm>

#include "memory/items.h"
#include "memory/succession.h"

namespace keepstone {
namespace {

Body body_of(const Statement& statement, Time now) {
  // Times are printed to the second, and a printed time must work as --as-of.
  Body body{.occurred_at = statement.at.value_or(now) / kSecond * kSecond,
            .project = statement.project,
            .privacy = statement.privacy,
            .interpretation = Interpretation::user_confirmed};
  body.set(field::kText, well_formed(statement.text));
  body.set(field::kSource, "user_stated");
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
    if (old.row.kind != Kind::fact) {
      return fail(Errc::invalid_input,
                  "{} is a {}, and only a fact can be superseded. To cite it, use --from.",
                  old.id().text(), name_of(old.row.kind));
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
    if (std::ranges::none_of(draft.refs, is_new_succession)) return std::move(twin);
  }
  return std::nullopt;
}

}  // namespace

Result<void> check_statement(const Statement& statement) {
  if (trim(well_formed(statement.text)).empty()) {
    return fail(Errc::invalid_input, "There is no text to remember. Give a sentence.");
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
  const Items items(store, Scope::everything());
  Remembered result;
  TRY(mind.write(task, [&](Recorder& recorder) -> Result<void> {
    Draft draft{.type = name_of(Kind::fact), .body = body_of(statement, mind.effects().now())};
    const DoorCounts door = scan_at_the_door(draft.body, statement.keep_secrets);
    TRY(cite(items, statement, draft, task));
    if (const auto twin = TRY(find_twin(store, items, draft, task))) {
      result = {twin->id(), Outcome::duplicate, {twin->id()}, twin->row.first_passage};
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
    const ItemRow row = TRY(items.at(event.position)).value_or(ItemRow{});
    result = {event.envelope.id, Outcome::stored, event.envelope.targets(RefType::supersedes),
              row.first_passage, door};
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
