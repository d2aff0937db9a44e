#include "api/wiki_json.h"

#include <algorithm>
#include <set>

#include "api/item_json.h"
#include "wiki/rendering.h"

namespace keepstone {
namespace {

constexpr std::size_t kMostBrokenLinks = 200;

std::string_view sort_of(const WikiPage& page) {
  return kPageSortNames[std::to_underlying(page.subject.sort)];
}

}  // namespace

Json pages_json(const Wiki& wiki, bool is_for_the_owner) {
  Json pages = Json::array();
  for (const WikiPage& page : wiki.pages()) {
    pages.push_back({{"name", page.name},
                     {"title", page.title},
                     {"sort", sort_of(page)},
                     {"updated_at", format_time(page.updated_at)}});
    if (is_for_the_owner) pages.back()["size"] = page.planned_facts;
  }
  return {{"pages", std::move(pages)}};
}

Result<Json> page_json(const Wiki& wiki, const WikiPage& page,
                       std::optional<std::int64_t> version) {
  const std::vector<PageVersion> versions = TRY(wiki.versions_of(page));
  const std::int64_t number = version.value_or(std::ssize(versions));
  if (number < 1 || number > std::ssize(versions)) {
    return fail(Errc::not_found, "That page has {}. `keepstone wiki history` lists them.",
                counted(std::ssize(versions), "version"));
  }
  const RenderedPage rendered =
      TRY(render_page(wiki, page, versions[static_cast<std::size_t>(number - 1)]));
  Json claims = Json::array();
  for (const PageSentence& sentence : rendered.sentences) {
    claims.push_back({{"id", sentence.id.text()},
                      {"kind", sentence.is_summary ? kSummaryEvent : name_of(Kind::fact)},
                      {"text", sentence.text},
                      {"status", kStatusNames[std::to_underlying(sentence.status)]},
                      {"sources", to_json(sentence.sources)}});
  }
  Json notes;
  if (rendered.own) notes = {{"id", rendered.own->id().text()}, {"kind", name_of(Kind::page)}};
  return Json{
      {"name", page.name},        {"title", page.title},           {"sort", sort_of(page)},
      {"version", number},        {"markdown", rendered.markdown}, {"claims", std::move(claims)},
      {"notes", std::move(notes)}};
}

Result<Json> history_json(const Wiki& wiki, const WikiPage& page) {
  Json versions = Json::array();
  std::set<Id> before;
  Position notes = 0;
  for (const PageVersion& version : TRY(wiki.versions_of(page))) {
    std::set<Id> now;
    for (const PageSentence& sentence : TRY(render_page(wiki, page, version)).sentences)
      now.insert(sentence.id);
    const auto kept = std::ranges::count_if(now, [&](const Id& id) { return before.contains(id); });
    versions.push_back({{"version", versions.size() + 1},
                        {"at", format_time(version.at)},
                        {"by", version.is_the_owners ? "owner" : "consolidation"},
                        {"sentences", now.size()},
                        {"added", std::ssize(now) - kept},
                        {"removed", std::ssize(before) - kept},
                        {"notes_changed", std::exchange(notes, version.own) != version.own}});
    before = std::move(now);
  }
  return Json{{"name", page.name}, {"versions", std::move(versions)}};
}

Json health_json(const Wiki& wiki, const WikiHealth& health) {
  Json broken = Json::array();
  for (const auto& [page, target] : health.broken_links) {
    if (broken.size() < kMostBrokenLinks) broken.push_back({{"page", page}, {"link", target}});
  }
  const std::int64_t due = health.facts - health.struck;
  const double share =
      due == 0 ? 1.0 : static_cast<double>(health.on_a_page) / static_cast<double>(due);
  return {
      {"page_count", wiki.pages().size()},
      {"coverage",
       {{"facts", health.facts},
        {"on_a_page", health.on_a_page},
        {"struck", health.struck},
        {"share", share}}},
      {"freshness",
       {{"rewritten_at", health.rewritten_at ? Json(format_time(*health.rewritten_at)) : Json()},
        {"read", health.backlog.read},
        {"unread", health.backlog.unread}}},
      {"gaps",
       {{"on_no_page", health.missing},
        {"contested", health.contested},
        {"silent_topics", health.silent_topics},
        {"broken_links", health.broken_links.size()}}},
      {"broken_links", std::move(broken)}};
}

}  // namespace keepstone
