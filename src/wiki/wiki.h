#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/text_map.h"
#include "wiki/fate.h"
#include "wiki/layout.h"

namespace keepstone {

/// A generated page, one of the owner's, or the first with the second as its notes.
struct WikiPage {
  /// Unique, and safe as a file's name.
  std::string name;
  std::string title;
  PageSubject subject;
  /// Zero for a page that is only the owner's.
  Position layout = 0;
  std::optional<Item> own;
  /// Of a day, week or month, counted from 1970.
  std::int64_t first_day = 0;
  std::int64_t last_day = 0;
  Time updated_at = 0;
  /// How many facts its layout names, whether or not this reader may see them.
  std::int64_t planned_facts = 0;
};

/// A page as it stood after one rewriting or edit.
struct PageVersion {
  Position layout = 0;
  Position own = 0;
  Time at = 0;
  bool is_the_owners = false;
};

/// The pages that exist for one caller, for the length of one transaction. Their names come from
/// the facts that the caller may see, since a layout holds none.
class Wiki {
 public:
  [[nodiscard]] static Result<Wiki> open(Store& store, Scope scope, std::string owner_name,
                                         Task& task);

  /// By sort, and then by name.
  [[nodiscard]] const std::vector<WikiPage>& pages() const { return pages_; }
  /// By its name, title or an alias, whatever the case. Null if there is none.
  [[nodiscard]] const WikiPage* find(std::string_view name) const;
  /// Fails with `not_found`.
  [[nodiscard]] Result<const WikiPage*> get(std::string_view name) const;
  [[nodiscard]] const WikiPage* page_about(const PageSubject& subject) const;

  /// Oldest first, and never empty. Those with nothing left that the caller may see are left out.
  [[nodiscard]] Result<std::vector<PageVersion>> versions_of(const WikiPage& page) const;

  /// Whether the owner has removed it from this layout, in these words or in those of a repeat.
  [[nodiscard]] Result<bool> is_struck(const PageLayout& layout, const Item& fact) const;

  [[nodiscard]] std::vector<PageSubject> subjects_in(const Item& fact) const {
    return subjects_of(fact, entities_, owner_name_);
  }
  [[nodiscard]] PageSubject subject_in(const Item& fact, std::string_view name) const {
    return subject_named(name, fact.id(), entities_, owner_name_);
  }
  [[nodiscard]] Store& store() const { return *store_; }
  [[nodiscard]] const Items& items() const { return items_; }
  [[nodiscard]] const PageFacts& facts() const { return facts_; }

 private:
  Wiki(Store& store, Scope scope, Entities entities, std::string owner_name, Task& task)
      : store_(&store),
        items_(store, scope),
        facts_(store, scope, task),
        entities_(std::move(entities)),
        owner_name_(std::move(owner_name)) {}

  /// Nothing if the caller may see none of its facts.
  [[nodiscard]] Result<std::optional<WikiPage>> identify(Position position) const;
  [[nodiscard]] std::optional<WikiPage> named_by(const Item& fact, const PageLayout& layout) const;
  void add_generated(WikiPage page);
  void add_own(Item item);
  void add_with_a_free_name(WikiPage page);
  void index();

  Store* store_;
  Items items_;
  PageFacts facts_;
  Entities entities_;
  std::string owner_name_;
  std::vector<WikiPage> pages_;
  /// Places in `pages_`, by `folded_name` and by `PageSubject::key`.
  TextMap<std::size_t> by_name_;
  TextMap<std::size_t> by_subject_;
};

}  // namespace keepstone
