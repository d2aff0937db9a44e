#include "harvest/agent_histories.h"

#include "base/json_reader.h"
#include "base/regex.h"
#include "harvest/projects.h"
#include "harvest/sources.h"
#include "memory/local_state.h"

namespace keepstone {
namespace {

namespace fs = std::filesystem;
using Histories = std::map<std::string, ProjectHistory>;

Path folder_of(const char* variable, std::string_view usual) {
  if (const auto chosen = environment(variable)) return absolute_path(*chosen);
  return environment("HOME") ? absolute_path(usual) : Path();
}

std::vector<Path> entries_in(const Path& folder, bool at_any_depth) {
  std::vector<Path> found;
  std::error_code fault;
  fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied,
                                         fault);
  for (; !fault && entry != fs::recursive_directory_iterator(); entry.increment(fault)) {
    if (!at_any_depth) entry.disable_recursion_pending();
    found.push_back(entry->path());
  }
  std::ranges::sort(found);
  return found;
}

HistoryFile stamped(const Path& path) {
  HistoryFile file{path};
  // Recent rows of a database may be in its WAL alone.
  for (const Path& part : {path, with_suffix(path, "-wal")}) {
    std::error_code absent;
    const auto changed = fs::last_write_time(part, absent).time_since_epoch();
    file.stamp += fmt("{} {} ", size_on_disk(part),
                      std::chrono::duration_cast<std::chrono::microseconds>(changed).count());
  }
  return file;
}

/// The first value of a key near the start of a log, whatever record it is in.
std::string first_value(const Regex& key, std::string_view start) {
  const auto found = key.find(start);
  JsonReader reader;
  return found ? std::string(reader.parse(found->of(start)).value_or(JsonValue()).string()) : "";
}

Result<void> add_log(const Path& path, const std::string& agent, Histories& histories,
                     const Task& task) {
  const std::string project = TRY(workplace_of(path, task)).project;
  ProjectHistory& history = histories[project.empty() ? agent : project];
  history.agents.insert(agent);
  history.files.push_back(stamped(path));
  return {};
}

void add_hermes(const Path& home, const std::string& project, Histories& histories) {
  for (const char* name : {"memories/MEMORY.md", "memories/USER.md", "state.db"}) {
    if (size_on_disk(home / name) == 0) continue;
    histories[project].agents.insert("hermes");
    histories[project].files.push_back(stamped(home / name));
  }
}

std::string key_of(const HistoryFile& file, const Store& store) {
  return fmt("read {}", store.tag(file.path.native()));
}

}  // namespace

Result<Workplace> workplace_of(const Path& log, const Task& task) {
  static const Regex kFolder(R"re("cwd":\s*("(?:[^"\\]|\\.)*"))re");
  static const Regex kRemote(R"re("repository_url":\s*("(?:[^"\\]|\\.)*"))re");
  constexpr std::size_t kMostSearched = 4'000'000;
  Workplace place;
  const auto look = [&](const SourceFile&, Stream& lines) -> Result<void> {
    for (std::size_t size = 50'000; place.project.empty() && size <= kMostSearched; size *= 4) {
      const std::string_view start = lines.peek(size).value_or("");
      place.folder = first_value(kFolder, start);
      place.project =
          project_of(place.folder, first_value(kRemote, start.substr(0, start.find('\n'))));
    }
    return {};
  };
  TRY(Source::of_files("the log", {log}).walk(look, "", Task{.cancel = task.cancel}));
  return place;
}

Result<Histories> find_agent_histories(const Task& task) {
  Histories histories;
  if (const Path claude = folder_of("CLAUDE_CONFIG_DIR", "~/.claude"); !claude.empty()) {
    for (const Path& path : entries_in(claude / "projects", true)) {
      const bool is_subagent = path.filename().string().starts_with("agent-");
      if (path.extension() == ".jsonl" && !is_subagent)
        TRY(add_log(path, "claude-code", histories, task));
    }
  }
  if (const Path codex = folder_of("CODEX_HOME", "~/.codex"); !codex.empty()) {
    for (const char* folder : {"archived_sessions", "sessions"}) {
      for (const Path& path : entries_in(codex / folder, true)) {
        const bool is_only_copy =
            path.string().ends_with(".jsonl.zst") && !path_exists(Path(path).replace_extension());
        if (path.extension() == ".jsonl" || is_only_copy)
          TRY(add_log(path, "codex", histories, task));
      }
    }
  }
  if (const Path hermes = folder_of("HERMES_HOME", "~/.hermes"); !hermes.empty()) {
    add_hermes(hermes, "hermes", histories);
    for (const Path& profile : entries_in(hermes / "profiles", false)) {
      add_hermes(profile, "hermes/" + well_formed(profile.filename().string()), histories);
    }
  }
  return histories;
}

Result<std::vector<HistoryFile>> unread_among(const std::vector<HistoryFile>& files, Mind& mind) {
  Store& store = mind.store();
  const Transaction snapshot = TRY(mind.read());
  std::vector<HistoryFile> unread;
  for (const HistoryFile& file : files) {
    if (TRY(LocalNumber{key_of(file, store)}.get(store.db)) != store.tag(file.stamp))
      unread.push_back(file);
  }
  return unread;
}

Result<void> note_as_read(const std::vector<HistoryFile>& files, Mind& mind, Task& task) {
  Store& store = mind.store();
  return mind.write_views(task, [&]() -> Result<void> {
    for (const HistoryFile& file : files)
      TRY(LocalNumber{key_of(file, store)}.set(store.db, store.tag(file.stamp)));
    return {};
  });
}

}  // namespace keepstone
