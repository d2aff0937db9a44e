#include "wiki/notes.h"

#include <algorithm>

#include "wiki/markup.h"
#include "wiki/subjects.h"

namespace keepstone {

Origin own_page_origin(const Store& store, std::string_view name) {
  return origin_of(store.identity.secret, {name_of(Kind::page), folded_name(name)});
}

DoorCounts prepare_own_page(Body& page, bool keep_secrets) {
  page.content.erase(std::string(field::kLinks));
  page.set(field::kLinks, join(links_in(page.field(field::kText)), "\n"));
  return scan_at_the_door(page, keep_secrets);
}

Result<Id> record_own_page(Ledger& ledger, const Origin& origin, const Earlier& earlier,
                           Body page) {
  Draft draft{.type = name_of(Kind::page), .body = std::move(page), .origin = origin};
  if (const auto& kept = earlier.kept) {
    draft.refs.push_back({RefType::supersedes, kept->envelope.id});
    if (kept->body) draft.body.privacy = std::min(draft.body.privacy, kept->body->privacy);
  }
  return ledger.add(std::move(draft), earlier.erased);
}

}  // namespace keepstone
