#include "setup/file_change.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <tuple>

namespace keepstone {
namespace {

constexpr int kMostLinks = 40;

/// Where the links lead, even if nothing is there yet.
Result<Path> follow_links(const Path& path) {
  Path target = path;
  for (int links = 0; links < kMostLinks; ++links) {
    std::error_code not_a_link;
    const Path next = std::filesystem::read_symlink(target, not_a_link);
    if (not_a_link) return target;
    target = target.parent_path() / next;
  }
  return fail(Errc::io, "The link {} leads in a circle. Mend or delete it.", path.string());
}

Result<void> check_still_holds(const FileChange& change) {
  if (TRY(unchanged_file(change.path)).before == change.before) return {};
  return fail(Errc::busy, "Another program has just changed {}, so it was left alone. Try again.",
              change.path.string());
}

Result<void> replace_through(const Path& draft, const Path& target, const FileChange& change) {
  const File file = TRY(File::open(draft, O_WRONLY | O_CREAT | O_EXCL));
  if (struct stat old{}; stat(target.c_str(), &old) == 0) {
    // Only root may give a file away, and only root needs to.
    std::ignore = fchown(file.descriptor(), old.st_uid, old.st_gid);
    if (fchmod(file.descriptor(), old.st_mode & 07777) != 0) return system_failure("write", target);
  }
  TRY(file.write(*change.after));
  TRY(file.sync());
  // Syncing is slow, and a running agent may have written in the meantime.
  TRY(check_still_holds(change));
  return rename_durably(draft, target);
}

}  // namespace

Result<FileChange> unchanged_file(const Path& path) {
  if (!path_exists(path)) return FileChange{path};
  const std::string text = TRY(read_file(path));
  return FileChange{path, text, text};
}

Result<void> apply_change(const FileChange& change) {
  TRY(check_still_holds(change));
  if (change.before == change.after) return {};
  std::error_code ignored;
  const Path target = TRY(follow_links(std::filesystem::absolute(change.path, ignored)));
  if (!change.after) {
    TRY(remove_file(target));
    return sync_folder(target.parent_path());
  }
  TRY(create_private_folder(target.parent_path()));
  const Path draft = with_suffix(target, fmt(".keepstone-{}", getpid()));
  TRY(remove_file(draft));
  const Result<void> replaced = replace_through(draft, target, change);
  if (!replaced) std::ignore = remove_file(draft);
  return replaced;
}

}  // namespace keepstone
