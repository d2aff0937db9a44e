#include "memory/timeline.h"

#include <algorithm>
#include <ranges>

#include "api/filters.h"
#include "api/or_null.h"
#include "api/table.h"

namespace keepstone {
namespace {

constexpr std::int64_t kConversationsPerPage = 30;
constexpr std::size_t kLongestOpening = 240;

Json most_first(const NamedCounts& counts) {
  std::vector<std::pair<std::string, std::int64_t>> sorted(counts.begin(), counts.end());
  std::ranges::stable_sort(sorted, {}, [](const auto& entry) { return -entry.second; });
  Json list = Json::array();
  for (const auto& [name, items] : sorted) list.push_back({{"name", name}, {"items", items}});
  return list;
}

Result<Json> days_reply(Call& call, Store& store, const Filter& filter) {
  Activity activity = TRY(activity_of(store, call.scope, filter, call.task));
  Json days = Json::array();
  for (const auto& [day, sources] : activity.days) {
    const std::string midnight = format_time(day * kDay);
    days.push_back({{"day", midnight.substr(0, midnight.find('T'))},
                    {"items", std::ranges::fold_left(sources | std::views::values, std::int64_t{0},
                                                     std::plus())},
                    {"sources", sources}});
  }
  activity.projects.erase("");
  return Json{{"days", std::move(days)},
              {"sources", most_first(activity.sources)},
              {"projects", most_first(activity.projects)},
              {"undated", activity.undated},
              {"total", activity.total}};
}

Json conversation_entry(const ConversationPart& part, const Item& first) {
  const std::string_view text = first.text();
  return {{"conversation", or_null(first.body.field(field::kConversation))},
          {"title", or_null(first.title)},
          {"source", or_null(first.body.field(field::kSource))},
          {"project", or_null(first.body.project)},
          {"items", part.items},
          {"first_at", or_null(part.first_at)},
          {"last_at", or_null(part.last_at)},
          {"first",
           {{"id", first.id().text()},
            {"kind", name_of(first.row.kind)},
            {"text", text.substr(0, character_start(text, kLongestOpening))}}}};
}

Result<Json> conversations_reply(Call& call, Store& store, const Filter& filter) {
  const std::int64_t offset = call.request.integer("offset").value_or(0);
  const std::int64_t limit = call.request.integer("limit").value_or(kConversationsPerPage);
  const std::vector<ConversationPart> all = TRY(conversations_of(store, call.scope, filter));
  const Items items(store, call.scope);
  Json page = Json::array();
  for (const ConversationPart& part : all | std::views::drop(offset) | std::views::take(limit)) {
    const auto row = TRY(items.at(part.first));
    if (!row) continue;
    if (const auto first = TRY(items.load_if_whole(*row, call.task)))
      page.push_back(conversation_entry(part, *first));
  }
  return Json{{"conversations", std::move(page)},
              {"total", std::ssize(all)},
              {"next_offset", offset + limit < std::ssize(all) ? Json(offset + limit) : Json()}};
}

Result<Json> show_timeline(Call& call) {
  const bool by_conversation = call.request.flag("conversations");
  if (!by_conversation && (call.request.has("offset") || call.request.has("limit")))
    return fail(Errc::usage,
                "--offset and --limit page through conversations. Add --conversations, or choose "
                "days with --since and --until.");
  Json reply;
  TRY(call.session.read(call.task, [&](Mind& mind, bool /*is_fallback*/) -> Result<void> {
    const Transaction snapshot = TRY(mind.read());
    const Filter filter = TRY(filter_of(call, mind));
    reply = TRY(by_conversation ? conversations_reply(call, mind.store(), filter)
                                : days_reply(call, mind.store(), filter));
    return {};
  }));
  return reply;
}

}  // namespace

Operation timeline_operation() {
  return {.name = "timeline",
          .summary = "See how much was said when, and in which conversations",
          .details =
              "Counts messages, tool runs and documents by day in your time zone. Facts, "
              "procedures and pages count only if --kind names them.",
          .examples = {{"timeline", ""},
                       {"timeline --since \"last month\" --source chatgpt", ""},
                       {"timeline --conversations --since yesterday", "The latest first"}},
          .parameters =
              with_filters({{"conversations", Type::flag, "", "List conversations instead of days"},
                            {.name = "limit",
                             .type = Type::integer,
                             .placeholder = "N",
                             .about = "How many conversations at most; 30 unless given",
                             .least = 1,
                             .most = 1000},
                            {"offset", Type::integer, "N", "Pass over the first N conversations"},
                            kRestricted}),
          .outputs = {{"total", kNumber}},
          .permission = Permission::owner,
          .handler = show_timeline};
}

}  // namespace keepstone
