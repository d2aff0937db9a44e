#include "harvest/json_fields.h"

#include "base/text.h"

namespace keepstone {

std::optional<WrittenTime> machine_time(const JsonValue& value) {
  std::optional<WrittenTime> time = parse_time(value.scalar_text(), DateOrder::day_first);
  if (!time || time->wall_clock < kDay) return std::nullopt;
  time->offset = time->offset.value_or(0);
  return time;
}

JsonValue first_given(std::initializer_list<JsonValue> values) {
  for (const JsonValue& value : values) {
    if (!value.is_missing() && (!value.is_string() || !value.string().empty())) return value;
  }
  return {};
}

void append_part(std::string& text, std::string_view part) {
  if (trim(part).empty()) return;
  if (!text.empty()) text += "\n\n";
  text += part;
}

std::string text_of_blocks(const JsonValue& content) {
  std::string text = content.scalar_text();
  for (const JsonValue& block : content.elements()) {
    const std::string_view type = block["type"].string();
    append_part(text, block.string());
    if (type.empty() || type.ends_with("text") || type == "Text" || type == "voice_note")
      append_part(text, block["text"].string());
  }
  return text;
}

}  // namespace keepstone
