#include "api/sync/aftermath.h"
#include "api/sync/peer_book.h"
#include "api/sync/rounds.h"
#include "api/table.h"

namespace keepstone {
namespace {

Result<std::vector<std::string>> addresses_asked_for(Call& call) {
  if (call.request.has("address")) return std::vector{call.request.text("address")};
  Mind& mind = *TRY(call.session.existing_mind(call.task));
  std::vector<std::string> addresses = TRY(addresses_to_call(mind));
  if (!addresses.empty()) return addresses;
  if (PeerBook::load(mind.files(), mind.store().identity.id).peers.empty()) {
    return fail(Errc::not_found,
                "This home knows no other device for the mind. Pair one with `keepstone device "
                "invite`, or after a restore pair again.");
  }
  return fail(Errc::not_found,
              "This device has no address to call: the others call it. Run `keepstone sync` there, "
              "or `keepstone sync HOST:PORT` here if one of them serves.");
}

Result<Json> stop_calling(Call& call) {
  const std::string given = call.request.text("address");
  if (given.empty())
    return fail(Errc::usage, "--stop needs the address, as `keepstone device` shows it.");
  const Id id = TRY(call.session.existing_mind(call.task))->store().identity.id;
  bool was_known = false;
  TRY(PeerBook::update(call.session.files(), id, [&](PeerBook& book) {
    const std::string database = describe_database(book.database.address);
    if (!book.database.address.empty() &&
        (given == database ||
         (is_database_address(given) && describe_database(given) == database))) {
      book.database = {};
      was_known = true;
    }
    for (Peer& peer : book.peers) {
      if (peer.address != given && !peer.address.ends_with("//" + given)) continue;
      peer.address.clear();
      peer.fault.clear();
      was_known = true;
    }
  }));
  if (!was_known)
    return fail(Errc::not_found, "This mind does not call that address. See `keepstone device`.");
  return Json{{"sent", 0}, {"received", 0}, {"peers", Json::array()}, {"stopped", true}};
}

Result<Json> run_sync(Call& call) {
  if (call.request.flag("stop")) return stop_calling(call);
  Json peers = Json::array();
  std::vector<Error> faults;
  std::int64_t sent = 0;
  std::int64_t received = 0;
  for (const std::string& address : TRY(addresses_asked_for(call))) {
    TeamLink link(call.home, address);
    if (call.request.has("address") && is_database_address(address))
      TRY(link.attach(call.session, call.task));
    Synced synced;
    const Result<void> done = sync_with(call.home, call.session, address, link, synced, call.task);
    sent += synced.sent;
    received += synced.arrivals.events;
    if (done) {
      peers.push_back(
          {{"name", synced.with}, {"sent", synced.sent}, {"received", synced.arrivals.events}});
    } else {
      faults.push_back(done.error());
    }
  }
  if (!peers.empty() || received > 0) TRY(settle_arrivals(call));
  for (const Error& fault : std::span(faults).subspan(peers.empty() ? 1 : 0))
    call.task.notice(fault.message);
  if (peers.empty()) return std::unexpected(faults.front());
  return Json{{"sent", sent}, {"received", received}, {"peers", peers}};
}

}  // namespace

Operation sync_operation() {
  return {
      .name = "sync",
      .summary = "Exchange what is new with your other devices, or a team's database",
      .details =
          "With no address it calls every one that it knows. An address that works is "
          "remembered, and `serve` then keeps calling it. A sync that is cut goes on from there "
          "the next time.",
      .examples = {{"sync", ""},
                   {"sync nas.local:7437", "Another paired device that serves"},
                   {"--mind platform sync postgresql://keepstone@db.example.org/memory",
                    "Keep a team's log there"}},
      .parameters = {{"address", Type::text, "ADDRESS", "HOST:PORT, or postgresql://...",
                      Place::argument},
                     {"stop", Type::flag, "", "Stop calling that address"},
                     {"no_embed", Type::flag, "", "Leave new items for `keepstone embed`"}},
      .outputs = {{"sent", kNumber}, {"received", kNumber}, {"peers", kArray}},
      .permission = Permission::owner,
      .handler = run_sync};
}

}  // namespace keepstone
