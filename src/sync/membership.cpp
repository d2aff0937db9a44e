#include "sync/membership.h"

#include "base/process.h"
#include "base/text.h"

namespace keepstone {
namespace {

using RosterChange = std::function<Result<void>(const Roster&, Recorder&)>;

Result<void> govern(Mind& mind, Task& task, const RosterChange& change) {
  return mind.write(task, [&](Recorder& recorder) -> Result<void> {
    const Roster roster = TRY(Roster::load(mind.store().db));
    TRY(check_may_govern(roster, recorder.writer()));
    return change(roster, recorder);
  });
}

Result<void> record_only(Recorder& recorder, Draft draft) {
  TRY(recorder.record(std::move(draft)));
  return {};
}

bool is_name_taken(const Roster& roster, std::string_view name, const PublicKey& by_other_than) {
  return std::ranges::any_of(roster.devices(), [&](const Device& device) {
    return device.key != by_other_than && fold_case(device.name) == fold_case(name);
  });
}

std::string free_name(const Roster& roster, const PublicKey& key, std::string_view wanted) {
  constexpr std::size_t kRoomForANumber = 6;
  const std::string base(is_plain_name(wanted) ? wanted : "device");
  std::string name = base;
  for (int number = 2; is_name_taken(roster, name, key); ++number)
    name = fmt("{}-{}", base.substr(0, kLongestDeviceName - kRoomForANumber), number);
  return name;
}

Result<void> check_could_merge(const Device& device) {
  if (!device.is_revoked() && device.holding.is_whole()) return {};
  if (device.holding.has_actuators) {
    return fail(Errc::invalid_input,
                "'{}' has actuators, so it cannot be the merger. Choose another device.",
                device.name);
  }
  return fail(Errc::invalid_input, "'{}' {}, so it cannot be the merger. Choose another device.",
              device.name, device.is_revoked() ? "was revoked" : "holds only a part of the mind");
}

}  // namespace

std::string usual_device_name() {
  std::string name = host_name();
  name.resize(std::min({name.size(), name.find('.'), kLongestDeviceName}));
  return is_plain_name(name) ? name : "device";
}

Result<Device> find_device(const Roster& roster, std::string_view typed) {
  constexpr std::size_t kShortestId = 4;
  const std::string folded = fold_case(typed);
  std::vector<Device> found;
  for (const Device& device : roster.devices()) {
    if (fold_case(device.name) == folded ||
        (folded.size() >= kShortestId && to_hex(bytes_of(device.key)).starts_with(folded)))
      found.push_back(device);
  }
  if (found.size() == 1) return found.front();
  if (found.empty())
    return fail(Errc::not_found, "No device has that name or id. `keepstone device` lists them.");
  return fail(Errc::ambiguous,
              "Several devices answer to that. Give an id from `keepstone device`.");
}

Result<void> check_may_govern(const Roster& roster, const PublicKey& own) {
  const Device* self = roster.find_or_forebear(own);
  if (self == nullptr || (self->holding.is_whole() && (!self->is_revoked() || self->key != own)))
    return {};
  return fail(Errc::forbidden, "This device {}. Do that on a paired device that holds all of it.",
              self->is_revoked() ? "was revoked from the mind" : "holds only a part of the mind");
}

Result<void> enrol_self(Mind& mind, std::string_view name, Task& task) {
  return govern(mind, task, [&](const Roster& roster, Recorder& recorder) -> Result<void> {
    const PublicKey& own = recorder.writer();
    if (roster.find(own) == nullptr)
      TRY(record_only(recorder, draft_pairing({own, free_name(roster, own, name)})));
    if (roster.lease() != nullptr) return {};
    return record_only(recorder, TRY(draft_lease(mind.store().db, roster, own)));
  });
}

Result<void> enrol_if_alone(Mind& mind, Task& task) {
  return mind.write(task, [&](Recorder& recorder) -> Result<void> {
    const Roster roster = TRY(Roster::load(mind.store().db));
    const PublicKey& own = recorder.writer();
    if (roster.lease() != nullptr || roster.find(own) != nullptr) return {};
    return record_only(recorder, draft_pairing({own, free_name(roster, own, usual_device_name())}));
  });
}

Result<Device> admit_device(Mind& mind, const Applicant& applicant, Task& task) {
  Device device{applicant.key, "", applicant.holding};
  TRY(govern(mind, task, [&](const Roster& roster, Recorder& recorder) -> Result<void> {
    const Device* known = roster.find(device.key);
    if (device.key == recorder.writer()) {
      return fail(Errc::invalid_input,
                  "That is this very device, or an exact copy of it. Join from another home.");
    }
    if (known != nullptr && known->is_revoked())
      return fail(Errc::forbidden, "The key of '{}' was revoked. Upgrade Keepstone.", known->name);
    if (known != nullptr && roster.is_merger(device.key)) TRY(check_could_merge(device));
    device.name =
        free_name(roster, device.key,
                  applicant.name.empty() && known != nullptr ? known->name : applicant.name);
    const Device* former = applicant.former_key ? roster.find(*applicant.former_key) : nullptr;
    if (former != nullptr && former->is_revoked() && former->last_seq < applicant.former_last_seq)
      TRY(record_only(recorder, draft_revocation(*former, applicant.former_last_seq)));
    return record_only(recorder, draft_pairing(device));
  }));
  return device;
}

Result<void> revoke_device(Mind& mind, std::string_view typed, std::optional<std::int64_t> last_seq,
                           Task& task) {
  Database& db = mind.store().db;
  return govern(mind, task, [&](const Roster& roster, Recorder& recorder) -> Result<void> {
    const Device device = TRY(find_device(roster, typed));
    if (device.key == recorder.writer())
      return fail(Errc::invalid_input, "A device cannot revoke itself. Do that on another.");
    if (device.is_revoked() && !last_seq) {
      task.notice(fmt("'{}' was revoked already.", device.name));
      return {};
    }
    if (roster.is_merger(device.key)) {
      TRY(record_only(recorder, TRY(draft_lease(db, roster, recorder.writer()))));
      task.notice(fmt("'{}' was the merger. This device is now.", device.name));
    }
    return record_only(
        recorder, draft_revocation(device, last_seq.value_or(TRY(last_seq_of(db, device.key)))));
  });
}

Result<void> move_lease(Mind& mind, std::string_view typed, Task& task) {
  TRY(enrol_self(mind, usual_device_name(), task));
  return govern(mind, task, [&](const Roster& roster, Recorder& recorder) -> Result<void> {
    const Device device =
        typed.empty() ? Device{recorder.writer()} : TRY(find_device(roster, typed));
    TRY(check_could_merge(device));
    if (!roster.is_merger(device.key))
      return record_only(recorder, TRY(draft_lease(mind.store().db, roster, device.key)));
    task.notice(fmt("'{}' is the merger already.", roster.name_of(device.key)));
    return {};
  });
}

Result<void> change_device(Mind& mind, std::string_view typed,
                           const std::optional<Holding>& holding, std::string_view name,
                           Task& task) {
  return govern(mind, task, [&](const Roster& roster, Recorder& recorder) -> Result<void> {
    const Device before = TRY(find_device(roster, typed));
    Device device = before;
    device.holding = holding.value_or(device.holding);
    device.holding.has_actuators = before.holding.has_actuators;
    if (holding && device.holding.has_actuators) {
      task.notice(
          fmt("'{}' has actuators, so it still holds nothing private or restricted.", before.name));
    }
    if (!name.empty()) device.name = name;
    if (!name.empty() && is_name_taken(roster, name, device.key))
      return fail(Errc::invalid_input, "Another device is called '{}'. Choose another name.", name);
    if (device.key == recorder.writer() && !device.holding.is_whole()) {
      return fail(Errc::invalid_input,
                  "This may be the last device that holds everything. Narrow it from another.");
    }
    if (roster.is_merger(device.key) && !device.holding.is_whole()) {
      return fail(
          Errc::invalid_input,
          "'{}' is the merger, which holds everything. Run `keepstone device merger` first.",
          before.name);
    }
    if (device.name == before.name && device.holding == before.holding) return {};
    return record_only(recorder, draft_pairing(device));
  });
}

}  // namespace keepstone
