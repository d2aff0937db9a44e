#include "api/item_json.h"

#include <ranges>

#include "api/or_null.h"
#include "api/procedure_json.h"
#include "memory/annotation.h"
#include "memory/succession.h"

namespace keepstone {
namespace {

void add_imported_fields(const Item& item, Json& json) {
  json["role"] = or_null(item.body.field(field::kRole));
  json["speaker"] = or_null(speaker_of(item.body));
  json["title"] = or_null(item.title);
  for (const std::string_view name : {field::kConversation, field::kSourceId,
                                      field::kSourceConversation, field::kModel, field::kImport}) {
    json[name] = or_null(item.body.field(name));
  }
  json["source_ref"] = or_null(item.body.source_ref);
}

void add_document_fields(const Item& item, Json& json) {
  json["locator"] = or_null(item.body.field(field::kLocator));
  for (const std::string_view name : {field::kTags, field::kAliases, field::kLinks}) {
    Json& list = json[name] = Json::array();
    for (const auto line : std::views::split(item.body.field(name), '\n'))
      list.push_back(std::string_view(line));
  }
  json["written_by_model"] = item.body.interpretation == Interpretation::inferred;
  json["attachment_bytes"] = std::ssize(item.body.field(field::kData));
}

void add_fact_fields(const Item& item, Json& json) {
  json["frame"] = std::string(1, frame_of(item.envelope));
  json["importance"] = item.body.field(field::kImportance);
  json["confidence"] = static_cast<double>(item.body.confidence) / Body::kCertain;
  json["valid_from"] = or_null(item.body.occurred_at);
  json["valid_to"] = or_null(item.row.valid_to);
  json["confirmed"] = item.body.interpretation == Interpretation::user_confirmed;
  if (item.row.kind == Kind::procedure) {
    add_procedure_fields(item, json);
    return;
  }
  const Annotation annotation = annotation_of(item.body);
  json["speaker"] = or_null(speaker_of(item.body));
  json["topic"] = kTopicNames[std::to_underlying(annotation.topic)];
  Json& entities = json["entities"] = Json::array();
  for (const Mention& mention : annotation.mentions) entities.push_back(mention.name);
  json["contests"] = to_json(item.envelope.targets(RefType::contests));
  json["restates"] = to_json(item.envelope.targets(RefType::restates));
  json["links"] = to_json(item.envelope.targets(RefType::links));
  for (const std::string_view name : {field::kModel, field::kRun, field::kCited})
    json[name] = or_null(item.body.field(name));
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
  json["status"] = kStatusNames[std::to_underlying(item.row.status)];
  json["agent"] = or_null(item.body.agent_id);
  json["flagged"] = item.row.is_flagged;
  json["sources"] = to_json(item.envelope.targets(RefType::derived_from));
  json["supersedes"] = to_json(item.envelope.targets(RefType::supersedes));
  if (item.row.kind == Kind::procedure) json["trigger"] = or_null(item.body.field(field::kTrigger));
  if (item.row.kind == Kind::fact || item.row.kind == Kind::procedure) {
    add_fact_fields(item, json);
  } else {
    add_imported_fields(item, json);
  }
  if (item.row.kind == Kind::document) add_document_fields(item, json);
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
