#include "base/local_socket.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include <array>

namespace keepstone {
namespace {

constexpr std::size_t kLongestMessage = 64'000'000;

Result<File> adopt(int descriptor, const Path& path) {
  if (descriptor < 0) return system_failure("use", path);
  fcntl(descriptor, F_SETFD, FD_CLOEXEC);
  // A peer that has stopped reading must not hold a sender for ever.
  const timeval patience{.tv_sec = 0, .tv_usec = 200'000};
  setsockopt(descriptor, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
  return File(descriptor, path);
}

Result<File> attach(const Path& path, int (*how)(int, const sockaddr*, socklen_t)) {
  sockaddr_un address{};
  address.sun_family = AF_UNIX;
  // An address has room for some hundred bytes. Linux can name a longer path through its folder.
  const File folder = TRY(File::open(path.parent_path(), O_RDONLY | O_DIRECTORY));
  const std::string name =
      path.native().size() < sizeof address.sun_path
          ? path.string()
          : fmt("/proc/self/fd/{}/{}", folder.descriptor(), path.filename().string());
  name.copy(address.sun_path, sizeof address.sun_path - 1);
  File file = TRY(adopt(socket(AF_UNIX, SOCK_STREAM, 0), path));
  if (how(file.descriptor(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
    return system_failure("use", path);
  return file;
}

}  // namespace

Result<LocalSocket> LocalSocket::listen(const Path& path) {
  TRY(remove_file(path));
  File file = TRY(attach(path, ::bind));
  if (chmod(path.c_str(), S_IRUSR | S_IWUSR) != 0 || ::listen(file.descriptor(), SOMAXCONN) != 0)
    return system_failure("use", path);
  return LocalSocket(std::move(file));
}

Result<LocalSocket> LocalSocket::connect(const Path& path) {
  return LocalSocket(TRY(attach(path, ::connect)));
}

Result<std::pair<LocalSocket, LocalSocket>> LocalSocket::pair() {
  std::array ends = {-1, -1};
  socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data());
  LocalSocket first(TRY(adopt(ends[0], "a socket")));
  return std::pair(std::move(first), LocalSocket(TRY(adopt(ends[1], "a socket"))));
}

std::optional<LocalSocket> LocalSocket::accept(std::chrono::milliseconds patience) const {
  if (!file_.can_be_read_within(patience)) return std::nullopt;
  auto file = adopt(::accept(file_.descriptor(), nullptr, nullptr), "a socket");
  return file ? std::optional(LocalSocket(std::move(*file))) : std::nullopt;
}

bool LocalSocket::send(std::string_view message) const {
  while (!message.empty()) {
    const ssize_t count = ::send(file_.descriptor(), message.data(), message.size(), MSG_NOSIGNAL);
    if (count < 0) return false;
    message.remove_prefix(static_cast<std::size_t>(count));
  }
  return shutdown(file_.descriptor(), SHUT_WR) == 0;
}

Result<std::string> LocalSocket::receive(std::chrono::milliseconds patience) const {
  return file_.read_all_within(patience, kLongestMessage);
}

}  // namespace keepstone
