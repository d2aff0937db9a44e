#include "api/audit/entry.h"

#include <ranges>
#include <set>

#include "access/audit_query.h"
#include "base/text.h"

namespace keepstone {
namespace {

/// The owner has no read budget, and may list a whole mind at once.
constexpr std::size_t kMostIdsOfTheOwner = 1024;
constexpr std::size_t kLongestLoggedName = 200;

void add_ids(const Json& list, std::vector<Id>& ids) {
  for (const Json& entry : list) {
    if (const auto id = Id::parse(entry.is_string() ? entry.get_ref<const std::string&>() : ""))
      ids.push_back(*id);
  }
}

std::string as_name(std::string_view text) {
  std::string name = collapse_space(well_formed(text));
  if (name.size() > kLongestLoggedName) name.resize(character_start(name, kLongestLoggedName));
  return name;
}

/// Elsewhere, a parameter called `name` is a page's or an entity's, which is remembered text.
std::string subject_of(const Request& request, const Json& reply, std::string_view operation) {
  if (operation == "token" || operation == "mind") return request.text("name");
  if (operation == "device") return request.text(request.has("name") ? "name" : "target");
  if (operation == "body" && is_plain_name(request.text("target"))) return request.text("target");
  if (operation == "consent") return request.text("for");
  if (operation == "move" || operation == "promote") return request.text("to");
  if (operation == "connect" && reply.contains("agents") && reply["agents"].size() == 1)
    return std::string(text_at(reply["agents"].front(), "name"));
  return "";
}

/// For an operation that chooses its own minds, such as `backup`.
std::string minds_named_in(const Json& reply) {
  std::set<std::string_view> minds;
  for (const Json& list : reply) {
    if (!list.is_array()) continue;
    for (const Json& each : list) {
      if (is_plain_name(text_at(each, "mind"))) minds.insert(text_at(each, "mind"));
    }
  }
  return join(minds, " ");
}

void add_counts(const Json& object, std::initializer_list<const char*> keys, Access& entry) {
  for (const char* key : keys) {
    const auto value = object.find(key);
    if (value == object.end()) continue;
    if (value->is_array() && !value->empty()) entry.details[key] = std::to_string(value->size());
    if (value->is_number() && *value != 0) entry.details[key] = value->dump();
  }
}

}  // namespace

std::vector<Id> items_disclosed_in(const Json& reply) {
  std::vector<Id> ids;
  // A context is text, which its sources list.
  if (reply.contains("tokens") && reply.contains("sources")) add_ids(reply["sources"], ids);
  for (std::vector<const Json*> waiting = {&reply}; !waiting.empty();) {
    const Json& value = *waiting.back();
    waiting.pop_back();
    if (value.contains("id") && value.contains("kind")) add_ids(value["id"], ids);
    for (const Json& inner : std::views::reverse(value)) {
      if (inner.is_structured()) waiting.push_back(&inner);
    }
  }
  return ids;
}

void describe_request(const Operation& operation, const Request& request, Access& entry) {
  std::vector<std::string_view> options;
  for (const Parameter& parameter : operation.parameters) {
    if (parameter.type == Parameter::Type::flag && request.flag(parameter.name))
      options.push_back(parameter.name);
    if (parameter.choices.empty() || parameter.type != Parameter::Type::text ||
        !request.has(parameter.name))
      continue;
    const bool is_action = parameter.place == Parameter::Place::argument && entry.action.empty();
    (is_action ? entry.action : entry.details[std::string(parameter.name)]) =
        request.text(parameter.name);
  }
  if (!options.empty()) entry.details["options"] = join(options, " ");
}

void describe_reply(const Request& request, const Json& reply, std::span<const Id> disclosed,
                    Access& entry) {
  if (reply.contains("error")) entry.outcome = text_at(reply["error"], "code");
  entry.about = as_name(subject_of(request, reply, entry.operation));
  if (entry.minds.empty()) entry.minds = minds_named_in(reply);
  if (entry.operation == "config" && request.has("key"))
    entry.details["setting"] = request.text("key");
  if (entry.operation == "signin" && reply.contains("revoked"))
    entry.details["browser"] = text_at(reply, "revoked");
  if (reply.contains("signed_out")) entry.details["browser"] = text_at(reply, "signed_out");

  std::vector<Id>& ids = entry.ids;
  // What a change was made to, rather than what its reply also shows.
  for (const char* key : {"id", "erased", "items", "cleared"}) {
    const bool is_target = key == std::string_view("id") && !reply.contains("kind");
    if (reply.contains(key) && (is_target || disclosed.empty())) add_ids(reply[key], ids);
  }
  std::set<Id> known(ids.begin(), ids.end());
  for (const Id& id : disclosed) {
    if (known.insert(id).second) ids.push_back(id);
  }
  // Its reply lists every consent, with the new one last.
  if (entry.operation == "consent" && !ids.empty() && effect_of(entry) != "read")
    ids = {ids.back()};
  if (entry.who.empty() && ids.size() > kMostIdsOfTheOwner) {
    entry.details["items"] = std::to_string(ids.size());
    ids.resize(kMostIdsOfTheOwner);
    ids.shrink_to_fit();
  }

  add_counts(reply,
             {"added", "updated", "readmitted", "held_back", "masked", "flagged", "accepted",
              "rejected", "erased", "pending", "problems", "repaired", "sent", "received"},
             entry);
  for (const char* key : {"import", "run"}) {
    if (Id::parse(text_at(reply, key))) entry.details[key] = text_at(reply, key);
  }
  if (reply.contains("spent")) {
    add_counts(reply["spent"], {"input_tokens", "output_tokens", "remote_tokens", "cost"}, entry);
    if (const std::string_view model = text_at(reply, "model"); !model.empty())
      entry.details["model"] = as_name(model);
  }
  if (entry.operation == "audit" && reply.contains("pseudonyms"))
    entry.details["pseudonyms"] = join(reply["pseudonyms"].get<std::vector<std::string>>(), " ");
}

}  // namespace keepstone
