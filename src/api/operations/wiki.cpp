#include "api/item_json.h"
#include "api/table.h"
#include "memory/items.h"

namespace keepstone {
namespace {

constexpr std::array<std::string_view, 2> kActions = {"list", "show"};

Result<Json> run(Call& call) {
  const bool shows = call.request.text("action") == "show";
  if (shows != call.request.has("name"))
    return fail(Errc::usage, "Use `wiki list` or `wiki show NAME`.");
  std::vector<Item> pages;
  TRY(call.session.read(call.task, [&](Mind& mind, bool /*is_fallback*/) -> Result<void> {
    const Transaction snapshot = TRY(mind.read());
    const Items items(mind.store(), call.scope);
    pages = TRY(items.load_all(TRY(items.list({.kind = Kind::page, .without_old_versions = true})),
                               call.task));
    return {};
  }));
  if (!shows) {
    if (pages.empty())
      call.task.notice("This mind has no wiki pages. `recall` searches all that it holds.");
    Json names = Json::array();
    for (const Item& page : pages) names.push_back({{"name", page.title}});
    return Json{{"pages", names}};
  }
  const std::string wanted = fold_case(call.request.text("name"));
  const auto page =
      std::ranges::find(pages, wanted, [](const Item& each) { return fold_case(each.title); });
  if (page == pages.end())
    return fail(Errc::not_found, "No page has that name. `keepstone wiki list` shows them.");
  const Json claim = {{"text", page->text()},
                      {"sources", to_json(page->envelope.targets(RefType::derived_from))}};
  return Json{{"id", page->id().text()},
              {"kind", name_of(Kind::page)},
              {"name", page->title},
              {"markdown", page->text()},
              {"claims", Json::array({claim})}};
}

}  // namespace

Operation wiki_operation() {
  return {.name = "wiki",
          .summary = "List or show a mind's wiki pages",
          .details = "No command writes pages yet.",
          .examples = {{"wiki list", ""}},
          .parameters = {{.name = "action",
                          .placeholder = "ACTION",
                          .about = "What to do",
                          .place = Place::argument,
                          .choices = kActions},
                         {"name", Type::text, "NAME", "The page", Place::argument}},
          .handler = run};
}

}  // namespace keepstone
