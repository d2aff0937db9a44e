#include "harvest/arrival.h"

#include <algorithm>

namespace keepstone {
namespace {

using Is = Arrival::Is;

Result<Arrival> look_up(const Ledger& ledger, const Origin& origin) {
  Arrival arrival{.origin = origin, .earlier = TRY(ledger.with_origin(origin))};
  if (arrival.earlier.is_known()) arrival.is = arrival.earlier.erased ? Is::forgotten : Is::known;
  return arrival;
}

bool has_moved_away(const Body& document) {
  const std::string_view place = document.field(field::kLocator);
  return place == document.source_ref && place.starts_with('/') && !path_exists(place);
}

}  // namespace

Result<Arrival> judge_turn(const Ledger& ledger, const Origin& origin, const Body& body) {
  Arrival arrival = TRY(look_up(ledger, origin));
  if (const auto& kept = arrival.earlier.kept) {
    const std::string_view was = kept->body->field(field::kText);
    const std::string_view now = body.field(field::kText);
    if (now.size() > was.size() && now.starts_with(was)) arrival.is = Is::newer_version;
  }
  return arrival;
}

Result<Arrival> judge_document(const Ledger& ledger, const DocumentNames& names, bool is_live) {
  const std::vector<Origin> with_content = TRY(ledger.known_as(names.content));
  for (const Origin& origin :
       names.place ? TRY(ledger.known_as(*names.place)) : std::vector<Origin>()) {
    Arrival arrival = TRY(look_up(ledger, origin));
    const auto& kept = arrival.earlier.kept;
    if (!kept) return arrival;
    if (alias_of(kept->envelope, kPlaceAlias) != names.place) continue;
    // A file may go back to what it said before. An export that does is just an older export.
    const bool is_same = is_live ? alias_of(kept->envelope, kContentAlias) == names.content
                                 : std::ranges::contains(with_content, origin);
    if (!is_same) arrival.is = Is::newer_version;
    return arrival;
  }
  for (const Origin& origin : with_content) {
    Arrival arrival = TRY(look_up(ledger, origin));
    const auto& kept = arrival.earlier.kept;
    if (!kept || !names.place) return arrival;
    if (alias_of(kept->envelope, kContentAlias) != names.content) continue;
    if (has_moved_away(*kept->body)) arrival.is = Is::newer_version;
    return arrival;
  }
  return look_up(ledger, with_content.empty() ? names.content : names.content_in_place);
}

}  // namespace keepstone
