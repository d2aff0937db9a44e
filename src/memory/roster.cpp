#include "memory/roster.h"

#include <ranges>

#include "base/text.h"
#include "log/branches.h"

namespace keepstone {
namespace {

constexpr std::string_view kDeviceField = "device";
constexpr std::string_view kNameField = "name";
constexpr std::string_view kClassesField = "classes";
constexpr std::string_view kProjectsField = "projects";
constexpr std::string_view kLastSeqField = "last_seq";
constexpr std::string_view kLastSeqsField = "last_seqs";

std::optional<PublicKey> key_spelled(std::string_view hex) {
  return from_hex(hex).and_then(to_fixed<32>);
}

Draft draft_about(std::string_view type, const PublicKey& device) {
  Draft draft{.type = type, .flags = kMustUnderstand};
  draft.body.set(kDeviceField, to_hex(bytes_of(device)));
  return draft;
}

/// Oldest first. One that is damaged is left for `verify` to name.
Result<std::vector<Event>> membership_events(Database& db, bool& has_gaps) {
  std::vector<Event> events;
  for (const Position position :
       TRY(db.integers("SELECT position FROM envelopes WHERE flags & 1 AND type IN (?, ?, ?, ?, ?)",
                       {kDeviceEvent, kRevocationEvent, kLeaseEvent, kBodyEvent, kWriterEvent}))) {
    Result<Event> event = EventLog(db).read(position);
    has_gaps = has_gaps || !event || !event->body;
    if (!event && event.error().code == Errc::corrupt) continue;
    events.push_back(TRY(std::move(event)));
  }
  std::ranges::sort(events, {}, [](const Event& event) {
    return std::tie(event.envelope.clock, event.envelope.writer, event.envelope.id);
  });
  return events;
}

}  // namespace

bool Holding::admits(const Body& body) const {
  return (!has_actuators || body.privacy >= Privacy::shareable) &&
         (classes.empty() || classes.contains(body.privacy)) &&
         (projects.empty() || projects.contains(body.project));
}

void Holding::store_in(Body& body) const {
  const auto spelled = [](Privacy privacy) { return name_of(privacy); };
  body.set(kClassesField, join(classes | std::views::transform(spelled), "\n"));
  body.set(kProjectsField, join(projects, "\n"));
}

Holding Holding::stored_in(const Body& body) {
  Holding holding;
  for (const auto line : std::views::split(body.field(kClassesField), '\n'))
    holding.classes.insert(privacy_named(std::string_view(line)));
  for (const auto line : std::views::split(body.field(kProjectsField), '\n'))
    holding.projects.emplace(std::string_view(line));
  return holding;
}

std::string Device::id() const { return to_hex(bytes_of(key).substr(0, 4)); }

Result<Roster> Roster::load(Database& db) {
  Roster roster;
  const std::vector<Event> events = TRY(membership_events(db, roster.has_gaps_));
  roster.add_revocations(events);
  for (const Event& event : events) {
    if (!event.body) continue;
    if (const auto former = key_spelled(event.body->field(kFormerKeyField)))
      roster.former_keys_[event.envelope.writer] = *former;
    const auto key = key_spelled(event.body->field(kDeviceField));
    if (!key) continue;
    const bool is_sound = roster.authority_of(event.envelope) == Authority::sound;
    if (event.envelope.type == kBodyEvent) roster.add_to_body(event, *key, is_sound);
    const Device* author = roster.find_or_forebear(event.envelope.writer);
    // A device that holds a part must not widen it, nor may a copy of its home.
    if (!is_sound || (author != nullptr && !author->holding.is_whole())) continue;
    if (event.envelope.type == kDeviceEvent) roster.add_device(event, *key, *event.body);
    if (event.envelope.type == kLeaseEvent) roster.add_lease(event, *key, *event.body);
  }
  return roster;
}

/// Every revocation counts, whoever wrote it. If the earlier of two won, a stolen device that has
/// been offline would always be first.
void Roster::add_revocations(const std::vector<Event>& events) {
  std::set<Id> replaced;
  for (const Event& event : std::views::reverse(events)) {
    const Envelope& envelope = event.envelope;
    if (envelope.type != kRevocationEvent || !event.body) continue;
    const auto key = key_spelled(event.body->field(kDeviceField));
    if (!key || *key == envelope.writer) continue;
    replaced.insert_range(envelope.targets(RefType::supersedes));
    if (replaced.contains(envelope.id)) continue;
    Device& device = revoked_[*key];
    device.last_seq = std::min(device.last_seq.value_or(INT64_MAX),
                               parse_integer(event.body->field(kLastSeqField)).value_or(-1));
    device.revocations.push_back(envelope.id);
  }
}

void Roster::add_device(const Event& event, const PublicKey& key, const Body& body) {
  auto device = std::ranges::find(devices_, key, &Device::key);
  if (device == devices_.end()) {
    const auto revoked = revoked_.find(key);
    device = devices_.insert(device, revoked == revoked_.end() ? Device() : revoked->second);
    device->key = key;
    device->paired_at = event.envelope.recorded_at;
  }
  device->name = body.field(kNameField);
  device->holding = Holding::stored_in(body);
  device->holding.has_actuators = !device->body.declared().actuators.empty();
}

/// A stop counts even if its author is revoked later: no revocation may set a body moving.
void Roster::add_to_body(const Event& event, const PublicKey& key, bool is_sound) {
  const auto device = std::ranges::find(devices_, key, &Device::key);
  if (device == devices_.end()) return;
  const Device* author = is_sound ? find(event.envelope.writer) : nullptr;
  device->body.apply(event, {.is_the_body = author == &*device,
                             .governs = author != nullptr && author->holding.is_whole()});
  device->holding.has_actuators = !device->body.declared().actuators.empty();
}

void Roster::add_lease(const Event& event, const PublicKey& holder, const Body& body) {
  Lease lease{parse_integer(body.field(kEpochExtension)).value_or(0), holder,
              event.envelope.recorded_at};
  for (const auto part : std::views::split(body.field(kLastSeqsField), '\n')) {
    const std::string_view line(part);
    const std::size_t space = line.find(' ');
    if (const auto writer = key_spelled(line.substr(0, space)))
      lease.last_seqs[*writer] = parse_integer(line.substr(space + 1)).value_or(-1);
  }
  const auto place = std::ranges::lower_bound(leases_, lease.epoch, {}, &Lease::epoch);
  if (place == leases_.end() || place->epoch != lease.epoch) {
    leases_.insert(place, std::move(lease));
  } else if (place->holder < holder) {
    *place = std::move(lease);
  }
}

const Device* Roster::find(const PublicKey& key) const {
  const auto found = std::ranges::find(devices_, key, &Device::key);
  return found == devices_.end() ? nullptr : &*found;
}

const Device* Roster::find_or_forebear(const PublicKey& key) const {
  PublicKey next = key;
  // Bounded, since a forged log could hold a cycle.
  for (std::size_t step = 0; step < former_keys_.size() && find(next) == nullptr; ++step) {
    if (const auto former = former_keys_.find(next); former != former_keys_.end())
      next = former->second;
  }
  return find(next);
}

bool Roster::has_another_whole(const PublicKey& key) const {
  return std::ranges::any_of(devices_, [&](const Device& device) {
    return device.key != key && device.holding.is_whole() && !device.is_revoked();
  });
}

std::string Roster::name_of(const PublicKey& key) const {
  const Device* device = find(key);
  return device != nullptr ? device->name : Device{key}.id();
}

bool Roster::is_merger(const PublicKey& key) const {
  // It may have been given the lease on one device, and actuators on another.
  if (const Device* device = find(key); device != nullptr && device->holding.has_actuators)
    return false;
  return leases_.empty() || (leases_.back().holder == key && !revoked_.contains(key));
}

Authority Roster::authority_of(const Envelope& envelope) const {
  // Text that is gone anywhere cannot be kept, so an erasure counts whoever wrote it.
  if (envelope.type == kErasureEvent) return Authority::sound;
  if (const auto revoked = revoked_.find(envelope.writer);
      revoked != revoked_.end() && envelope.seq > revoked->second.last_seq)
    return Authority::after_revocation;
  if (!envelope.extensions.contains(kEpochExtension)) return Authority::sound;
  const auto came_after = [&](const Lease& lease) {
    const auto last = lease.last_seqs.find(envelope.writer);
    return last != lease.last_seqs.end() && envelope.seq <= last->second;
  };
  const auto next = std::ranges::find_if(leases_, came_after);
  return next == leases_.begin() || std::prev(next)->holder == envelope.writer
             ? Authority::sound
             : Authority::of_a_stale_merger;
}

Draft draft_pairing(const Device& device) {
  Draft draft = draft_about(kDeviceEvent, device.key);
  draft.body.set(kNameField, device.name);
  device.holding.store_in(draft.body);
  return draft;
}

Draft draft_revocation(const Device& device, std::int64_t last_seq) {
  Draft draft = draft_about(kRevocationEvent, device.key);
  draft.body.set(kLastSeqField, std::to_string(last_seq));
  for (const Id& earlier : device.revocations) draft.refs.push_back({RefType::supersedes, earlier});
  return draft;
}

Result<Draft> draft_lease(Database& db, const Roster& roster, const PublicKey& holder) {
  std::set<std::string> lines;
  for (const Branch& branch : TRY(branches_of(db)))
    lines.insert(
        fmt("{} {}", to_hex(bytes_of(branch.writer)), TRY(last_seq_of(db, branch.writer))));
  Draft draft = draft_about(kLeaseEvent, holder);
  const Lease* last = roster.lease();
  draft.body.set(kEpochExtension, std::to_string(last == nullptr ? 1 : last->epoch + 1));
  draft.body.set(kLastSeqsField, join(lines, "\n"));
  return draft;
}

Result<std::int64_t> last_seq_of(Database& db, const PublicKey& writer) {
  return TRY(db.integer("SELECT max(size) FROM writers WHERE key = ?", {Blob{bytes_of(writer)}}))
             .value_or(0) -
         1;
}

}  // namespace keepstone
