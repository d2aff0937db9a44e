#include "memory/groups.h"

#include "base/text.h"

namespace keepstone {
namespace {

Result<std::vector<std::string>> first_ids(Result<Rows> found) {
  constexpr std::size_t kMostListed = 6;
  Rows rows = TRY(std::move(found));
  std::vector<std::string> ids;
  while (ids.size() < kMostListed && TRY(rows.next())) ids.emplace_back(rows.bytes(0));
  return ids;
}

}  // namespace

Result<void> resize_group(Store& store, Tag tag, std::int64_t items, Group sort,
                          std::string_view id, std::optional<Tag> alias) {
  TRY(store.db.run(
      "INSERT INTO groups VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT DO UPDATE SET items = items + ?5",
      {tag, std::to_underlying(sort), id, alias, items}));
  if (items > 0) return {};
  return store.db.run("DELETE FROM groups WHERE tag = ? AND items <= 0", {tag});
}

Result<std::string> resolve_group(Store& store, Group sort, std::string_view typed) {
  std::vector<std::string> ids =
      TRY(first_ids(store.db.query("SELECT id FROM groups WHERE sort = ? AND alias = ?",
                                   {std::to_underlying(sort), store.tag(typed)})));
  // A short id from a file, such as "c1", must not fall through to whichever id ends that way.
  constexpr std::size_t kShortestSuffix = 4;
  if (const auto suffix = id_suffix(typed);
      suffix && ids.empty() && suffix->size() >= kShortestSuffix) {
    ids = TRY(first_ids(store.db.query("SELECT id FROM groups WHERE sort = ? AND id GLOB ?",
                                       {std::to_underlying(sort), "*" + *suffix})));
  }
  const std::string_view noun = sort == Group::conversation ? "conversation" : "import";
  if (ids.empty()) {
    return fail(Errc::not_found, "No {0} has that id. `keepstone show ID` gives an item's {0}.",
                noun);
  }
  if (ids.size() > 1) {
    return fail(Errc::ambiguous, "More than one {} has that id. Use one of: {}.", noun,
                join(ids, ", "));
  }
  return ids.front();
}

Result<std::int64_t> count_groups(Store& store, Group sort) {
  return TRY(store.db.integer("SELECT count(*) FROM groups WHERE sort = ?",
                              {std::to_underlying(sort)}))
      .value_or(0);
}

Result<std::int64_t> size_of_group(Store& store, Tag tag, Group sort) {
  return TRY(store.db.integer("SELECT items FROM groups WHERE tag = ? AND sort = ?",
                              {tag, std::to_underlying(sort)}))
      .value_or(0);
}

}  // namespace keepstone
