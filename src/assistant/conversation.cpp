#include "assistant/conversation.h"

#include "memory/door.h"
#include "memory/item_row.h"

namespace keepstone {
namespace {

Draft turn_by(std::string_view role, std::string text, std::string_view source, Time now) {
  Draft draft{.type = name_of(Kind::message), .body = {.occurred_at = now}};
  draft.body.set(field::kText, std::move(text));
  draft.body.set(field::kRole, std::string(role));
  draft.body.set(field::kSource, std::string(source));
  draft.body.set(field::kConversation, std::string(kChatConversation));
  std::ignore = scan_at_the_door(draft.body, false);
  return draft;
}

}  // namespace

Draft owners_turn(std::string text, bool is_echo, Time now) {
  return turn_by("user", std::move(text), is_echo ? kEchoSource : kToldSource, now);
}

Draft assistants_turn(std::string_view text, const std::optional<Id>& trace,
                      std::span<const Id> sources, std::span<const Id> rests_on, Time now) {
  Draft draft = turn_by("assistant", well_formed(text), kEchoSource, now);
  draft.body.interpretation = Interpretation::inferred;
  draft.body.set(field::kItems, ids_as_field(sources));
  std::set<Id> all(rests_on.begin(), rests_on.end());
  if (trace) {
    draft.body.set(field::kTrace, trace->text());
    all.insert(*trace);
  }
  for (const Id& id : all) draft.refs.push_back({RefType::derived_from, id});
  return draft;
}

Result<std::vector<Item>> recent_turns(Store& store, Scope scope, std::int64_t count,
                                       const Item* before) {
  const Items items(store, scope);
  std::vector<ItemRow> rows;
  {
    Rows found = TRY(items.filtered(kRowColumns, "AND clock < ?11 ORDER BY clock DESC LIMIT ?12",
                                    {.conversation = std::string(kChatConversation)},
                                    before == nullptr ? INT64_MAX : before->envelope.clock, count));
    while (TRY(found.next())) rows.push_back(TRY(item_row_in(found)));
  }
  std::ranges::reverse(rows);
  Task unheard;
  return items.load_all(rows, unheard);
}

std::optional<Id> trace_of(const Item& turn) {
  return role_of(turn.body) == Role::user ? turn.id() : Id::parse(turn.body.field(field::kTrace));
}

Result<std::optional<Item>> item_with_id(Store& store, Scope scope, const Id& id) {
  const Items items(store, scope);
  const auto row = TRY(items.at(TRY(store.log.find(id)).value_or(0)));
  if (!row) return std::nullopt;
  Task unheard;
  return items.load_if_whole(*row, unheard);
}

}  // namespace keepstone
