#include "wiki/health.h"

#include <algorithm>
#include <set>

#include "memory/layouts.h"
#include "wiki/markup.h"
#include "wiki/rendering.h"

namespace keepstone {

Result<WikiHealth> examine_wiki(const Wiki& wiki, Scope scope, Task& task) {
  WikiHealth health{.backlog = TRY(measure_backlog(wiki.store(), scope))};
  std::set<Id> shown;
  std::set<Id> struck;
  for (std::int64_t done = 0; const WikiPage& page : wiki.pages()) {
    TRY(task.keep_going());
    task.report({"Reading pages", done++, std::ssize(wiki.pages())});
    const RenderedPage rendered = TRY(render_page(wiki, page));
    for (const PageSentence& sentence : rendered.sentences) shown.insert(sentence.id);
    for (std::string& target : links_in(rendered.markdown)) {
      if (wiki.find(target) == nullptr)
        health.broken_links.push_back({page.name, std::move(target)});
    }
  }
  // A page that is struck out whole is not among the pages.
  for (const Position position : TRY(newest_layouts(wiki.store()))) {
    if (const auto layout = TRY(read_layout(wiki.store(), position)))
      struck.insert_range(layout->struck);
  }
  for (const WikiPage& page : wiki.pages()) {
    if (page.layout == 0) continue;
    health.rewritten_at = std::max(health.rewritten_at.value_or(0),
                                   TRY(wiki.store().log.read_envelope(page.layout)).recorded_at);
  }

  std::set<Topic> topics;
  for (const ItemRow& row : TRY(wiki.facts().rows())) {
    TRY(task.keep_going());
    const std::optional<Item> fact = TRY(wiki.facts().load(row));
    if (!fact) continue;
    const Fate fate = TRY(wiki.facts().fate_of(*fact)).fate;
    if (fate == Fate::repeated || fate == Fate::corrected) continue;
    ++health.facts;
    if (shown.contains(fact->id())) {
      ++health.on_a_page;
    } else {
      ++(struck.contains(fact->id()) ? health.struck : health.missing);
    }
    if (row.status == Status::contested) ++health.contested;
    if (fate == Fate::standing) topics.insert(annotation_of(fact->body).topic);
  }
  for (const Topic topic : {Topic::goal, Topic::habit, Topic::people, Topic::preference}) {
    if (!topics.contains(topic))
      health.silent_topics.push_back(kTopicNames[std::to_underlying(topic)]);
  }
  return health;
}

}  // namespace keepstone
