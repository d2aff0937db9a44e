#pragma once

#include <deque>
#include <map>
#include <random>
#include <set>

#include "simulation/simulated_disk.h"
#include "support/syncing.h"

namespace keepstone {

/// One seeded life of three replicas, and for some seeds a fourth that is revoked. They write while
/// apart, on skewed clocks. Syncs are cut, old batches arrive late, the power fails, and a home is
/// put back to a snapshot of itself, key and all.
class Fleet {
 public:
  explicit Fleet(std::uint64_t seed);
  Fleet(const Fleet&) = delete;
  Fleet& operator=(const Fleet&) = delete;
  ~Fleet();

  void live(int steps);
  /// Heals the network and syncs until nothing moves. Gives what is then wrong, if anything.
  [[nodiscard]] std::string settle();

  /// How often each thing happened.
  std::map<std::string, std::int64_t> tally;
  std::string story;
  /// To show that the checks can fail.
  bool loses_an_erasure = false;

 private:
  static constexpr std::size_t kLasting = 3;

  struct Delayed {
    std::size_t to = 0;
    std::size_t from = 0;
    std::string batch;
  };

  [[nodiscard]] std::size_t below(std::size_t limit) { return random_() % limit; }
  [[nodiscard]] std::optional<Item> any_item(TestMind& home);
  void note(const std::string& what, std::size_t node);

  void write_something(std::size_t node);
  void import_version(TestMind& home, Kind kind);
  void derive_fact(TestMind& home, bool as_merger);
  void forget_item(TestMind& home);
  void move_item(std::size_t node);
  void change_roster(std::size_t node);
  void keep(TestMind& home, Draft draft);

  [[nodiscard]] Result<Exchanged> sync_badly(std::size_t near, std::size_t far,
                                             int steps_until_cut);
  void try_to_sync(std::size_t near, std::size_t far);
  void deliver_late();
  void cut_power(Unsynced unsynced, const DiskImage& put_back = {}, const Path& in_folder = {});
  void roll_back(std::size_t node);

  [[nodiscard]] std::string complaint_about(TestMind& home);

  Scratch scratch_;
  std::mt19937_64 random_;
  std::optional<SimulatedDisk> disk_;
  std::deque<TestMind> homes_;
  /// Nodes in different parts cannot reach each other.
  std::array<std::size_t, kLasting + 1> parts_{};
  std::vector<Delayed> delayed_;
  bool has_a_partial_replica_ = false;
  std::set<Id> acknowledged_;
  /// Each source's word is in all that derives from it.
  std::set<std::string> written_words_;
  std::set<std::string> forgotten_words_;
  std::set<std::string> readmitted_words_;
};

}  // namespace keepstone
