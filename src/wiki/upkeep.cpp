#include "wiki/upkeep.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "base/chunks.h"
#include "memory/layouts.h"
#include "wiki/plan.h"
#include "wiki/summaries.h"

namespace keepstone {
namespace {

constexpr std::size_t kFactsOfAnOverflowPage = 100;
constexpr std::size_t kMostSummariesInARun = 12;
constexpr std::size_t kLeastFactsToSummarise = 3;
/// Bounds how long other writers wait.
constexpr std::size_t kPagesPerWrite = 200;

using StoredLayouts = std::map<Tag, PageLayout>;

/// Gives a page to each fact that no other has room for. A fact stays on the one that it has.
void plan_overflow_pages(const FactStock& stock, const StoredLayouts& stored,
                         std::vector<PlannedPage>& pages) {
  std::set<Id> placed;
  for (const PlannedPage& page : pages) {
    placed.insert_range(PageLayout{.sections = page.sections}.shown());
  }
  std::map<Id, std::int64_t> earlier_part;
  std::int64_t last = 1;
  for (const PageLayout& layout : std::views::values(stored)) {
    if (layout.sort != PageSort::overflow || layout.is_retired) continue;
    last = std::max(last, layout.part);
    for (const Id& id : layout.shown()) earlier_part[id] = layout.part;
  }
  std::map<std::int64_t, FactList> parts;
  FactList newcomers;
  for (FactIndex fact = 0; fact < stock.facts.size(); ++fact) {
    if (placed.contains(stock.facts[fact].id)) continue;
    const auto part = earlier_part.find(stock.facts[fact].id);
    (part == earlier_part.end() ? newcomers : parts[part->second]).push_back(fact);
  }
  for (const FactIndex fact : newcomers) {
    if (parts[last].size() >= kFactsOfAnOverflowPage) ++last;
    parts[last].push_back(fact);
  }
  for (const auto& [part, facts] : parts) {
    std::map<Topic, FactList> topics;
    for (const FactIndex fact : oldest_first(facts))
      topics[stock.facts[fact].topic].push_back(fact);
    PageComposer page(stock, overflow_page(part), facts.size());
    for (const FactList& alike : std::views::values(topics) | std::views::reverse)
      page.add(SectionRole::topic, alike);
    page.finish(pages);
    pages.back().part = part;
  }
}

/// A version that is about to be written.
struct Rewrite {
  PageLayout layout;
  /// Under which the owner may have struck sentences out.
  std::vector<Tag> tags;
  std::string title;
  /// Empty unless it lacks a summary, and deserves one.
  std::vector<Id> to_summarise;
  std::size_t size = 0;
  std::optional<Summary> summary;
};

class Rewriter {
 public:
  Rewriter(Mind& mind, const WikiWork& work, Task& task) : mind_(mind), work_(work), task_(task) {}

  Result<std::int64_t> run() {
    TRY(plan());
    if (work_.summarise) TRY(summarise());
    for (const auto batch : chunks_of(rewrites_, kPagesPerWrite)) {
      TRY(task_.keep_going());
      TRY(mind_.write(task_, [&](Recorder& recorder) -> Result<void> {
        for (Rewrite& rewrite : batch) TRY(record(rewrite, recorder));
        return {};
      }));
    }
    return written_;
  }

 private:
  Result<void> plan() {
    const Transaction snapshot = TRY(mind_.read());
    const Entities entities = TRY(Entities::load(store_, Scope::automatic()));
    const FactStock stock = TRY(FactStock::take(store_, entities, work_.owner_name, task_));
    StoredLayouts stored;
    for (const Position position : TRY(newest_layouts(store_))) {
      if (auto layout = TRY(read_layout(store_, position)))
        stored.emplace(layout->page, std::move(*layout));
    }
    std::vector<PlannedPage> pages;
    plan_subject_pages(stock, pages);
    plan_calendar_pages(stock, pages);
    plan_synthesis_pages(stock, pages);
    plan_overflow_pages(stock, stored, pages);
    for (PlannedPage& page : pages) {
      const auto before = stored.extract(store_.tag(page.subject.key()));
      TRY(compare(std::move(page), before ? before.mapped() : PageLayout{}, entities));
    }
    for (auto& [tag, layout] : stored) {
      if (!std::exchange(layout.is_retired, true)) rewrites_.push_back({std::move(layout), {tag}});
    }
    return {};
  }

