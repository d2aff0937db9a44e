#include "sync/withholding.h"

#include "memory/erasure.h"
#include "memory/items.h"
#include "memory/local_state.h"
#include "memory/versions.h"
#include "sync/consequences.h"
#include "sync/sending.h"

namespace keepstone {
namespace {

constexpr std::int64_t kMostWantedAtOnce = 10'000;
constexpr LocalNumber kGivenUpTo{"given_up_to"};

enum class Loan : std::uint8_t { lacking, refused, given };

Result<std::vector<Position>> no_longer_admitted(Store& store, const Device& own, Position last) {
  std::vector<Position> going;
  for (const Position position : TRY(store.db.integers(
           "SELECT position FROM bodies JOIN leaves USING (position) WHERE salt NOT NULL"
           " AND position <= ? AND writer NOT IN (SELECT number FROM writers WHERE key = ?)",
           {last, Blob{bytes_of(own.key)}}))) {
    if (!TRY(may_hold(store, own, position))) going.push_back(position);
  }
  return going;
}

}  // namespace

bool is_held_everywhere(const Envelope& envelope) {
  return (envelope.flags & kMustUnderstand) != 0 || envelope.type == kScopeEvent ||
         envelope.type == kClearanceEvent || envelope.type == kSubmissionEvent;
}

Result<bool> may_hold(Store& store, const Device& device, Position position) {
  if (device.holding.is_whole()) return true;
  Event event = TRY(store.log.read(position));
  TRY(apply_class(store, event));
  if (is_held_everywhere(event.envelope)) return true;
  // No command shows the class of what is set aside, or changes it.
  return event.body && device.holding.admits(*event.body) && !TRY(is_set_aside(store, position));
}

std::optional<Body> open_body(const Envelope& envelope, std::string_view salt,
                              std::string_view bytes) {
  if (salt.size() != sizeof(Salt) || commit_to(salt, bytes) != envelope.commitment)
    return std::nullopt;
  return decode_body(bytes);
}

Result<void> reconsider_withheld(Store& store, const Event& event, const PublicKey& own) {
  const Envelope& envelope = event.envelope;
  if ((envelope.type == kDeviceEvent || is_body_declaration(event)) && event.body &&
      event.body->field("device") == to_hex(bytes_of(own)))
    return store.db.run("UPDATE withheld SET is_wanted = 1");
  if (envelope.type == kRevocationEvent) return store.db.run("UPDATE withheld SET is_wanted = 1");
  if (envelope.type != kClassificationEvent) return {};
  for (const Id& id : envelope.targets(RefType::links)) {
    TRY(store.db.run(
        "UPDATE withheld SET is_wanted = 1 WHERE position IN (SELECT position FROM envelopes"
        " WHERE origin = (SELECT origin FROM envelopes WHERE id = ?))",
        {id.text()}));
  }
  return {};
}

Result<std::string> list_wanted(Store& store, Position after) {
  Rows rows = TRY(store.db.query(
      "SELECT position, id FROM withheld INDEXED BY wanted_bodies CROSS JOIN envelopes"
      " USING (position) WHERE is_wanted AND position > ? ORDER BY 1 LIMIT ?",
      {after, kMostWantedAtOnce}));
  std::string list;
  while (TRY(rows.next())) {
    list += encode_amount(rows.integer(0));
    list += bytes_of(Id::parse(rows.bytes(1)).value_or(Id{}).bytes);
  }
  return list;
}

Result<std::string> lend_bodies(Store& store, std::string_view wanted, const Device& receiver) {
  std::string lent;
  ByteReader in(wanted);
  while (in.ok() && !in.at_end()) {
    const Position theirs = read_amount(in);
    const Position position = TRY(store.log.find({in.fixed<16>()})).value_or(0);
    if (lent.size() >= kUsualBatchBytes) continue;
    Rows row = TRY(store.db.query(
        "SELECT salt, bytes FROM bodies WHERE position = ? AND salt NOT NULL", {position}));
    Loan loan = Loan::lacking;
    if (TRY(row.next()))
      loan = TRY(may_hold(store, receiver, position)) ? Loan::given : Loan::refused;
    lent += encode_amount(theirs) + encode_amount(std::to_underlying(loan));
    if (loan != Loan::given) continue;
    put_string(lent, row.bytes(0));
    put_string(lent, row.bytes(1));
  }
  TRY(check_read(in));
  return lent;
}

Result<Position> fill_bodies(Mind& mind, std::string_view lent, Arrivals& arrivals, Task& task) {
  struct Lent {
    Position position = 0;
    bool is_given = false;
    std::string_view salt;
    std::string_view body;
  };
  std::vector<Lent> answers;
  Position last = 0;
  ByteReader in(lent);
  while (in.ok() && !in.at_end()) {
    last = read_amount(in);
    const auto loan = static_cast<Loan>(in.number_up_to(std::to_underlying(Loan::given)));
    if (loan == Loan::refused) answers.push_back({last});
    if (loan == Loan::given) answers.push_back({last, true, in.string(), in.string()});
  }
  TRY(check_read(in));
  if (answers.empty()) return last;

  Store& store = mind.store();
  std::vector<Event> filled;
  const auto admit = [&](const Writer& /*own*/) -> Result<void> {
    ViewWriter views = TRY(ViewWriter::open(store));
    for (const auto& [position, is_given, salt, body] : answers) {
      // One that has been erased meanwhile stays so.
      TRY(store.db.run("UPDATE withheld SET is_wanted = 0 WHERE position = ?", {position}));
      if (store.db.changes() == 0 || !is_given) continue;
      Event& event = filled.emplace_back(position, TRY(store.log.read_envelope(position)));
      event.body = open_body(event.envelope, salt, body);
      if (!event.body) {
        return fail(Errc::corrupt,
                    "The text of event {} is not what was written. Run `keepstone verify` on the "
                    "device that sent it.",
                    event.envelope.id.text());
      }
      TRY(store.log.fill_body(position, salt, body));
      TRY(views.apply_body(event));
    }
    return views.flush();
  };
  TRY(mind.write_after(task, admit, [&](Recorder& recorder) -> Result<void> {
    if (TRY(erase_what_follows(mind, recorder, filled, task))) arrivals.has_erased = true;
    return tighten_what_follows(store, recorder, filled);
  }));
  arrivals.bodies += std::ssize(filled);
  return last;
}

Result<void> give_up_bodies(Mind& mind, const Device& own, Position last, Arrivals& arrivals,
                            Task& task) {
  Store& store = mind.store();
  {
    const Transaction snapshot = TRY(mind.read());
    if (last <= TRY(kGivenUpTo.get(store.db))) return {};
    // Only these can close a body to it: a change of what it holds, its actuators, or a class.
    if (!TRY(store.db.integer(
            "SELECT 1 FROM envelopes WHERE flags & 1 AND type IN (?, ?, ?) AND position > ?",
            {kDeviceEvent, kBodyEvent, kClassificationEvent, TRY(kGivenUpTo.get(store.db))})))
      return {};
  }
  const auto give_up = [&](const Writer& /*own*/) -> Result<void> {
    const std::vector<Position> going = TRY(no_longer_admitted(store, own, last));
    if (!going.empty()) {
      TRY(prepare_to_lose_text(mind));
      arrivals.has_erased = true;
    }
    ViewWriter views = TRY(ViewWriter::open(store));
    for (const Position position : going) {
      TRY(store.log.withhold_body(position, /*is_wanted=*/false));
      TRY(views.drop_body(position));
    }
    TRY(kGivenUpTo.set(store.db, last));
    return views.flush();
  };
  return mind.write_after(task, give_up, [](Recorder& /*recorder*/) { return Result<void>(); });
}

}  // namespace keepstone
