#include "api/sync/devices_json.h"

#include <ranges>

#include "access/browsers.h"
#include "api/sync/peer_book.h"
#include "sync/sending.h"

namespace keepstone {
namespace {

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

std::int64_t size_in(const Heads& heads, const PublicKey& writer) {
  std::int64_t size = 0;
  for (const Head& head : heads) size = std::max(size, head.writer == writer ? head.at.size : 0);
  return size;
}

std::int64_t count_unsent(const Heads& ours, const Heads& theirs) {
  std::int64_t unsent = 0;
  for (const Head& head : ours)
    unsent += std::max<std::int64_t>(0, head.at.size - size_in(theirs, head.writer));
  return unsent;
}

Json last_contact(const Contact& contact) {
  return {{"synced_at", contact.synced_at ? Json(format_time(*contact.synced_at)) : Json()},
          {"fault", text_or_null(contact.fault)}};
}

PublicKey key_of_this_home(Mind& mind) {
  const auto recorded = RecordedWriter::load(mind.files(), mind.store().identity.id);
  return recorded && recorded->made_here ? recorded->key.public_key() : PublicKey{};
}

}  // namespace

Result<Json> describe_devices(Mind& mind) {
  Store& store = mind.store();
  const PeerBook book = PeerBook::load(mind.files(), store.identity.id);
  const PublicKey own = key_of_this_home(mind);
  const Transaction snapshot = TRY(mind.read());
  const Roster roster = TRY(Roster::load(store.db));
  const Heads heads = TRY(heads_of(store));
  Json devices = Json::array();
  for (const Device& device : roster.devices()) {
    const Peer* peer = book.find(device.key);
    const std::int64_t events = size_in(heads, device.key);
    Json classes = Json::array();
    for (const Privacy privacy : device.holding.classes) classes.push_back(name_of(privacy));
    Json& entry = devices.emplace_back(Json{
        {"device", device.id()},
        {"name", device.name},
        {"current", device.key == own},
        {"merger", roster.is_merger(device.key)},
        {"classes", classes},
        {"projects", device.holding.projects},
        {"has_actuators", device.holding.has_actuators},
        {"paired_at", format_time(device.paired_at)},
        {"events", events},
        {"revoked", device.is_revoked()},
        {"last_seq", device.last_seq ? Json(*device.last_seq) : Json()},
        {"set_aside", std::max<std::int64_t>(0, events - 1 - device.last_seq.value_or(events))},
        {"address", text_or_null(peer != nullptr ? peer->address : "")},
        {"unsent",
         peer != nullptr && peer->synced_at ? Json(count_unsent(heads, peer->heads)) : Json()}});
    entry.update(last_contact(peer != nullptr ? *peer : Peer()));
  }
  Json database;
  if (!book.database.address.empty()) {
    database = last_contact(book.database);
    database["address"] = describe_database(book.database.address);
  }
  Json merger;
  if (const Lease* lease = roster.lease()) {
    merger = {{"name", roster.name_of(lease->holder)},
              {"epoch", lease->epoch},
              {"since", format_time(lease->since)}};
  }
  const std::int64_t elsewhere = TRY(store.log.count_withheld());
  return Json{{"mind", mind.files().name},
              {"devices", devices},
              {"merger", merger},
              {"database", database},
              {"elsewhere", elsewhere}};
}

Result<Json> describe_browsers(Registry& registry, std::string_view current) {
  Json browsers = Json::array();
  for (const Browser& browser : TRY(list_browsers(registry))) {
    browsers.push_back({{"id", browser.id},
                        {"label", browser.label},
                        {"signed_in_at", format_time(browser.signed_in_at)},
                        {"used_at", format_time(browser.used_at)},
                        {"current", browser.id == current}});
  }
  return browsers;
}

Result<void> notice_if_unpaired(Mind& mind, Task& task) {
  const Transaction snapshot = TRY(mind.read());
  const Roster roster = TRY(Roster::load(mind.store().db));
  const Lease* lease = roster.lease();
  if (lease == nullptr) return {};
  task.notice(
      fmt("The restored mind '{}' is a new device to the others, so pair it again. If it takes the "
          "place of one, revoke that one here after a sync. The merger is still '{}'; `keepstone "
          "device merger` moves that here.",
          mind.files().name, roster.name_of(lease->holder)));
  return {};
}

Result<DevicesBehind> devices_behind(Mind& mind) {
  Store& store = mind.store();
  const PeerBook book = PeerBook::load(mind.files(), store.identity.id);
  const PublicKey own = key_of_this_home(mind);
  const Transaction snapshot = TRY(mind.read());
  const Roster roster = TRY(Roster::load(store.db));
  const auto newest = TRY(store.db.integer(
      "SELECT max(position) FROM envelopes WHERE flags & 1 AND type = ?", {kErasureEvent}));
  DevicesBehind behind;
  if (!newest) return behind;
  const Envelope erasure = TRY(store.log.read_envelope(*newest));
  for (const Device& device : roster.devices()) {
    const Peer* peer = book.find(device.key);
    if (device.key == own ||
        (peer != nullptr && size_in(peer->heads, erasure.writer) > erasure.seq))
      continue;
    if (device.is_revoked()) {
      behind.beyond.push_back(fmt("The revoked device '{}', which no longer syncs.", device.name));
    } else if (peer == nullptr) {
      behind.beyond.push_back(
          fmt("The device '{}', which erases it when it next syncs.", device.name));
    } else {
      behind.pending.push_back(
          fmt("The device '{0}' may hold it until it next syncs with this one. If it is gone, run "
              "`keepstone device revoke {0}`.",
              device.name));
    }
  }
  if (!book.database.address.empty())
    behind.beyond.emplace_back("The team database's write-ahead log, archives and backups.");
  return behind;
}

}  // namespace keepstone
