#include <yaml.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/regex.h"
#include "harvest/readers/documents.h"

namespace keepstone {
namespace {

/// Each top-level key, in lower case, with its value or the values of its list.
using Properties = std::map<std::string, std::vector<std::string>, std::less<>>;

/// Nothing unless `yaml` is a valid mapping. Aliases are not expanded.
std::optional<Properties> parse_properties(std::string_view yaml) {
  constexpr int kDeepest = 64;
  yaml_parser_t parser;
  yaml_parser_initialize(&parser);
  yaml_parser_set_input_string(&parser, octets_of(yaml).data(), yaml.size());
  Properties properties;
  std::optional<std::string> key;
  int depth = 0;
  bool is_valid = true;
  for (bool has_ended = false; is_valid && !has_ended;) {
    yaml_event_t event;
    is_valid = yaml_parser_parse(&parser, &event) != 0 && depth < kDeepest;
    const yaml_event_type_t type = event.type;
    if (type == YAML_SCALAR_EVENT) {
      const std::string value = well_formed(
          {reinterpret_cast<const char*>(event.data.scalar.value), event.data.scalar.length});
      if (key && depth <= 2) properties[*key].push_back(value);
      if (depth == 1) key = key ? std::nullopt : std::optional(fold_case(value));
    }
    if (depth == 0 && (type == YAML_SCALAR_EVENT || type == YAML_SEQUENCE_START_EVENT))
      is_valid = false;
    if (type == YAML_MAPPING_START_EVENT || type == YAML_SEQUENCE_START_EVENT) ++depth;
    if (type == YAML_MAPPING_END_EVENT || type == YAML_SEQUENCE_END_EVENT) --depth;
    if (depth == 1 && (type == YAML_MAPPING_END_EVENT || type == YAML_SEQUENCE_END_EVENT ||
                       type == YAML_ALIAS_EVENT))
      key.reset();
    has_ended = type == YAML_STREAM_END_EVENT;
    yaml_event_delete(&event);
  }
  yaml_parser_delete(&parser);
  return is_valid && !properties.empty() ? std::optional(properties) : std::nullopt;
}

/// Moves valid front matter out of the note's text. What is not valid stays there, as text.
Properties take_front_matter(Record& note) {
  static const Regex kBlock(R"((?s)\A---[ \t]*\n.*?\n(?:---|\.\.\.)[ \t]*(?:\n|\z))");
  const auto block = kBlock.find(note.text);
  if (!block) return {};
  const std::string whole(block->of(note.text));
  const std::size_t begin = whole.find('\n') + 1;
  const std::string yaml = whole.substr(begin, whole.rfind('\n', whole.size() - 2) + 1 - begin);
  const auto properties = parse_properties(yaml);
  if (!properties) return {};
  // A note that is all properties keeps them as its text, or it would be lost.
  if (trim(std::string_view(note.text).substr(block->end)).empty()) return *properties;
  note.text.erase(0, block->end);
  note.details[std::string(field::kFrontMatter)] = yaml;
  note.details[std::string(field::kFirstLine)] =
      std::to_string(std::ranges::count(whole, '\n') + 1);
  return *properties;
}

/// The full path of an embedded file that lies where the link says, or else just its name, which
/// is all that Obsidian needs.
std::string asset_key(const Record& note, std::string_view target) {
  std::string name(target);
  for (std::size_t at = 0; (at = name.find("%20", at)) != std::string::npos;)
    name.replace(at, 3, " ");
  const Path beside = (Path(note.locator).parent_path() / name).lexically_normal();
  return beside.is_absolute() && size_on_disk(beside) > 0 ? beside.string()
                                                          : beside.filename().string();
}

/// The notes that [[links]] name go in a field, and the files that are embedded become assets.
void note_links(Record& note) {
  static const Regex kLinkOrCode(
      R"((?sm)````.*?(?:````|\z)|```.*?(?:```|\z)|^ {0,3}~~~.*?(?:^ {0,3}~~~|\z)|)"
      R"(``[^\n]+?``|`[^`\n]*`|!?\[\[[^\[\]\n]+\]\]|!\[[^\]\n]*\]\([^)\s]+\))");
  std::set<std::string> links;
  for (const ByteRange& range : kLinkOrCode.find_all(note.text)) {
    const std::string_view found = range.of(note.text);
    if (!found.starts_with('[') && !found.starts_with('!')) continue;
    const bool is_wiki_link = found.ends_with(']');
    std::string_view target =
        found.substr(is_wiki_link ? found.find("[[") + 2 : found.find("](") + 2);
    // In a table, a label's bar is escaped.
    target = trim(target.substr(0, target.find_first_of(is_wiki_link ? "]|#\\" : ")#")));
    if (is_wiki_link && !target.empty()) links.emplace(target);
    if (found.starts_with('!') && !target.contains("://"))
      note.assets.push_back(asset_key(note, target));
  }
  note.details[std::string(field::kLinks)] = join(links, "\n");
}

}  // namespace

Result<void> read_markdown(Stream& text, Reading& reading) {
  static const Regex kDailyNote(R"(\d{4}[-_.]\d\d[-_.]\d\d)");
  reading.format = {"markdown"};
  Record note = document_of_file(reading.file, TRY(read_whole_text(text)));
  Properties properties = take_front_matter(note);
  note_links(note);

  std::string name = Path(reading.file.name).stem().string();
  std::ranges::replace(name, '_', '-');
  const std::string_view day = kDailyNote.find(name).value_or(ByteRange{}).of(name);
  if (const auto date = parse_unambiguous_time(day)) {
    note.time = date;
    // Two days with the same words are two notes.
    note.identity = day;
  }
  for (const char* key : {"created", "date"}) {
    const std::string written = join(properties[key], " ");
    if (const auto date = parse_unambiguous_time(written)) {
      note.time = date;
    } else if (!written.empty() && !written.contains("{{") && !written.contains("<%")) {
      reading.warn(
          "the front matter",
          "its date cannot be read, or could be day or month first; write it like 2026-03-04");
    }
  }
  if (const std::string title = join(properties["title"], " "); !title.empty())
    note.details[std::string(field::kTitle)] = title;
  note.details[std::string(field::kTags)] = join(properties["tags"], "\n");
  note.details[std::string(field::kAliases)] = join(properties["aliases"], "\n");
  return reading.add(std::move(note), "line 1");
}

}  // namespace keepstone
