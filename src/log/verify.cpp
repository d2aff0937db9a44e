#include "log/verify.h"

#include <algorithm>
#include <bit>
#include <map>
#include <set>

#include "base/text.h"
#include "log/appender.h"
#include "log/branches.h"

namespace keepstone {
namespace {

constexpr std::size_t kMostProblemsKept = 1000;

/// An id from a column that may itself be damaged.
std::string printable_id(std::string_view stored) {
  return Id::parse(stored) ? std::string(stored) : "with an unreadable id";
}

/// What the walk over one writer's events has seen.
struct Walk {
  std::int64_t number = 0;
  PublicKey key{};
  /// The roots that the writer signed, by size.
  std::multimap<std::int64_t, Hash> signed_roots;
  MerkleFrontier tree;
  std::int64_t next_seq = 0;
  std::int64_t clock = 0;
  Position position = 0;
  std::string last_id;
  std::string first_unsigned_id;
  /// Once one leaf is wrong every later root is too, and saying so again would not help.
  bool tree_is_broken = false;
  bool is_fork = false;

  [[nodiscard]] std::string name() const { return to_hex(bytes_of(key).substr(0, 4)); }
};

class LogVerifier {
 public:
  LogVerifier(Database& db, const Id& mind, const std::optional<RecordedWriter>& own,
              Problems& problems, Task& task)
      : db_(db), mind_(mind), own_(own), problems_(problems), task_(task) {}

  Result<std::int64_t> run() {
    total_ = TRY(EventLog(db_).last());
    bool saw_own = false;
    Rows writers =
        TRY(db_.query("SELECT number, key, size, frontier, clock, forks_after FROM writers"));
    while (TRY(writers.next())) {
      Walk walk{.number = writers.integer(0),
                .key = to_fixed<32>(writers.bytes(1)).value_or(PublicKey{})};
      if (const Position fork = writers.integer(5); fork != 0) TRY(begin_at_fork(walk, fork));
      saw_own = saw_own || is_own(walk);
      TRY(load_checkpoints(walk));
      TRY(walk_events(walk));
      check_end(walk, writers);
    }
    if (own_ && own_->head && own_->head->size > 0 && !saw_own) {
      problems_.add(fmt("All {} written from this home are missing. {}",
                        counted(own_->head->size, "event"), kIfRestored));
    }
    TRY(check_strays());
    TRY(check_withheld());
    check_erasures();
    return events_;
  }

 private:
  static constexpr std::string_view kIfRestored =
      "If you put back an older copy this is expected, and the next write starts a new key.";

  [[nodiscard]] bool is_own(const Walk& walk) const {
    return own_ && own_->key.public_key() == walk.key && !walk.is_fork;
  }

  Result<void> begin_at_fork(Walk& walk, Position last_shared) {
    walk.is_fork = true;
    walk.tree = TRY(tree_up_to(db_, last_shared));
    walk.next_seq = walk.tree.size();
    task_.notice(
        fmt("Two copies of one home both wrote as {}, from its event number {}. The events of both "
            "are kept.",
            walk.name(), walk.next_seq));
    return {};
  }

  Result<void> load_checkpoints(Walk& walk) {
    Rows rows =
        TRY(db_.query("SELECT size, note FROM checkpoints WHERE writer = ?", {walk.number}));
    while (TRY(rows.next())) {
      const auto checkpoint = open_checkpoint(rows.bytes(1), mind_, walk.key);
      if (checkpoint && checkpoint->size == rows.integer(0)) {
        walk.signed_roots.emplace(checkpoint->size, checkpoint->root);
      } else {
        problems_.add(fmt("Writer {}'s checkpoint after {} does not bear its signature.",
                          walk.name(), counted(rows.integer(0), "event")));
      }
    }
    if (is_own(walk) && own_ && own_->head) {
      walk.signed_roots.emplace(own_->head->size, own_->head->root);
    }
    return {};
  }

  enum Column : std::uint8_t {
    kPosition,
    kSeq,
    kLeafId,
    kLeafHash,
    kEnvelope,
    kId,
    kType,
    kSchemaVersion,
    kFlags,
    kOrigin,
    kBodyPosition,
    kSalt,
    kBody
  };

  Result<void> walk_events(Walk& walk) {
    Rows row = TRY(db_.query(
        "SELECT l.position, l.seq, l.id, l.hash, e.bytes, e.id, e.type, e.schema_version, e.flags,"
        " e.origin, b.position, b.salt, b.bytes FROM leaves l"
        " LEFT JOIN envelopes e ON e.position = l.position"
        " LEFT JOIN bodies b ON b.position = l.position WHERE l.writer = ? ORDER BY l.seq",
        {walk.number}));
    while (TRY(row.next())) {
      TRY(task_.keep_going());
      task_.report({"Verifying", ++events_, total_});
      const std::string id = printable_id(row.bytes(kLeafId));
      check_sequence(walk, row, id);
      check_event(walk, row, id);
      walk.tree.append(to_fixed<32>(row.bytes(kLeafHash)).value_or(Hash{}));
      check_root(walk, id);
      walk.last_id = id;
    }
    return {};
  }

