#include "memory/versions.h"

#include <ranges>

#include "memory/succession.h"

namespace keepstone {
namespace {

void end_by(std::optional<Time>& end, Time time) { end = std::min(end.value_or(time), time); }

Result<void> look_up_standing(Store& store, Version& version) {
  std::optional<std::array<std::int64_t, 3>> newest_class;
  for (const Event& event : version.events) {
    Rows row = TRY(store.db.query(
        "SELECT clock, writer, privacy FROM reclassified WHERE position = ?", {event.position}));
    if (TRY(row.next())) {
      const std::array found = {row.integer(0), row.integer(1), row.integer(2)};
      newest_class = std::max(newest_class.value_or(found), found);
    }
    for (const Position link : TRY(referrers(store, event.envelope.id, RefType::links))) {
      if (TRY(store.log.read_envelope(link)).type == kClearanceEvent) version.is_cleared = true;
    }
    // A procedure's successor has an origin of its own.
    for (const Position later : TRY(referrers(store, event.envelope.id, RefType::supersedes))) {
      const Envelope successor = TRY(store.log.read_envelope(later));
      if (successor.origin != event.envelope.origin &&
          kind_of(successor).value_or(Kind::fact) != Kind::fact)
        end_by(version.valid_to, successor.recorded_at);
    }
  }
  if (newest_class)
    version.privacy = static_cast<Privacy>(std::clamp<std::int64_t>(newest_class->back(), 0, 3));
  return {};
}

bool has_same_words(const Event& one, const Event& other) {
  return std::ranges::all_of(
      std::array{field::kText, field::kFrontMatter, field::kData}, [&](std::string_view name) {
        return one.body && other.body && one.body->field(name) == other.body->field(name);
      });
}

std::vector<Version> split_by_words(Version all) {
  all.is_shared = all.events.size() > 1;
  std::vector<Version> versions;
  for (Event& event : std::exchange(all.events, {})) {
    auto version = std::ranges::find_if(
        versions, [&](const Version& each) { return has_same_words(each.events.front(), event); });
    if (version == versions.end()) {
      version = versions.insert(version, all);
      if (versions.size() > 1)
        version->valid_to = versions.front().events.front().envelope.recorded_at;
    }
    version->events.push_back(std::move(event));
  }
  return versions;
}

}  // namespace

Result<std::vector<Version>> versions_of(Store& store, const Roster& roster,
                                         const Envelope& envelope, Position last) {
  std::map<Id, std::size_t> depths;
  std::vector<Version> versions;
  const bool is_fact = kind_of(envelope) == Kind::fact;
  for (const Position position : TRY(store.log.with_origin(envelope.origin))) {
    if (position > last || TRY(store.log.is_erased(position))) continue;
    Result<Event> read = store.log.read(position);
    if (!read && read.error().code == Errc::corrupt) continue;
    Event event = TRY(std::move(read));
    const std::optional<Kind> kind = kind_of(event.envelope);
    if (!kind || ((is_fact || kind == Kind::fact) && event.envelope.id != envelope.id) ||
        roster.authority_of(event.envelope) != Authority::sound)
      continue;
    std::size_t depth = 0;
    for (const Id& earlier : event.envelope.targets(RefType::supersedes)) {
      if (depths.contains(earlier)) depth = std::max(depth, depths[earlier] + 1);
    }
    depths[event.envelope.id] = depth;
    if (depth == versions.size()) versions.push_back({.privacy = Privacy::public_});
    if (depth > 0) end_by(versions[depth - 1].valid_to, event.envelope.recorded_at);
    if (!event.body) continue;
    versions[depth].privacy = std::min(versions[depth].privacy, event.body->privacy);
    versions[depth].events.push_back(std::move(event));
  }
  std::erase_if(versions, [](const Version& version) { return version.events.empty(); });
  std::vector<Version> distinct;
  for (Version& version : versions) {
    std::ranges::sort(version.events, {}, [](const Event& event) {
      return std::tie(event.envelope.clock, event.envelope.writer, event.envelope.id);
    });
    TRY(look_up_standing(store, version));
    distinct.append_range(split_by_words(std::move(version)) | std::views::as_rvalue);
  }
  return distinct;
}

Result<bool> is_set_aside(Store& store, Position position) {
  return TRY(store.db.integer("SELECT 1 FROM set_aside WHERE position = ?", {position}))
      .has_value();
}

Result<Position> shown_for(Store& store, Position position) {
  return TRY(store.db.integer("SELECT shown FROM copies WHERE position = ?", {position}))
      .value_or(position);
}

}  // namespace keepstone
