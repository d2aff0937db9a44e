#include "vault/event_record.h"

#include "base/text.h"
#include "log/branches.h"

namespace keepstone {
namespace {

template <std::size_t N>
std::string hex_of(const Bytes<N>& bytes) {
  return to_hex(bytes_of(bytes));
}

Json text_or_bytes(const std::string& value) {
  return is_utf8(value) ? Json(value) : Json{{"base64", to_base64(value)}};
}

Json list_json(const std::vector<std::string>& values) {
  Json list = Json::array();
  for (const std::string& value : values) list.push_back(text_or_bytes(value));
  return list;
}

Json fields_json(const Fields& fields) {
  Json object = Json::object();
  for (const auto& [name, value] : fields) object[name] = text_or_bytes(value);
  return object;
}

Json refs_json(const std::vector<Ref>& refs) {
  Json list = Json::array();
  for (const Ref& ref : refs) {
    const std::size_t number = std::to_underlying(ref.type);
    Json& entry = list.emplace_back();
    entry["type"] =
        number - 1 < kRefTypeNames.size() ? Json(kRefTypeNames[number - 1]) : Json(number);
    entry["id"] = ref.target.text();
  }
  return list;
}

Json body_json(const Body& body, const Salt& salt) {
  Json json;
  json["content"] = fields_json(body.content);
  json["occurred_at"] = body.occurred_at ? Json(*body.occurred_at) : Json();
  json["actors"] = list_json(body.actors);
  json["agent_id"] = text_or_bytes(body.agent_id);
  json["source_ref"] = text_or_bytes(body.source_ref);
  json["project"] = text_or_bytes(body.project);
  json["privacy_class"] = name_of(body.privacy);
  json["consent_policy_ids"] = list_json(body.consent_policy_ids);
  json["interpretation_status"] = kInterpretationNames.at(std::to_underlying(body.interpretation));
  json["confidence"] = body.confidence;
  json["salt"] = hex_of(salt);
  return json;
}

// These throw on what is malformed, and `parse_record` catches it.

std::string value_in(const Json& json) {
  return json.is_string() ? json.get<std::string>()
                          : from_base64(json.at("base64").get_ref<const std::string&>()).value();
}

template <std::size_t N>
Bytes<N> hex_in(const Json& json) {
  return from_hex(json.get_ref<const std::string&>()).and_then(to_fixed<N>).value();
}

Id id_in(const Json& json) { return Id::parse(json.get_ref<const std::string&>()).value(); }

std::size_t place_among(std::span<const std::string_view> names, const Json& name) {
  const auto found = std::ranges::find(names, name.get_ref<const std::string&>());
  if (found == names.end()) throw std::out_of_range("name");
  return static_cast<std::size_t>(found - names.begin());
}

Fields fields_in(const Json& object) {
  Fields fields;
  for (const auto& [name, value] : object.items()) fields[name] = value_in(value);
  return fields;
}

Envelope envelope_in(const Json& json) {
  Envelope envelope{.id = id_in(json.at("id")),
                    .writer = hex_in<32>(json.at("writer")),
                    .seq = json.at("seq"),
                    .clock = json.at("clock"),
                    .type = value_in(json.at("type")),
                    .recorded_at = json.at("recorded_at"),
                    .schema_version = json.at("schema_version"),
                    .flags = json.at("flags"),
                    .extensions = fields_in(json.at("extensions")),
                    .origin = hex_in<16>(json.at("origin")),
                    .commitment = hex_in<32>(json.at("commitment"))};
  for (const Json& ref : json.at("refs")) {
    const Json& type = ref.at("type");
    envelope.refs.push_back(
        {static_cast<RefType>(type.is_string() ? place_among(kRefTypeNames, type) + 1
                                               : type.get<std::size_t>()),
         id_in(ref.at("id"))});
  }
  return envelope;
}

Body body_in(const Json& json) {
  Body body{.agent_id = value_in(json.at("agent_id")),
            .source_ref = value_in(json.at("source_ref")),
            .project = value_in(json.at("project")),
            .privacy = static_cast<Privacy>(place_among(kPrivacyNames, json.at("privacy_class"))),
            .interpretation = static_cast<Interpretation>(
                place_among(kInterpretationNames, json.at("interpretation_status"))),
            .confidence = json.at("confidence"),
            .content = fields_in(json.at("content"))};
  if (const Json& time = json.at("occurred_at"); !time.is_null())
    body.occurred_at = time.get<Time>();
  for (const Json& actor : json.at("actors")) body.actors.push_back(value_in(actor));
  for (const Json& id : json.at("consent_policy_ids"))
    body.consent_policy_ids.push_back(value_in(id));
  return body;
}

}  // namespace

void EventRecord::erase_body() {
  event.body.reset();
  salt = {};
}

Result<EventRecord> read_record(Database& db, Position position) {
  EventRecord record{TRY(EventLog(db).read(position))};
  Rows row =
      TRY(db.query("SELECT hash, salt, (SELECT note FROM checkpoints WHERE writer = l.writer AND "
                   "size = seq + 1),"
                   " (SELECT forks_after FROM writers WHERE number = l.writer)"
                   " FROM leaves l JOIN bodies USING (position) WHERE position = ?",
                   {position}));
  if (!TRY(row.next()) || row.bytes(0) != bytes_of(leaf_hash(encode(record.event.envelope)))) {
    return fail(Errc::corrupt, "Event {} is damaged. Run `keepstone verify`.",
                record.event.envelope.id.text());
  }
  record.salt = to_fixed<16>(row.bytes(1)).value_or(Salt{});
  record.checkpoint = row.bytes(2);
  if (row.integer(3) != 0) record.follows = TRY(predecessor_of(db, position));
  record.is_withheld = !record.event.body && TRY(EventLog(db).is_withheld(position));
  return record;
}

Json to_json(const EventRecord& record) {
  const Envelope& envelope = record.event.envelope;
  Json json;
  json["id"] = envelope.id.text();
  json["type"] = text_or_bytes(envelope.type);
  json["recorded_at"] = envelope.recorded_at;
  json["body"] = record.event.body ? body_json(*record.event.body, record.salt) : Json();
  json["refs"] = refs_json(envelope.refs);
  json["position"] = record.event.position;
  json["writer"] = hex_of(envelope.writer);
  json["seq"] = envelope.seq;
  json["clock"] = envelope.clock;
  json["schema_version"] = envelope.schema_version;
  json["flags"] = envelope.flags;
  json["extensions"] = fields_json(envelope.extensions);
  json["origin"] = hex_of(envelope.origin);
  json["commitment"] = hex_of(envelope.commitment);
  if (!record.checkpoint.empty()) json["checkpoint"] = text_or_bytes(record.checkpoint);
  if (record.follows) json["follows"] = record.follows->text();
  if (record.is_withheld) json["withheld"] = true;
  return json;
}

std::optional<EventRecord> parse_record(std::string_view line) try {
  // Not `parse_json`, which mends text, and so would change its hash.
  const Json json = Json::parse(line);
  EventRecord record{{json.at("position"), envelope_in(json)}};
  if (json.contains("checkpoint")) record.checkpoint = value_in(json["checkpoint"]);
  if (json.contains("follows")) record.follows = id_in(json["follows"]);
  record.is_withheld = json.value("withheld", false);
  if (const Json& body = json.at("body"); !body.is_null()) {
    record.event.body = body_in(body);
    record.salt = hex_in<16>(body.at("salt"));
    if (commit_to(bytes_of(record.salt), encode(*record.event.body)) !=
        record.event.envelope.commitment)
      return std::nullopt;
  }
  return record;
} catch (const std::bad_alloc&) {
  throw;
} catch (const std::exception&) {
  return std::nullopt;
}

Result<UseCounts> read_uses(Database& db) {
  UseCounts uses;
  Rows rows = TRY(db.query("SELECT position, count FROM uses ORDER BY position"));
  while (TRY(rows.next())) uses.emplace_back(rows.integer(0), rows.integer(1));
  return uses;
}

}  // namespace keepstone