  void check_sequence(Walk& walk, const Rows& row, const std::string& id) {
    const std::int64_t seq = row.integer(kSeq);
    if (seq > walk.next_seq) {
      problems_.add(fmt("Writer {} is missing {}, from number {}, just before event {}.",
                        walk.name(), counted(seq - walk.next_seq, "event"), walk.next_seq, id));
    } else if (seq < walk.next_seq) {
      problems_.add(fmt("Event {} repeats number {} of writer {}.", id, seq, walk.name()));
    } else if (row.integer(kPosition) < walk.position) {
      problems_.add(fmt("Events {} and {} are out of order.", walk.last_id, id));
    }
    walk.tree_is_broken = walk.tree_is_broken || seq != walk.next_seq;
    walk.next_seq = std::min(seq, total_) + 1;
    walk.position = row.integer(kPosition);
  }

  void check_event(Walk& walk, const Rows& row, const std::string& id) {
    if (row.is_null(kEnvelope)) {
      problems_.add(fmt("Event {} is missing.", id));
      return;
    }
    const auto envelope = decode_envelope(row.bytes(kEnvelope));
    const bool is_intact = bytes_of(leaf_hash(row.bytes(kEnvelope))) == row.bytes(kLeafHash);
    if (envelope && envelope->seq != row.integer(kSeq) &&
        (is_intact || envelope->id.text() != id)) {
      problems_.add(fmt("Event {} is out of order: it is number {} of writer {}, but stands at {}.",
                        envelope->id.text(), envelope->seq, walk.name(), row.integer(kSeq)));
      walk.tree_is_broken = walk.tree_is_broken || is_intact;
      return;
    }
    if (!envelope || !is_intact || !columns_match(*envelope, row) || envelope->writer != walk.key) {
      problems_.add(fmt("Event {} was changed: its envelope is not the one that was written.",
                        envelope && is_intact ? envelope->id.text() : id));
      return;
    }
    walk.clock = envelope->clock;
    for (const Id& target : envelope->targets(RefType::erases)) named_by_erasures_.insert(target);
    check_body(*envelope, row, id);
  }

  static bool columns_match(const Envelope& envelope, const Rows& row) {
    const std::string id = envelope.id.text();
    return row.bytes(kId) == id && row.bytes(kLeafId) == id && row.bytes(kType) == envelope.type &&
           row.integer(kSchemaVersion) == envelope.schema_version &&
           row.integer(kFlags) == std::bit_cast<std::int64_t>(envelope.flags) &&
           row.bytes(kOrigin) == bytes_of(envelope.origin);
  }

  void check_body(const Envelope& envelope, const Rows& row, const std::string& id) {
    if (row.is_null(kBodyPosition)) {
      problems_.add(fmt("Event {} is missing its body.", id));
    } else if (row.is_null(kBody) && row.is_null(kSalt)) {
      bodiless_.insert(envelope.id);
    } else if (commit_to(row.bytes(kSalt), row.bytes(kBody)) != envelope.commitment) {
      problems_.add(fmt("Event {} was changed: its body does not match its commitment.", id));
    } else if (envelope.type == kWriterEvent) {
      const Body body = decode_body(row.bytes(kBody)).value_or(Body{});
      if (body.field("reason") == "behind" || body.field("reason") == "diverged") {
        task_.notice(
            fmt("On {} this mind was found to have been replaced by an older or different "
                "copy. Events that the copy lacked are not in it.",
                format_time(envelope.recorded_at)));
      }
    }
  }

  void check_root(Walk& walk, const std::string& id) {
    if (walk.first_unsigned_id.empty()) walk.first_unsigned_id = id;
    const auto [first, last] = walk.signed_roots.equal_range(walk.tree.size());
    if (first == last) return;
    const Hash root = walk.tree.root();
    const bool agrees = std::all_of(first, last, [&](auto& entry) { return entry.second == root; });
    if (!agrees && !walk.tree_is_broken) {
      problems_.add(walk.first_unsigned_id == id
                        ? fmt("Event {} is not what writer {} signed.", id, walk.name())
                        : fmt("The events from {} to {} are not what writer {} signed.",
                              walk.first_unsigned_id, id, walk.name()));
      walk.tree_is_broken = true;
    }
    walk.first_unsigned_id.clear();
  }

