#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "memory/mind.h"
#include "wiki/subjects.h"

// One version of a generated page, and its stored form, which docs/wiki.md specifies.

namespace keepstone {

/// Why facts stand together. It decides their heading.
enum class SectionRole : std::uint8_t {
  plain,
  summary,
  highlights,
  /// Each line is labelled: with an edge of its fact, and with a subject.
  relations,
  themes,
  /// Headed by the facts' topic; by a subject; by its speakers too; by two subjects.
  topic,
  subject,
  shared,
  together,
  /// What others say of a speaker.
  hearsay,
  timeline,
  felt,
  past,
  contested,
  /// One value and those before it; facts that cannot all be true.
  change,
  dispute,
};

/// Indexed by `SectionRole`. They are stored.
inline constexpr std::array<std::string_view, 16> kSectionRoleNames = {
    "plain",    "summary", "highlights", "relations", "themes", "topic",     "subject", "shared",
    "together", "hearsay", "timeline",   "felt",      "past",   "contested", "change",  "dispute"};

struct PageEntry {
  /// A fact, or a summary.
  Id id;
  /// Places in `subjects_of` that fact, or for a relation among its edges.
  std::size_t about = 0;
  std::size_t with = 0;

  friend bool operator==(const PageEntry&, const PageEntry&) = default;
};

struct PageSection {
  SectionRole role = SectionRole::plain;
  std::vector<PageEntry> entries;

  friend bool operator==(const PageSection&, const PageSection&) = default;
};

struct PageLayout {
  Tag page = 0;
  PageSort sort = PageSort::profile;
  /// Of an overflow page, from 1.
  std::int64_t part = 0;
  /// Of a concept: the page is called "Bees" rather than "Bee".
  bool is_plural = false;
  /// The page is no longer planned. It keeps its entries, so as to be erased with them.
  bool is_retired = false;
  std::vector<PageSection> sections;
  /// Entries that the owner has removed, now or in an earlier version.
  std::vector<Id> struck;
  /// How often each entry had been struck or restored when the layout was read. Carry it into the
  /// next version: between devices that disagree, the higher count holds.
  std::map<Id, std::int64_t> turns;

  [[nodiscard]] std::vector<Id> shown() const;

  friend bool operator==(const PageLayout&, const PageLayout&) = default;
};

/// `run` is empty for the owner's edit.
[[nodiscard]] Draft draft_of(const PageLayout& layout, std::string_view run);

/// With what the owner struck and restored in other devices' earlier versions. Nothing if it is
/// erased or damaged, or of a sort that this program does not know.
[[nodiscard]] Result<std::optional<PageLayout>> read_layout(Store& store, Position position);
[[nodiscard]] Result<std::optional<PageLayout>> newest_layout(Store& store, Tag page);

/// The tags that a page has or has had: its own first, then those of its entity's other names.
[[nodiscard]] std::vector<Tag> page_tags(const Store& store, const Entities& entities,
                                         const PageSubject& subject);

[[nodiscard]] PageSubject overflow_page(std::int64_t part);

}  // namespace keepstone