  Result<void> compare(PlannedPage page, const PageLayout& before, const Entities& entities) {
    Rewrite rewrite{.tags = page_tags(store_, entities, page.subject),
                    .title = page.subject.name,
                    .size = page.size};
    rewrite.layout = {.page = rewrite.tags.front(),
                      .sort = page.subject.sort,
                      .part = page.part,
                      .is_plural = page.is_plural,
                      .sections = std::move(page.sections),
                      .struck = before.struck,
                      .turns = before.turns};
    std::erase_if(page.chief,
                  [&](const Id& id) { return std::ranges::contains(before.struck, id); });
    const PageSort sort = page.subject.sort;
    if (TRY(summary_still_serves(before, page.chief))) {
      rewrite.layout.sections.insert(rewrite.layout.sections.begin(), before.sections.front());
    } else if (page.chief.size() >= kLeastFactsToSummarise &&
               (sort == PageSort::profile || sort == PageSort::entity ||
                sort == PageSort::concept_ || sort == PageSort::month)) {
      rewrite.to_summarise = std::move(page.chief);
    }
    if (rewrite.layout != before) rewrites_.push_back(std::move(rewrite));
    return {};
  }

  Result<bool> summary_still_serves(const PageLayout& before, const std::vector<Id>& chief) {
    if (before.sections.empty() || before.sections.front().role != SectionRole::summary ||
        before.sections.front().entries.empty()) {
      return false;
    }
    const auto summary = TRY(read_summary(store_, facts_, before.shown().front()));
    return summary && std::ranges::all_of(summary->facts, [&](const Id& fact) {
             return std::ranges::contains(chief, fact);
           });
  }

  /// Pages do without summaries, so a model that fails is only a notice.
  Result<void> summarise() {
    std::vector<Rewrite*> wanting;
    for (Rewrite& rewrite : rewrites_) {
      if (!rewrite.to_summarise.empty()) wanting.push_back(&rewrite);
    }
    std::ranges::stable_sort(wanting, std::greater(), [](const Rewrite* rewrite) {
      return std::pair(rewrite->layout.sort == PageSort::profile, rewrite->size);
    });
    wanting.resize(std::min(wanting.size(), kMostSummariesInARun));
    for (std::int64_t done = 0; Rewrite* rewrite : wanting) {
      TRY(task_.keep_going());
      task_.report({"Summarising pages", done++, std::ssize(wanting)});
      const std::vector<Item> chief = TRY(load(rewrite->to_summarise));
      if (chief.empty()) continue;
      Result<std::optional<Summary>> summary = work_.summarise(rewrite->title, chief);
      if (!summary && summary.error().code != Errc::interrupted) {
        task_.notice(fmt("Some pages have no summary. {}", summary.error().message));
        break;
      }
      rewrite->summary = TRY(std::move(summary));
    }
    return {};
  }

  Result<std::vector<Item>> load(const std::vector<Id>& ids) {
    const Transaction snapshot = TRY(mind_.read());
    std::vector<Item> items;
    for (const Id& id : ids) {
      if (std::optional<Item> item = TRY(facts_.find(id))) items.push_back(std::move(*item));
    }
    return items;
  }

  /// The owner may have edited or forgotten since the plan was made, so it looks again.
  Result<void> record(Rewrite& rewrite, Recorder& recorder) {
    PageLayout& layout = rewrite.layout;
    if (!TRY(shows_anything(layout))) return {};
    const std::optional<PageLayout> newest = TRY(newest_layout(store_, layout.page));
    if (newest) {
      layout.struck = newest->struck;
      layout.turns = newest->turns;
    }
    for (const Tag tag : rewrite.tags | std::views::drop(1)) {
      const std::optional<PageLayout> alias = TRY(newest_layout(store_, tag));
      if (!alias || (alias->is_retired && newest && !newest->is_retired)) continue;
      for (const Id& id : alias->struck) {
        if (!std::ranges::contains(layout.struck, id)) layout.struck.push_back(id);
      }
    }
    if (rewrite.summary) {
      if (const auto id = TRY(record_summary(recorder, facts_, *rewrite.summary, work_.run)))
        layout.sections.insert(layout.sections.begin(), {SectionRole::summary, {{*id}}});
    }
    if (layout == newest) return {};
    TRY(recorder.record(draft_of(layout, work_.run)));
    ++written_;
    return {};
  }

  [[nodiscard]] Result<bool> shows_anything(const PageLayout& layout) const {
    for (const Id& id : layout.shown()) {
      const std::optional<Position> position = TRY(store_.log.find(id));
      if (position && TRY(store_.log.has_body(*position))) return true;
    }
    return false;
  }

  Mind& mind_;
  const WikiWork& work_;
  Task& task_;
  Store& store_ = mind_.store();
  PageFacts facts_{store_, Scope::automatic(), task_};
  std::vector<Rewrite> rewrites_;
  std::int64_t written_ = 0;
};

}  // namespace

Result<std::int64_t> rewrite_pages(Mind& mind, const WikiWork& work, Task& task) {
  return Rewriter(mind, work, task).run();
}

}  // namespace keepstone
