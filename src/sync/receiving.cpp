#include "sync/receiving.h"

#include "log/branches.h"
#include "memory/erasure.h"
#include "sync/consequences.h"
#include "sync/withholding.h"
#include "sync/witness.h"

namespace keepstone {
namespace {

/// Far below where a clock would overflow, and far above any that counting reaches.
constexpr std::int64_t kHighestClock = std::int64_t{1} << 60;

std::unexpected<Error> unsound(std::string_view what) {
  return fail(Errc::corrupt,
              "{}, so nothing of that batch was stored. Run `keepstone verify` on the device that "
              "sent it.",
              what);
}

/// Checks entries and puts them into the log, within a write transaction.
class Inspector {
 public:
  static Result<Inspector> open(Database& db, const Id& mind) {
    return Inspector(db, mind, TRY(Grafter::open(db)), TRY(EventLog(db).last()));
  }

  /// Nothing if the event is here already.
  Result<std::optional<Event>> admit(const Entry& entry) {
    std::optional<Envelope> envelope = decode_envelope(entry.envelope);
    if (!envelope) return unsound("An event cannot be read");
    const std::string id = envelope->id.text();
    if (const auto known = TRY(db_->bytes("SELECT bytes FROM envelopes WHERE id = ?", {id}))) {
      if (*known != entry.envelope) return unsound(fmt("Event {} differs from the one here", id));
      return std::nullopt;
    }
    Event event{++last_, std::move(*envelope)};
    TRY(check_envelope(event, entry));
    TRY(insert_envelope(*db_, event.position, event.envelope, entry.envelope));
    TRY(store_body(event, entry));
    TRY(graft(event, entry));
    return event;
  }

  Result<void> finish() {
    if (!unsigned_.empty()) return unsound("Some events are not signed by their writer");
    return grafter_.finish();
  }

 private:
  Inspector(Database& db, const Id& mind, Grafter grafter, Position last)
      : db_(&db), mind_(mind), grafter_(std::move(grafter)), last_(last) {}

  static Result<void> check_envelope(const Event& event, const Entry& entry) {
    const Envelope& envelope = event.envelope;
    if ((envelope.flags & kMustUnderstand) != 0 &&
        !is_understood({envelope.type, envelope.schema_version})) {
      return fail(Errc::needs_upgrade,
                  "A later Keepstone has written to this mind on another device, in a way that "
                  "this one must not ignore. Upgrade Keepstone.");
    }
    if ((envelope.type == kGenesisEvent) != (event.position == 1) ||
        envelope.clock > kHighestClock || entry.follows.has_value() == (envelope.seq == 0))
      return unsound(fmt("Event {} is out of place", envelope.id.text()));
    return {};
  }

  Result<void> store_body(Event& event, const Entry& entry) {
    TRY(db_->run("INSERT INTO bodies VALUES (?, nullif(?, x''), nullif(?, x''))",
                 {event.position, Blob{entry.salt}, Blob{entry.body}}));
    // An erasure that comes later ends the wait for it.
    if (entry.body.empty() && entry.salt.empty() && !is_held_everywhere(event.envelope))
      return EventLog(*db_).withhold_body(event.position, /*is_wanted=*/true);
    event.body = open_body(event.envelope, entry.salt, entry.body);
    if (event.body) return {};
    return unsound(fmt("The text of event {} is not what was written", event.envelope.id.text()));
  }

  Result<void> graft(const Event& event, const Entry& entry) {
    const Envelope& envelope = event.envelope;
    const Branch& branch =
        *TRY(grafter_.add(event.position, envelope, leaf_hash(entry.envelope), entry.follows));
    if (branch.tree.size() != envelope.seq + 1)
      return unsound(fmt("Event {} is out of order", envelope.id.text()));
    unsigned_.insert(&branch);
    if (const auto witnessed = witnessed_by(envelope)) {
      std::erase_if(unsigned_, [&](const Branch* other) {
        return other != &branch && head_of(*other) == witnessed;
      });
    }
    if (entry.checkpoint.empty()) return {};
    if (open_checkpoint(entry.checkpoint, mind_, envelope.writer) != head_of(branch).at)
      return unsound(
          fmt("The events up to {} are not what their writer signed", envelope.id.text()));
    unsigned_.erase(&branch);
    return grafter_.add_checkpoint(branch, entry.checkpoint);
  }

