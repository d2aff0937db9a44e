#include "api/sync/team.h"

#include <ranges>
#include <thread>

#include "api/sync/aftermath.h"
#include "api/sync/peer_book.h"
#include "base/text.h"
#include "memory/decisions.h"
#include "sync/membership.h"
#include "sync/witness.h"

namespace keepstone {
namespace {

constexpr auto kDatabasePatience = std::chrono::seconds(10);
constexpr auto kBetweenTries = std::chrono::milliseconds(250);

Result<Position> last_position(Home& home, const std::string& name, Task& task) {
  Session session(home, name, Lane::reading);
  Mind& mind = *TRY(session.existing_mind(task));
  const Transaction snapshot = TRY(mind.read());
  return mind.store().log.last();
}

/// Gives this node's key.
Result<PublicKey> check_not_revoked(Mind& mind, Task& task) {
  const PublicKey own = TRY(mind.signing_key(task)).public_key();
  const Transaction snapshot = TRY(mind.read());
  const Roster roster = TRY(Roster::load(mind.store().db));
  const Device* self = roster.find(own);
  if (self == nullptr || !self->is_revoked()) return own;
  return fail(Errc::forbidden,
              "This node was revoked, and no longer syncs with the database. To take it back, run "
              "`keepstone device invite` on another node, and `keepstone device join` here.");
}

/// The database's own access control says who is a node, so each puts itself on the roster.
Result<void> be_on_the_roster(Mind& mind, const PublicKey& own, Task& task) {
  {
    const Transaction snapshot = TRY(mind.read());
    const Roster roster = TRY(Roster::load(mind.store().db));
    if (roster.find(own) != nullptr && roster.lease() != nullptr)
      return check_may_govern(roster, own);
  }
  return enrol_self(mind, usual_device_name(), task);
}

}  // namespace

Result<TeamLog*> TeamLink::connected() {
  if (!log_) log_.emplace(TRY(TeamLog::open(TRY(Postgres::connect(url_, home_->is_offline())))));
  return &*log_;
}

Result<void> TeamLink::attach(Session& session, Task& task) {
  TeamLog& log = *TRY(connected());
  const std::vector<TeamLog::Listed> minds = TRY(log.minds());
  const std::string name = session.files().name;
  const auto namesake = std::ranges::find(minds, name, &TeamLog::Listed::name);
  Mind* mind = Mind::exists(session.files()) ? TRY(session.existing_mind(task)) : nullptr;
  const bool is_there = mind != nullptr && std::ranges::contains(minds, mind->store().identity.id,
                                                                 &TeamLog::Listed::id);
  if (!is_there && namesake != minds.end())
    mind = TRY(replica_of(*home_, session, TRY(log.genesis_of(namesake->id)), task));
  if (mind == nullptr) {
    return fail(
        Errc::not_found,
        "Neither this home nor the database has a mind '{}'. {}Name one with --mind, or make "
        "it with `keepstone mind create NAME --scope team`.",
        name,
        minds.empty() ? ""
                      : fmt("The database has: {}. ",
                            join(minds | std::views::transform(&TeamLog::Listed::name), ", ")));
  }
  const Id id = mind->store().identity.id;
  if (!is_there && namesake == minds.end()) {
    TRY(be_on_the_roster(*mind, TRY(mind->signing_key(task)).public_key(), task));
    if (mind->storage_key() || TRY(scope_of(*mind)) == MindScope::personal) {
      task.notice(
          "The database holds this mind unencrypted, restricted items included. Whoever can read "
          "its tables can read all of it.");
    }
  }
  TRY(log.add_mind(id, name));
  return PeerBook::update(session.files(), id, [&](PeerBook& book) {
    if (book.database.address != url_) book.progress = {};
    book.database.address = url_;
  });
}

Result<void> TeamLink::exchange(Mind& mind, Synced& synced, Task& task) {
  const Id id = mind.store().identity.id;
  TRY(check_not_revoked(mind, task));
  TeamLog& log = *TRY(connected());
  const FileLock one_at_a_time = TRY(FileLock::acquire(sync_file(mind.files(), ".team")));
  TeamProgress progress = PeerBook::load(mind.files(), id).progress;
  const auto save = [&](bool is_done) {
    return PeerBook::update(mind.files(), id, [&](PeerBook& book) {
      const Time now = home_->effects().now();
      if (is_done && (book.progress != progress || !book.database.fault.empty() ||
                      now - book.database.synced_at.value_or(0) > kMinute))
        book.database = {book.database.address, now};
      book.progress = progress;
    });
  };
  if (Result<void> pulled = log.pull(mind, progress, synced.arrivals, task); !pulled) {
    std::ignore = save(false);
    return pulled;
  }
  // A database that has lost its end may have lost this row too.
  if (progress.pulled.number == 0) TRY(log.add_mind(id, mind.files().name));
  const PublicKey own = TRY(check_not_revoked(mind, task));
  TRY(be_on_the_roster(mind, own, task));
  if (!synced.arrivals.is_empty()) TRY(merge_pages(mind, own, task));
  const Bookmark pushed = progress.pushed;
  synced.sent += TRY(log.push(mind, progress, task));
  // Only once the bookmark there is past what was sent would the loss of that be noticed.
  if (progress.pushed != pushed) TRY(log.pull(mind, progress, synced.arrivals, task));
  return save(true);
}

Result<void> TeamLink::sync(Session& session, Synced& synced, Task& task) {
  synced.with = describe_database(url_);
  Result<void> done = exchange(*TRY(session.existing_mind(task)), synced, task);
  if (!done) log_.reset();
  return done;
}

WriteThrough::WriteThrough(Home& home, const std::vector<std::string>& minds, Task& task)
    : home_(home) {
  for (const std::string& name : minds) {
    if (!is_plain_name(name)) continue;
    std::string url = PeerBook::load({home.path(), name}).database.address;
    if (url.empty()) continue;
    if (const Result<Position> last = last_position(home, name, task))
      watched_.push_back({name, std::move(url), *last});
  }
}

Result<void> WriteThrough::finish(Task& task) {
  for (const auto& [name, url, last] : watched_) {
    if (last_position(home_, name, task).value_or(last) == last) continue;
    const auto give_up = std::chrono::steady_clock::now() + kDatabasePatience;
    TeamLink link(home_, url);
    Synced synced;
    Result<void> done;
    for (;; std::this_thread::sleep_for(kBetweenTries)) {
      Session session(home_, name, Lane::writing);
      if (PeerBook::load(session.files(), TRY(session.existing_mind(task))->store().identity.id)
              .database.address.empty())
        break;
      done = link.sync(session, synced, task);
      if (done || done.error().code != Errc::unreachable || task.cancelled() ||
          std::chrono::steady_clock::now() > give_up)
        break;
    }
    if (!synced.arrivals.is_empty())
      TRY(owe_aftermath({home_.path(), name}, synced.arrivals.has_erased));
    if (done) continue;
    return std::unexpected(done.error().during(
        done.error().code == Errc::unreachable
            ? "This is stored on this node only, and goes to the team's database at the next sync"
            : "This is stored on this node only"));
  }
  return {};
}

}  // namespace keepstone
