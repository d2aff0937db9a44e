#include "base/files.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <system_error>

#include "base/file_gate.h"

namespace keepstone {
namespace {

FileGate& file_gate() {
  static FileGate gate;
  return gate;
}

/// Sets `errno` if it is.
bool is_refused(const FileStep& step) {
  const int cause = file_gate() ? file_gate()(step) : 0;
  if (cause != 0) errno = cause;
  return cause != 0;
}

/// Sets `errno` if it is not.
bool is_synced(int descriptor, const Path& path) {
  if (is_refused({FileStep::Kind::sync, &path, descriptor})) return false;
#ifdef __APPLE__
  // Plain fsync stops at the drive's cache there.
  if (fcntl(descriptor, F_FULLFSYNC) == 0) return true;
#endif
  return fsync(descriptor) == 0;
}

std::string temporary_name() {
  std::error_code unset;
  const Path folder = std::filesystem::temp_directory_path(unset);
  return ((unset ? "/tmp" : folder) / "keepstone-XXXXXX").string();
}

}  // namespace

void set_file_gate(FileGate gate) { file_gate() = std::move(gate); }

std::unexpected<Error> system_failure(std::string_view verb, const Path& path) {
  const int cause = errno;
  const std::string what =
      fmt("Cannot {} {}: {}.", verb, path.string(), std::generic_category().message(cause));
  switch (cause) {
    case ENOSPC:
    case EDQUOT:
    case EFBIG: return fail(Errc::disk_full, "{} Free some space and try again.", what);
    case ENOENT: return fail(Errc::not_found, "{} Check the path.", what);
    case EINTR: return fail(Errc::interrupted, "Interrupted.");
    default: return fail(Errc::io, "{} Check the path and its permissions.", what);
  }
}

Result<File> File::open(const Path& path, int flags) {
  if (is_refused({FileStep::Kind::open, &path, flags})) return system_failure("open", path);
  const int descriptor = ::open(path.c_str(), flags | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (descriptor < 0) return system_failure("open", path);
  return File(descriptor, path);
}

Result<File> File::temporary() {
  std::string name = temporary_name();
  const int descriptor = mkostemp(name.data(), O_CLOEXEC);
  if (descriptor < 0) return system_failure("create", name);
  unlink(name.c_str());
  return File(descriptor, name);
}

Result<File> File::standard_input() {
  const int descriptor = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
  if (descriptor < 0) return system_failure("read", "standard input");
  return File(descriptor, "standard input");
}

File::File(File&& other) noexcept
    : descriptor_(std::exchange(other.descriptor_, -1)), path_(std::move(other.path_)) {}

File& File::operator=(File&& other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  std::swap(path_, other.path_);
  return *this;
}

File::~File() {
  if (descriptor_ >= 0) close(descriptor_);
}

Result<std::int64_t> File::size() const {
  struct stat facts{};
  if (fstat(descriptor_, &facts) != 0) return system_failure("read", path_);
  return facts.st_size;
}

Result<std::size_t> File::read(std::span<char> into) const {
  if (is_refused({FileStep::Kind::read, &path_, descriptor_})) return system_failure("read", path_);
  const ssize_t count = ::read(descriptor_, into.data(), into.size());
  if (count < 0) return system_failure("read", path_);
  return static_cast<std::size_t>(count);
}

Result<std::size_t> File::read_at(std::int64_t offset, std::span<char> into) const {
  if (is_refused({FileStep::Kind::read, &path_, descriptor_})) return system_failure("read", path_);
  const ssize_t count = pread(descriptor_, into.data(), into.size(), offset);
  if (count < 0) return system_failure("read", path_);
  return static_cast<std::size_t>(count);
}

bool File::can_be_read_within(std::chrono::milliseconds patience) const {
  pollfd wanted{.fd = descriptor_, .events = POLLIN};
  return poll(&wanted, 1, static_cast<int>(std::max<std::int64_t>(patience.count(), 0))) > 0;
}

Result<std::string> File::read_all_within(std::chrono::milliseconds patience,
                                          std::size_t most_bytes) const {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point deadline = Clock::now() + patience;
  std::string content;
  std::array<char, 16384> chunk{};
  while (content.size() <= most_bytes) {
    if (!can_be_read_within(std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now())))
      return fail(Errc::busy, "Nothing came from {} in time.", path_.string());
    const std::size_t count = TRY(read(chunk));
    if (count == 0) return content;
    content.append(chunk.data(), count);
  }
  return fail(Errc::too_large, "Too much came from {}.", path_.string());
}

Result<void> File::write(std::string_view bytes) const {
  if (is_refused({FileStep::Kind::write, &path_, descriptor_, bytes}))
    return system_failure("write", path_);
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
    if (count < 0) return system_failure("write", path_);
    bytes.remove_prefix(static_cast<std::size_t>(count));
  }
  return {};
}

