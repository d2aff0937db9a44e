#include "base/process.h"

#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <thread>

#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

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

Result<pid_t> spawn(std::vector<std::string>& arguments,
                    const std::array<const File*, 3>& streams) {
  std::vector<char*> words(arguments.size() + 1);
  for (std::size_t i = 0; i < arguments.size(); ++i) words[i] = arguments[i].data();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int number = 0; const File* stream : streams)
    posix_spawn_file_actions_adddup2(&actions, stream->descriptor(), number++);
  pid_t child = 0;
  const int fault = posix_spawnp(&child, words.front(), &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (fault == 0) return child;
  errno = fault;
  return system_failure("run", arguments.front());
}

}  // namespace

Result<Finished> run_program(std::vector<std::string> arguments, const File& input,
                             std::size_t most_output, int most_seconds,
                             const std::atomic<bool>* cancel) {
  using Clock = std::chrono::steady_clock;
  const File output = TRY(file_for_output());
  const File errors = TRY(file_for_output());
  lseek(input.descriptor(), 0, SEEK_SET);
  const pid_t child = TRY(spawn(arguments, {&input, &output, &errors}));
  const Clock::time_point deadline = Clock::now() + std::chrono::seconds(most_seconds);

  for (int status = 0;; std::this_thread::sleep_for(std::chrono::milliseconds(2))) {
    const bool has_ended = waitpid(child, &status, WNOHANG) != 0;
    const bool is_too_large =
        std::cmp_greater(output.size().value_or(0) + errors.size().value_or(0), most_output);
    if (has_ended && !is_too_large)
      return Finished{status, TRY(content_of(output)), TRY(content_of(errors))};
    const bool is_cancelled = cancel != nullptr && *cancel;
    if (!is_too_large && !is_cancelled && Clock::now() < deadline) continue;
    if (!has_ended && kill(child, SIGKILL) == 0) waitpid(child, &status, 0);
    if (is_cancelled) return fail(Errc::interrupted, "Interrupted.");
    if (is_too_large) return fail(Errc::too_large, "{} wrote too much.", arguments.front());
    return fail(Errc::io, "{} did not finish in {} seconds.", arguments.front(), most_seconds);
  }
}

Path program_path() {
  std::error_code ignored;
#ifdef __APPLE__
  std::array<char, 4096> path{};
  std::uint32_t size = path.size();
  _NSGetExecutablePath(path.data(), &size);
  return std::filesystem::canonical(path.data(), ignored);
#else
  return std::filesystem::read_symlink("/proc/self/exe", ignored);
#endif
}

}  // namespace keepstone
