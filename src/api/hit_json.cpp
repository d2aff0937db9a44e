#include "api/hit_json.h"

#include <algorithm>
#include <cmath>

#include "api/item_json.h"
#include "memory/location.h"

namespace keepstone {
namespace {

Json to_json(ByteRange range) { return Json::array({range.begin, range.end}); }

/// A float's last digits are noise once it is printed as a double.
double rounded(float value) { return std::round(static_cast<double>(value) * 1e4) / 1e4; }

std::string date_of(Day day) { return format_time(day * kDay).substr(0, 10); }

Json in_brief(const std::vector<Item>& facts) {
  Json list = Json::array();
  for (const Item& fact : facts) {
    const std::optional<Time> since = fact.body.occurred_at;
    list.push_back({{"id", fact.id().text()},
                    {"kind", name_of(fact.row.kind)},
                    {"text", fact.text()},
                    {"occurred_at", since ? Json(format_time(*since)) : Json()}});
  }
  return list;
}

}  // namespace

void add_remarks(const Remarks& remarks, Json& json) {
  json["outdated"] = !remarks.outdated.empty();
  json["replaced_by"] = in_brief(remarks.replaced_by);
  json["rivals"] = in_brief(remarks.rivals);
}

Json to_json(const Hit& hit) {
  Json json = to_json(hit.item);
  json["mind"] = hit.item.mind;
  json["score"] = rounded(hit.score);
  json["passage"] = to_json(hit.passage);
  if (hit.item.row.kind == Kind::document) {
    const Location place =
        locate(hit.item.body, (hit.matches.empty() ? hit.passage : hit.matches.front()).begin);
    json["location"] = {{"line", place.line ? Json(*place.line) : Json()},
                        {"page", place.page ? Json(*place.page) : Json()},
                        {"heading", place.heading.empty() ? Json() : Json(place.heading)}};
  }
  Json& matches = json["matches"] = Json::array();
  for (const ByteRange& match : hit.matches) matches.push_back(to_json(match));
  json["via"] = nullptr;
  if (const auto& via = hit.remarks.via) {
    json["via"] = {{"step", Via::kStepNames[std::to_underlying(via->step)]},
                   {"name", via->name},
                   {"from", via->from ? Json(via->from->text()) : Json()}};
  }
  json["facts"] = in_brief(hit.remarks.stands_for);
  add_remarks(hit.remarks, json);
  return json;
}

Json explanation(const Hit& hit, const Signals& weights) {
  std::vector<Signal> counted;
  for (std::size_t i = 0; i < kSignalCount; ++i) {
    if (hit.signals.values[i] != 0) counted.push_back(static_cast<Signal>(i));
  }
  std::ranges::stable_sort(counted, std::greater(), [&](Signal signal) {
    return std::abs(hit.signals[signal] * weights[signal]);
  });
  Json signals = Json::array();
  for (const Signal signal : counted) {
    signals.push_back({{"name", name_of(signal)},
                       {"value", rounded(hit.signals[signal])},
                       {"weight", rounded(weights[signal])}});
  }
  const std::optional<float> similarity = hit.closeness.similarity;
  return {{"signals", std::move(signals)},
          {"similarity", similarity ? Json(rounded(*similarity)) : Json()},
          {"coverage", rounded(hit.closeness.coverage)},
          {"coverage_around", rounded(hit.closeness.coverage_around)}};
}

Json explanation(const Query& query) {
  Json dates = Json::array();
  for (const Period& period : query.periods) {
    dates.push_back({{"words", period.words.of(query.text)},
                     {"first", date_of(period.first)},
                     {"last", date_of(period.last)},
                     {"any_year", period.is_any_year}});
  }
  Json speakers = Json::array();
  for (const Query::Speaker& speaker : query.speakers) speakers.push_back(speaker.name);
  if (speakers.empty() && query.about != Role::other)
    speakers.push_back(query.about == Role::user ? "user" : "assistant");
  return {{"dates", std::move(dates)}, {"speakers", std::move(speakers)}};
}

}  // namespace keepstone
