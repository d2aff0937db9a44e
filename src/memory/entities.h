#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "memory/items.h"
#include "memory/mind.h"

// The graph's nodes. An entity is the names that stand for it; its edges are in facts.

namespace keepstone {

/// How an item bears a name. The values are in the views.
enum class Naming : std::uint8_t {
  /// A fact mentions it, or was said by it.
  mention,
  speaker,
  /// A page or a document has it as its title or an alias.
  title,
  /// A page or a document has it in a `[[link]]`.
  link,
};

/// The same whatever the case, accents or spacing.
[[nodiscard]] Tag name_tag(const Store& store, std::string_view name);

/// Up to `limit` items that bear the name so, the newest first. Replaced facts are among them.
[[nodiscard]] Result<std::vector<ItemRow>> bearing(Store& store, Scope scope, Tag name,
                                                   Naming naming, std::int64_t limit = -1);

[[nodiscard]] Result<bool> is_borne(Store& store, Scope scope, std::string_view name);

struct EntityChange {
  enum class Action : std::uint8_t { merge, split, rename };
  static constexpr std::array<std::string_view, 3> kActionNames = {"merge", "split", "rename"};

  Action action = Action::merge;
  std::string name;
  /// What `name` is merged into or renamed to. In a split, what it means in `facts`; with no facts,
  /// a split makes `name` an entity of its own again.
  std::string other;
  std::vector<Id> facts;
  /// Consolidation's guess, which never moves a name that the owner has ruled on.
  bool is_inferred = false;
};

[[nodiscard]] std::optional<EntityChange> change_in(const Event& event);
[[nodiscard]] Result<void> record_entity_change(Recorder& recorder, const EntityChange& change);

/// Which entity each name stands for, after every merge, split and renaming that a scope may know
/// of.
class Entities {
 public:
  /// Within a transaction. It reads only the changes, so it is quick.
  [[nodiscard]] static Result<Entities> load(Store& store, Scope scope);

  /// The entity's chief name. `name` itself, if nothing was decided about it.
  [[nodiscard]] std::string resolve(std::string_view name) const;
  /// The same for a name as this fact uses it, which a split may have set apart.
  [[nodiscard]] std::string resolve(std::string_view name, const Id& fact) const;
  /// Every name under which the entity's facts may be filed, the chief one first.
  [[nodiscard]] std::vector<std::string> names_of(std::string_view name) const;
  /// Every name that was merged or renamed, or that another became.
  [[nodiscard]] std::vector<std::string> joined_names() const;
  [[nodiscard]] bool is_ruled_on(std::string_view name) const;
  /// Whether a split gives some name another meaning in this fact.
  [[nodiscard]] bool sets_apart(const Id& fact) const { return split_facts_.contains(fact); }

  /// The facts that mention the entity or were said by it, replaced ones too, oldest first. `limit`
  /// is for each of its names, and keeps the newest.
  [[nodiscard]] Result<std::vector<Item>> facts_about(std::string_view name, Task& task,
                                                      std::int64_t limit = -1) const;

 private:
  Entities(Store& store, Scope scope) : store_(&store), scope_(scope) {}

  void apply(const EntityChange& change);

  struct Alias {
    std::string name;
    std::string chief;
    Tag chief_tag = 0;
  };

  Store* store_;
  Scope scope_;
  std::map<Tag, Alias> aliases_;
  std::map<std::pair<Tag, Id>, Alias> set_apart_;
  std::set<Id> split_facts_;
  std::vector<Tag> ruled_on_;
};

}  // namespace keepstone
