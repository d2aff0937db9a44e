#include "wiki/concurrent_edits.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "harvest/limits.h"
#include "memory/items.h"
#include "wiki/notes.h"
#include "wiki/text_merge.h"

namespace keepstone {
namespace {

/// The versions of one page, and which came from which. Versions with the same text and the same
/// parents are one step, as when two devices record the same merge.
class VersionGraph {
 public:
  /// `versions` have bodies, and are in the order of (clock, writer).
  explicit VersionGraph(const std::vector<Event>& versions) {
    std::map<std::pair<std::string_view, Steps>, std::size_t> known;
    for (const Event& version : versions) {
      Steps past;
      for (const Id& id : version.envelope.targets(RefType::supersedes)) {
        if (const auto parent = step_of_.find(id); parent != step_of_.end())
          past.insert(parent->second);
      }
      const std::string_view text = version.body->field(field::kText);
      const auto [step, is_new] = known.try_emplace({text, past}, steps_.size());
      if (is_new) steps_.push_back({text, std::move(past)});
      step_of_[version.envelope.id] = step->second;
    }
  }

  [[nodiscard]] std::string merge(const std::vector<const Event*>& heads) const {
    Steps tips;
    for (const Event* head : heads) tips.insert(step_of_.at(head->envelope.id));
    // Where two devices have merged each other's versions, there are several nearest ancestors.
    return fold(latest_of(tips), [&](const Steps& nearest) {
      return fold(nearest, [&](const Steps& older) {
        return older.empty() ? std::string() : std::string(steps_[*older.rbegin()].text);
      });
    });
  }

 private:
  using Steps = std::set<std::size_t>;
  struct Step {
    std::string_view text;
    Steps parents;
  };

  [[nodiscard]] Steps with_ancestors(Steps steps) const {
    for (std::size_t step = steps_.size(); step-- > 0;) {
      if (steps.contains(step)) steps.insert_range(steps_[step].parents);
    }
    return steps;
  }

  /// Those from which none of the others came.
  [[nodiscard]] Steps latest_of(Steps steps) const {
    Steps parents;
    for (const std::size_t step : steps) parents.insert_range(steps_[step].parents);
    for (const std::size_t step : with_ancestors(std::move(parents))) steps.erase(step);
    return steps;
  }

  /// Merges the tips one by one, each against the text of the nearest ancestors that it shares.
  template <class TextOf>
  [[nodiscard]] std::string fold(const Steps& tips, const TextOf& text_of) const {
    std::string text;
    Steps merged;
    for (const std::size_t tip : tips) {
      const Steps past = with_ancestors({tip});
      Steps shared;
      std::ranges::set_intersection(merged, past, std::inserter(shared, shared.end()));
      // A side that once had just what the other has now has gone on from there.
      const auto went_through = [&](const Steps& side, std::string_view other) {
        return std::ranges::any_of(side, [&](std::size_t step) {
          return !shared.contains(step) && steps_[step].text == other;
        });
      };
      if (merged.empty() || went_through(past, text)) {
        text = steps_[tip].text;
      } else if (!went_through(merged, steps_[tip].text)) {
        text = merge_texts(text_of(latest_of(shared)), {text, steps_[tip].text});
      }
      merged.insert_range(past);
    }
    return text;
  }

  std::vector<Step> steps_;
  std::map<Id, std::size_t> step_of_;
};

/// In the order of (clock, writer). Empty while one of them has yet to arrive, since the version
/// before it would pass for a head.
Result<std::vector<Event>> versions_with_bodies(Store& store, const Origin& page, Task& task) {
  std::vector<Event> versions;
  for (const Position position : TRY(store.log.with_origin(page))) {
    Result<Event> read = store.log.read(position);
    if (!read && read.error().code == Errc::corrupt) {
      task.notice(read.error().during("Edits of a page could not be merged").message);
      return {};
    }
    Event version = TRY(std::move(read));
    if (!version.body || kind_of(version.envelope) != Kind::page) continue;
    for (const Id& id : version.envelope.targets(RefType::supersedes)) {
      if (!TRY(store.log.find(id))) return {};
    }
    TRY(apply_class(store, version));
    versions.push_back(std::move(version));
  }
  std::ranges::sort(versions, {}, [](const Event& version) {
    return std::tie(version.envelope.clock, version.envelope.writer, version.envelope.id);
  });
  return versions;
}

/// None if they agree in text and class.
std::vector<const Event*> heads_at_odds(const std::vector<Event>& versions) {
  std::set<Id> superseded;
  for (const Event& version : versions)
    superseded.insert_range(version.envelope.targets(RefType::supersedes));
  std::vector<const Event*> heads;
  std::set<std::pair<std::string_view, Privacy>> opinions;
  for (const Event& version : versions) {
    if (superseded.contains(version.envelope.id)) continue;
    heads.push_back(&version);
    opinions.emplace(version.body->field(field::kText), version.body->privacy);
  }
  if (opinions.size() < 2) heads.clear();
  return heads;
}

Result<std::optional<Draft>> merged_version(Store& store, const Origin& page, Task& task) {
  const std::vector<Event> versions = TRY(versions_with_bodies(store, page, task));
  const std::vector<const Event*> heads = heads_at_odds(versions);
  if (heads.empty()) return std::nullopt;
  std::string text = VersionGraph(versions).merge(heads);
  if (text.size() > kLargestText) {
    task.notice(fmt("Two edits of page {} are too long to merge. `keepstone show` opens each: {}.",
                    heads.front()->envelope.id.brief(), heads.back()->envelope.id.brief()));
    return std::nullopt;
  }
  Draft draft{.type = name_of(Kind::page), .body = *heads.back()->body, .origin = page};
  for (const Event* head : heads) {
    draft.refs.push_back({RefType::supersedes, head->envelope.id});
    draft.body.privacy = std::min(draft.body.privacy, head->body->privacy);
  }
  for (const std::string_view name : {field::kFlag, field::kImport, field::kSource, field::kText})
    draft.body.content.erase(std::string(name));
  draft.body.set(field::kText, std::move(text));
  // Any secret that a head still has is one that the owner chose to keep.
  std::ignore = prepare_own_page(draft.body, true);
  return draft;
}

}  // namespace

Result<std::int64_t> merge_concurrent_edits(Mind& mind, const std::set<Origin>& pages, Task& task) {
  std::int64_t recorded = 0;
  for (const Origin& page : pages) {
    TRY(task.keep_going());
    {
      // Most pages need nothing, and should not cost a write.
      const Transaction snapshot = TRY(mind.read());
      const std::vector<Event> versions = TRY(versions_with_bodies(mind.store(), page, task));
      if (heads_at_odds(versions).empty()) continue;
    }
    TRY(mind.write(task, [&](Recorder& recorder) -> Result<void> {
      std::optional<Draft> draft = TRY(merged_version(mind.store(), page, task));
      if (!draft) return {};
      TRY(recorder.record(std::move(*draft)));
      ++recorded;
      return {};
    }));
  }
  return recorded;
}

}  // namespace keepstone
