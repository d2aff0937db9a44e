#include <algorithm>

#include "setup/settings_text.h"
#include "setup/yaml_outline.h"

namespace keepstone {
namespace {

using Node = Outline::Node;

std::size_t column_of(std::string_view text, const Node& node) {
  return node.begin - start_of_line(text, node.begin);
}

std::size_t indentation_step(std::string_view text, const Outline& outline) {
  for (const Node& node : outline.nodes) {
    if (node.key.empty() || node.kind != Outline::Kind::mapping || node.is_flow ||
        outline[node.parent].kind != Outline::Kind::mapping) {
      continue;
    }
    const std::size_t inner = column_of(text, outline[node.children.front()]);
    if (inner > column_of(text, node)) return inner - column_of(text, node);
  }
  return 2;
}

/// Past the comments from line `at` on that start at `column` or further in. They belong to what
/// comes before them.
std::size_t past_comments(std::string_view text, std::size_t at, std::size_t column) {
  for (std::size_t line = at; line < text.size(); line = next_line(text, line)) {
    const std::string_view content = trim(text.substr(line, end_of_line(text, line) - line));
    if (content.empty()) continue;
    if (!content.starts_with('#') || indentation_at(text, line).size() < column) break;
    at = next_line(text, line);
  }
  return at;
}

/// Follows `path` through containers that lines can be added to and taken from.
Result<std::vector<std::size_t>> follow_blocks(std::string_view text, const Outline& outline,
                                               const KeyPath& path) {
  std::vector<std::size_t> trail = TRY(outline.follow(text, path));
  const bool is_there = trail.size() > path.size();
  for (const std::size_t index : std::span(trail).first(trail.size() - (is_there ? 1 : 0))) {
    const Node& node = outline[index];
    if (node.is_flow && !node.children.empty()) {
      return refuse_at(text, node.begin,
                       "settings in braces cannot be edited safely. Write them one to a line and "
                       "try again.");
    }
  }
  // An edit would also change, or break, whatever refers to an anchor in or around it.
  const Node& last = outline[trail.back()];
  for (std::size_t index = 0; index < outline.nodes.size(); ++index) {
    const Node& node = outline[index];
    const bool is_inside = is_there && node.begin >= last.begin && node.begin < last.value.end;
    const bool is_around = std::ranges::contains(trail, index);
    // A new key would hide one of the same name that a merge brings in.
    const bool may_be_hidden =
        !is_there && node.key == "<<" && node.parent == trail.back() &&
        std::ranges::contains(outline.nodes, path[trail.size() - 1], &Node::key);
    if ((node.has_anchor && (is_inside || is_around)) || may_be_hidden) {
      return refuse_at(text, node.begin,
                       "settings shared through an anchor cannot be edited safely. Write them out "
                       "in full and try again.");
    }
  }
  return trail;
}

std::vector<std::string> lines_for(std::span<const std::string> keys, std::string_view literal,
                                   std::size_t column, std::size_t step) {
  std::vector<std::string> lines;
  for (const std::string& key : keys) {
    lines.push_back(fmt("{}{}:", std::string(column, ' '), key));
    column += step;
  }
  lines.back() += fmt(" {}", literal);
  return lines;
}

Result<Leaves> read_yaml(std::string_view text) { return TRY(outline_yaml(text)).leaves(); }

Result<std::string> set_in_yaml(std::string text, const KeyPath& path, std::string_view literal) {
  const Outline outline = TRY(outline_yaml(text));
  const std::size_t step = indentation_step(text, outline);
  if (outline.nodes.empty()) {
    insert_lines(text, text.size(), lines_for(path, literal, 0, step));
    return text;
  }
  const std::vector<std::size_t> trail = TRY(follow_blocks(text, outline, path));
  const Node& node = outline[trail.back()];
  if (trail.size() > path.size()) {
    return text.replace(node.key_end, node.value.end - node.key_end, fmt(": {}", literal));
  }
  const auto missing = std::span(path).subspan(trail.size() - 1);
  const bool is_root = trail.size() == 1;
  if (node.children.empty()) {
    // `null` or `{}` gives way to a block.
    const std::size_t at = is_root ? text.size() : next_line(text, node.value.end);
    const std::size_t column = is_root ? 0 : column_of(text, node) + step;
    insert_lines(text, at, lines_for(missing, literal, column, step));
    if (node.value.begin == node.value.end) return text;
    std::size_t begin = node.value.begin;
    while (begin > 0 && text[begin - 1] == ' ') --begin;
    return text.erase(begin, node.value.end - begin);
  }
  const Node& last = outline[node.children.back()];
  const std::size_t column = column_of(text, last);
  // A line added after a block scalar can change how many line breaks that scalar ends in.
  const std::size_t at =
      last.ends_in_block_scalar
          ? start_of_line(text, last.begin)
          : past_comments(text, next_line(text, last.value.end), is_root ? 0 : column + 1);
  insert_lines(text, at, lines_for(missing, literal, column, step));
  return text;
}

Result<std::string> remove_from_yaml(std::string text, const KeyPath& path) {
  const Outline outline = TRY(outline_yaml(text));
  const std::vector<std::size_t> trail = TRY(follow_blocks(text, outline, path));
  if (trail.size() <= path.size()) return text;
  const Node* node = &outline[trail.back()];
  const std::size_t end = next_line(text, node->value.end);
  for (; node->parent != 0; node = &outline[node->parent]) {
    const Node& parent = outline[node->parent];
    const bool has_comments = ByteRange{parent.key_end, node->begin}.of(text).contains('#') ||
                              past_comments(text, end, column_of(text, parent) + 1) != end;
    if (parent.children.size() > 1 || has_comments) break;
  }
  erase_lines(text, start_of_line(text, node->begin), end);
  return text;
}

}  // namespace

const SettingsFormat kYamlFormat = {"", read_yaml, set_in_yaml, remove_from_yaml};

}  // namespace keepstone
