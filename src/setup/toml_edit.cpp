#include <toml++/toml.h>

#include <algorithm>
#include <ranges>
#include <sstream>

#include "base/text.h"
#include "setup/settings_text.h"

namespace keepstone {
namespace {

/// A table's header, or a key with its value.
struct Statement {
  bool is_header = false;
  /// From the root.
  KeyPath path;
  /// How many keys of `path` come from the header.
  std::size_t header_depth = 0;
  ByteRange lines;
  ByteRange value;
};

Result<toml::table> parse(std::string_view text) {
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& fault) {
    // The parser's own description quotes the text.
    return fail(Errc::invalid_settings,
                "line {}: this is not valid TOML. Mend the line and try again.",
                fault.source().begin.line);
  }
}

Result<Leaves> read_toml(std::string_view text) {
  const toml::table root = TRY(parse(text));
  Leaves leaves;
  std::vector<std::pair<KeyPath, const toml::node*>> waiting = {{{}, &root}};
  while (!waiting.empty()) {
    const auto [path, node] = std::move(waiting.back());
    waiting.pop_back();
    if (const toml::table* table = node->as_table()) {
      for (const auto& [key, child] : *table) {
        waiting.emplace_back(path_to(path, std::string(key.str())), &child);
      }
      if (table->empty() && !path.empty()) leaves[path] = "{}";
    } else if (const toml::array* array = node->as_array(); array != nullptr && !array->empty()) {
      for (std::size_t i = 0; i < array->size(); ++i) {
        waiting.emplace_back(path_to(path, item_key(i)), array->get(i));
      }
    } else if (const auto* string = node->as_string()) {
      leaves[path] = string_literal(string->get());
    } else {
      std::ostringstream spelled;
      spelled << toml::toml_formatter(*node);
      leaves[path] = spelled.str();
    }
  }
  return leaves;
}

/// The keys of a statement that stands alone, however they are quoted and dotted.
Result<KeyPath> keys_of(std::string_view statement) {
  const toml::table root = TRY(parse(statement));
  KeyPath keys;
  for (const toml::table* table = &root; table != nullptr && !table->empty();) {
    const auto only = table->begin();
    keys.emplace_back(only->first.str());
    table = only->second.as_table();
  }
  return keys;
}

std::size_t string_end(std::string_view text, std::size_t at) {
  const char quote = text[at];
  const std::string triple(3, quote);
  const bool is_long = text.substr(at).starts_with(triple);
  const std::string closing = is_long ? triple : std::string(1, quote);
  for (at += closing.size(); at < text.size() && !text.substr(at).starts_with(closing); ++at) {
    if (quote == '"' && text[at] == '\\') ++at;
  }
  // A long string may end in quotes of its own.
  return std::min(is_long ? text.find_first_not_of(quote, at) : at + 1, text.size());
}

/// toml++ checks the text, but does not say which lines each table is spread over.
Result<std::vector<Statement>> statements_of(std::string_view text) {
  if (const auto parsed = parse(text); !parsed) return std::unexpected(parsed.error());
  std::vector<Statement> statements;
  KeyPath header;
  for (std::size_t at = content_start(text); at < text.size(); at = next_line(text, at)) {
    const std::size_t begin = at;
    std::optional<std::size_t> equals;
    std::size_t end = at;
    for (int depth = 0; at < text.size() && (depth > 0 || text[at] != '\n');) {
      const char c = text[at];
      if (c == '#') {
        at = end_of_line(text, at);
        continue;
      }
      if (c == '=' && !equals) equals = at;
      if (c == '[' || c == '{') ++depth;
      if (c == ']' || c == '}') --depth;
      at = c == '"' || c == '\'' ? string_end(text, at) : at + 1;
      if (c != ' ' && c != '\t' && c != '\r') end = at;
    }
    if (end == begin) continue;
    if (!equals) header = TRY(keys_of(text.substr(begin, end - begin)));
    Statement statement{!equals, header, header.size(), {begin, next_line(text, at)}};
    if (equals) {
      const KeyPath keys = TRY(keys_of(fmt("{}=0", text.substr(begin, *equals - begin))));
      statement.path.insert(statement.path.end(), keys.begin(), keys.end());
      statement.value = {text.find_first_not_of(" \t", *equals + 1), end};
    }
    statements.push_back(std::move(statement));
  }
  return statements;
}

Result<void> check_is_reachable(std::string_view text, const std::vector<Statement>& statements,
                                const KeyPath& path) {
  for (const Statement& statement : statements) {
    if (statement.path == path || !is_within(path, statement.path)) continue;
    if (!statement.is_header || trim(statement.lines.of(text)).starts_with("[[")) {
      return refuse_at(text, statement.lines.begin,
                       fmt("this cannot be edited safely. Write it as a table under the header "
                           "[{}] and try again.",
                           join(statement.path, ".")));
    }
  }
  return {};
}

Result<std::string> set_in_toml(std::string text, const KeyPath& path, std::string_view literal) {
  const std::vector<Statement> statements = TRY(statements_of(text));
  TRY(check_is_reachable(text, statements, path));
  const KeyPath table(path.begin(), path.end() - 1);
  const Statement* neighbour = nullptr;
  for (const Statement& statement : statements) {
    if (statement.path == path && !statement.is_header) {
      const ByteRange old = statement.value;
      return text.replace(old.begin, old.end - old.begin, literal);
    }
    if (is_within(statement.path, table) && statement.header_depth <= table.size()) {
      neighbour = &statement;
    }
  }
  std::vector<std::string> lines;
  if (neighbour != nullptr) {
    lines = {fmt("{}{} = {}", indentation_at(text, neighbour->lines.begin),
                 join(std::span(path).subspan(neighbour->header_depth), "."), literal)};
  } else {
    if (text.size() > content_start(text)) lines.emplace_back();
    lines.push_back(fmt("[{}]", join(table, ".")));
    lines.push_back(fmt("{} = {}", path.back(), literal));
  }
  insert_lines(text, neighbour != nullptr ? neighbour->lines.end : text.size(), lines);
  return text;
}

Result<std::string> remove_from_toml(std::string text, const KeyPath& path) {
  const std::vector<Statement> statements = TRY(statements_of(text));
  TRY(check_is_reachable(text, statements, path));
  for (const Statement& statement : std::views::reverse(statements)) {
    if (!is_within(statement.path, path)) continue;
    std::size_t begin = statement.lines.begin;
    if (statement.is_header && begin > content_start(text)) {
      const std::size_t above = start_of_line(text, begin - 1);
      if (end_of_line(text, above) == above) begin = above;
    }
    // Erasing a last line also takes the line ending of the one before.
    erase_lines(text, begin, std::min(statement.lines.end, text.size()));
  }
  return text;
}

}  // namespace

const SettingsFormat kTomlFormat = {"", read_toml, set_in_toml, remove_from_toml};

}  // namespace keepstone