  void check_end(const Walk& walk, const Rows& writer) {
    const std::int64_t signed_size =
        walk.signed_roots.empty() ? 0 : walk.signed_roots.rbegin()->first;
    if (const std::int64_t lost = std::max(signed_size, writer.integer(2)) - walk.next_seq;
        lost > 0) {
      problems_.add(fmt("Writer {} is missing its last {}, from number {}, after event {}. {}",
                        walk.name(), counted(lost, "event"), walk.next_seq, walk.last_id,
                        kIfRestored));
    } else if (problems_.empty() &&
               (writer.integer(2) != walk.tree.size() || writer.bytes(3) != walk.tree.save() ||
                writer.integer(4) != walk.clock)) {
      problems_.add(fmt("Writer {}'s record does not match its events.", walk.name()));
    } else if (signed_size == 0 && walk.tree.size() > 1) {
      problems_.add(fmt("Writer {} has no signed checkpoint.", walk.name()));
    } else if (signed_size < walk.tree.size()) {
      task_.notice(fmt(
          "The last {} of writer {}, from event {}, are not signed, as after a crash. "
          "That writer's next write signs them.",
          counted(walk.tree.size() - signed_size, "event"), walk.name(), walk.first_unsigned_id));
    }
  }

  Result<void> check_strays() {
    Rows strays =
        TRY(db_.query("SELECT e.id FROM envelopes e LEFT JOIN leaves l ON l.position = e.position"
                      " LEFT JOIN writers w ON w.number = l.writer WHERE w.number IS NULL"));
    while (TRY(strays.next())) {
      problems_.add(fmt("Event {} is in no writer's log.", printable_id(strays.bytes(0))));
    }
    if (TRY(db_.integer("SELECT count(*) FROM checkpoints"
                        " WHERE writer NOT IN (SELECT number FROM writers)")) != 0) {
      problems_.add("There are checkpoints of a writer whose events are missing.");
    }
    if (problems_.empty() && events_ != total_) {
      problems_.add(fmt("The log runs to position {} but holds {}: some are missing.", total_,
                        counted(events_, "event")));
    }
    return {};
  }

  Result<void> check_withheld() {
    if (!TRY(db_.integer("SELECT 1 FROM withheld"))) return {};
    // Without a second writer, nothing can have been left to another device.
    if (TRY(db_.integer("SELECT count(*) FROM writers")) <= 1) return {};
    std::int64_t count = 0;
    Rows rows = TRY(db_.query("SELECT id FROM withheld JOIN envelopes USING (position)"));
    while (TRY(rows.next())) {
      const Id id = Id::parse(rows.bytes(0)).value_or(Id{});
      if (!named_by_erasures_.contains(id) && bodiless_.erase(id) > 0) {
        ++count;
      } else {
        problems_.add(fmt("Event {} is wrongly marked as held by other devices.", id.text()));
      }
    }
    task_.notice(fmt("The text of {} is on other devices only, and was not checked.",
                     counted(count, "event")));
    return {};
  }

  void check_erasures() {
    for (const Id& id : bodiless_) {
      if (named_by_erasures_.erase(id) == 0) {
        problems_.add(fmt("Event {} is missing its body, and no erasure names it.", id.text()));
      }
    }
    for (const Id& id : named_by_erasures_) {
      const EventLog log(db_);
      const Position position = log.find(id).value_or(std::nullopt).value_or(0);
      if (log.has_body(position).value_or(false)) {
        problems_.add(fmt("Event {} was erased, but has a body again.", id.text()));
      }
    }
  }

  Database& db_;
  Id mind_;
  const std::optional<RecordedWriter>& own_;
  Problems& problems_;
  Task& task_;
  std::int64_t events_ = 0;
  std::int64_t total_ = 0;
  std::set<Id> bodiless_;
  std::set<Id> named_by_erasures_;
};

}  // namespace

void Problems::add(std::string problem) {
  ++count_;
  if (kept_.size() < kMostProblemsKept) kept_.push_back(std::move(problem));
}

std::vector<std::string> Problems::sentences() const {
  std::vector<std::string> sentences = kept_;
  if (const std::int64_t more = count_ - std::ssize(kept_); more > 0) {
    sentences.push_back(fmt("And {} more.", with_commas(more)));
  }
  return sentences;
}

Result<Id> recover_mind_id(Database& db) {
  if (const auto identity = EventLog(db).identity()) return identity->id;
  const auto note = TRY(db.bytes("SELECT note FROM checkpoints LIMIT 1"));
  return note.and_then(mind_named_by).value_or(Id{});
}

Result<std::int64_t> verify_log(Database& db, const Id& mind,
                                const std::optional<RecordedWriter>& own, Problems& problems,
                                Task& task) {
  return LogVerifier(db, mind, own, problems, task).run();
}

}  // namespace keepstone
