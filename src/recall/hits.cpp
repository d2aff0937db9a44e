#include "recall/hits.h"

#include <algorithm>

#include "memory/location.h"

namespace keepstone {
namespace {

ByteRange range_of(const Item& item, PassageNumber passage) {
  const std::vector<ByteRange> passages = passages_in(item.row.kind, item.text());
  const auto index = static_cast<std::size_t>(passage - item.row.first_passage);
  return passages[std::min(index, passages.size() - 1)];
}

/// Where the query's terms stand in a passage. Ranges that touch or overlap are joined.
std::vector<ByteRange> matches_in(Analyzer& analyzer, std::string_view text, ByteRange passage,
                                  const std::vector<Tag>& sorted_terms) {
  std::vector<ByteRange> found;
  for (const Token& token : analyzer.tokens(passage.of(text))) {
    if (std::ranges::binary_search(sorted_terms, token.term)) {
      found.push_back({passage.begin + token.range.begin, passage.begin + token.range.end});
    }
  }
  std::ranges::sort(found);
  std::vector<ByteRange> joined;
  for (const ByteRange& range : found) {
    if (joined.empty() || range.begin > joined.back().end) joined.push_back(range);
    joined.back().end = std::max(joined.back().end, range.end);
  }
  return joined;
}

PassageNumber passage_at(const Item& item, std::size_t byte) {
  const std::vector<ByteRange> passages = passages_in(item.row.kind, item.text());
  const auto earlier =
      std::ranges::count_if(passages, [&](ByteRange passage) { return passage.end <= byte; });
  return item.row.first_passage + std::min<std::int64_t>(earlier, item.row.passages - 1);
}

}  // namespace

std::optional<Id> source_of(const Item& fact) {
  if (fact.row.kind != Kind::fact || !is_distilled(fact.body)) return std::nullopt;
  const std::vector<Id> sources = fact.envelope.targets(RefType::derived_from);
  return sources.empty() ? std::nullopt : std::optional(sources.front());
}

void lift(Hit& hit, float score) {
  hit.signals[Signal::led_to] +=
      (score - hit.score) / weights_of(Profile::balanced)[Signal::led_to];
  hit.score = score;
}

Result<bool> HitList::admits(const ItemRow& row) const {
  const Card* card = TRY(store_->cards.find(row.first_passage));
  return card != nullptr && sieve_.admits(*card);
}

Result<std::optional<Hit>> HitList::load(PassageNumber passage) const {
  const Card* card = TRY(store_->cards.find(passage));
  if (card == nullptr || !sieve_.admits(*card)) return std::nullopt;
  auto item = TRY(items_.load_if_whole(card->row, *task_));
  if (!item) return std::nullopt;
  Hit hit{.item = std::move(*item)};
  hit.passage = range_of(hit.item, passage);
  hit.matches = matches_in(store_->analyzer, hit.item.text(), hit.passage, query_->terms);
  return hit;
}

Result<std::optional<Hit>> HitList::load(const Candidate& candidate) const {
  std::optional<Hit> hit = TRY(load(candidate.passage));
  if (hit) {
    hit->score = candidate.score;
    hit->signals = candidate.signals;
    hit->closeness = candidate.closeness;
  }
  return hit;
}

Result<Hit> HitList::as_source(Hit hit) const {
  const std::optional<Id> source = source_of(hit.item);
  if (!source) return hit;
  const auto row = TRY(items_.at(TRY(store_->log.find(*source)).value_or(0)));
  if (!row || is_knowledge(row->kind)) return hit;
  std::optional<Hit> said = TRY(load(row->first_passage));
  if (said && row->passages > 1)
    said = TRY(load(passage_at(said->item, cited_in(said->item, hit.item).begin)));
  if (!said) return hit;
  hit.remarks.stands_for.push_back(std::exchange(hit.item, std::move(said->item)));
  hit.passage = said->passage;
  hit.matches = std::move(said->matches);
  return hit;
}

Result<void> HitList::add(Hit hit) {
  hit = TRY(as_source(std::move(hit)));
  const auto id_of = [](const Hit& other) { return other.item.id(); };
  if (const auto same = std::ranges::find(hits, hit.item.id(), id_of); same != hits.end()) {
    Hit worse = std::move(*same);
    const bool keeps_its_place = worse.score >= hit.score;
    if (keeps_its_place) std::swap(hit, worse);
    for (Item& fact : worse.remarks.stands_for) {
      if (!std::ranges::contains(hit.remarks.stands_for, fact.id(), &Item::id))
        hit.remarks.stands_for.push_back(std::move(fact));
    }
    if (keeps_its_place) {
      *same = std::move(hit);
      return {};
    }
    hits.erase(same);
  }
  const auto place = std::ranges::upper_bound(hits, hit.score, std::greater(), &Hit::score);
  hits.insert(place, std::move(hit));
  return {};
}

const Hit* HitList::find(const Item& item) const {
  const auto found = std::ranges::find_if(hits, [&](const Hit& hit) {
    return hit.item.id() == item.id() || hit.item.id() == source_of(item);
  });
  return found == hits.end() ? nullptr : &*found;
}

}  // namespace keepstone
