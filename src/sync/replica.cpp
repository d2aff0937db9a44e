#include "sync/replica.h"

#include "base/text.h"
#include "sync/withholding.h"

namespace keepstone {
namespace {

/// What one side records on receiving needs another round. Past a few, somebody is just writing.
constexpr int kMostRounds = 4;

Result<std::int64_t> amount_in(std::string_view bytes) {
  ByteReader in(bytes);
  const std::int64_t amount = read_amount(in);
  TRY(check_read(in));
  return amount;
}

Result<Outlook> outlook_of(Store& store, const Device* own) {
  return Outlook{TRY(heads_of(store)), own == nullptr || own->holding.is_whole(),
                 TRY(store.db.integer("SELECT 1 FROM withheld WHERE is_wanted")).has_value()};
}

Result<std::int64_t> pass_events(const SyncSide& from, const SyncSide& to, std::string_view stage,
                                 Task& task) {
  const std::string shared = TRY(to(SyncStep::compare, TRY(from(SyncStep::outlook, ""))));
  std::int64_t passed = 0;
  for (Position after = 0;;) {
    TRY(task.keep_going());
    const std::string batch = TRY(from(SyncStep::give, encode_amount(after) + shared));
    ByteReader summary(batch);
    const Position last = read_amount(summary);
    const std::int64_t left = read_amount(summary);
    if (read_amount(summary) == 0 || last <= after) return passed;
    passed += TRY(amount_in(TRY(to(SyncStep::take, batch))));
    task.report({stage, passed, passed + left});
    if (left == 0) return passed;
    after = last;
  }
}

Result<void> pass_bodies(const SyncSide& from, const SyncSide& to, Task& task) {
  for (Position after = 0;;) {
    TRY(task.keep_going());
    const std::string wanted = TRY(to(SyncStep::wanted, encode_amount(after)));
    if (wanted.empty()) return {};
    const Position last =
        TRY(amount_in(TRY(to(SyncStep::fill, TRY(from(SyncStep::lend, wanted))))));
    if (last <= std::exchange(after, last)) return {};
  }
}

}  // namespace

Result<Device> recognise(const Roster& roster, const Counterpart& other) {
  const Device* device = roster.find(other.key);
  const Device* former = other.former_key ? roster.find(*other.former_key) : nullptr;
  if (device == nullptr && other.is_introduced) return Device{other.key};
  if (device != nullptr && !device->is_revoked()) return *device;
  constexpr std::string_view kPairAgain =
      "run `keepstone device invite` on a paired device, and `keepstone device join` on that one";
  if (device != nullptr) {
    return fail(Errc::forbidden, "The device '{}' was revoked. To take it back, {}.", device->name,
                kPairAgain);
  }
  if (former != nullptr) {
    return fail(Errc::unauthenticated,
                "The device {} is a copy of '{}', or was moved, and now has a key of its own. "
                "Nothing that it wrote is lost. To pair it, {}.",
                roster.name_of(other.key), former->name, kPairAgain);
  }
  return fail(Errc::unauthenticated,
              "The device {} is not paired: it is new or was restored, or the news has not arrived "
              "yet. To pair it, {}.",
              roster.name_of(other.key), kPairAgain);
}

Result<std::string> Replica::answer(Mind& mind, SyncStep step, std::string_view request,
                                    Task& task) {
  Store& store = mind.store();
  std::optional<Transaction> snapshot(TRY(mind.read()));
  const Roster roster = TRY(Roster::load(store.db));
  const Device asker = TRY(recognise(roster, other));
  const Device* self = roster.find(own);
  switch (step) {
    case SyncStep::outlook: return encode(TRY(outlook_of(store, self)));
    case SyncStep::compare:
      return encode(TRY(shared_heads(store, TRY(decode_outlook(request)).heads)));
    case SyncStep::give: {
      ByteReader in(request);
      const auto after = static_cast<Position>(in.number_up_to(INT64_MAX - 1));
      const Heads shared = read_heads(in);
      TRY(check_read(in));
      return encode(TRY(next_batch(store, shared, after, asker, batch_bytes)));
    }
    case SyncStep::take: {
      snapshot.reset();
      const std::int64_t before = arrivals.events;
      TRY(receive(mind, TRY(decode_batch(request)), arrivals, task));
      return encode_amount(arrivals.events - before);
    }
    case SyncStep::wanted: return list_wanted(store, TRY(amount_in(request)));
    case SyncStep::lend: return lend_bodies(store, request, asker);
    case SyncStep::fill:
      snapshot.reset();
      return encode_amount(TRY(fill_bodies(mind, request, arrivals, task)));
    case SyncStep::settle: {
      const Outlook theirs = TRY(decode_outlook(request));
      if (self == nullptr || self->holding.is_whole() || !asker.holding.is_whole() ||
          theirs.wants_bodies || theirs.heads != TRY(heads_of(store)))
        return "";
      const Position last = TRY(store.log.last());
      snapshot.reset();
      TRY(give_up_bodies(mind, *self, last, arrivals, task));
      return "";
    }
  }
  std::unreachable();
}

Result<bool> are_both_whole(Mind& mind, const Replica& replica) {
  const Transaction snapshot = TRY(mind.read());
  const Roster roster = TRY(Roster::load(mind.store().db));
  const Device* self = roster.find(replica.own);
  return TRY(recognise(roster, replica.other)).holding.is_whole() && self != nullptr &&
         self->holding.is_whole();
}

Result<Exchanged> exchange_events(const SyncSide& near, const SyncSide& far, Task& task) {
  Exchanged done;
  Outlook ours;
  const auto look = [&]() -> Result<void> {
    done.theirs = TRY(decode_outlook(TRY(far(SyncStep::outlook, ""))));
    ours = TRY(decode_outlook(TRY(near(SyncStep::outlook, ""))));
    return {};
  };
  TRY(look());
  bool has_lent = false;
  for (int round = 0; round < kMostRounds; ++round) {
    if (ours.heads != done.theirs.heads) {
      done.received += TRY(pass_events(far, near, "Receiving", task));
      done.sent += TRY(pass_events(near, far, "Sending", task));
      TRY(look());
    }
    // Two that each hold a part would ask each other in vain for the rest, at every sync.
    if (!has_lent && (ours.is_whole || done.theirs.is_whole) &&
        (ours.wants_bodies || done.theirs.wants_bodies)) {
      has_lent = ours.heads == done.theirs.heads;
      if (ours.wants_bodies) TRY(pass_bodies(far, near, task));
      if (done.theirs.wants_bodies) TRY(pass_bodies(near, far, task));
      TRY(look());
    }
    if (ours.heads == done.theirs.heads) break;
  }
  if (!ours.is_whole) TRY(near(SyncStep::settle, encode(done.theirs)));
  if (!done.theirs.is_whole) TRY(far(SyncStep::settle, encode(ours)));
  return done;
}

}  // namespace keepstone
