#include "http/openapi.h"

#include "api/operation.h"
#include "api/schema.h"
#include "base/text.h"
#include "http/file_upload.h"
#include "http/live_answer.h"

namespace keepstone {
namespace {

Json of_type(std::string_view type) { return {{"type", type}}; }

Json notices_schema() { return {{"type", "array"}, {"items", of_type("string")}}; }

Json object_schema(Json properties, const std::vector<std::string_view>& required) {
  Json schema = {{"type", "object"}, {"properties", std::move(properties)}};
  if (!required.empty()) schema["required"] = required;
  return schema;
}

Json content_of(Json schema) {
  Json content;
  content["application/json"]["schema"] = std::move(schema);
  return content;
}

Json input_schema(const Operation& operation) {
  Json properties = Json::object();
  std::vector<std::string_view> required;
  for (const Parameter& parameter : operation.parameters) {
    if (parameter.is_local_only) continue;
    Json& schema = properties[std::string(parameter.name)] = schema_of(parameter);
    schema["description"] = parameter.about;
    if (parameter.is_required) required.push_back(parameter.name);
  }
  if (operation.target != Target::none && !properties.contains("mind")) {
    properties["mind"] = {{"type", "string"},
                          {"description", "The mind to use, in place of the token's first"}};
  }
  Json schema = object_schema(std::move(properties), required);
  schema["additionalProperties"] = false;
  return schema;
}

Json output_schema(const Operation& operation) {
  Json properties = Json::object();
  std::vector<std::string_view> required;
  for (const Output& output : operation.outputs) {
    properties[std::string(output.name)] = of_type(schema_type(output.type));
    required.push_back(output.name);
  }
  properties["notices"] = notices_schema();
  required.emplace_back("notices");
  return object_schema(std::move(properties), required);
}

void describe_events(Json& response) {
  Json events = of_type("string");
  events["description"] =
      "Sent if the Accept header asks for it. Each `text` event has the next piece of the answer, "
      "as a JSON string. The last event is `done`, with the JSON reply, or `error`, with the JSON "
      "of a failure. Closing the connection stops the answer.";
  response["content"][std::string(kEventStream)]["schema"] = std::move(events);
  response["headers"][std::string(kWorkHeader)] = {
      {"description", "With events: the id by which POST /work/stop stops the answer"},
      {"schema", of_type("integer")}};
}

Json described(const Operation& operation) {
  Json entry = {{"operationId", operation.name}, {"summary", operation.summary}};
  if (!operation.details.empty()) entry["description"] = operation.details;
  entry["x-scope"] = operation.permission == Permission::owner
                         ? "owner"
                         : kPermissionNames.at(std::to_underlying(operation.permission));
  Json input = input_schema(operation);
  entry["requestBody"]["required"] = input.contains("required");
  entry["requestBody"]["content"] = content_of(std::move(input));
  entry["responses"]["200"] = {{"description", "The reply"},
                               {"content", content_of(output_schema(operation))}};
  if (operation.name == "chat") describe_events(entry["responses"]["200"]);
  entry["responses"]["default"]["$ref"] = "#/components/responses/Error";
  return entry;
}

Json described_file_upload() {
  const Operation& upload = *find_operation("upload");
  Json options = input_schema(upload);
  options["properties"].erase("text");
  options["properties"].erase("base64");
  Json entry = described(upload);
  entry["operationId"] = "upload_file";
  entry["summary"] = "Import a file that is sent as the body";
  entry["description"] = fmt("As upload, for a file of up to {}.", format_size(kLargestSentFile));
  entry["parameters"][0] = {{"name", kOptionsHeader},
                            {"in", "header"},
                            {"required", true},
                            {"description", "The other keys of upload, as percent-encoded JSON"},
                            {"content", content_of(std::move(options))}};
  entry["requestBody"]["content"] = {{"application/octet-stream", Json::object()}};
  return entry;
}

Json error_response() {
  const Json error = object_schema({{"code", of_type("string")}, {"message", of_type("string")}},
                                   {"code", "message"});
  return {{"description", "A failure, with its cause and the next step"},
          {"content", content_of(object_schema({{"error", error}, {"notices", notices_schema()}},
                                               {"error", "notices"}))}};
}

}  // namespace

Json openapi_document() {
  Json document = {{"openapi", "3.1.0"}};
  document["info"] = {{"title", "Keepstone"}, {"version", KEEPSTONE_VERSION}};
  document["security"][0]["token"] = Json::array();
  for (const Operation& operation : operations()) {
    if (operation.is_local_only) continue;
    document["paths"][fmt("/v1/{}", operation.name)]["post"] = described(operation);
  }
  document["paths"][std::string(kFileRoute)]["post"] = described_file_upload();
  document["components"]["securitySchemes"]["token"] = {
      {"type", "http"}, {"scheme", "bearer"}, {"description", "From `keepstone token create`"}};
  document["components"]["responses"]["Error"] = error_response();
  return document;
}

}  // namespace keepstone
