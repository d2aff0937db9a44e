#include "api/hook_server.h"

#include <future>
#include <list>
#include <thread>

#include "api/hooks.h"
#include "base/local_socket.h"

namespace keepstone {
namespace {

using std::chrono::milliseconds;

constexpr milliseconds kTick(100);
/// How long a hook waits for the log's text to be stored, before it lets the agent go on.
constexpr milliseconds kPatience(25);
/// Beyond this, a hook is turned away, and does its own work.
constexpr std::size_t kMostAtOnce = 64;

void answer(Home& home, const LocalSocket& hook, const std::atomic<bool>& stopping) {
  const Result<std::string> request = hook.receive(milliseconds(2000));
  if (!request || request->empty()) return;
  run_hook(
      home, HookRequest::decode(*request), [&](const std::string& text) { return hook.send(text); },
      kPatience, stopping);
}

}  // namespace

Result<void> serve_hooks(Home& home, const std::atomic<bool>& stopping) {
  TRY(create_private_folder(home.path()));
  const Path path = hook_socket(home.path());
  const Path lock = with_suffix(path, ".lock");
  Result<FileLock> ours = FileLock::acquire_if_free(lock);
  for (; !ours; ours = FileLock::acquire_if_free(lock)) {
    if (stopping) return {};
    std::this_thread::sleep_for(kTick);
  }
  std::list<std::future<void>> under_way;
  const LocalSocket listener = TRY(LocalSocket::listen(path));
  while (!stopping) {
    std::optional<LocalSocket> hook = listener.accept(kTick);
    under_way.remove_if([](const auto& work) {
      return work.wait_for(milliseconds(0)) == std::future_status::ready;
    });
    if (!hook || under_way.size() >= kMostAtOnce) continue;
    under_way.push_back(std::async(
        std::launch::async, [&, socket = std::move(*hook)] { answer(home, socket, stopping); }));
  }
  return remove_file(path);
}

}  // namespace keepstone
