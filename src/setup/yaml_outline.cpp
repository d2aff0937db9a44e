#include "setup/yaml_outline.h"

#include <yaml.h>

#include <memory>

namespace keepstone {
namespace {

using Kind = Outline::Kind;

/// Turns libyaml's lines and columns, which count characters, into bytes.
class Positions {
 public:
  explicit Positions(std::string_view text) : size_(text.size()) {
    for (std::size_t at = content_start(text); at < text.size();) {
      characters_.push_back(at);
      const char32_t c = next_character(text, at);
      if (c == '\n' || (c == '\r' && !text.substr(at).starts_with('\n')) || c == 0x85 ||
          c == 0x2028 || c == 0x2029) {
        lines_.push_back(characters_.size());
      }
    }
  }

  [[nodiscard]] std::size_t of(const yaml_mark_t& mark) const {
    if (mark.line >= lines_.size()) return size_;
    const std::size_t character = lines_[mark.line] + mark.column;
    return character < characters_.size() ? characters_[character] : size_;
  }

 private:
  std::size_t size_;
  std::vector<std::size_t> characters_;
  std::vector<std::size_t> lines_ = {0};
};

/// Fills in what the event says of the value that it starts.
void describe(const yaml_event_t& event, std::string_view text, Outline::Node& node) {
  if (event.type == YAML_MAPPING_START_EVENT) {
    node.kind = Kind::mapping;
    node.is_flow = event.data.mapping_start.style == YAML_FLOW_MAPPING_STYLE;
    node.has_anchor = event.data.mapping_start.anchor != nullptr;
  } else if (event.type == YAML_SEQUENCE_START_EVENT) {
    node.kind = Kind::list;
    node.is_flow = event.data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE;
    node.has_anchor = event.data.sequence_start.anchor != nullptr;
  } else if (event.type == YAML_ALIAS_EVENT) {
    node.scalar = node.value.of(text);
  } else {
    const auto& scalar = event.data.scalar;
    node.scalar.assign(reinterpret_cast<const char*>(scalar.value), scalar.length);
    const bool is_null = scalar.style == YAML_PLAIN_SCALAR_STYLE &&
                         (node.scalar.empty() || node.scalar == "~" || node.scalar == "null" ||
                          node.scalar == "Null" || node.scalar == "NULL");
    node.kind = is_null ? Kind::null : Kind::string;
    node.has_anchor = scalar.anchor != nullptr;
    node.ends_in_block_scalar =
        scalar.style == YAML_LITERAL_SCALAR_STYLE || scalar.style == YAML_FOLDED_SCALAR_STYLE;
    if (node.ends_in_block_scalar) {
      node.value.end = text.find_last_not_of(" \r\n", node.value.end - 1) + 1;
    }
  }
}

void close_container(Outline& outline, std::size_t index, std::size_t end) {
  Outline::Node& node = outline.nodes[index];
  node.value.end = end;
  if (node.is_flow || node.children.empty()) return;
  // libyaml ends a block only where the next key starts, past any comments.
  const Outline::Node& last = outline[node.children.back()];
  node.value.end = last.value.end;
  node.ends_in_block_scalar = last.ends_in_block_scalar;
}

}  // namespace

Result<Outline> outline_yaml(std::string_view text) {
  constexpr std::string_view kInvalid = "this is not valid YAML. Mend the line and try again.";
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    return refuse_at(text, 0, "the file is in UTF-16. Save it as UTF-8 and try again.");
  }
  const Positions positions(text);
  const std::string content(text.substr(content_start(text)));
  yaml_parser_t parser;
  invariant(yaml_parser_initialize(&parser) != 0);
  const std::unique_ptr<yaml_parser_t, void (*)(yaml_parser_t*)> parser_owner(&parser,
                                                                              yaml_parser_delete);
  yaml_parser_set_input_string(&parser, reinterpret_cast<const unsigned char*>(content.data()),
                               content.size());
  Outline outline;
  std::vector<std::size_t> open;
  std::optional<Outline::Node> key;
  while (true) {
    yaml_event_t event;
    if (yaml_parser_parse(&parser, &event) == 0) {
      const bool is_bad_byte = parser.error == YAML_READER_ERROR;
      return refuse_at(
          text, is_bad_byte ? parser.problem_offset : positions.of(parser.problem_mark), kInvalid);
    }
    const std::unique_ptr<yaml_event_t, void (*)(yaml_event_t*)> owner(&event, yaml_event_delete);
    const ByteRange range{positions.of(event.start_mark), positions.of(event.end_mark)};
    switch (event.type) {
      case YAML_STREAM_END_EVENT: return outline;
      case YAML_STREAM_START_EVENT:
      case YAML_DOCUMENT_END_EVENT: continue;
      case YAML_DOCUMENT_START_EVENT:
        if (outline.nodes.empty()) continue;
        return refuse_at(text, range.begin, "a second document starts. Remove it and try again.");
      case YAML_MAPPING_END_EVENT:
      case YAML_SEQUENCE_END_EVENT:
        close_container(outline, open.back(), range.end);
        open.pop_back();
        continue;
      default: break;
    }
    Outline::Node node{.begin = range.begin, .value = range};
    describe(event, text, node);
    const bool opens = node.kind == Kind::mapping || node.kind == Kind::list;
    if (!key && !open.empty() && outline[open.back()].kind == Kind::mapping) {
      if (opens) {
        return refuse_at(text, range.begin, "this key is not a name. Quote it and try again.");
      }
      key = std::move(node);
      continue;
    }
    if (key) {
      node.key = key->scalar;
      node.begin = key->begin;
      node.key_end = key->value.end;
      key.reset();
    }
    if (open.size() == Outline::kDeepest) return refuse_at(text, range.begin, kInvalid);
    const std::size_t index = outline.add(std::move(node), open);
    if (opens) open.push_back(index);
  }
}

}  // namespace keepstone
