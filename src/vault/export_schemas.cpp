#include "vault/export_schemas.h"

#include "memory/item.h"
#include "vault/event_record.h"

namespace keepstone {
namespace {

constexpr std::string_view kEventSchema = R"json({
"$schema": "https://json-schema.org/draft/2020-12/schema",
"title": "A Keepstone event",
"description": "One line of a .jsonl file. In order of position, the lines of all files are the mind's log.",
"type": "object",
"required": ["id", "type", "recorded_at", "body", "refs", "position", "writer", "seq", "clock",
             "schema_version", "flags", "extensions", "origin", "commitment"],
"properties": {
  "id": {"$ref": "#/$defs/id"},
  "type": {"$ref": "#/$defs/text", "description": "Such as message, document, fact, procedure or erasure"},
  "recorded_at": {"$ref": "#/$defs/time"},
  "body": {"oneOf": [{"type": "null", "description": "Erased"}, {"$ref": "#/$defs/body"}]},
  "refs": {"type": "array", "items": {"type": "object", "required": ["type", "id"], "properties": {
    "type": {"oneOf": [{"$ref": "#/$defs/ref_type"}, {"type": "integer"}]}, "id": {"$ref": "#/$defs/id"}}}},
  "position": {"type": "integer", "minimum": 1},
  "writer": {"$ref": "#/$defs/32_bytes", "description": "The Ed25519 key of the device that wrote it"},
  "seq": {"type": "integer", "minimum": 0, "description": "Its place in its writer's RFC 6962 tree"},
  "clock": {"type": "integer", "minimum": 0, "description": "A Lamport clock"},
  "schema_version": {"type": "integer", "minimum": 0},
  "flags": {"type": "integer", "minimum": 0, "description": "Bit 0: a reader must understand this type"},
  "extensions": {"$ref": "#/$defs/fields"},
  "origin": {"$ref": "#/$defs/16_bytes", "description": "Shared by the versions of one item"},
  "commitment": {"$ref": "#/$defs/32_bytes", "description": "SHA-256 of the salt and the body's canonical bytes"},
  "checkpoint": {"$ref": "#/$defs/text", "description": "The C2SP checkpoint that its writer signed after it"},
  "follows": {"$ref": "#/$defs/id", "description": "On a branch that forked, its writer's event before it"},
  "withheld": {"const": true, "description": "Its body is null because only other devices hold it"},
  "standing": {"type": "object", "description": "What later events had made of an item when it was exported",
    "required": ["status", "valid_to", "privacy_class", "flagged"],
    "properties": {"status": {"$ref": "#/$defs/status"}, "valid_to": {"$ref": "#/$defs/time_if_any"},
                   "privacy_class": {"$ref": "#/$defs/privacy_class"}, "flagged": {"type": "boolean"}}}},
"$defs": {
  "body": {"type": "object",
    "required": ["content", "occurred_at", "actors", "agent_id", "source_ref", "project", "privacy_class",
                 "consent_policy_ids", "interpretation_status", "confidence", "salt"],
    "properties": {
      "content": {"$ref": "#/$defs/fields", "description": "By type. What was said is under text"},
      "occurred_at": {"$ref": "#/$defs/time_if_any"},
      "actors": {"$ref": "#/$defs/texts", "description": "The speaker first"},
      "agent_id": {"$ref": "#/$defs/text", "description": "Empty for the owner"},
      "source_ref": {"$ref": "#/$defs/text", "description": "The file that it came from"},
      "project": {"$ref": "#/$defs/text"},
      "privacy_class": {"$ref": "#/$defs/privacy_class", "description": "As it was first stored"},
      "consent_policy_ids": {"$ref": "#/$defs/texts"},
      "interpretation_status": {"$ref": "#/$defs/interpretation_status"},
      "confidence": {"type": "integer", "minimum": 0, "maximum": 1000, "description": "In thousandths"},
      "salt": {"$ref": "#/$defs/16_bytes"}}},
  "text": {"oneOf": [{"type": "string"}, {"type": "object", "description": "Bytes that are not UTF-8",
    "required": ["base64"], "properties": {"base64": {"type": "string", "contentEncoding": "base64"}}}]},
  "texts": {"type": "array", "items": {"$ref": "#/$defs/text"}},
  "fields": {"type": "object", "additionalProperties": {"$ref": "#/$defs/text"}},
  "id": {"type": "string", "pattern": "^[0-9A-HJKMNP-TV-Z]{26}$"},
  "time": {"type": "integer", "description": "Milliseconds since 1970 in UTC"},
  "time_if_any": {"oneOf": [{"type": "null"}, {"$ref": "#/$defs/time"}]},
  "16_bytes": {"type": "string", "pattern": "^[0-9a-f]{32}$"},
  "32_bytes": {"type": "string", "pattern": "^[0-9a-f]{64}$"}}})json";

constexpr std::string_view kManifestSchema = R"json({
"$schema": "https://json-schema.org/draft/2020-12/schema",
"title": "The manifest of a Keepstone export",
"type": "object",
"required": ["keepstone_export", "mind", "name", "made_at", "whole", "events", "signer", "files"],
"properties": {
  "keepstone_export": {"const": 1, "description": "The format"},
  "mind": {"type": "string", "pattern": "^[0-9A-HJKMNP-TV-Z]{26}$"},
  "name": {"type": "string"},
  "made_at": {"type": "integer", "description": "Milliseconds since 1970 in UTC"},
  "whole": {"type": "boolean", "description": "False if a filter chose the items"},
  "events": {"type": "integer", "minimum": 1},
  "last_leaf": {"type": "string", "description": "Of a whole export: the RFC 6962 hash of its newest event"},
  "was_encrypted": {"type": "boolean", "description": "Whether the mind is encrypted at rest. The export never is"},
  "signer": {"type": "string", "pattern": "^[0-9a-f]{64}$", "description": "The Ed25519 key that made manifest.sig"},
  "files": {"type": "array", "items": {"type": "object", "required": ["path", "bytes", "sha256"], "properties": {
    "path": {"type": "string"}, "bytes": {"type": "integer", "minimum": 1},
    "sha256": {"type": "string", "pattern": "^[0-9a-f]{64}$"}}}}}})json";

}  // namespace

Json event_schema() {
  Json schema = Json::parse(kEventSchema);
  Json& definitions = schema["$defs"];
  definitions["ref_type"]["enum"] = kRefTypeNames;
  definitions["privacy_class"]["enum"] = kPrivacyNames;
  definitions["interpretation_status"]["enum"] = kInterpretationNames;
  definitions["status"]["enum"] = kStatusNames;
  return schema;
}

Json export_manifest_schema() { return Json::parse(kManifestSchema); }

}  // namespace keepstone
