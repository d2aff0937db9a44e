#include "setup/server_entry.h"

#include <algorithm>

#include "base/text.h"

namespace keepstone {
namespace {

/// One value of the entry, as it is written and as it reads back. With no leaves it must be absent.
struct Field {
  KeyPath path;
  std::string literal;
  Leaves leaves;
};

Field string_field(const KeyPath& path, const std::optional<std::string>& value) {
  if (!value) return {path};
  return {path, string_literal(*value), {{path, string_literal(*value)}}};
}

std::vector<Field> fields_of(const KeyPath& where, const ServerEntry& entry) {
  std::vector<Field> fields;
  if (entry.type) fields.push_back(string_field(path_to(where, "type"), entry.type));
  fields.push_back(string_field(path_to(where, "command"), entry.command));
  Field list{path_to(where, "args")};
  std::vector<std::string> items;
  for (const std::string& argument : entry.arguments) {
    list.leaves[path_to(list.path, item_key(items.size()))] = string_literal(argument);
    items.push_back(string_literal(argument));
  }
  list.literal = fmt("[{}]", join(items, ", "));
  fields.push_back(std::move(list));
  fields.push_back(string_field(path_to(path_to(where, "env"), "KEEPSTONE_MODELS"), entry.models));
  return fields;
}

Leaves leaves_within(const Leaves& all, const KeyPath& path) {
  Leaves found;
  for (auto at = all.lower_bound(path); at != all.end() && is_within(at->first, path); ++at) {
    found.insert(*at);
  }
  return found;
}

/// Leaves out the fields, and the empty containers that they would fill.
Leaves leaves_beside(Leaves all, const std::vector<Field>& fields) {
  std::erase_if(all, [&](const auto& leaf) {
    return std::ranges::any_of(fields, [&](const Field& field) {
      return is_within(leaf.first, field.path) || is_within(field.path, leaf.first);
    });
  });
  return all;
}

Result<std::string> with_fields(const SettingsFormat& format, const std::string& original,
                                const std::vector<Field>& fields) {
  const Leaves before = TRY(format.read(original));
  std::string text = original;
  for (const Field& field : fields) {
    if (leaves_within(before, field.path) == field.leaves) continue;
    if (!field.leaves.empty()) {
      text = TRY(format.set(std::move(text), field.path, field.literal));
      continue;
    }
    // A variable takes its `env` along if it is alone there, however that is written.
    const KeyPath parent(field.path.begin(), field.path.end() - 1);
    const bool is_alone = parent.back() == "env" && leaves_within(before, parent).size() == 1;
    text = TRY(format.remove(std::move(text), is_alone ? parent : field.path));
  }
  if (text == original) return text;

  const Result<Leaves> after = format.read(text);
  const auto reads_back = [&](const Field& field) {
    return leaves_within(*after, field.path) == field.leaves;
  };
  if (after && std::ranges::all_of(fields, reads_back) &&
      leaves_beside(*after, fields) == leaves_beside(before, fields)) {
    return text;
  }
  const auto first_change = std::ranges::mismatch(original, text).in1 - original.begin();
  return refuse_at(original, static_cast<std::size_t>(first_change),
                   "this layout cannot be edited safely. Write it with one setting to a line and "
                   "try again.");
}

}  // namespace

Result<std::string> with_server(const SettingsFormat& format, const std::string& text,
                                const KeyPath& where, const ServerEntry& entry) {
  const std::vector<Field> fields = fields_of(where, entry);
  const Leaves old = leaves_within(TRY(format.read(text)), where);
  // An entry with no command reaches the server some other way, and the two must not be mixed.
  if (old.empty() || old.contains(path_to(where, "command"))) {
    auto edited = with_fields(format, text, fields);
    if (edited || old.empty() || !leaves_beside(old, fields).empty()) return edited;
  }
  return with_fields(format, TRY(without_server(format, text, where)), fields);
}

Result<std::string> without_server(const SettingsFormat& format, const std::string& text,
                                   const KeyPath& where) {
  return with_fields(format, text, {Field{where}});
}

}  // namespace keepstone