Result<void> File::truncate() const {
  if (is_refused({FileStep::Kind::truncate, &path_, descriptor_}) || ftruncate(descriptor_, 0) != 0)
    return system_failure("write", path_);
  return {};
}

Result<void> File::sync() const {
  if (!is_synced(descriptor_, path_)) return system_failure("write", path_);
  return {};
}

Result<FileLock> FileLock::acquire(const Path& path) {
  File file = TRY(File::open(path, O_RDWR | O_CREAT));
  if (flock(file.descriptor(), LOCK_EX) != 0) return system_failure("lock", path);
  return FileLock(std::move(file));
}

Result<FileLock> FileLock::acquire_if_free(const Path& path) {
  File file = TRY(File::open(path, O_RDWR | O_CREAT));
  if (flock(file.descriptor(), LOCK_EX | LOCK_NB) == 0) return FileLock(std::move(file));
  if (errno == EWOULDBLOCK) return fail(Errc::busy, "{} is in use. Try again.", path.string());
  return system_failure("lock", path);
}

Result<TemporaryFolder> TemporaryFolder::create() {
  std::string name = temporary_name();
  if (mkdtemp(name.data()) == nullptr) return system_failure("create", name);
  TemporaryFolder folder;
  const auto remove = [](const Path* path) {
    std::error_code ignored;
    std::filesystem::remove_all(*path, ignored);
    delete path;
  };
  folder.path_ = std::shared_ptr<const Path>(new Path(name), remove);
  return folder;
}

Result<MappedFile> MappedFile::open(const Path& path) {
  const File file = TRY(File::open(path, O_RDONLY));
  const auto size = static_cast<std::size_t>(TRY(file.size()));
  MappedFile mapped;
  if (size == 0) return mapped;
  void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.descriptor(), 0);
  if (start == MAP_FAILED) return system_failure("read", path);
  mapped.start_.reset(static_cast<char*>(start), [size](char* at) { munmap(at, size); });
  mapped.size_ = size;
  return mapped;
}

bool path_exists(const Path& path) {
  // Only a definite "no" counts: a file that cannot be examined must not be taken for absent.
  return access(path.c_str(), F_OK) == 0 || (errno != ENOENT && errno != ENOTDIR);
}

std::int64_t size_on_disk(const Path& path) {
  struct stat facts{};
  return stat(path.c_str(), &facts) == 0 ? facts.st_size : 0;
}

Result<std::string> read_file(const Path& path) {
  const File file = TRY(File::open(path, O_RDONLY));
  std::string content;
  std::array<char, 16384> chunk{};
  while (const std::size_t count = TRY(file.read(chunk))) content.append(chunk.data(), count);
  return content;
}

Result<void> replace_file(const Path& path, std::string_view content) {
  const Path draft = with_suffix(path, ".new");
  const File file = TRY(File::open(draft, O_WRONLY | O_CREAT | O_TRUNC));
  TRY(file.write(content));
  TRY(file.sync());
  return rename_durably(draft, path);
}

Result<void> rename_durably(const Path& from, const Path& to) {
  if (is_refused({.kind = FileStep::Kind::rename, .path = &from, .to = &to}) ||
      std::rename(from.c_str(), to.c_str()) != 0)
    return system_failure("write", to);
  return sync_folder(to.parent_path());
}

Result<void> remove_file(const Path& path) {
  if (is_refused({FileStep::Kind::remove, &path}) || (unlink(path.c_str()) != 0 && errno != ENOENT))
    return system_failure("remove", path);
  return {};
}

Result<void> sync_folder(const Path& folder) {
  const File opened = TRY(File::open(folder, O_RDONLY | O_DIRECTORY));
  if (is_synced(opened.descriptor(), folder)) return {};
  // Some network and FUSE file systems cannot sync a folder, and a backup may go to one.
  if (errno == EINVAL || errno == ENOTSUP) return {};
  return system_failure("write", folder);
}

// NOLINTNEXTLINE(misc-no-recursion): once for each missing parent.
Result<void> create_private_folder(const Path& folder) {
  const Path parent = folder.has_parent_path() ? folder.parent_path() : ".";
  if (path_exists(folder)) {
    // A process that died just after making it has left it empty, and its name unsynced. The parent
    // of a folder that somebody else made may be closed to us.
    std::error_code ignored;
    if (std::filesystem::is_empty(folder, ignored)) std::ignore = sync_folder(parent);
    return {};
  }
  if (parent != folder) TRY(create_private_folder(parent));
  if (is_refused({FileStep::Kind::make_folder, &folder}) ||
      (mkdir(folder.c_str(), S_IRWXU) != 0 && errno != EEXIST))
    return system_failure("create", folder);
  return sync_folder(parent);
}

Path with_suffix(Path path, std::string_view suffix) {
  path += suffix;
  return path;
}

}  // namespace keepstone
