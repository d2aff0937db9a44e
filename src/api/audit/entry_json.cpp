#include "api/audit/entry_json.h"

#include <ranges>

#include "api/item_json.h"
#include "api/journal_json.h"
#include "api/or_null.h"

namespace keepstone {
namespace {

Json words_in(std::string_view text) {
  return std::ranges::to<std::vector<std::string>>(std::views::split(text, ' '));
}

Json details_json(const AccessDetails& details) {
  Json json = Json::object();
  for (const auto& [key, value] : details) {
    if (key == "options" || key == "pseudonyms") {
      json[key] = words_in(value);
    } else if (key == "cost") {
      json[key] = parse_number(value).value_or(0);
    } else if (const auto count = parse_integer(value)) {
      json[key] = *count;
    } else {
      json[key] = value;
    }
  }
  return json;
}

}  // namespace

Json to_json(const AuditEntry& entry) {
  const Access& access = entry.access;
  return {{"number", entry.number},
          {"at", format_time(access.at)},
          {"who", access.who.empty() ? kOwnersLabel : access.who},
          {"pseudonym", or_null(entry.pseudonym)},
          {"transport", access.transport},
          {"operation", access.operation},
          {"action", or_null(access.action)},
          {"about", or_null(access.about)},
          {"effect", effect_of(access)},
          {"decision", or_null(decision_of(access))},
          {"minds", words_in(access.minds)},
          {"outcome", access.outcome},
          {"ids", to_json(access.ids)},
          {"details", details_json(access.details)}};
}

Json to_json(const CallRecord& record, std::string_view mind, Scope scope) {
  const ModelCall& call = record.call;
  const bool is_readable = scope.allows(record.privacy);
  return {{"id", record.id.text()},
          {"kind", kModelCallEvent},
          {"at", format_time(call.at)},
          {"mind", mind},
          {"run", record.run},
          {"model", call.model},
          {"provider", or_null(call.provider)},
          {"purpose", call.purpose},
          {"template", call.template_hash},
          {"outcome", call.outcome},
          {"milliseconds", call.duration},
          {"spent", to_json(call.spent)},
          {"privacy", name_of(record.privacy)},
          {"sources", to_json(record.sources)},
          {"results", to_json(record.results)},
          {"input", is_readable ? Json(call.input) : Json()},
          {"output", is_readable ? Json(call.output) : Json()}};
}

Json to_json(const InventoriedModel& model) {
  return {{"name", model.name},
          {"jobs", model.jobs},
          {"provider", or_null(model.provider)},
          {"revision", or_null(model.revision)},
          {"calls", model.calls},
          {"refused", model.refused},
          {"spent", to_json(model.spent)},
          {"last_called", model.calls == 0 ? Json() : Json(format_time(model.last_called))}};
}

Json to_json(const std::vector<Article>& articles) {
  Json points = Json::array();
  for (const Article& article : articles) {
    for (const ArticlePoint& point : article.points) {
      points.push_back({{"law", article.law},
                        {"article", article.number},
                        {"point", point.topic},
                        {"status", kShowingNames[std::to_underlying(point.showing)]},
                        {"text", point.text}});
    }
  }
  return points;
}

}  // namespace keepstone
