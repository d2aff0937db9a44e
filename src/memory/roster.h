#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "log/appender.h"
#include "memory/embodiment.h"
#include "memory/item.h"

// Which devices share a mind, what each may hold, and which of them is the merger.

namespace keepstone {

/// The extension that marks what a device wrote as the merger. Its value is the lease's epoch.
inline constexpr std::string_view kEpochExtension = "epoch";

/// The part of a mind whose text a device holds. An empty set means any.
struct Holding {
  std::set<Privacy> classes;
  std::set<std::string> projects;
  /// Then it holds nothing private or restricted, whatever `classes` says. This is not stored: the
  /// roster takes it from the device's body.
  bool has_actuators = false;

  [[nodiscard]] bool is_whole() const {
    return classes.empty() && projects.empty() && !has_actuators;
  }
  [[nodiscard]] bool admits(const Body& body) const;

  void store_in(Body& body) const;
  [[nodiscard]] static Holding stored_in(const Body& body);

  friend bool operator==(const Holding&, const Holding&) = default;
};

/// A device is known by the key of its writer.
struct Device {
  PublicKey key{};
  std::string name;
  Holding holding;
  Time paired_at = 0;
  /// Once it is revoked, the last `seq` of its writer that counts.
  std::optional<std::int64_t> last_seq;
  /// Those that no later one has replaced.
  std::vector<Id> revocations;
  Embodiment body;

  [[nodiscard]] bool is_revoked() const { return last_seq.has_value(); }
  /// The start of its key, as people are shown it.
  [[nodiscard]] std::string id() const;
};

struct Lease {
  std::int64_t epoch = 0;
  PublicKey holder{};
  Time since = 0;
  /// For each writer, the last `seq` that was written under an earlier lease.
  std::map<PublicKey, std::int64_t> last_seqs;
};

/// Whether an event counts. One that does not stays in the log, and out of the views.
enum class Authority : std::uint8_t { sound, after_revocation, of_a_stale_merger };

/// Read from the log itself, so that the views can depend on it. It is the same on every replica
/// that has the same events.
class Roster {
 public:
  /// Within a transaction.
  [[nodiscard]] static Result<Roster> load(Database& db);

  /// In the order in which they were paired.
  [[nodiscard]] const std::vector<Device>& devices() const { return devices_; }
  /// Null if it was never paired.
  [[nodiscard]] const Device* find(const PublicKey& key) const;
  /// The same, or else the paired device whose home this key's home is a copy of.
  [[nodiscard]] const Device* find_or_forebear(const PublicKey& key) const;
  /// Whether a device other than this one holds everything, and is not revoked.
  [[nodiscard]] bool has_another_whole(const PublicKey& key) const;
  /// Whether an event that it is read from is damaged, and so was left out.
  [[nodiscard]] bool has_gaps() const { return has_gaps_; }
  /// The device's name, or else the start of the key.
  [[nodiscard]] std::string name_of(const PublicKey& key) const;

  /// The highest (epoch, holder). Null until a second device is paired.
  [[nodiscard]] const Lease* lease() const { return leases_.empty() ? nullptr : &leases_.back(); }
  [[nodiscard]] bool is_merger(const PublicKey& key) const;

  [[nodiscard]] Authority authority_of(const Envelope& envelope) const;

 private:
  void add_revocations(const std::vector<Event>& events);
  void add_device(const Event& event, const PublicKey& key, const Body& body);
  void add_lease(const Event& event, const PublicKey& holder, const Body& body);
  void add_to_body(const Event& event, const PublicKey& key, bool is_sound);

  std::vector<Device> devices_;
  /// By key, for those that are revoked.
  std::map<PublicKey, Device> revoked_;
  /// The one that won each epoch, in order.
  std::vector<Lease> leases_;
  /// The key that each writer's home had before it.
  std::map<PublicKey, PublicKey> former_keys_;
  bool has_gaps_ = false;
};

/// Pairs a device, or changes its name or what it holds.
[[nodiscard]] Draft draft_pairing(const Device& device);
/// It replaces the device's earlier revocations, so that the owner can accept more of its events.
[[nodiscard]] Draft draft_revocation(const Device& device, std::int64_t last_seq);
/// Under the next epoch. It accepts all that this replica has of each writer.
[[nodiscard]] Result<Draft> draft_lease(Database& db, const Roster& roster,
                                        const PublicKey& holder);

/// The highest `seq` that this replica has of a writer, or -1.
[[nodiscard]] Result<std::int64_t> last_seq_of(Database& db, const PublicKey& writer);

}  // namespace keepstone
