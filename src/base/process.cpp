#include "base/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <ranges>
#include <thread>

#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

#include "base/places.h"

extern char** environ;  // NOLINT(readability-redundant-declaration): macOS does not declare it.

namespace keepstone {
namespace {

/// What a program prints can be a secret, so where possible it never reaches a disk.
Result<File> file_for_output() {
#ifdef MFD_CLOEXEC
  if (const int descriptor = memfd_create("output", MFD_CLOEXEC); descriptor >= 0)
    return File(descriptor, "a program's output");
#endif
  return File::temporary();
}

Result<std::string> content_of(const File& file) {
  std::string content(static_cast<std::size_t>(TRY(file.size())), '\0');
  content.resize(TRY(file.read_at(0, content)));
  return content;
}

Result<pid_t> spawn(std::vector<std::string>& arguments, const std::array<const File*, 3>& streams,
                    char* const* variables, const posix_spawnattr_t* attributes = nullptr) {
  std::vector<char*> words(arguments.size() + 1);
  for (std::size_t i = 0; i < arguments.size(); ++i) words[i] = arguments[i].data();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int number = 0; const File* stream : streams)
    posix_spawn_file_actions_adddup2(&actions, stream->descriptor(), number++);
  pid_t child = 0;
  const int fault =
      posix_spawnp(&child, words.front(), &actions, attributes, words.data(), variables);
  posix_spawn_file_actions_destroy(&actions);
  if (fault == 0) return child;
  errno = fault;
  return system_failure("run", arguments.front());
}

/// Passes on the whole lines from `offset`, and moves it past them.
void relay_lines(const File& file, std::int64_t& offset,
                 const std::function<void(std::string_view)>& on_line) {
  std::array<char, 4096> buffer{};
  std::string_view unread(buffer.data(), file.read_at(offset, buffer).value_or(0));
  if (unread.size() == buffer.size() && !unread.contains('\n')) offset += std::ssize(unread);
  for (std::size_t end = unread.find('\n'); end != std::string_view::npos;
       end = unread.find('\n')) {
    on_line(unread.substr(0, end));
    unread.remove_prefix(end + 1);
    offset += static_cast<std::int64_t>(end) + 1;
  }
}

}  // namespace

Result<Finished> run_program(std::vector<std::string> arguments, const File& input,
                             std::size_t most_output, int most_seconds,
                             const Supervision& supervision) {
  using Clock = std::chrono::steady_clock;
  const File output = TRY(file_for_output());
  const File errors = TRY(file_for_output());
  lseek(input.descriptor(), 0, SEEK_SET);
  const std::array<char*, 1> no_variables{};
  const pid_t child = TRY(spawn(arguments, {&input, &output, &errors},
                                supervision.shares_environment ? environ : no_variables.data()));
  Clock::time_point deadline = Clock::now() + std::chrono::seconds(most_seconds);
  const std::chrono::milliseconds pause(supervision.on_error_line ? 20 : 2);
  std::int64_t relayed = 0;
  bool is_cancelled = false;

  for (int status = 0;; std::this_thread::sleep_for(pause)) {
    const bool has_ended = waitpid(child, &status, WNOHANG) != 0;
    const bool is_too_large =
        std::cmp_greater(output.size().value_or(0) + errors.size().value_or(0), most_output);
    if (has_ended && !is_too_large)
      return Finished{status, TRY(content_of(output)), TRY(content_of(errors))};
    if (supervision.on_error_line) relay_lines(errors, relayed, supervision.on_error_line);
    if (!has_ended && !is_cancelled && supervision.cancel != nullptr && *supervision.cancel) {
      is_cancelled = true;
      kill(child, SIGTERM);
      deadline = Clock::now() + std::chrono::seconds(supervision.seconds_to_stop);
    }
    if (!is_too_large && Clock::now() < deadline) continue;
    if (!has_ended && kill(child, SIGKILL) == 0) waitpid(child, &status, 0);
    if (is_cancelled) return fail(Errc::interrupted, "Interrupted.");
    if (is_too_large) return fail(Errc::too_large, "{} wrote too much.", arguments.front());
    return fail(Errc::io, "{} did not finish in {} seconds.", arguments.front(), most_seconds);
  }
}

Result<void> start_detached(std::vector<std::string> arguments) {
#ifdef POSIX_SPAWN_SETSID
  constexpr int kApart = POSIX_SPAWN_SETSID;
#else
  constexpr int kApart = POSIX_SPAWN_SETPGROUP;
#endif
  const File nowhere = TRY(File::open("/dev/null", O_RDWR));
  sigset_t ignored_here;
  sigemptyset(&ignored_here);
  sigaddset(&ignored_here, SIGPIPE);
  sigaddset(&ignored_here, SIGXFSZ);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &ignored_here);
  posix_spawnattr_setflags(&attributes, kApart | POSIX_SPAWN_SETSIGDEF);
  const Result<pid_t> started =
      spawn(arguments, {&nowhere, &nowhere, &nowhere}, environ, &attributes);
  posix_spawnattr_destroy(&attributes);
  const pid_t child = TRY(started);
  for (int looks = 0, status = 0; looks < 50; ++looks) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    if (waitpid(child, &status, WNOHANG) == 0) continue;
    if (status == 0) return {};
    return fail(Errc::io, "{} failed.", arguments.front());
  }
  std::thread([child] { waitpid(child, nullptr, 0); }).detach();
  return {};
}

bool is_held_by_a_process(const Path& path) {
  const Result<File> file = File::open(path, O_RDONLY);
  // Shared, so that two who look at once do not take each other for a holder.
  return file && flock(file->descriptor(), LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

std::optional<Path> find_program(const std::string& name) {
  const auto can_run = [](const Path& path) {
    std::error_code ignored;
    return std::filesystem::is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0;
  };
  if (name.contains('/')) return can_run(name) ? std::optional(Path(name)) : std::nullopt;
  const std::string folders = environment("PATH").value_or("");
  for (const auto folder : std::views::split(folders, ':')) {
    Path path = Path(std::string_view(folder)) / name;
    if (path.is_absolute() && can_run(path)) return path;
  }
  return std::nullopt;
}

std::string host_name() {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  return host.data();
}

Path program_path() {
  std::error_code ignored;
#ifdef __APPLE__
  std::array<char, 4096> path{};
  std::uint32_t size = path.size();
  _NSGetExecutablePath(path.data(), &size);
  return std::filesystem::canonical(path.data(), ignored);
#else
  // The kernel adds this once an upgrade has replaced the file.
  constexpr std::string_view kReplaced = " (deleted)";
  std::string path = std::filesystem::read_symlink("/proc/self/exe", ignored).string();
  if (path.ends_with(kReplaced)) path.resize(path.size() - kReplaced.size());
  return path;
#endif
}

}  // namespace keepstone
