#include "setup/json_edit.h"

#include <algorithm>

#include "setup/json_outline.h"

namespace keepstone {
namespace {

using Node = Outline::Node;

bool is_blank(std::string_view text, ByteRange range, std::string_view blanks = " \t\r\n") {
  return range.of(text).find_first_not_of(blanks) == std::string_view::npos;
}

ByteRange interior(const Node& container) {
  return {container.value.begin + 1, container.value.end - 1};
}

Result<Leaves> read_json(std::string_view text) { return TRY(outline_json(text)).leaves(); }

Result<std::string> set_in_json(std::string text, const KeyPath& path, std::string_view literal) {
  JsonText json = TRY(JsonText::parse(std::move(text)));
  TRY(json.set(path, literal));
  return json.text();
}

Result<std::string> remove_from_json(std::string text, const KeyPath& path) {
  JsonText json = TRY(JsonText::parse(std::move(text)));
  const std::vector<std::size_t> trail = TRY(json.outline().follow(json.text(), path));
  if (trail.size() > path.size()) TRY(json.remove(json.with_wrappers(trail.back())));
  return json.text();
}

}  // namespace

const SettingsFormat kJsonFormat = {"{}\n", read_json, set_in_json, remove_from_json};

Result<JsonText> JsonText::parse(std::string text) {
  JsonText json;
  json.text_ = std::move(text);
  TRY(json.parse_again());
  if (json.outline_.nodes.empty()) {
    insert_lines(json.text_, json.text_.size(), std::vector<std::string>{"{}"});
    TRY(json.parse_again());
  }
  return json;
}

Result<void> JsonText::set(const KeyPath& path, std::string_view json) {
  const std::vector<std::size_t> trail = TRY(outline_.follow(text_, path));
  if (trail.size() > path.size()) return replace(trail.back(), json);
  if (outline_[trail.back()].kind == Outline::Kind::null) TRY(replace(trail.back(), "{}"));
  std::string member = fmt("{}:{}", string_literal(path.back()), json);
  for (std::size_t depth = path.size() - 1; depth >= trail.size(); --depth) {
    member = fmt("{}:{{{}}}", string_literal(path[depth - 1]), member);
  }
  return append(trail.back(), member);
}

Result<void> JsonText::replace(std::size_t index, std::string_view json) {
  const Node& node = outline_[index];
  text_.replace(
      node.value.begin, node.value.end - node.value.begin,
      json == "{}" ? "{}" : laid_out(json, node.parent, indentation_at(text_, node.begin)));
  return parse_again();
}

Result<void> JsonText::append(std::size_t container, std::string_view json) {
  const Node& node = outline_[container];
  const Node* const last = node.children.empty() ? nullptr : &outline_[node.children.back()];
  const std::string outer = indentation_at(text_, node.begin);
  const bool follows_a_line = last != nullptr && start_of_line(text_, last->begin) > node.begin;
  const std::string inner =
      follows_a_line ? indentation_at(text_, last->begin) : outer + indentation_step();
  const bool is_spread = is_spread_over_lines(container);
  std::string added = is_spread ? line_ending(text_) + inner : "";
  added += laid_out(json, container, inner);
  if (last != nullptr && last->comma) added += ',';

  if (const ByteRange inside = interior(node); is_spread && is_blank(text_, inside)) {
    text_.replace(inside.begin, inside.end - inside.begin, added + line_ending(text_) + outer);
  } else {
    text_.insert(node.tail, added);
  }
  if (last != nullptr && !last->comma) text_.insert(last->value.end, ",");
  return parse_again();
}

std::size_t JsonText::with_wrappers(std::size_t index) const {
  for (; outline_[index].parent != 0; index = outline_[index].parent) {
    const Node& node = outline_[index];
    const ByteRange inside = interior(outline_[node.parent]);
    if (!is_blank(text_, {inside.begin, node.begin}) ||
        !is_blank(text_, {node.value.end, inside.end}, " \t\r\n,")) {
      break;
    }
  }
  return index;
}

Result<void> JsonText::remove(std::size_t index) {
  const Node& node = outline_[index];
  const std::size_t container = node.parent;
  const std::vector<std::size_t>& siblings = outline_[container].children;
  if (node.comma) text_.erase(*node.comma, 1);
  // Whatever follows on the line must not be drawn up into a comment.
  const bool keeps_line = node.follows_line_comment &&
                          !is_blank(text_, {node.value.end, end_of_line(text_, node.value.end)});
  const std::size_t begin = keeps_line ? node.begin : node.lead;
  text_.erase(begin, node.value.end - begin);
  if (!node.comma && siblings.size() > 1) {
    text_.erase(*outline_[siblings[siblings.size() - 2]].comma, 1);
  }
  TRY(parse_again());

  const ByteRange inside = interior(outline_[container]);
  if (!is_blank(text_, inside)) return {};
  text_.erase(inside.begin, inside.end - inside.begin);
  return parse_again();
}

bool JsonText::is_spread_over_lines(std::size_t container) const {
  // An empty container shows no layout of its own.
  if (container != 0 && interior(outline_[container]).of(text_).empty()) {
    container = outline_[container].parent;
  }
  const Node& node = outline_[container];
  return node.value.of(text_).contains('\n') || (container == 0 && node.children.empty());
}

std::string JsonText::indentation_step() const {
  for (const std::size_t child : outline_[0].children) {
    std::string step = indentation_at(text_, outline_[child].begin);
    if (!step.empty()) return step;
  }
  return "  ";
}

std::string JsonText::laid_out(std::string_view json, std::size_t container,
                               std::string indentation) const {
  const bool is_spread = is_spread_over_lines(container);
  const std::string step = indentation_step();
  const std::string ending = line_ending(text_);
  std::string out;
  bool in_string = false;
  for (std::size_t at = 0; at < json.size(); ++at) {
    const char c = json[at];
    if (c == '"') in_string = !in_string;
    if (in_string) {
      out += c;
      if (c == '\\') out += json[++at];
      continue;
    }
    if (is_spread && (c == '}' || c == ']')) {
      indentation.resize(indentation.size() - step.size());
      out += ending + indentation;
    }
    if (c != ' ') out += c;
    if (!is_spread) continue;
    if (c == ':') out += ' ';
    if (c == '{' || c == '[') indentation += step;
    if (c == '{' || c == '[' || c == ',') out += ending + indentation;
  }
  return out;
}

Result<void> JsonText::parse_again() {
  outline_ = TRY(outline_json(text_));
  return {};
}

}  // namespace keepstone
