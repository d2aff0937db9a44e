#include "assistant/records.h"

#include "memory/backlog.h"
#include "memory/door.h"
#include "memory/succession.h"

namespace keepstone {

Draft draft_noting(std::string_view type, std::string text, std::span<const Id> sources) {
  Draft draft{.type = type};
  mask_secrets(text);
  draft.body.set(field::kText, well_formed(text));
  for (const Id& id : sources) draft.refs.push_back({RefType::derived_from, id});
  return draft;
}

Result<std::vector<Noted>> noted_at(Store& store, std::span<const Position> positions,
                                    std::string_view type) {
  std::vector<Noted> noted;
  for (const Position position : positions) {
    Event event = TRY(store.log.read(position));
    if (event.body && event.envelope.type == type)
      noted.push_back({std::move(event.envelope), std::move(*event.body)});
  }
  return noted;
}

Result<std::vector<Noted>> noted_under(Store& store, const Id& id, std::string_view type) {
  std::vector<Noted> noted =
      TRY(noted_at(store, TRY(referrers(store, id, RefType::derived_from)), type));
  std::ranges::stable_sort(
      noted, {}, [](const Noted& each) { return std::tie(each.envelope.clock, each.envelope.id); });
  return noted;
}

Result<std::vector<Noted>> all_noted(Store& store, std::string_view type) {
  return noted_at(store, TRY(records_of(store, type)), type);
}

Result<std::vector<Noted>> open_noted(Store& store, std::string_view type) {
  return noted_at(store, TRY(open_records_of(store, type)), type);
}

Result<Noted> find_noted(Store& store, std::string_view typed,
                         std::span<const std::string_view> types, std::string_view what) {
  const Result<Position> position = Items(store, Scope::everything()).resolve(typed);
  if (!position && position.error().code != Errc::not_found)
    return std::unexpected(position.error());
  Event event = position ? TRY(store.log.read(*position)) : Event{};
  if (!std::ranges::contains(types, event.envelope.type))
    return fail(Errc::not_found, "That is not the id of {}.", what);
  if (!event.body) return fail(Errc::erased, "{} was forgotten.", event.envelope.id.text());
  return Noted{std::move(event.envelope), std::move(*event.body)};
}

Result<bool> is_still_open(Store& store, const Id& id) {
  return TRY(referrers(store, id, RefType::supersedes)).empty();
}

Result<void> close_noted(Recorder& recorder, const Id& id, std::string_view state) {
  Draft draft = draft_noting(kProgressEvent, "", {&id, 1});
  draft.body.set(field::kState, std::string(state));
  draft.refs.push_back({RefType::supersedes, id});
  TRY(recorder.record(std::move(draft)));
  return {};
}

Result<bool> are_all_kept(Store& store, std::span<const Id> ids) {
  for (const Id& id : ids) {
    if (!TRY(store.log.has_body(TRY(store.log.find(id)).value_or(0)))) return false;
  }
  return true;
}

Result<Privacy> strictest_class(Store& store, std::span<const Id> ids, Privacy loosest) {
  const Items items(store, Scope::everything());
  Privacy strictest = loosest;
  for (const Id& id : ids) {
    if (const auto row = TRY(items.at(TRY(store.log.find(id)).value_or(0))))
      strictest = std::min(strictest, row->privacy);
  }
  return strictest;
}

Result<bool> is_within(Store& store, Scope scope, const Envelope& record) {
  for (const Id& id : record.targets(RefType::derived_from)) {
    const Position position = TRY(store.log.find(id)).value_or(0);
    if (TRY(Items(store, Scope::everything()).at(position)) &&
        !TRY(Items(store, scope).at(position)))
      return false;
  }
  return true;
}

std::string ids_as_field(std::span<const Id> ids) {
  return join(ids | std::views::transform(&Id::text), " ");
}

std::vector<Id> ids_in_field(std::string_view text) {
  std::vector<Id> ids;
  for (const auto word : text | std::views::split(' ')) {
    if (const auto id = Id::parse(std::string_view(word))) ids.push_back(*id);
  }
  return ids;
}

}  // namespace keepstone
