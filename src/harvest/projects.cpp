#include "harvest/projects.h"

#include <algorithm>
#include <ranges>

#include "base/files.h"
#include "base/text.h"

namespace keepstone {
namespace {

/// The path comes from a log, so it may name anything.
std::string small_file(const Path& path) {
  constexpr std::int64_t kLargest = 1'000'000;
  std::error_code ignored;
  const bool is_small =
      std::filesystem::is_regular_file(path, ignored) && size_on_disk(path) < kLargest;
  return is_small ? std::string(trim(read_file(path).value_or(""))) : "";
}

/// In a worktree or a submodule, `.git` is a file that points elsewhere.
Path git_folder(const Path& top) {
  constexpr std::string_view kPointer = "gitdir: ";
  const std::string pointer = small_file(top / ".git");
  if (!pointer.starts_with(kPointer)) return top / ".git";
  const Path own = top / pointer.substr(kPointer.size());
  return own / small_file(own / "commondir");
}

/// That of "origin", else of the first remote.
std::string remote_in(std::string_view config) {
  std::string found;
  std::string_view section;
  for (const auto raw : std::views::split(config, '\n')) {
    const std::string_view line = trim(std::string_view(raw));
    if (line.starts_with('[')) section = line;
    const std::size_t equals = line.find('=');
    if (section.starts_with("[remote ") && equals != std::string_view::npos &&
        trim(line.substr(0, equals)) == "url" &&
        (found.empty() || section == "[remote \"origin\"]")) {
      found = trim(line.substr(equals + 1));
    }
  }
  return found;
}

/// Without the scheme, and without the user, which may be a token.
std::string plain_address(std::string_view remote) {
  if (const std::size_t scheme = remote.find("://"); scheme != std::string_view::npos)
    remote.remove_prefix(scheme + 3);
  if (const std::size_t user = remote.rfind('@'); user != std::string_view::npos)
    remote.remove_prefix(user + 1);
  if (remote.ends_with('/')) remote.remove_suffix(1);
  if (remote.ends_with(".git")) remote.remove_suffix(4);
  std::string address = well_formed(remote);
  std::ranges::replace(address, ':', '/');
  return address;
}

}  // namespace

std::string project_of(std::string_view folder, std::string_view remote) {
  if (!remote.empty()) return plain_address(remote);
  for (Path top = Path(folder).lexically_normal(); top.is_absolute() && top != top.parent_path();
       top = top.parent_path()) {
    std::error_code ignored;
    if (!std::filesystem::exists(top / ".git", ignored)) continue;
    const std::string address = plain_address(remote_in(small_file(git_folder(top) / "config")));
    return address.empty() ? top.string() : address;
  }
  return std::string(folder);
}

}  // namespace keepstone
