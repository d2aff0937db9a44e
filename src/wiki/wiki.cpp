#include "wiki/wiki.h"

#include <algorithm>

#include "memory/layouts.h"
#include "wiki/markup.h"

namespace keepstone {
namespace {

bool is_in_the_calendar(PageSort sort) {
  return sort == PageSort::day || sort == PageSort::week || sort == PageSort::month;
}

void sort_for_listing(std::vector<WikiPage>& pages) {
  std::ranges::stable_sort(
      pages, {}, [](const WikiPage& page) { return std::tie(page.subject.sort, page.name); });
}

}  // namespace

Result<Wiki> Wiki::open(Store& store, Scope scope, std::string owner_name, Task& task) {
  Wiki wiki(store, scope, TRY(Entities::load(store, scope.for_a_model())), std::move(owner_name),
            task);
  std::vector<WikiPage> generated;
  for (const Position position : TRY(newest_layouts(store))) {
    TRY(task.keep_going());
    if (auto page = TRY(wiki.identify(position))) generated.push_back(std::move(*page));
  }
  std::ranges::sort(generated, {}, [](const WikiPage& page) {
    return std::tie(page.subject.sort, page.name, page.subject.name, page.layout);
  });
  for (WikiPage& page : generated) wiki.add_generated(std::move(page));
  const std::vector<ItemRow> rows =
      TRY(wiki.items_.list({.kind = Kind::page, .without_old_versions = true}));
  for (Item& item : TRY(wiki.items_.load_all(rows, task))) wiki.add_own(std::move(item));
  sort_for_listing(wiki.pages_);
  wiki.index();
  return wiki;
}

Result<std::optional<WikiPage>> Wiki::identify(Position position) const {
  const std::optional<PageLayout> layout = TRY(read_layout(*store_, position));
  if (!layout || layout->is_retired) return std::nullopt;
  for (const Id& id : layout->shown()) {
    const std::optional<Item> fact = TRY(facts_.find(id));
    std::optional<WikiPage> page = fact ? named_by(*fact, *layout) : std::nullopt;
    if (!page || TRY(is_struck(*layout, *fact)) || !TRY(facts_.spokesman_of(*fact))) continue;
    const std::string name = page->subject.name + (layout->is_plural ? "s" : "");
    page->name = safe_page_name(name);
    if (page->title.empty()) page->title = one_line(name);
    page->layout = position;
    page->planned_facts = std::ssize(layout->shown());
    page->updated_at = TRY(store_->log.read_envelope(position)).recorded_at;
    return page;
  }
  return std::nullopt;
}

/// Tries each name that the fact could give a page, until one has the layout's tag.
std::optional<WikiPage> Wiki::named_by(const Item& fact, const PageLayout& layout) const {
  if (is_in_the_calendar(layout.sort)) {
    // The page may have been planned in another time zone.
    for (const Time shift : {Time{0}, -kDay, kDay}) {
      CalendarPage period = calendar_page(layout.sort, fact.body.occurred_at.value_or(0) + shift);
      if (store_->tag(period.subject.key()) != layout.page) continue;
      return WikiPage{.title = std::move(period.title),
                      .subject = std::move(period.subject),
                      .first_day = period.first_day,
                      .last_day = period.last_day};
    }
    return std::nullopt;
  }
  std::vector<PageSubject> candidates = {PageSubject{}, overflow_page(layout.part)};
  for (const std::string_view name : kSynthesisPages)
    candidates.push_back({PageSort::synthesis, std::string(name)});
  candidates.append_range(subjects_in(fact));
  for (PageSubject& subject : candidates) {
    if (subject.sort == layout.sort &&
        std::ranges::contains(page_tags(*store_, entities_, subject), layout.page)) {
      return WikiPage{.subject = std::move(subject)};
    }
  }
  return std::nullopt;
}

Result<bool> Wiki::is_struck(const PageLayout& layout, const Item& fact) const {
  if (layout.struck.empty()) return false;
  return std::ranges::any_of(TRY(facts_.with_repeats(fact)), [&](const Item& repeat) {
    return std::ranges::contains(layout.struck, repeat.id());
  });
}

void Wiki::add_generated(WikiPage page) {
  if (page.subject.sort == PageSort::concept_ && by_name_.contains(folded_name(page.name)))
    page.name += " (topic)";
  add_with_a_free_name(std::move(page));
}

void Wiki::add_own(Item item) {
  const std::string name = safe_page_name(item.title);
  // Notes follow an entity that is renamed, and a concept whose name changes its number.
  const std::array<std::string, 4> names = {
      name, safe_page_name(entities_.resolve(name)), name + "s",
      name.ends_with('s') ? name.substr(0, name.size() - 1) : name};
  for (std::size_t i = 0; i < names.size(); ++i) {
    const auto known = by_name_.find(folded_name(names[i]));
    if (known == by_name_.end()) continue;
    WikiPage& page = pages_[known->second];
    if (page.own || (i > 1 && page.subject.sort != PageSort::concept_)) continue;
    page.updated_at = std::max(page.updated_at, item.envelope.recorded_at);
    page.own = std::move(item);
    return;
  }
  const Time at = item.envelope.recorded_at;
  add_with_a_free_name({.name = name,
                        .title = name,
                        .subject = {PageSort::own, name},
                        .own = std::move(item),
                        .updated_at = at});
}

void Wiki::add_with_a_free_name(WikiPage page) {
  const std::string wanted = page.name;
  for (int n = 2; !by_name_.try_emplace(folded_name(page.name), pages_.size()).second; ++n)
    page.name = fmt("{} ({})", wanted, n);
  pages_.push_back(std::move(page));
}

void Wiki::index() {
  by_name_.clear();
  for (std::size_t i = 0; i < pages_.size(); ++i) {
    by_name_.emplace(folded_name(pages_[i].name), i);
    by_subject_.emplace(pages_[i].subject.key(), i);
  }
  for (std::size_t i = 0; i < pages_.size(); ++i) {
    by_name_.emplace(folded_name(pages_[i].title), i);
    by_name_.emplace(folded_name(pages_[i].subject.name), i);
    const std::optional<Item>& own = pages_[i].own;
    if (!own) continue;
    by_name_.emplace(folded_name(own->title), i);
    for (const std::string_view alias : lines_of(own->body.field(field::kAliases)))
      by_name_.emplace(folded_name(alias), i);
  }
}

const WikiPage* Wiki::find(std::string_view name) const {
  const std::string last_part(name.substr(name.rfind('/') + 1));
  for (const std::string& spelling :
       {std::string(name), safe_page_name(name), last_part, entities_.resolve(name)}) {
    if (const auto known = by_name_.find(folded_name(spelling)); known != by_name_.end())
      return &pages_[known->second];
  }
  const bool is_the_owner = !owner_name_.empty() && folded_name(name) == folded_name(owner_name_);
  return is_the_owner ? page_about({}) : nullptr;
}

Result<const WikiPage*> Wiki::get(std::string_view name) const {
  if (const WikiPage* page = find(name)) return page;
  return fail(Errc::not_found, "No page has that name. `keepstone wiki list` shows them.");
}

const WikiPage* Wiki::page_about(const PageSubject& subject) const {
  for (const std::string& key : {subject.key(), PageSubject{PageSort::own, subject.name}.key()}) {
    if (const auto known = by_subject_.find(key); known != by_subject_.end())
      return &pages_[known->second];
  }
  return nullptr;
}

Result<std::vector<PageVersion>> Wiki::versions_of(const WikiPage& page) const {
  std::vector<Position> changes;
  if (page.layout != 0) {
    for (const Tag tag : page_tags(*store_, entities_, page.subject)) {
      for (const Position position : TRY(layouts_of(*store_, tag))) {
        if (position <= page.layout && TRY(identify(position))) changes.push_back(position);
      }
    }
  }
  if (page.own) {
    for (const Position position : TRY(store_->log.with_origin(page.own->envelope.origin))) {
      if (position <= page.own->row.position && TRY(items_.at(position)))
        changes.push_back(position);
    }
  }
  std::ranges::sort(changes);
  std::vector<PageVersion> versions;
  PageVersion version;
  for (const Position position : changes) {
    const Event event = TRY(store_->log.read(position));
    const bool is_layout = event.envelope.type == kLayoutEvent;
    (is_layout ? version.layout : version.own) = position;
    version.at = event.envelope.recorded_at;
    version.is_the_owners = !is_layout || (event.body && event.body->field(field::kRun).empty());
    versions.push_back(version);
  }
  if (versions.empty())
    versions.push_back({page.layout, page.own ? page.own->row.position : 0, page.updated_at});
  return versions;
}

}  // namespace keepstone
