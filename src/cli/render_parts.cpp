#include "cli/render_parts.h"

#include "base/text.h"
#include "cli/render_item.h"

namespace keepstone {

std::int64_t number_at(const Json& object, std::string_view key) {
  return object.value(key, std::int64_t{0});
}

std::string listed_words(const Json& words, std::string_view separator) {
  return join(words.get<std::vector<std::string>>(), separator);
}

std::string paragraph(std::string_view text, const Terminal& out, Tone tone) {
  return wrap(out.paint(text, tone), 0, out.width());
}

std::string indented(std::string_view text, const Terminal& out, Tone tone) {
  return text.empty() ? "" : wrap(out.paint(text, tone), 2, out.width());
}

std::string bullets(const Json& lines, const Terminal& out) {
  std::string text;
  for (const Json& line : lines) {
    text += wrap(out.paint(line.get_ref<const std::string&>()), 4, out.width()).replace(2, 1, "-");
  }
  return text;
}

std::string excerpts(const Json& items, const Terminal& out) {
  std::vector<std::string> blocks;
  for (const Json& item : items) blocks.push_back(render_excerpt(item, out));
  return join(blocks, "\n");
}

std::string row(std::string_view label, std::string_view value, const Terminal& out) {
  return value.empty()
             ? ""
             : fmt("{} {}\n", out.paint(fmt("{:<13}", label), Tone::faint), out.paint(value));
}

}  // namespace keepstone
