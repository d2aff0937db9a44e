#include "harvest/json_formats.h"

namespace keepstone {
namespace {

bool is_entity(const JsonValue& record) {
  return record["type"].string() == "entity" && record["name"].is_string();
}

bool is_relation(const JsonValue& record) {
  return record["type"].string() == "relation" && record["relationType"].is_string();
}

bool is_of_mcp_memory(const JsonValue& record) { return is_entity(record) || is_relation(record); }

/// The graph of the MCP reference memory server. A model wrote all of it, and none of it is dated.
class McpMemoryReader : public RecordReader {
 public:
  explicit McpMemoryReader(Reading& reading) : reading_(reading) {}

  Result<void> read(const JsonValue& line, std::string_view place) override {
    Record record;
    if (is_entity(line)) {
      const std::string name(line["name"].string());
      const std::string_view type = line["entityType"].string();
      record = document(name, type.empty() ? name : fmt("{} ({})", name, type));
      for (const JsonValue& observation : line["observations"].elements())
        record.text += "\n- " + observation.scalar_text();
      if (!reading_.file.location.empty())
        record.locator = fmt("{}#{}", reading_.file.location, name);
    } else if (is_relation(line)) {
      record = document("", fmt("{} {} {}", line["from"].string(), line["relationType"].string(),
                                line["to"].string()));
    } else {
      reading_.skip(place, "it is neither an entity nor a relation");
    }
    record.is_inferred = true;
    record.is_live = true;
    return reading_.add(std::move(record), place);
  }

 private:
  Reading& reading_;
};

}  // namespace

const JsonFormat kMcpMemory = {{"mcp-memory"}, is_of_mcp_memory, start_reader<McpMemoryReader>};

}  // namespace keepstone
