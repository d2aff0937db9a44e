#include "assistant/sandbox.h"

#include <fcntl.h>

#include "base/places.h"
#include "base/text.h"

namespace keepstone {
namespace {

constexpr int kSecondsToProbe = 10;
constexpr std::string_view kMostScratchBytes = "268435456";

/// Of /etc, only what programs need in order to run.
constexpr auto kSystemPaths = std::to_array<const char*>(
    {"/usr", "/bin", "/sbin", "/lib", "/lib64", "/nix/store", "/etc/alternatives",
     "/etc/ld.so.cache", "/etc/passwd", "/etc/group", "/etc/localtime", "/etc/ssl/certs",
     "/etc/pki/tls/certs", "/etc/resolv.conf", "/etc/hosts", "/etc/nsswitch.conf"});

std::vector<std::string> sandbox_arguments(const Confinement& confinement) {
  std::vector<std::string> words = {
      "bwrap",         "--unshare-all", "--die-with-parent",
      "--new-session", "--cap-drop",    "ALL",
      "--setenv",      "PATH",          "/usr/local/bin:/usr/bin:/bin",
      "--setenv",      "HOME",          "/tmp",
      "--setenv",      "LANG",          "C.UTF-8",
      "--proc",        "/proc",         "--dev",
      "/dev",          "--size",        std::string(kMostScratchBytes),
      "--tmpfs",       "/tmp"};
  if (confinement.has_network) words.emplace_back("--share-net");
  for (const char* path : kSystemPaths) words.insert(words.end(), {"--ro-bind-try", path, path});
  for (const Path& folder : confinement.folders)
    words.insert(words.end(), {"--bind", folder.string(), folder.string()});
  const Path hidden = real_path(confinement.hidden);
  if (std::ranges::any_of(confinement.folders,
                          [&](const Path& folder) { return is_inside(hidden, folder); }))
    words.insert(words.end(), {"--tmpfs", hidden.string(), "--remount-ro", hidden.string()});
  words.insert(words.end(),
               {"--remount-ro", "/", "--chdir",
                confinement.folders.empty() ? "/tmp" : confinement.folders.front().string()});
  return words;
}

}  // namespace

Result<void> check_sandbox() {
  const Result<Finished> probe = run_confined("true", {.most_seconds = kSecondsToProbe}, Task{});
  if (probe && probe->status == 0) return {};
  if (!probe && probe.error().code == Errc::not_found)
    return fail(Errc::not_found, "There is no sandbox to run it in. On Linux, install bubblewrap.");
  return fail(Errc::io,
              "The sandbox does not start. It needs bubblewrap 0.7 or later, and user namespaces.");
}

Result<Finished> run_confined(const std::string& command, const Confinement& confinement,
                              const Task& task) {
  std::vector<std::string> words = sandbox_arguments(confinement);
  words.insert(words.end(), {"/bin/sh", "-c", "--", command});
  // bubblewrap stays in the sandbox as its first process, where /proc shows the environment that it
  // was started with. Its own --clearenv does not change that.
  Result<Finished> finished =
      run_program(std::move(words), TRY(File::open("/dev/null", O_RDONLY)), kMostCommandOutput,
                  confinement.most_seconds, {.cancel = task.cancel, .shares_environment = false});
  if (finished) return finished;
  if (finished.error().code == Errc::too_large)
    return fail(Errc::too_large, "It was stopped at the limit of {} of output.",
                format_size(kMostCommandOutput));
  if (finished.error().message.contains("did not finish")) {
    return fail(Errc::io,
                "It was stopped at the limit of {}. The setting command_seconds raises that.",
                counted(confinement.most_seconds, "second"));
  }
  return finished;
}

}  // namespace keepstone
