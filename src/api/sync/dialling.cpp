#include "api/sync/dialling.h"

#include "api/sync/aftermath.h"
#include "api/sync/invitations.h"
#include "api/sync/line.h"
#include "api/sync/peer_book.h"
#include "live/rooms.h"
#include "sync/membership.h"
#include "sync/witness.h"

namespace keepstone {
namespace {

Result<void> exchange_live_edits(Rooms& rooms, const std::string& mind, SyncLine& line) {
  constexpr int kMostOffers = 4;
  std::string offer = rooms.offer(mind);
  for (int offers = 0; offers < kMostOffers && !offer.empty(); ++offers) {
    const std::string answer = TRY(line.ask(LineStep::rooms, offer));
    offer = answer.empty() ? "" : TRY(rooms.take(mind, answer));
  }
  return {};
}

Result<void> converse(Home& home, Session& session, SyncLine& line, Replica replica, Synced& synced,
                      Task& task) {
  Mind& mind = *TRY(session.existing_mind(task));
  const SyncSide near = [&](SyncStep step, std::string_view request) {
    Result<std::string> reply = replica.answer(mind, step, request, task);
    synced.arrivals = replica.arrivals;
    return reply;
  };
  const SyncSide far = [&](SyncStep step, std::string_view request) {
    return line.ask(step, request);
  };
  Exchanged done = TRY(exchange_events(near, far, task));
  synced.sent += done.sent;
  if (!replica.arrivals.is_empty() && TRY(merge_pages(mind, replica.own, task)) > 0) {
    done = TRY(exchange_events(near, far, task));
    synced.sent += done.sent;
  }
  const Heads heads = TRY(decode_outlook(TRY(near(SyncStep::outlook, "")))).heads;
  {
    const Transaction snapshot = TRY(mind.read());
    synced.with = TRY(Roster::load(mind.store().db)).name_of(replica.other.key);
  }
  TRY(note_sync(mind.files(), mind.store().identity.id, replica.other.key, line.url(),
                done.theirs.heads, home.effects().now()));
  if (TRY(are_both_whole(mind, replica))) {
    session.release(task);
    TRY(exchange_live_edits(home.rooms(), session.files().name, line));
  }
  TRY(line.ask(LineStep::hang_up, encode_amount(replica.arrivals.events) + encode(heads)));
  return {};
}

Result<bool> holds_nothing(Mind& mind) {
  const Transaction snapshot = TRY(mind.read());
  return !TRY(mind.store().db.integer("SELECT 1 FROM envelopes WHERE type NOT IN (?, ?, ?)",
                                      {kGenesisEvent, kWriterEvent, kScopeEvent}));
}

std::string name_for(const Home& home, const Id& mind, std::string_view offered,
                     const std::string& usual) {
  for (const MindFiles& files : shared_minds(home.path())) {
    if (PeerBook::load(files).mind == mind) return files.name;
  }
  return is_plain_name(offered) ? std::string(offered) : usual;
}

}  // namespace

Result<void> sync_with_device(Home& home, Session& session, std::string_view address,
                              Synced& synced, Task& task) {
  Mind& mind = *TRY(session.existing_mind(task));
  const Id id = mind.store().identity.id;
  const SigningKey key = TRY(sign_for_everything(mind, task));
  SyncLine line = TRY(SyncLine::dial(home, address, FrameKind::sync, bytes_of(id.bytes), "", task));
  const std::string reply =
      TRY(line.ask(LineStep::identify, TRY(identify(mind, key, line.channel()))));
  ByteReader in(reply);
  Counterpart other = TRY(read_identity(in, line.channel()));
  // A first sync that was cut may not have got as far as the roster.
  other.is_introduced = PeerBook::load(mind.files(), id).find(other.key) != nullptr;
  {
    const Transaction snapshot = TRY(mind.read());
    TRY(recognise(TRY(Roster::load(mind.store().db)), other));
  }
  return converse(home, session, line, {key.public_key(), other}, synced, task);
}

Result<Mind*> replica_of(Home& home, Session& session, const Entry& genesis, Task& task) {
  const MindFiles files = session.files();
  if (Mind::exists(files)) {
    Mind* mind = TRY(session.existing_mind(task));
    if (mind->store().identity.id == TRY(mind_founded_by(genesis))) return mind;
    if (!TRY(holds_nothing(*mind))) {
      return fail(
          Errc::invalid_input,
          "This home has a different mind called '{0}', which is left as it is. Add `--mind "
          "NAME` to join under another name. `keepstone --mind {0} move` can then bring "
          "its items over.",
          files.name);
    }
  }
  session.release(task);
  TRY(Mind::create_replica(
      files, [&](Database& db) { return receive_genesis(db, genesis); }, home.effects(), task));
  return session.existing_mind(task);
}

Result<std::string> join_device(Home& home, Session& session, const Joining& joining,
                                Synced& synced, Task& task) {
  const std::string code = TRY(code_typed(joining.code));
  SyncLine line =
      TRY(SyncLine::dial(home, joining.address, FrameKind::pair, slot_of(code), code, task));
  const std::string introduction = TRY(line.ask(LineStep::introduce, ""));
  ByteReader in(introduction);
  Counterpart other = TRY(read_identity(in, line.channel()));
  other.is_introduced = true;
  const std::string_view offered_name = in.string();
  const bool is_encrypted_there = in.number() != 0;
  Batch first = TRY(decode_batch(in.string()));
  first.entries.resize(1);
  std::set<PublicKey> revoked;
  while (in.ok() && !in.at_end()) revoked.insert(in.fixed<32>());
  TRY(check_read(in));

  const Id id = TRY(mind_founded_by(first.entries.front()));
  if (joining.takes_its_name)
    session = Session(home, name_for(home, id, offered_name, session.files().name), Lane::writing);
  Mind& mind = *TRY(replica_of(home, session, first.entries.front(), task));
  if (is_encrypted_there && !mind.storage_key()) {
    task.notice(
        fmt("The mind is encrypted on the other device, but not here. Run `keepstone mind "
            "encrypt {}`.",
            mind.files().name));
  }
  SigningKey key = TRY(sign_for_everything(mind, task));
  std::int64_t former_events = 0;
  if (revoked.contains(key.public_key())) {
    former_events = TRY(last_seq_of(mind.store().db, key.public_key())) + 1;
    key = TRY(mind.change_key("revoked"));
    task.notice(
        "This device was revoked. It is back under a new key, and all that it wrote counts.");
  }
  std::string application = TRY(identify(mind, key, line.channel()));
  put_string(application, joining.device_name.empty() ? usual_device_name() : joining.device_name);
  std::string name = TRY(line.ask(LineStep::admit, application + encode_amount(former_events)));
  TRY(PeerBook::update(mind.files(), id,
                       [&](PeerBook& book) { book.find_or_add(other.key).address = line.url(); }));
  TRY(converse(home, session, line, {key.public_key(), other}, synced, task)
          .transform_error([](Error cause) {
            cause.message += " The device is paired; `keepstone sync` goes on from here.";
            return cause;
          }));
  return name;
}

}  // namespace keepstone
