#include "api/library/replies.h"

namespace keepstone {
namespace {

std::string string_at(const Json& object, std::string_view key) {
  return std::string(text_at(object, key));
}

std::vector<std::string> strings_at(const Json& object, std::string_view key) {
  return object.at(key).get<std::vector<std::string>>();
}

Memory::Match match_from(const Json& hit) {
  const auto begin = hit.at("passage").at(0).get<std::size_t>();
  const auto end = hit.at("passage").at(1).get<std::size_t>();
  return {.entry = entry_from(hit),
          .mind = string_at(hit, "mind"),
          .passage = std::string(text_at(hit, "text").substr(begin, end - begin)),
          .score = hit.at("score").get<double>()};
}

}  // namespace

Memory::Entry entry_from(const Json& item) {
  return {.id = string_at(item, "id"),
          .kind = string_at(item, "kind"),
          .text = string_at(item, "text"),
          .occurred_at = string_at(item, "occurred_at"),
          .source = string_at(item, "source"),
          .project = string_at(item, "project"),
          .privacy = string_at(item, "privacy"),
          .status = string_at(item, "status"),
          .sources = strings_at(item, "sources")};
}

Memory::Procedure procedure_from(const Json& item) {
  return {.entry = entry_from(item),
          .trigger = string_at(item, "trigger"),
          .steps = strings_at(item, "steps"),
          .slots = strings_at(item, "slots"),
          .version = item.at("version").get<std::int64_t>()};
}

Memory::Matches matches_from(const Json& reply) {
  Memory::Matches found{.mode = string_at(reply, "mode")};
  for (const Json& hit : reply.at("results")) found.matches.push_back(match_from(hit));
  return found;
}

Memory::Stored stored_from(const Json& reply) {
  return {.id = string_at(reply, "id"),
          .outcome = string_at(reply, "outcome"),
          .mind = string_at(reply, "mind")};
}

Memory::Briefing briefing_from(const Json& reply) {
  return {.text = string_at(reply, "text"),
          .tokens = reply.at("tokens").get<std::int64_t>(),
          .sources = strings_at(reply, "sources")};
}

Memory::Erased erased_from(const Json& reply) {
  return {.ids = strings_at(reply, "erased"), .pending = strings_at(reply, "pending")};
}

Memory::Imported imported_from(const Json& reply) {
  return {.added = reply.at("added").get<std::int64_t>(),
          .unchanged = reply.at("unchanged").get<std::int64_t>(),
          .skipped = reply.at("skipped").get<std::int64_t>(),
          .warnings = strings_at(reply, "warnings")};
}

}  // namespace keepstone
