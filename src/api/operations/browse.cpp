#include <algorithm>
#include <set>

#include "api/filters.h"
#include "api/hit_json.h"
#include "api/item_json.h"
#include "api/procedure_json.h"
#include "api/table.h"
#include "memory/succession.h"
#include "recall/currency.h"

namespace keepstone {
namespace {

constexpr std::int64_t kItemsPerPage = 50;

/// What an item derives from, and the messages behind its repeats and the facts that it confirms.
Result<std::vector<Item>> evidence_for(const Item& item, Store& store, const Items& items,
                                       Task& task) {
  constexpr std::size_t kMostRepeats = 20;
  std::vector<ItemRow> rows;
  std::set<Position> seen = {item.row.position};
  std::vector<Envelope> facts = {item.envelope};
  const auto follow = [&](const ItemRow& fact) -> Result<void> {
    if (facts.size() <= kMostRepeats) facts.push_back(TRY(store.log.read_envelope(fact.position)));
    return {};
  };
  for (std::size_t i = 0; i < facts.size(); ++i) {
    for (const Id& source : facts[i].targets(RefType::derived_from)) {
      const auto row = TRY(items.at(TRY(store.log.find(source)).value_or(0)));
      if (!row || !seen.insert(row->position).second) continue;
      const bool is_earlier_self =
          std::ranges::contains(facts[i].refs, Ref{RefType::supersedes, source});
      if (i == 0 || !is_earlier_self) rows.push_back(*row);
      if (is_earlier_self) TRY(follow(*row));
    }
    for (const Position repeat : TRY(referrers(store, facts[i].id, RefType::restates))) {
      if (const auto row = TRY(items.at(repeat)); row && seen.insert(repeat).second)
        TRY(follow(*row));
    }
  }
  return items.load_all(rows, task);
}

Result<Json> show(Call& call) {
  Json reply;
  TRY(call.session.read(call.task, [&](Mind& mind, bool /*is_fallback*/) -> Result<void> {
    const Transaction snapshot = TRY(mind.read());
    const Items items(mind.store(), call.scope);
    const Item item = TRY(items.get(call.request.text("id")));
    const std::int64_t around = call.request.integer("around").value_or(0);
    mind.note_use(item.row.position);
    reply = to_json(item);
    if (const auto values = call.request.texts("fill"); !values.empty())
      TRY(fill_procedure(item, values, reply));
    Remarks remarks;
    TRY(remark_on(item, mind.store(), call.scope, std::nullopt, remarks, call.task));
    add_remarks(remarks, reply);
    reply["mind"] = mind.files().name;
    reply["evidence"] = to_json(TRY(evidence_for(item, mind.store(), items, call.task)));
    reply["before"] = to_json(TRY(items.load_all(TRY(items.before(item, around)), call.task)));
    reply["after"] = to_json(TRY(items.load_all(TRY(items.after(item, around)), call.task)));
    return {};
  }));
  return reply;
}

/// An id that names nothing in reach is passed over, whatever the reason.
Result<Json> list_by_ids(Call& call) {
  const auto is_given = [&](const char* option) { return call.request.has(option); };
  if (has_a_filter(call.request) ||
      std::ranges::any_of(std::array{"limit", "offset", "newest", "standing", "flagged"}, is_given))
    return fail(Errc::usage, "--item names the items, so it takes no filter, order or paging.");
  Json found;
  TRY(call.session.read(call.task, [&](Mind& mind, bool /*is_fallback*/) -> Result<void> {
    const Transaction snapshot = TRY(mind.read());
    const Items items(mind.store(), call.scope);
    std::vector<ItemRow> rows;
    for (const std::string& typed : call.request.texts("item")) {
      const Result<Position> position = items.resolve(typed);
      if (!position && position.error().code == Errc::not_found) continue;
      if (const auto row = TRY(items.at(TRY(position)))) rows.push_back(*row);
    }
    TRY(Audit::check_could_afford(call.caller.grant, std::ssize(rows)));
    found = to_json(TRY(items.load_all(rows, call.task)));
    return {};
  }));
  return Json{{"items", found}, {"total", found.size()}, {"next_offset", nullptr}};
}

Result<Json> list(Call& call) {
  if (call.request.has("item")) return list_by_ids(call);
  const std::int64_t offset = call.request.integer("offset").value_or(0);
  const std::int64_t limit =
      call.request.integer("limit").value_or(call.request.flag("all") ? -1 : kItemsPerPage);
  if (call.request.flag("standing") && call.request.flag("versions"))
    return fail(Errc::usage, "--standing leaves out what --versions adds. Give one of them.");
  Json reply;
  TRY(call.session.read(call.task, [&](Mind& mind, bool /*is_fallback*/) -> Result<void> {
    const Transaction snapshot = TRY(mind.read());
    const Items items(mind.store(), call.scope);
    Filter filter = TRY(filter_of(call, mind));
    filter.only_flagged = call.request.flag("flagged");
    filter.without_old_versions = !call.request.flag("versions");
    filter.without_superseded = call.request.flag("standing");
    const std::vector<ItemRow> rows =
        TRY(call.request.flag("newest") ? items.newest(filter, limit, offset)
                                        : items.list(filter, offset, limit));
    TRY(Audit::check_could_afford(call.caller.grant, std::ssize(rows)));
    const std::int64_t total = TRY(items.count(filter));
    reply["items"] = to_json(TRY(items.load_all(rows, call.task)));
    reply["total"] = total;
    reply["next_offset"] =
        offset + std::ssize(rows) < total ? Json(offset + std::ssize(rows)) : Json();
    return {};
  }));
  return reply;
}

}  // namespace

Operation show_operation() {
  return {
      .name = "show",
      .summary = "Show one item whole, with what it rests on",
      .details = "An id can be shortened to any ending that only it has.",
      .examples = {{"show 7Q3M9XKD2B --around 2", "With two turns before and after"},
                   {"show 4TC8WN2RHD --fill client=Acme", "A procedure, with {client} filled in"}},
      .parameters = {{"id", Type::text, "ID", "The item", Place::argument, true},
                     {.name = "around",
                      .type = Type::integer,
                      .placeholder = "N",
                      .about = "Also show N turns on each side",
                      .most = 5000},
                     {"fill", Type::texts, "NAME=VALUE", "Put a value in a procedure's slot"},
                     kRestricted},
      .outputs = {{"id", kString},
                  {"kind", kString},
                  {"text", kString},
                  {"evidence", kArray},
                  {"before", kArray},
                  {"after", kArray}},
      .handler = show};
}

Operation list_operation() {
  return {.name = "list",
          .summary = "List items, oldest first",
          .details = "Gives fifty at a time. An item with no date is placed by when it was stored.",
          .examples = {{"list --kind fact --all", "Every fact, replaced ones too"},
                       {"list --kind fact --standing --newest", "What is true now, latest first"},
                       {"list --since yesterday", ""}},
          .parameters = with_filters(
              {{"all", Type::flag, "", "Lift the limit of fifty"},
               {.name = "limit",
                .type = Type::integer,
                .placeholder = "N",
                .about = "How many at most",
                .least = 1},
               {"item", Type::texts, "ID", "Just these items, less any that are gone"},
               {"newest", Type::flag, "", "Newest first"},
               {"standing", Type::flag, "", "Leave out what was replaced"},
               {"flagged", Type::flag, "", "Only items flagged as trying to hijack a model"},
               {"versions", Type::flag, "", "Include the older versions of documents"},
               {"offset", Type::integer, "N", "Pass over the first N"},
               kRestricted}),
          .outputs = {{"items", kArray}, {"total", kNumber}},
          .handler = list};
}

}  // namespace keepstone
