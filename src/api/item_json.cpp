#include "api/item_json.h"

namespace keepstone {
namespace {

Json or_null(std::string_view text) { return text.empty() ? Json() : Json(text); }

Json or_null(std::optional<Time> time) { return time ? Json(format_time(*time)) : Json(); }

void add_message_fields(const Item& item, Json& json) {
  json["role"] = or_null(item.body.field(field::kRole));
  json["speaker"] = or_null(speaker_of(item.body));
  json["title"] = or_null(item.title);
  for (const std::string_view name : {field::kConversation, field::kSourceId,
                                      field::kSourceConversation, field::kModel, field::kImport}) {
    json[name] = or_null(item.body.field(name));
  }
  json["source_ref"] = or_null(item.body.source_ref);
}

void add_fact_fields(const Item& item, Json& json) {
  const std::vector<Id> replaced = item.envelope.targets(RefType::supersedes);
  json["status"] = kStatusNames[std::to_underlying(item.row.status)];
  json["frame"] = replaced.empty() ? "I" : "P";
  json["importance"] = item.body.field(field::kImportance);
  json["confidence"] = static_cast<double>(item.body.confidence) / Body::kCertain;
  json["valid_from"] = or_null(item.body.occurred_at);
  json["valid_to"] = or_null(item.row.valid_to);
  json["sources"] = to_json(item.envelope.targets(RefType::derived_from));
  json["supersedes"] = to_json(replaced);
}

}  // namespace

Json to_json(const Item& item) {
  Json json = Json::object();
  json["id"] = item.id().text();
  json["kind"] = name_of(item.row.kind);
  json["text"] = item.text();
  json["occurred_at"] = or_null(item.body.occurred_at);
  json["recorded_at"] = format_time(item.envelope.recorded_at);
  json["source"] = or_null(item.body.field(field::kSource));
  json["project"] = or_null(item.body.project);
  json["privacy"] = name_of(item.body.privacy);
  if (item.row.kind == Kind::fact) {
    add_fact_fields(item, json);
  } else {
    add_message_fields(item, json);
  }
  return json;
}

Json to_json(std::span<const Item> items) {
  Json list = Json::array();
  for (const Item& item : items) list.push_back(to_json(item));
  return list;
}

Json to_json(std::span<const Id> ids) {
  Json list = Json::array();
  for (const Id& id : ids) list.push_back(id.text());
  return list;
}

}  // namespace keepstone
