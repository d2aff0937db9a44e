#include "assistant/boundary.h"

#include "assistant/sandbox.h"
#include "base/json.h"

namespace keepstone {
namespace {

constexpr std::size_t kMostRepositories = 5;
constexpr std::string_view kHowToGrant = "`keepstone assistant allow FOLDER` grants one.";

Path grants_file(const MindFiles& files) {
  return files.home / "assistant" / (files.name + ".folders.json");
}

/// Empty if that cannot be done. It takes two passes, as "missing/../link" hides a link from one.
Path with_links_resolved(const Path& path) {
  std::error_code fault;
  Path resolved = std::filesystem::weakly_canonical(path, fault);
  if (!fault) resolved = std::filesystem::weakly_canonical(resolved, fault);
  if (fault) return {};
  return resolved.has_filename() ? resolved : resolved.parent_path();
}

Result<FileLock> lock_grants(const MindFiles& files) {
  const Path folder = grants_file(files).parent_path();
  TRY(create_private_folder(folder));
  return FileLock::acquire(folder / "folders.lock");
}

Result<void> change_grants(const MindFiles& files,
                           const std::function<Result<void>(std::vector<Path>&)>& change) {
  const FileLock turn = TRY(lock_grants(files));
  std::vector<Path> folders = TRY(granted_folders(files));
  TRY(change(folders));
  Json list = Json::array();
  for (const Path& folder : folders) list.push_back(folder.string());
  return replace_file(grants_file(files), to_line(list) + "\n");
}

/// A relative path means the first granted folder that has it.
Path locate_among(std::string_view written, const std::vector<Path>& folders) {
  if (written.starts_with("~/")) return with_links_resolved(absolute_path(written));
  const auto holder = std::ranges::find_if(
      folders, [&](const Path& folder) { return path_exists(folder / written); });
  if (holder != folders.end()) return with_links_resolved(*holder / written);
  // "notes/plan.md" may begin with the granted folder's own name.
  for (const Path& folder : folders) {
    const Path path = with_links_resolved(folder.parent_path() / written);
    if (is_inside(path, folder)) return path;
  }
  return with_links_resolved(folders.front() / written);
}

Permit permit_to_read(const Assistant& assistant, const ToolCall& call,
                      const std::vector<Path>& folders) {
  if (folders.empty()) return {.reason = fmt("No folder is granted. {}", kHowToGrant)};
  const Path path = locate_among(call.argument, folders);
  if (std::ranges::none_of(folders, [&](const Path& folder) { return is_inside(path, folder); }))
    return {.reason = fmt("It is outside the granted folders. {}", kHowToGrant)};
  if (is_inside(path, with_links_resolved(assistant.home())))
    return {.reason = "Keepstone's own files are closed to tools."};
  return {.leave = Leave::free, .path = path};
}

Permit permit_to_run(const Assistant& assistant, const ToolCall& call, std::vector<Path> folders) {
  if (call.wants_network && assistant.is_offline)
    return {.reason = "Offline mode forbids the network."};
  if (const Result<void> ready = check_sandbox(); !ready) return {.reason = ready.error().message};
  std::erase_if(folders, [](const Path& folder) {
    return with_links_resolved(folder) != folder || !path_exists(folder);
  });
  // It starts in the first.
  std::ranges::stable_partition(
      folders, [&](const Path& folder) { return folder.filename() == assistant.project; });
  const std::string names =
      join(folders | std::views::transform([](const Path& path) { return path.string(); }), ", ");
  return {
      .leave = Leave::needs_yes,
      .reason = fmt("It would run in a sandbox, {} the network, and could {}.",
                    call.wants_network ? "with" : "without",
                    folders.empty() ? "reach none of your files" : "change the files in " + names),
      .folders = std::move(folders)};
}

}  // namespace

Result<std::vector<Path>> granted_folders(const MindFiles& files) {
  std::vector<Path> folders;
  if (!path_exists(grants_file(files))) return folders;
  const Json list = parse_json(TRY(read_file(grants_file(files)))).value_or(Json());
  if (!list.is_array() || !std::ranges::all_of(list, &Json::is_string)) {
    return fail(Errc::invalid_settings, "{} is damaged. Delete it, and grant the folders again.",
                grants_file(files).string());
  }
  for (const Json& folder : list) folders.emplace_back(folder.get<std::string>());
  return folders;
}

Result<void> grant_folder(const MindFiles& files, const Path& folder) {
  const Path path = with_links_resolved(folder);
  if (std::error_code ignored; !std::filesystem::is_directory(path, ignored))
    return fail(Errc::not_found, "{} is not a folder. Name one that exists.", folder.string());
  if (!path.has_relative_path() || is_inside(path, with_links_resolved(files.home)) ||
      !is_utf8(path.string()))
    return fail(Errc::invalid_input, "{} cannot be granted. Name a folder of your own work.",
                folder.string());
  return change_grants(files, [&](std::vector<Path>& folders) -> Result<void> {
    if (!std::ranges::contains(folders, path)) folders.push_back(path);
    return {};
  });
}

Result<void> revoke_folder(const MindFiles& files, const Path& folder) {
  return change_grants(files, [&](std::vector<Path>& folders) -> Result<void> {
    if (std::erase(folders, folder) + std::erase(folders, with_links_resolved(folder)) > 0)
      return {};
    return fail(Errc::not_found, "{} is not granted. `keepstone assistant` lists those that are.",
                folder.string());
  });
}

Result<void> revoke_all_folders(const MindFiles& files) {
  const FileLock turn = TRY(lock_grants(files));
  return remove_file(grants_file(files));
}

std::vector<Path> repositories_in(const std::vector<Path>& folders) {
  std::vector<std::pair<std::filesystem::file_time_type, Path>> found;
  const auto consider = [&](const Path& folder) {
    std::error_code fault;
    const auto changed = std::filesystem::last_write_time(folder / ".git", fault);
    if (!fault && !std::ranges::contains(found | std::views::values, folder))
      found.emplace_back(changed, folder);
    return !fault;
  };
  for (const Path& folder : folders) {
    if (consider(folder)) continue;
    std::error_code fault;
    for (std::filesystem::directory_iterator entry(folder, fault); !fault && entry != end(entry);
         entry.increment(fault)) {
      if (std::error_code ignored; !entry->is_symlink(ignored)) consider(entry->path());
    }
  }
  std::ranges::sort(found, std::greater());
  return found | std::views::take(kMostRepositories) | std::views::values |
         std::ranges::to<std::vector>();
}

Result<Permit> seek_permit(const Assistant& assistant, const ToolCall& call) {
  switch (call.tool) {
    case ToolName::remember:
    case ToolName::remind:
    case ToolName::report:
    case ToolName::notify: return Permit{.leave = Leave::free};
    case ToolName::read_file:
    case ToolName::git_log:
      return permit_to_read(assistant, call, TRY(granted_folders(assistant.mind.files())));
    case ToolName::command:
      return permit_to_run(assistant, call, TRY(granted_folders(assistant.mind.files())));
  }
  return Permit{};
}

}  // namespace keepstone
