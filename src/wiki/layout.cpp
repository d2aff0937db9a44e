#include "wiki/layout.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "base/text.h"
#include "memory/layouts.h"
#include "memory/selection.h"
#include "wiki/markup.h"

namespace keepstone {
namespace {

constexpr std::string_view kSortField = "sort";
constexpr std::string_view kPartField = "part";
constexpr std::string_view kPluralField = "plural";
constexpr std::string_view kRetiredField = "retired";
constexpr std::string_view kSectionsField = "sections";
constexpr std::string_view kTurnsField = "turns";

std::size_t place_in(std::string_view digits) {
  return static_cast<std::size_t>(std::max<std::int64_t>(parse_integer(digits).value_or(0), 0));
}

/// A role that this program does not know reads as a plain list.
std::vector<PageSection> parse_sections(std::string_view text, const std::vector<Id>& shown) {
  std::vector<PageSection> sections;
  std::size_t next = 0;
  for (const auto line : std::views::split(text, '\n')) {
    PageSection& section = sections.emplace_back();
    bool is_role = true;
    for (const auto part : std::views::split(line, ' ')) {
      const std::string_view word(part);
      if (std::exchange(is_role, false)) {
        const auto* role = std::ranges::find(kSectionRoleNames, word);
        if (role != kSectionRoleNames.end())
          section.role = static_cast<SectionRole>(role - kSectionRoleNames.begin());
      } else if (next < shown.size()) {
        const std::size_t plus = std::min(word.find('+'), word.size());
        section.entries.push_back({shown[next++], place_in(word.substr(0, plus)),
                                   place_in(word.substr(std::min(plus + 1, word.size())))});
      }
    }
  }
  return sections;
}

/// An odd count means struck.
std::string turns_text(const PageLayout& layout) {
  std::map<Id, std::int64_t> turns = layout.turns;
  const std::set<Id> struck(std::from_range, layout.struck);
  for (const Id& id : struck) turns.try_emplace(id, 0);
  std::vector<std::string> lines;
  for (const auto& [id, count] : turns) {
    const bool is_unchanged = (count % 2 == 1) == struck.contains(id);
    lines.push_back(fmt("{} {}", id.text(), is_unchanged ? count : count + 1));
  }
  return join(lines, "\n");
}

void take_higher_turns(const Body& version, PageLayout& layout) {
  for (const std::string_view line : lines_of(version.field(kTurnsField))) {
    const std::optional<Id> id = Id::parse(line.substr(0, Id::kTextLength));
    if (!id) continue;
    const std::int64_t count = parse_integer(trim(line.substr(Id::kTextLength))).value_or(0);
    if (count <= layout.turns[*id] || count == INT64_MAX) continue;
    layout.turns[*id] = count;
    if (count % 2 == 0) {
      std::erase(layout.struck, *id);
    } else if (!std::ranges::contains(layout.struck, *id)) {
      layout.struck.push_back(*id);
    }
  }
}

/// Each writer carries its own strikes forward, so its last version before this one has them all.
Result<void> take_other_writers_turns(Store& store, Position position, PageLayout& layout) {
  for (const Position other : TRY(store.db.integers(
           "SELECT position FROM (SELECT other.position, max(other.clock)"
           " FROM layouts own JOIN layouts other USING (page)"
           " WHERE own.position = ? AND other.writer != own.writer"
           " AND (other.clock, other.writer) < (own.clock, own.writer) GROUP BY other.writer)",
           {position}))) {
    Result<Event> read = store.log.read(other);
    if (!read && read.error().code == Errc::corrupt) continue;
    const Event event = TRY(std::move(read));
    if (event.body) take_higher_turns(*event.body, layout);
  }
  return {};
}

}  // namespace

std::vector<Id> PageLayout::shown() const {
  std::vector<Id> ids;
  for (const PageSection& section : sections) {
    for (const PageEntry& entry : section.entries) ids.push_back(entry.id);
  }
  return ids;
}

Draft draft_of(const PageLayout& layout, std::string_view run) {
  Draft draft{.type = kLayoutEvent};
  std::vector<std::string> lines;
  for (const PageSection& section : layout.sections) {
    std::string& line = lines.emplace_back(kSectionRoleNames[std::to_underlying(section.role)]);
    for (const auto& [id, about, with] : section.entries) {
      line += with == 0 ? fmt(" {}", about) : fmt(" {}+{}", about, with);
      draft.refs.push_back({RefType::shows, id});
    }
  }
  invariant(draft.refs.size() <= kMostRefsPerEvent);
  const std::size_t room = std::min(kMostRefsPerEvent - draft.refs.size(), layout.struck.size());
  for (const Id& id : std::span(layout.struck).last(room))
    draft.refs.push_back({RefType::strikes, id});

  Body& body = draft.body;
  body.set(field::kPage, std::to_string(layout.page));
  body.set(field::kRun, std::string(run));
  body.set(kSortField, std::string(kPageSortNames[std::to_underlying(layout.sort)]));
  body.set(kSectionsField, join(lines, "\n"));
  body.set(kTurnsField, turns_text(layout));
  if (layout.part > 0) body.set(kPartField, std::to_string(layout.part));
  if (layout.is_plural) body.set(kPluralField, "1");
  if (layout.is_retired) body.set(kRetiredField, "1");
  return draft;
}

Result<std::optional<PageLayout>> read_layout(Store& store, Position position) {
  Result<Event> read = store.log.read(position);
  if (!read && read.error().code == Errc::corrupt) return std::nullopt;
  const Event event = TRY(std::move(read));
  if (!event.body) return std::nullopt;
  const Body& body = *event.body;
  const auto* sort = std::ranges::find(kPageSortNames, body.field(kSortField));
  if (sort == kPageSortNames.end()) return std::nullopt;
  PageLayout layout{
      parse_integer(body.field(field::kPage)).value_or(0),
      static_cast<PageSort>(sort - kPageSortNames.begin()),
      parse_integer(body.field(kPartField)).value_or(0),
      !body.field(kPluralField).empty(),
      !body.field(kRetiredField).empty(),
      parse_sections(body.field(kSectionsField), event.envelope.targets(RefType::shows)),
      event.envelope.targets(RefType::strikes)};
  for (const Id& id : layout.struck) layout.turns[id] = 1;
  take_higher_turns(body, layout);
  TRY(take_other_writers_turns(store, position, layout));
  return layout;
}

Result<std::optional<PageLayout>> newest_layout(Store& store, Tag page) {
  const std::vector<Position> versions = TRY(layouts_of(store, page));
  return versions.empty() ? std::nullopt : read_layout(store, versions.back());
}

std::vector<Tag> page_tags(const Store& store, const Entities& entities,
                           const PageSubject& subject) {
  std::vector<Tag> tags = {store.tag(subject.key())};
  if (subject.sort != PageSort::entity) return tags;
  for (const std::string& name : entities.names_of(subject.name)) {
    const Tag tag = store.tag(PageSubject{PageSort::entity, name}.key());
    if (!std::ranges::contains(tags, tag)) tags.push_back(tag);
  }
  return tags;
}

PageSubject overflow_page(std::int64_t part) {
  return {PageSort::overflow, fmt("Other facts {}", part)};
}

}  // namespace keepstone
