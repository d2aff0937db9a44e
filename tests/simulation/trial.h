#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/storage_key.h"
#include "simulation/life.h"
#include "simulation/simulated_disk.h"
#include "vault/backup_folder.h"

namespace keepstone {

enum class Deed : std::uint8_t { create, import, remember, consolidate, forget, backup, convert };

inline constexpr std::array<std::string_view, 7> kDeedNames = {
    "create", "import", "remember", "consolidate", "forget", "backup", "convert"};

struct Mishap {
  Fault fault = Fault::none;
  std::size_t step = 0;
  Unsynced unsynced = Unsynced::lost;
  /// Only the process dies. Another does the deed, and the power is cut as soon as it has answered.
  bool is_retried = false;
  /// Each keeps another part of what was not synced.
  std::uint64_t draw = 0;
};

/// One deed in one seeded home, to be done again and again with a different mishap.
/// Odd seeds are encrypted; the other bits choose a WAL left from before, a small cache, an earlier
/// backup, and which conversion.
class Trial {
 public:
  Trial(Deed deed, std::uint64_t seed);

  /// Each fault that can befall each step, and a power cut after the last.
  [[nodiscard]] std::vector<Mishap> mishaps() const;
  /// Does the deed, crashes, recovers, and says which promise was broken. Empty if none was.
  [[nodiscard]] std::string run(const Mishap& mishap);
  [[nodiscard]] std::string describe(const Mishap& mishap) const;

  /// See `SimulatedDisk`.
  std::string unsynced_ending;
  /// How many runs were acknowledged, and how many left files that no earlier one had.
  std::int64_t acknowledged = 0;
  std::int64_t distinct = 0;

 private:
  using Lines = std::vector<std::string>;
  enum class Ending : std::uint8_t { failed, pending, done, done_twice };

  void prepare();
  void learn_what_may_be_seen();
  [[nodiscard]] Result<Ending> act(const Effects& effects, SimulatedDisk* dies_on_answer = nullptr);
  [[nodiscard]] Result<void> check(Ending ending, const DiskImage& image);
  [[nodiscard]] Result<bool> check_mind(Ending ending);
  [[nodiscard]] Result<void> check_keys(Ending ending) const;
  [[nodiscard]] Result<void> check_backup(Ending ending);
  /// Each attempt draws other ids and keys.
  [[nodiscard]] Effects effects_on(const char* vfs, std::uint64_t attempt = 1) const;
  [[nodiscard]] bool has(unsigned trait) const { return (seed_ & trait) != 0; }

  Deed deed_;
  std::uint64_t seed_;
  Life life_;
  Path history_;
  std::string sentence_;
  BackupFolder folder_;
  DiskImage start_;
  std::vector<SimulatedDisk::Step> steps_;
  /// The log before the deed, and after each of its commits.
  std::vector<Lines> logs_;
  Lines items_after_;
  /// What the backup may restore to before this one is whole.
  std::vector<Lines> backed_up_;
  std::optional<KeyId> key_after_;
  std::set<Hash> checked_;
};

}  // namespace keepstone