  static Head head_of(const Branch& branch) {
    return {branch.writer, {branch.tree.size(), branch.tree.root()}};
  }

  Database* db_;
  Id mind_;
  Grafter grafter_;
  Position last_;
  std::set<const Branch*> unsigned_;
};

/// Whether another home has written with this key, and still would.
bool shows_a_clone(const std::vector<Event>& arrived, const PublicKey& own) {
  const std::string spelled = to_hex(bytes_of(own));
  const auto has_stepped_aside = [&](const Event& event) {
    return event.envelope.type == kWriterEvent && event.body &&
           event.body->field(kFormerKeyField) == spelled;
  };
  return std::ranges::contains(arrived, own,
                               [](const Event& event) { return event.envelope.writer; }) &&
         std::ranges::none_of(arrived, has_stepped_aside);
}

Result<bool> takes_text(Store& store, const Envelope& erasure) {
  for (const Id& id : erasure.targets(RefType::erases)) {
    if (TRY(store.log.has_body(TRY(store.log.find(id)).value_or(0)))) return true;
  }
  return false;
}

}  // namespace

Result<void> receive(Mind& mind, const Batch& batch, Arrivals& arrivals, Task& task) {
  Store& store = mind.store();
  std::vector<Event> arrived;
  bool is_cloned = false;
  bool has_erased = false;
  const auto admit = [&](const Writer& own) -> Result<void> {
    Inspector inspector = TRY(Inspector::open(store.db, store.identity.id));
    for (const Entry& entry : batch.entries) {
      if (auto event = TRY(inspector.admit(entry))) arrived.push_back(std::move(*event));
    }
    TRY(inspector.finish());
    is_cloned = shows_a_clone(arrived, own.public_key());
    if (is_cloned) TRY(own.note_clone(store.db));
    ViewWriter views = TRY(ViewWriter::open(store));
    for (const Event& event : arrived) {
      if (!has_erased && TRY(takes_text(store, event.envelope))) {
        has_erased = true;
        TRY(prepare_to_lose_text(mind));
      }
      TRY(views.apply(event));
      TRY(reconsider_withheld(store, event, own.public_key()));
    }
    return views.finish(task);
  };
  TRY(mind.write_after(task, admit, [&](Recorder& recorder) -> Result<void> {
    if (TRY(erase_what_follows(mind, recorder, arrived, task))) has_erased = true;
    return tighten_what_follows(store, recorder, arrived);
  }));
  arrivals.events += std::ssize(arrived);
  arrivals.has_erased = arrivals.has_erased || has_erased;
  if (!arrived.empty()) arrivals.last = arrived.back().position;
  if (is_cloned) TRY(mind.signing_key(task));
  return {};
}

Result<Id> mind_founded_by(const Entry& genesis) {
  const auto envelope = decode_envelope(genesis.envelope);
  const auto body = envelope ? open_body(*envelope, genesis.salt, genesis.body) : std::nullopt;
  const auto id = body ? Id::parse(body->field(field::kMind)) : std::nullopt;
  if (!id) return unsound("The mind's first event cannot be read");
  return *id;
}

Result<void> receive_genesis(Database& db, const Entry& genesis) {
  Transaction transaction = TRY(db.begin_write());
  Inspector inspector = TRY(Inspector::open(db, TRY(mind_founded_by(genesis))));
  TRY(inspector.admit(genesis));
  TRY(inspector.finish());
  return transaction.commit();
}

}  // namespace keepstone
