#include "mcp/compact.h"

#include "base/dates.h"
#include "base/id.h"
#include "base/text.h"
#include "base/time.h"
#include "mcp/protocol.h"

namespace keepstone {
namespace {

constexpr std::size_t kExcerptBytes = 300;
/// How much of an excerpt comes before its first match.
constexpr std::size_t kLeadBytes = 60;
constexpr std::size_t kNameBytes = 100;
constexpr std::size_t kPartBytes = 20'000;
constexpr std::size_t kMostEvidence = 20;
constexpr std::size_t kMostPages = 500;

/// `bytes` from about `begin`, in whole characters, with an ellipsis at each cut.
std::string excerpt(std::string_view text, std::size_t begin, std::size_t bytes) {
  if (text.size() <= bytes) return std::string(text);
  begin = std::min(begin, text.size() - bytes);
  const std::size_t end =
      begin + bytes < text.size() ? character_start(text, begin + bytes) : text.size();
  const ByteRange kept{character_start(text, begin), end};
  return fmt("{}{}{}", kept.begin > 0 ? "…" : "", trim(kept.of(text)),
             kept.end < text.size() ? "…" : "");
}

/// Where the excerpt that holds the most matches starts. With none, where the passage does.
std::size_t start_of_excerpt(const Json& hit) {
  std::vector<std::size_t> starts;
  for (const Json& match : value_at(hit, "matches")) starts.push_back(match.at(0));
  const Json& passage = value_at(hit, "passage");
  std::size_t best = passage.is_array() ? passage.at(0).get<std::size_t>() : 0;
  std::ranges::sort(starts);
  std::ptrdiff_t most = 0;
  for (auto first = starts.begin(); first != starts.end(); ++first) {
    const auto held =
        std::lower_bound(first, starts.end(), *first + kExcerptBytes - (2 * kLeadBytes)) - first;
    if (held <= most) continue;
    most = held;
    best = *first - std::min(*first, kLeadBytes);
  }
  return best;
}

void copy_names(const Json& from, std::initializer_list<std::string_view> keys, Json& to) {
  for (const std::string_view key : keys) {
    if (const auto name = text_at(from, key); !name.empty()) to[key] = excerpt(name, 0, kNameBytes);
  }
}

Json brief_ids(const Json& ids) {
  Json list = Json::array();
  for (const Json& id : ids) list.push_back(brief_id(id.get_ref<const std::string&>()));
  return list;
}

/// What is unknown or usual is left out.
Json label_of(const Json& item) {
  Json label{{"id", brief_id(text_at(item, "id"))}, {"kind", text_at(item, "kind")}};
  if (const auto when = parse_time_span(text_at(item, "occurred_at"), 0))
    label["date"] = format_local(when->first).substr(0, 10);
  for (const std::string_view key : {"speaker", "role", "title", "source"}) {
    if (text_at(item, key).empty()) continue;
    label["who"] = excerpt(text_at(item, key), 0, kNameBytes);
    break;
  }
  copy_names(item, {"mind", "trigger"}, label);
  if (value_at(item, "outdated") == true) label["outdated"] = true;
  if (const Json& via = value_at(item, "via"); via.is_object())
    label["via"] = excerpt(text_at(via, "name"), 0, kNameBytes);
  for (const std::string_view key : {"replaced_by", "rivals"}) {
    for (const Json& other : value_at(item, key))
      label[key].push_back({{"id", brief_id(text_at(other, "id"))},
                            {"text", excerpt(text_at(other, "text"), 0, kExcerptBytes)}});
  }
  if (text_at(item, "status") != "current") copy_names(item, {"status"}, label);
  return label;
}

Json hits_of(const Json& items, std::size_t most = SIZE_MAX) {
  Json hits = Json::array();
  for (const Json& item : items) {
    if (hits.size() == most) break;
    hits.push_back(label_of(item));
    hits.back()["text"] = excerpt(text_at(item, "text"), start_of_excerpt(item), kExcerptBytes);
  }
  return hits;
}

}  // namespace

Result<Json> compact_recall(const Json& reply, const Json& /*arguments*/) {
  Json compact{{"results", hits_of(value_at(reply, "results"))}};
  copy_names(reply, {"mode", "relevance"}, compact);
  return compact;
}

Result<Json> compact_remember(const Json& reply, const Json& /*arguments*/) {
  Json compact{{"id", brief_id(text_at(reply, "id"))}};
  copy_names(reply, {"outcome", "mind"}, compact);
  if (const Json& ids = value_at(reply, "related"); !ids.empty())
    compact["related"] = brief_ids(ids);
  return compact;
}

Result<Json> compact_show(const Json& reply, const Json& arguments) {
  const std::string_view text = text_at(reply, "text");
  const auto offset = arguments.value<std::size_t>("offset", 0);
  if (offset > 0 && offset >= text.size())
    return fail(Errc::usage, "offset must be less than {}, the length of the text.", text.size());
  const std::size_t begin = character_start(text, offset);
  const std::size_t end =
      begin + kPartBytes < text.size() ? character_start(text, begin + kPartBytes) : text.size();

  Json compact = label_of(reply);
  copy_names(
      reply,
      {"occurred_at", "title", "locator", "project", "source", "privacy", "importance", "valid_to"},
      compact);
  for (const std::string_view key : {"version", "slots"}) {
    if (!value_at(reply, key).empty()) compact[key] = reply[key];
  }
  if (const Json& ids = value_at(reply, "supersedes"); !ids.empty())
    compact["supersedes"] = brief_ids(ids);
  compact["text"] = ByteRange{begin, end}.of(text);
  if (end - begin < text.size()) compact["bytes"] = text.size();
  if (end < text.size()) compact["next_offset"] = end;
  for (const std::string_view key : {"evidence", "before", "after"}) {
    if (const Json& items = value_at(reply, key); !items.empty())
      compact[key] = hits_of(items, key == "evidence" ? kMostEvidence : SIZE_MAX);
  }
  if (const std::size_t count = value_at(reply, "evidence").size(); count > kMostEvidence)
    compact["evidence_left_out"] = count - kMostEvidence;
  return compact;
}

Result<Json> compact_context(const Json& reply, const Json& /*arguments*/) {
  std::string text(text_at(reply, "text"));
  if (text.empty()) text = "Nothing relevant was found in memory.";
  for (const Json& entry : value_at(reply, "notices")) {
    const auto& notice = entry.get_ref<const std::string&>();
    if (!text.contains(notice)) text += fmt("\nNotice: {}", notice);
  }
  return Json{{"text", text}};
}

Result<Json> compact_wiki(const Json& reply, const Json& /*arguments*/) {
  if (reply.contains("pages")) {
    Json names = Json::array();
    // Days and weeks are the first to go, since the months link to them.
    for (const bool are_dates : {false, true}) {
      for (const Json& page : reply.at("pages")) {
        const std::string_view sort = text_at(page, "sort");
        if ((sort == "day" || sort == "week") == are_dates && names.size() < kMostPages)
          names.push_back(text_at(page, "name"));
      }
    }
    const std::size_t more = reply.at("pages").size() - names.size();
    Json list{{"pages", std::move(names)}};
    if (more > 0) list["more"] = more;
    return list;
  }
  Json sources = Json::array();
  for (const Json& claim : value_at(reply, "claims")) {
    for (Json& id : brief_ids(value_at(claim, "sources"))) {
      if (!std::ranges::contains(sources, id)) sources.push_back(std::move(id));
    }
  }
  return Json{{"name", text_at(reply, "name")},
              {"markdown", excerpt(text_at(reply, "markdown"), 0, 2 * kPartBytes)},
              {"sources", std::move(sources)}};
}

Result<Json> compact_forget(const Json& reply, const Json& /*arguments*/) {
  Json compact{{"erased", brief_ids(value_at(reply, "erased"))}};
  if (const Json& left = value_at(reply, "pending"); !left.empty()) compact["pending"] = left;
  return compact;
}

}  // namespace keepstone
