#include "api/observing.h"

#include <thread>

#include "access/pauses.h"
#include "api/observe_choices.h"
#include "api/routing.h"
#include "base/local_socket.h"
#include "memory/door.h"

namespace keepstone {
namespace {

constexpr std::chrono::milliseconds kObserverNap(100);
constexpr std::chrono::seconds kObserverPeriod(1);
constexpr std::chrono::seconds kPatienceForObserver(4);
constexpr std::size_t kMostWindowsInAPrompt = 5;

Path observer_socket(const Path& home) { return home / "observe.sock"; }

Json observer_state(std::string_view state, std::string_view reason) {
  return {{"state", state},    {"reason", reason},         {"mind", ""},
          {"active", nullptr}, {"windows", Json::array()}, {"observations", 0}};
}

/// Why nothing may be observed now, if that is so.
Result<std::optional<Json>> bar_to_observing(Home& home, const ObserveChoices& choices) {
  if (choices.mind.empty())
    return observer_state("off", "`keepstone observe on` asks for consent.");
  Task unheard;
  Session session(home, choices.mind, Lane::reading);
  if (!TRY(policy_of(session, unheard)).allows(ConsentKind::sensors, kWindowSensor))
    return observer_state("off", "There is no consent. `keepstone observe on` asks for it.");
  if (choices.is_paused) return observer_state("paused", "`keepstone observe resume` ends that.");
  if (TRY(Pauses::load(home.registry())).since)
    return observer_state("paused", "All recording is paused. `keepstone resume` ends that.");
  return std::nullopt;
}

class WindowObserver {
 public:
  explicit WindowObserver(Home& home) : home_(home) {}

  /// Whatever stops an observation also closes the connection and drops every title.
  Json look() {
    const Result<Json> looked = try_to_look();
    Json report = looked ? *looked : observer_state("unavailable", looked.error().message);
    if (report["state"] != "observing") {
      desktop_.reset();
      recent_ = RecentWindows({});
    }
    report["observations"] = observations_;
    return report;
  }

 private:
  Result<Json> try_to_look() {
    const ObserveChoices choices = TRY(ObserveChoices::load(home_.path()));
    if (const auto bar = TRY(bar_to_observing(home_, choices))) return *bar;
    if (std::exchange(mind_, choices.mind) != choices.mind ||
        recent_.exclusions() != choices.excluded)
      recent_ = RecentWindows(choices.excluded);
    Desktop& desktop = desktop_ ? *desktop_ : desktop_.emplace(TRY(Desktop::connect()));
    const bool is_seen = TRY(recent_.observe(desktop, home_.effects().now()));
    ++observations_;
    Json report = observer_state("observing", "");
    report["mind"] = mind_;
    for (const SeenWindow& window : recent_.windows()) {
      report["windows"].push_back({{"application", window.application},
                                   {"title", window.title},
                                   {"at", format_time(window.at)}});
    }
    if (is_seen) report["active"] = Json(report["windows"].front());
    return report;
  }

  Home& home_;
  std::string mind_;
  std::optional<Desktop> desktop_;
  RecentWindows recent_{{}};
  std::int64_t observations_ = 0;
};

bool is_observing_chosen(const Path& home) {
  const Result<ObserveChoices> choices = ObserveChoices::load(home);
  return choices && !choices->mind.empty();
}

Result<void> observe_while_chosen(Home& home, const std::atomic<bool>& stopping,
                                  const std::function<void(std::string_view)>& on_change) {
  const LocalSocket listener = TRY(LocalSocket::listen(observer_socket(home.path())));
  WindowObserver observer(home);
  std::string told;
  for (auto due = std::chrono::steady_clock::now(); !stopping;) {
    const std::optional<LocalSocket> asker = listener.accept(kObserverNap);
    if (!asker && std::chrono::steady_clock::now() < due) continue;
    const Json report = observer.look();
    due = std::chrono::steady_clock::now() + kObserverPeriod;
    if (asker) asker->send(to_line(report));
    const std::string news =
        fmt("Windows: {}. {}", text_at(report, "state"), text_at(report, "reason"));
    if (std::exchange(told, news) != news) on_change(trim(news));
    if (report["state"] == "off" && !is_observing_chosen(home.path())) break;
  }
  return remove_file(observer_socket(home.path()));
}

}  // namespace

Result<void> keep_observing(Home& home, const std::atomic<bool>& stopping,
                            const std::function<void(std::string_view)>& on_change) {
  for (; !stopping; std::this_thread::sleep_for(kObserverNap)) {
    if (!is_observing_chosen(home.path())) continue;
    if (const auto ours = FileLock::acquire_if_free(home.path() / "observe.sock.lock"))
      TRY(observe_while_chosen(home, stopping, on_change));
  }
  return {};
}

std::optional<Json> ask_observer(const Path& home) {
  const Result<LocalSocket> socket = LocalSocket::connect(observer_socket(home));
  if (!socket) return std::nullopt;
  return socket->receive(kPatienceForObserver)
      .and_then(parse_json)
      .value_or(observer_state("unavailable", "The observing process did not answer. Try again."));
}

Json observer_report(Home& home) {
  if (auto report = ask_observer(home.path())) return *std::move(report);
  const auto bar = ObserveChoices::load(home.path()).and_then([&](const ObserveChoices& choices) {
    return bar_to_observing(home, choices);
  });
  if (!bar) return observer_state("unavailable", bar.error().message);
  return bar->value_or(
      observer_state("waiting", "It starts with `keepstone serve` or `keepstone observe run`."));
}

std::string windows_for_assistant(const MindFiles& files) {
  const std::optional<Json> report = ask_observer(files.home);
  if (!report || text_at(*report, "mind") != files.name) return "";
  std::string lines;
  for (const Json& window : report->at("windows") | std::views::take(kMostWindowsInAPrompt)) {
    const std::string name =
        fmt("{}: {}", text_at(window, "application"), text_at(window, "title"));
    if (tries_to_hijack(name)) continue;
    lines += fmt("{}\n> {}\n",
                 window == report->at("active") ? "The window that the person is looking at now:"
                                                : "A window that the person had open earlier:",
                 name);
  }
  return lines;
}

}  // namespace keepstone
