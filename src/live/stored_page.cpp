#include "live/stored_page.h"

#include "wiki/markup.h"
#include "wiki/rendering.h"

namespace keepstone {
namespace {

/// Unsaved text may quote anything in the mind, so it counts these for the whole of it.
Result<std::uint64_t> count_withdrawals(Store& store) {
  std::uint64_t count = TRY(store.log.positions_of(kErasureEvent)).size();
  for (const Position position : TRY(store.log.positions_of(kClassificationEvent))) {
    const Result<Event> event = store.log.read(position);
    if (!event || !event->body || event->body->privacy == Privacy::restricted) ++count;
  }
  return count;
}

Result<Seed> seed_for(Store& store, const StoredPage& page) {
  constexpr std::uint64_t kEras = std::uint64_t{1} << 20;
  const std::uint64_t era =
      static_cast<std::uint64_t>(store.tag("era")) + TRY(count_withdrawals(store));
  const auto content =
      static_cast<std::uint32_t>(store.tag(fmt("{}\n{}", folded_name(page.name), page.text)));
  return Seed{Seed::kLowest | (era % kEras) << 32 | content};
}

Result<bool> has_restricted_text(const Wiki& seen, std::string_view name,
                                 const std::string& owner_name) {
  const Filter pages{.kind = Kind::page};
  if (TRY(seen.items().count(pages)) == TRY(Items(seen.store(), Scope::everything()).count(pages)))
    return false;
  Task quiet;
  const Wiki whole = TRY(Wiki::open(seen.store(), Scope::everything(), owner_name, quiet));
  const WikiPage* page = whole.find(name);
  return page != nullptr && page->own && page->own->body.privacy == Privacy::restricted;
}

}  // namespace

Result<StoredPage> read_stored_page(Store& store, std::string_view name,
                                    const std::string& owner_name) {
  Task quiet;
  const Wiki wiki = TRY(Wiki::open(store, Scope::owner(), owner_name, quiet));
  const WikiPage* page = wiki.find(name);
  if (TRY(has_restricted_text(wiki, name, owner_name)))
    return fail(Errc::forbidden, "A restricted page is not edited live. Use `wiki edit`.");
  StoredPage stored{.name = page == nullptr ? safe_page_name(name) : page->name};
  if (page != nullptr) stored.text = well_formed(TRY(render_page(wiki, *page)).markdown);
  // An editor counts a line's end as one character.
  std::erase(stored.text, '\r');
  if (stored.text.size() > kLargestLivePage) {
    return fail(Errc::too_large, "A page over {} is not edited live. Use `wiki edit`.",
                format_size(kLargestLivePage));
  }
  stored.seed = TRY(seed_for(store, stored));
  return stored;
}

}  // namespace keepstone
