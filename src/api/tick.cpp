#include "api/tick.h"

#include <fcntl.h>

#include <future>
#include <thread>

#include "api/confinement.h"
#include "api/nightly.h"
#include "api/session.h"
#include "assistant/conversation.h"
#include "assistant/tools.h"
#include "identity/gating.h"
#include "memory/backlog.h"
#include "memory/embedding.h"
#include "memory/local_state.h"

namespace keepstone {
namespace {

constexpr int kMostMindsInABeat = 4;
constexpr int kNapsInABeat = 10;
constexpr Time kNever = INT64_MAX;

Path alerts_folder(const Path& home) { return home / "tick"; }

/// What the tick knows of one mind between beats.
struct WorldState {
  std::filesystem::file_time_type alerted_at;
  Time next_reminder = kNever;
  /// When the owner's newest turn, which no run has read, will have been left alone long enough.
  Time quiet_at = kNever;
  Id reflected_on;
  Id last_turn;
  Time retry_at = 0;
};

class Ticker {
 public:
  Ticker(Home& home, const std::atomic<bool>& stopping,
         const std::function<void(std::string_view)>& on_fault)
      : home_(home), stopping_(stopping), on_fault_(on_fault) {}

  void beat() {
    collect_reflection();
    const Time now = home_.effects().now();
    int looks = 0;
    std::error_code fault;
    for (std::filesystem::directory_iterator alert(alerts_folder(home_.path()), fault);
         !fault && alert != end(alert) && looks < kMostMindsInABeat; alert.increment(fault)) {
      const std::string name = alert->path().filename().string();
      if (!is_plain_name(name)) continue;
      WorldState& world = worlds_[name];
      std::error_code ignored;
      const auto alerted_at = alert->last_write_time(ignored);
      if (now >= world.retry_at && (alerted_at != world.alerted_at || now >= world.next_reminder)) {
        ++looks;
        attend_to(name, world, alerted_at);
      }
      if (now >= world.quiet_at && !reflection_.valid()) start_reflection(name, world);
    }
  }

 private:
  void attend_to(const std::string& name, WorldState& world,
                 std::filesystem::file_time_type alerted_at) {
    const Result<void> done = look(name, world);
    if (done) {
      world.alerted_at = alerted_at;
      return;
    }
    if (world.retry_at == 0 && !stopping_)
      on_fault_(done.error().during(fmt("Reminders of the mind '{}'", name)).message);
    world.retry_at = home_.effects().now() + kMinute;
    // Otherwise a look that a reminder called for would wait for the next alert.
    world.next_reminder = world.retry_at;
  }

  Result<void> look(const std::string& name, WorldState& world) {
    Task task{.cancel = &stopping_};
    Session session(home_, name, Lane::writing);
    world.next_reminder = world.quiet_at = kNever;
    if (!Mind::exists(session.files())) return remove_file(alerts_folder(home_.path()) / name);
    // Reminders and turns are private.
    if (TRY(has_actuators_here(session, task))) return {};
    Mind& mind = *TRY(session.existing_mind(task));
    TRY(remind(mind, task));
    const Transaction snapshot = TRY(mind.read());
    if (const std::vector<Bond> awaited = TRY(awaited_reminders(mind.store())); !awaited.empty())
      world.next_reminder = awaited.front().due.value_or(kNever);
    const std::int64_t seconds = home_.settings().reflect_after_seconds;
    for (const Item& turn : TRY(recent_turns(mind.store(), Scope::automatic(), kTurnsLookedAt))) {
      if (role_of(turn.body) != Role::user) continue;
      const bool is_new = seconds > 0 && turn.id() != world.reflected_on &&
                          !TRY(is_read(mind.store(), turn.row.position));
      world.quiet_at = is_new ? turn.envelope.recorded_at + (seconds * kSecond) : kNever;
      world.last_turn = turn.id();
    }
    world.retry_at = 0;
    return {};
  }

  Result<void> remind(Mind& mind, Task& task) {
    const PassageNumber first = TRY(kLastPassage.get(mind.store().db)) + 1;
    const std::vector<Bond> delivered = TRY(deliver_reminders(mind, task));
    if (delivered.empty()) return {};
    // They are in the conversation, so a machine with no desktop or no model loses nothing.
    for (const Bond& reminder : delivered)
      std::ignore = notify_desktop(fmt("Reminder: {}", reminder.text));
    if (!home_.model().inspect()) return {};
    if (const auto embedder = home_.model().load(task))
      std::ignore = embed_backlog(mind, **embedder, task, {first});
    return {};
  }

  void start_reflection(const std::string& name, WorldState& world) {
    world.quiet_at = kNever;
    world.reflected_on = world.last_turn;
    reflection_ = std::async(std::launch::async, [this, name]() -> Result<Json> {
      TRY(Gating(home_.path()).check_granted("reflect"));
      Task task{.cancel = &stopping_};
      return run_apart(home_, {"--mind", name, "assistant", "reflect"}, task);
    });
  }

  void collect_reflection() {
    if (!reflection_.valid() ||
        reflection_.wait_for(std::chrono::seconds(0)) != std::future_status::ready)
      return;
    if (const Result<Json> done = reflection_.get(); !done && !stopping_)
      on_fault_(done.error().during("Reflection").message);
  }

  static constexpr std::int64_t kTurnsLookedAt = 16;

  Home& home_;
  const std::atomic<bool>& stopping_;
  const std::function<void(std::string_view)>& on_fault_;
  std::map<std::string, WorldState> worlds_;
  std::future<Result<Json>> reflection_;
};

}  // namespace

Result<void> alert_tick(const MindFiles& files) {
  const Path alert = alerts_folder(files.home) / files.name;
  if (!path_exists(alert)) TRY(create_private_folder(alert.parent_path()));
  const File file = TRY(File::open(alert, O_WRONLY | O_CREAT));
  // The system's own stamp is too coarse to tell two quick turns apart.
  std::error_code ignored;
  std::filesystem::last_write_time(alert, std::filesystem::file_time_type::clock::now(), ignored);
  return {};
}

Result<void> keep_ticking(Home& home, const std::atomic<bool>& stopping,
                          const std::function<void(std::string_view)>& on_fault) {
  Ticker ticker(home, stopping, on_fault);
  for (int naps = 0; !stopping; naps = (naps + 1) % kNapsInABeat) {
    if (naps == 0) ticker.beat();
    std::this_thread::sleep_for(std::chrono::milliseconds(kSecond / kNapsInABeat));
  }
  return {};
}

}  // namespace keepstone
