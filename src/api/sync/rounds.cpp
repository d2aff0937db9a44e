#include "api/sync/rounds.h"

#include <future>
#include <thread>

#include "api/nightly.h"
#include "api/sync/aftermath.h"
#include "api/sync/peer_book.h"
#include "identity/gating.h"
#include "live/rooms.h"

namespace keepstone {
namespace {

using RoundClock = std::chrono::steady_clock;
using FaultSink = std::function<void(std::string_view)>;

constexpr auto kRoundNap = std::chrono::milliseconds(200);
constexpr auto kLongestBackOff = std::chrono::seconds(30);

bool is_in_book(const MindFiles& files, const std::string& address) {
  return Mind::exists(files) &&
         std::ranges::contains(PeerBook::load(files).contacts(), address, &Contact::address);
}

/// Syncs with one address, in a thread of its own, so that a device that is away delays no other.
class Follower {
 public:
  Follower(Home& home, MindFiles files, std::string address, const std::atomic<bool>& stopping,
           const FaultSink& on_fault)
      : home_(home),
        files_(std::move(files)),
        address_(std::move(address)),
        stopping_(stopping),
        on_fault_(on_fault) {}

  Result<void> run() {
    const std::chrono::seconds usual(home_.settings().sync_seconds);
    for (auto wait = usual; !stopping_ && is_in_book(files_, address_);) {
      const bool is_well = sync_once();
      wait = is_well ? usual : std::max(usual, std::min(2 * wait, kLongestBackOff));
      for (const auto next = RoundClock::now() + wait; !stopping_ && RoundClock::now() < next;) {
        std::this_thread::sleep_for(kRoundNap);
        if (is_well && home_.rooms().has_editors(files_.name)) break;
      }
    }
    return {};
  }

 private:
  /// A fault that lasts is reported once.
  bool sync_once() {
    Task task{.cancel = &stopping_};
    Synced synced;
    Session session(home_, files_.name, Lane::writing);
    const Result<void> done = session.existing_mind(task).and_then([&](Mind* mind) -> Result<void> {
      if (!std::ranges::contains(TRY(addresses_to_call(*mind)), address_)) return {};
      return sync_with(home_, session, address_, link_, synced, task);
    });
    session.release(task);
    if (synced.sent > 0 || !synced.arrivals.is_empty()) {
      audit_sync(home_, files_.name, synced.with, synced.sent, synced.arrivals.events,
                 done ? "ok" : name_of(done.error().code));
    }
    if (!done) task.notice(done.error().during(fmt("Sync of the mind '{}'", files_.name)).message);
    for (const std::string& notice : task.notices) {
      if (!stopping_ && !std::ranges::contains(reported_, notice)) on_fault_(notice);
    }
    reported_ = std::move(task.notices);
    return done.has_value();
  }

  Home& home_;
  MindFiles files_;
  std::string address_;
  const std::atomic<bool>& stopping_;
  const FaultSink& on_fault_;
  TeamLink link_{home_, address_};
  std::vector<std::string> reported_;
};

Result<void> follow_up(Home& home, const std::string& mind, const std::atomic<bool>& stopping) {
  Task task{.cancel = &stopping};
  Session session(home, mind, Lane::writing);
  const Request request;
  const Caller owner = Caller::owner(mind);
  Call call{home, session, request, Scope::everything(), task, owner};
  const bool is_asked = TRY(do_aftermath(call));
  session.release(task);
  if (!is_asked) return {};
  const Result<Json> done = Gating(home.path()).check_granted(kConsolidationJob).and_then([&] {
    return run_apart(home, {"--mind", mind, "consolidate"}, task);
  });
  if (done) return {};
  // The request is still open, so it is tried again in a while.
  TRY(owe_aftermath(session.files(), false));
  return std::unexpected(done.error());
}

/// Work in threads, each under a name. All of it is waited for when this goes.
class Crew {
 public:
  explicit Crew(FaultSink on_fault) : on_fault_(std::move(on_fault)) {}

  /// Unless work of that name is under way, or failed less than a while ago.
  void start(const std::string& name, std::function<Result<void>()> work) {
    Job& job = jobs_[name];
    if (job.result.valid()) {
      if (job.result.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return;
      const Result<void> done = job.result.get();
      const std::string fault = done ? "" : done.error().message;
      if (!done) job.not_before = RoundClock::now() + kLongestBackOff;
      if (std::exchange(job.fault, fault) != fault && !done) on_fault_(fault);
    }
    if (!work || RoundClock::now() < job.not_before) return;
    job.result = std::async(std::launch::async, [work = std::move(work)]() -> Result<void> {
      try {
        return work();
      } catch (const std::exception& thrown) {
        return std::unexpected(error_for(thrown));
      }
    });
  }

 private:
  struct Job {
    std::future<Result<void>> result;
    std::string fault;
    RoundClock::time_point not_before;
  };

  FaultSink on_fault_;
  std::map<std::string, Job> jobs_;
};

}  // namespace

Result<std::vector<std::string>> addresses_to_call(Mind& mind) {
  const PeerBook book = PeerBook::load(mind.files(), mind.store().identity.id);
  const Transaction snapshot = TRY(mind.read());
  const Roster roster = TRY(Roster::load(mind.store().db));
  std::vector<std::string> addresses;
  if (!book.database.address.empty()) addresses.push_back(book.database.address);
  for (const Peer& peer : book.peers) {
    const Device* device = roster.find(peer.key);
    if (!peer.address.empty() && (device == nullptr || !device->is_revoked()) &&
        !std::ranges::contains(addresses, peer.address))
      addresses.push_back(peer.address);
  }
  return addresses;
}

Result<void> sync_with(Home& home, Session& session, const std::string& address, TeamLink& link,
                       Synced& synced, Task& task) {
  const Id id = TRY(session.existing_mind(task))->store().identity.id;
  Result<void> done = is_database_address(address)
                          ? link.sync(session, synced, task)
                          : sync_with_device(home, session, address, synced, task);
  if (!synced.arrivals.is_empty() || synced.arrivals.has_erased)
    TRY(owe_aftermath(session.files(), synced.arrivals.has_erased));
  if (done || done.error().code == Errc::interrupted || !is_in_book(session.files(), address))
    return done;
  TRY(PeerBook::update(session.files(), id, [&](PeerBook& book) {
    if (book.database.address == address) book.database.fault = done.error().message;
    for (Peer& peer : book.peers) {
      if (peer.address == address) peer.fault = done.error().message;
    }
  }));
  return done;
}

Result<void> keep_syncing(Home& home, const std::atomic<bool>& stopping,
                          const FaultSink& on_fault) {
  Crew crew(on_fault);
  for (; !stopping; std::this_thread::sleep_for(kRoundNap)) {
    for (const MindFiles& files : shared_minds(home.path())) {
      std::function<Result<void>()> owed;
      if (is_aftermath_owed(files))
        owed = [&home, &stopping, files] { return follow_up(home, files.name, stopping); };
      crew.start(files.name, std::move(owed));
      if (home.settings().sync_seconds == 0) continue;
      for (const Contact& contact : PeerBook::load(files).contacts()) {
        crew.start(fmt("{} {}", files.name, contact.address), [&, files, contact] {
          return Follower(home, files, contact.address, stopping, on_fault).run();
        });
      }
    }
  }
  return {};
}

}  // namespace keepstone
