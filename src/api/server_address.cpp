#include "api/server_address.h"

#include <fcntl.h>

#include <sstream>

#include "base/process.h"

namespace keepstone {
namespace {

Path address_file(const Path& home) { return home / "serve.address"; }

}  // namespace

Result<void> PublishedAddress::publish() {
  if (lock_) return {};
  TRY(create_private_folder(home_));
  Result<FileLock> lock = FileLock::acquire_if_free(address_file(home_));
  if (!lock && lock.error().code == Errc::busy) return {};
  FileLock held = TRY(std::move(lock));
  // In place, since a new file would not have the lock.
  TRY(TRY(File::open(address_file(home_), O_WRONLY | O_TRUNC))
          .write(fmt("{}\n{}\n{}\n", address_.local, address_.reachable, address_.fingerprint)));
  lock_ = std::move(held);
  return {};
}

void PublishedAddress::change(ServerAddress address) {
  address_ = std::move(address);
  lock_.reset();
}

std::optional<ServerAddress> running_server(const Path& home) {
  if (!is_held_by_a_process(address_file(home))) return std::nullopt;
  std::istringstream lines(read_file(address_file(home)).value_or(""));
  ServerAddress address;
  for (std::string* line : {&address.local, &address.reachable, &address.fingerprint})
    std::getline(lines, *line);
  return address.local.empty() ? std::nullopt : std::optional(std::move(address));
}

}  // namespace keepstone
