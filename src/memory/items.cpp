#include "memory/items.h"

#include <algorithm>

#include "base/text.h"
#include "memory/item_row.h"

namespace keepstone {
namespace {

Result<std::vector<ItemRow>> rows_in(Result<Rows> found) {
  Rows rows = TRY(std::move(found));
  std::vector<ItemRow> all;
  while (TRY(rows.next())) all.push_back(TRY(item_row_in(rows)));
  return all;
}

Result<std::optional<ItemRow>> row_in(Result<Rows> found) {
  const std::vector<ItemRow> rows = TRY(rows_in(std::move(found)));
  return rows.empty() ? std::nullopt : std::optional(rows.front());
}

std::unexpected<Error> no_such_item(std::string_view suffix) {
  return fail(Errc::not_found, "No item's id ends with {}. Find it with `keepstone recall`.",
              suffix);
}

}  // namespace

Result<Rows> Items::filtered(std::string_view columns, std::string_view rest, const Filter& filter,
                             std::int64_t first, std::int64_t second) const {
  // Only the conditions that apply are spelled out, so that SQLite sees which index serves.
  std::string sql = fmt("SELECT {} FROM items WHERE privacy >= ?1", columns);
  const auto demand = [&](bool applies, std::string_view condition) {
    if (applies) sql.append(" AND ").append(condition);
  };
  demand(filter.kind.has_value(),
         filter.kind == Kind::message ? "kind = 0" : "kind = ?2 AND kind != 0");
  demand(!filter.project.empty(), "project = ?3");
  demand(!filter.source.empty(), "source = ?4");
  demand(!filter.without_source.empty(), "source IS NOT ?16");
  demand(!filter.import_run.empty(), "import = ?5");
  demand(!filter.conversation.empty(), "conversation = ?6");
  demand(filter.since.has_value(), "sort_time >= ?7 AND occurred_at IS NOT NULL");
  demand(filter.until.has_value(), "sort_time <= ?8 AND occurred_at IS NOT NULL");
  demand(filter.as_of.has_value(), "+sort_time <= ?9 AND (valid_to IS NULL OR valid_to > ?9)");
  sql.append(" AND (status IS NOT ?10 OR kind = ?13) AND flagged BETWEEN ?14 AND ?15")
      .append(filter.without_source.empty() ? " AND ?16 IS NULL " : " ")
      .append(rest);
  const auto number = [](auto value) -> std::int64_t { return std::to_underlying(value); };
  return store_->db.query(
      sql,
      {number(scope_.strictest()), filter.kind.transform(number),
       store_->tag_if_any(filter.project), store_->tag_if_any(filter.source),
       store_->tag_if_any(filter.import_run), store_->tag_if_any(filter.conversation), filter.since,
       filter.until, filter.as_of,
       filter.without_superseded || filter.without_old_versions ? number(Status::superseded) : -1,
       first, second, filter.without_superseded ? -1 : number(Kind::fact), filter.only_flagged,
       scope_.sees_flagged(), store_->tag_if_any(filter.without_source)});
}

Result<Position> Items::resolve(std::string_view typed) const {
  const std::optional<std::string> suffix = id_suffix(typed);
  if (!suffix) {
    return fail(Errc::not_found,
                "That is not an id. Ids are letters and digits, as `keepstone recall` and "
                "`keepstone list` print them.");
  }
  const std::vector<Id> ids = TRY(store_->log.ending_with(*suffix, 2));
  if (ids.empty()) return no_such_item(*suffix);
  // An erased item still counts: forgetting the same suffix twice must not take a second item.
  if (ids.size() > 1) {
    return fail(Errc::ambiguous, "More than one id ends with {}. Give more of it.", *suffix);
  }
  return TRY(store_->log.find(ids.front())).value_or(0);
}

Result<Item> Items::get(std::string_view typed) const {
  const Position position = TRY(resolve(typed));
  if (const auto row = TRY(at(position))) return load(*row);
  if (!scope_.sees_flagged()) return no_such_item(*id_suffix(typed));
  const std::string id = TRY(store_->log.read_envelope(position)).id.text();
  if (TRY(store_->log.is_withheld(position)))
    return fail(Errc::not_found, "{} is held only by other devices. Look for it there.", id);
  if (!TRY(store_->log.has_body(position)))
    return fail(Errc::erased, "{} was forgotten, or moved.", id);
  if (TRY(Items(*store_, Scope::everything()).at(position))) {
    return fail(Errc::forbidden, "{} is restricted. Add --restricted to see it.", id);
  }
  return fail(Errc::not_found, "{} is not an item. Find one with `keepstone recall`.", id);
}

Result<std::optional<ItemRow>> Items::at(Position position) const {
  return row_in(filtered(
      kRowColumns, "AND position = coalesce((SELECT shown FROM copies WHERE position = ?11), ?11)",
      {}, position));
}

Result<std::optional<ItemRow>> Items::holding(PassageNumber passage, const Filter& filter) const {
  return row_in(filtered(kRowColumns,
                         "AND first_passage + passages > ?11 AND first_passage ="
                         " (SELECT max(first_passage) FROM items WHERE first_passage <= ?11)",
                         filter, passage));
}

Result<std::vector<ItemRow>> Items::worded(Tag wording) const {
  return rows_in(filtered(kRowColumns, "AND wording = ?11", {.without_superseded = true}, wording));
}

Result<std::vector<ItemRow>> Items::weightiest_facts(std::string_view project,
                                                     std::int64_t limit) const {
  static const std::string rest =
      fmt("AND importance <= {} AND coalesce(project, ?11) = ?11"
          " ORDER BY importance, sort_time DESC, clock DESC LIMIT ?12",
          std::to_underlying(Importance::important));
  return rows_in(filtered(kRowColumns, rest, {.kind = Kind::fact, .without_superseded = true},
                          store_->tag(project), limit));
}

Result<std::vector<ItemRow>> Items::list(const Filter& filter, std::int64_t offset,
                                         std::int64_t limit) const {
  return rows_in(filtered(kRowColumns, "ORDER BY sort_time, clock, writer LIMIT ?11 OFFSET ?12",
                          filter, limit, offset));
}

Result<std::vector<ItemRow>> Items::newest(const Filter& filter, std::int64_t limit,
                                           std::int64_t offset) const {
  return rows_in(filtered(kRowColumns,
                          "ORDER BY sort_time DESC, clock DESC, writer DESC LIMIT ?11 OFFSET ?12",
                          filter, limit, offset));
}

Result<std::int64_t> Items::count(const Filter& filter) const {
  Rows row = TRY(filtered("count(*)", "", filter));
  TRY(row.next());
  return row.integer(0);
}

Result<PassageFilter> Items::passages_of(const Filter& filter) const {
  PassageFilter passages = PassageFilter::none();
  Rows rows = TRY(filtered("first_passage, passages", "", filter));
  while (TRY(rows.next())) {
    if (std::min(rows.integer(0), rows.integer(1)) < 1 ||
        std::max(rows.integer(0), rows.integer(1)) > INT32_MAX) {
      return damaged_items();
    }
    passages.admit(rows.integer(0), rows.integer(1));
  }
  return passages;
}

Result<std::vector<ItemRow>> Items::from(PassageNumber from, std::int64_t limit) const {
  return rows_in(filtered(kRowColumns,
                          "AND first_passage + passages > ?11 AND first_passage >= coalesce("
                          " (SELECT max(first_passage) FROM items WHERE first_passage <= ?11), 0)"
                          " ORDER BY first_passage LIMIT ?12",
                          {}, from, limit));
}

Result<std::vector<ItemRow>> Items::neighbours(const Item& item, std::string_view rest,
                                               std::int64_t count) const {
  const Filter filter{.conversation = std::string(item.body.field(field::kConversation)),
                      .without_old_versions = true};
  if (filter.conversation.empty()) return std::vector<ItemRow>();
  return rows_in(filtered(kRowColumns, rest, filter, item.envelope.clock, count));
}

Result<std::vector<ItemRow>> Items::before(const Item& item, std::int64_t count) const {
  auto rows = TRY(neighbours(item, "AND clock < ?11 ORDER BY clock DESC LIMIT ?12", count));
  std::ranges::reverse(rows);
  return rows;
}

Result<std::vector<ItemRow>> Items::after(const Item& item, std::int64_t count) const {
  return neighbours(item, "AND clock > ?11 ORDER BY clock LIMIT ?12", count);
}

Result<Item> Items::load(const ItemRow& row, Titled titled) const {
  Event event = TRY(store_->log.read(row.position));
  if (!event.body) {
    return fail(Errc::corrupt, "Event {} has lost its body. Run `keepstone verify`.",
                event.envelope.id.text());
  }
  // A second witness to the class, so that one damaged row cannot open an item.
  if (event.body->privacy != row.privacy) TRY(apply_class(*store_, event));
  if (!scope_.allows(event.body->privacy) || kind_of(event.envelope) != row.kind)
    return damaged_items();
  Item item{row, std::move(event.envelope), std::move(*event.body)};
  item.title = item.body.field(field::kTitle);
  if (!item.title.empty() || titled == Titled::no) return item;
  const auto title =
      TRY(store_->db.integer("SELECT position FROM titles WHERE conversation = ? AND privacy >= ?"
                             " ORDER BY clock DESC, writer DESC",
                             {store_->tag(item.body.field(field::kConversation)),
                              std::to_underlying(scope_.strictest())}));
  if (title) {
    if (const auto named = store_->log.read(*title); named && named->body) {
      item.title = named->body->field(field::kText);
    }
  }
  return item;
}

Result<std::optional<Item>> Items::load_if_whole(const ItemRow& row, Task& task,
                                                 Titled titled) const {
  auto item = load(row, titled);
  if (item || item.error().code != Errc::corrupt) return item;
  task.notice(fmt("An item was left out. {}", item.error().message));
  return std::nullopt;
}

Result<std::vector<Item>> Items::load_all(const std::vector<ItemRow>& rows, Task& task) const {
  std::vector<Item> items;
  for (const ItemRow& row : rows) {
    TRY(task.keep_going());
    if (auto item = TRY(load_if_whole(row, task))) items.push_back(std::move(*item));
  }
  return items;
}

Result<void> apply_class(Store& store, Event& event) {
  const auto privacy =
      TRY(store.db.integer("SELECT coalesce((SELECT privacy FROM copies WHERE position = ?1),"
                           " (SELECT privacy FROM reclassified WHERE position = ?1))",
                           {event.position}));
  if (privacy && event.body)
    event.body->privacy = static_cast<Privacy>(std::clamp<std::int64_t>(*privacy, 0, 3));
  return {};
}

Result<Counts> count_items(Store& store) {
  Counts counts;
  Rows rows = TRY(store.db.query("SELECT kind, items, passages FROM tallies"));
  while (TRY(rows.next())) {
    if (rows.integer(0) < 0 || rows.integer(0) >= std::ssize(kKindNames)) return damaged_items();
    counts.of_kind[static_cast<std::size_t>(rows.integer(0))] = rows.integer(1);
    counts.items += rows.integer(1);
    counts.passages += rows.integer(2);
  }
  return counts;
}

}  // namespace keepstone
