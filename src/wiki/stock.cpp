#include "wiki/stock.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/text_map.h"

namespace keepstone {
namespace {

/// Indexed by `Importance`.
constexpr std::array kWeightOfImportance = {100, 20, 0, -30, 0};
constexpr int kWeightOfARepeat = 8;
constexpr int kMostRepeatsThatCount = 3;

class Stocktaker {
 public:
  Stocktaker(Store& store, const Entities& entities, std::string_view owner_name, Task& task)
      : store_(store), entities_(entities), owner_name_(owner_name), task_(task) {}

  Result<FactStock> take() && {
    const std::vector<ItemRow> rows = TRY(facts_.rows());
    for (std::int64_t done = 0; const ItemRow& row : rows) {
      TRY(task_.keep_going());
      task_.report({"Planning pages", ++done, std::ssize(rows)});
      if (const std::optional<Item> fact = TRY(facts_.load(row))) TRY(consider(*fact));
    }
    for (const auto& [id, count] : repeats_) {
      if (const auto known = places_.find(id); known != places_.end()) {
        stock_.facts[known->second].weight +=
            std::min(count, kMostRepeatsThatCount) * kWeightOfARepeat;
      }
    }
    join_families();
    return std::move(stock_);
  }

 private:
  Result<void> consider(const Item& fact) {
    const FactFate fate = TRY(facts_.fate_of(fact));
    if (fate.heir) kin_.emplace_back(fact.id(), fate.heir->id());
    if (fate.fate == Fate::repeated && fate.heir) ++repeats_[fate.heir->id()];
    if (fate.fate == Fate::repeated || fate.fate == Fate::corrected) return {};
    if (fact.row.status == Status::contested) {
      for (const auto& [type, target] : fact.envelope.refs) {
        if (type == RefType::contests || type == RefType::supersedes)
          kin_.emplace_back(fact.id(), target);
      }
    }
    return add(fact);
  }

  Result<void> add(const Item& item) {
    const FactIndex index = stock_.facts.size();
    const Annotation annotation = annotation_of(item.body);
    StockedFact fact{.id = item.id(),
                     .time = item.body.occurred_at,
                     .status = item.row.status,
                     .topic = annotation.topic,
                     .weight = annotation.salience +
                               kWeightOfImportance[std::to_underlying(importance_of(item.body))],
                     .occasion = TRY(occasion_of(item)),
                     .is_of_a_project = !item.body.project.empty(),
                     .terms = store_.analyzer.query_terms(item.text())};
    const std::string words = fold_case(item.text());
    for (PageSubject& named : subjects_of(item, entities_, owner_name_)) {
      const SubjectIndex subject = index_of(std::move(named));
      if (fact.subjects.empty()) {
        stock_.subjects[subject].said.push_back(index);
      } else if (!std::ranges::contains(fact.subjects, subject)) {
        StockedSubject& known = stock_.subjects[subject];
        known.named_in.push_back(index);
        if (known.subject.sort == PageSort::concept_ && words.contains(known.subject.written))
          ++(words.contains(known.subject.written + "s") ? known.plurals : known.singulars);
      }
      fact.subjects.push_back(subject);
    }
    const auto end_of = [&](std::string_view name) {
      return index_of(subject_named(name, item.id(), entities_, owner_name_));
    };
    for (const Edge& edge : annotation.edges)
      fact.edges.push_back({end_of(edge.from), end_of(edge.to)});
    places_[fact.id] = index;
    stock_.facts.push_back(std::move(fact));
    return {};
  }

  SubjectIndex index_of(PageSubject subject) {
    const auto [entry, is_new] = subjects_.try_emplace(subject.key(), stock_.subjects.size());
    if (is_new) {
      stock_.subjects.push_back({std::move(subject)});
    } else if (EntitySort& known = stock_.subjects[entry->second].subject.entity;
               known == EntitySort::thing && !subject.written.empty()) {
      known = subject.entity;
    }
    return entry->second;
  }

  Result<Tag> occasion_of(const Item& fact) {
    std::string conversation(fact.body.field(field::kConversation));
    const std::vector<Id> sources = fact.envelope.targets(RefType::derived_from);
    if (conversation.empty() && !sources.empty()) {
      if (const std::optional<Item> source = TRY(facts_.find(sources.front())))
        conversation = source->body.field(field::kConversation);
    }
    return store_.tag(
        fmt("{} {}", conversation, to_wall_clock(fact.body.occurred_at.value_or(0)) / kDay));
  }

  /// Union-find over ids, since a family may be joined through a fact that is not in stock.
  void join_families() {
    std::map<Id, Id> parents;
    const auto root_of = [&](Id id) {
      for (auto up = parents.find(id); up != parents.end(); up = parents.find(id)) {
        if (const auto next = parents.find(up->second); next != parents.end())
          up->second = next->second;
        id = up->second;
      }
      return id;
    };
    for (const auto& [one, other] : kin_) {
      if (root_of(one) != root_of(other)) parents.emplace(root_of(one), root_of(other));
    }
    std::map<Id, FactIndex> eldest;
    for (FactIndex index = 0; StockedFact& fact : stock_.facts)
      fact.family = eldest.try_emplace(root_of(fact.id), index++).first->second;
  }

  Store& store_;
  const Entities& entities_;
  std::string_view owner_name_;
  Task& task_;
  PageFacts facts_{store_, Scope::automatic(), task_};
  FactStock stock_;
  TextMap<SubjectIndex> subjects_;
  std::map<Id, FactIndex> places_;
  std::map<Id, int> repeats_;
  std::vector<std::pair<Id, Id>> kin_;
};

}  // namespace

std::size_t StockedFact::place_of(SubjectIndex subject) const {
  return static_cast<std::size_t>(std::ranges::find(subjects, subject) - subjects.begin());
}

Result<FactStock> FactStock::take(Store& store, const Entities& entities,
                                  std::string_view owner_name, Task& task) {
  return Stocktaker(store, entities, owner_name, task).take();
}

std::size_t FactStock::count_occasions(const std::vector<FactIndex>& among) const {
  std::set<Tag> occasions;
  for (const FactIndex fact : among) occasions.insert(facts[fact].occasion);
  return occasions.size();
}

}  // namespace keepstone
