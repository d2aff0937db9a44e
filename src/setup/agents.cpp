#include "setup/agents.h"

#include <array>
#include <functional>

#include "base/text.h"
#include "setup/hooks.h"
#include "setup/server_entry.h"
#include "setup/user_folders.h"

namespace keepstone {
namespace {

constexpr auto kAgents = std::to_array<Agent>({
    {"claude-code", "Claude Code", "anthropic", true, "Start a new Claude Code session."},
    {"claude-desktop", "Claude Desktop", "anthropic", false,
     "Quit Claude Desktop and open it again."},
    {"codex", "Codex", "openai", true,
     "Start Codex and trust Keepstone's hooks with /hooks, since it skips them until you do."},
    {"cursor", "Cursor", "cursor", false, "Restart Cursor."},
    {"hermes", "Hermes", "hermes", false, "Restart Hermes."},
});

/// Where an agent keeps its settings.
struct AgentFiles {
  Path folder;
  Path servers;
  const SettingsFormat* format = &kJsonFormat;
  std::string servers_key = "mcpServers";
  std::optional<Path> hooks;
  std::optional<std::string> server_type;

  [[nodiscard]] KeyPath entry() const { return {servers_key, "keepstone"}; }
};

Result<AgentFiles> files_of(const Agent& agent) {
  if (agent.name == "claude-code") {
    const Path folder = TRY(chosen_folder("CLAUDE_CONFIG_DIR", ".claude"));
    const Path servers = TRY(chosen_folder("CLAUDE_CONFIG_DIR", "")) / ".claude.json";
    return AgentFiles{.folder = folder,
                      .servers = servers,
                      .hooks = folder / "settings.json",
                      .server_type = "stdio"};
  }
  if (agent.name == "claude-desktop") {
#ifdef __APPLE__
    const Path folder = TRY(in_user_home("Library/Application Support/Claude"));
#else
    const Path folder = TRY(xdg_config_folder()) / "Claude";
#endif
    return AgentFiles{folder, folder / "claude_desktop_config.json"};
  }
  if (agent.name == "codex") {
    const Path folder = TRY(chosen_folder("CODEX_HOME", ".codex"));
    return AgentFiles{folder, folder / "config.toml", &kTomlFormat, "mcp_servers",
                      folder / "hooks.json"};
  }
  if (agent.name == "cursor") {
    const Path folder = TRY(in_user_home(".cursor"));
    return AgentFiles{folder, folder / "mcp.json"};
  }
  invariant(agent.name == "hermes");
  const Path folder = TRY(chosen_folder("HERMES_HOME", ".hermes"));
  return AgentFiles{folder, folder / "config.yaml", &kYamlFormat, "mcp_servers"};
}

/// Adds to `changes` what `edit` would do to a file, if anything.
Result<void> plan(std::vector<FileChange>& changes, const Path& path, const SettingsFormat& format,
                  const std::function<Result<std::string>(const std::string&)>& edit) {
  FileChange change = TRY(unchanged_file(path));
  const std::string text = change.before.value_or(std::string(format.blank));
  const Result<std::string> edited = edit(text);
  if (!edited) {
    return fail(edited.error().code, "{}, {} Nothing was changed.", path.string(),
                edited.error().message);
  }
  if (*edited == text) return {};
  change.after = *edited;
  std::error_code ignored;
  if (*edited == format.blank && !std::filesystem::is_symlink(path, ignored)) change.after.reset();
  changes.push_back(std::move(change));
  return {};
}

}  // namespace

std::span<const Agent> known_agents() { return kAgents; }

bool is_installed(const Agent& agent) {
  const Result<AgentFiles> files = files_of(agent);
  return files && (path_exists(files->folder) || path_exists(files->servers));
}

Result<std::vector<FileChange>> changes_to_connect(const Agent& agent, const Launch& launch,
                                                   bool with_hooks) {
  for (const Path& path : {launch.program, launch.home, launch.models.value_or("")}) {
    if (is_utf8(path.string())) continue;
    return fail(Errc::invalid_input,
                "The path {} is not valid UTF-8, so {} cannot store it. Rename it and try again.",
                well_formed(path.string()), agent.title);
  }
  const AgentFiles files = TRY(files_of(agent));
  ServerEntry entry{files.server_type,
                    launch.program.string(),
                    {"mcp", "--agent", std::string(agent.name), "--home", launch.home.string()}};
  if (launch.models) entry.models = launch.models->string();

  std::vector<FileChange> changes;
  TRY(plan(changes, files.servers, *files.format, [&](const std::string& text) {
    return with_server(*files.format, text, files.entry(), entry);
  }));
  if (!files.hooks) return changes;
  TRY(plan(changes, *files.hooks, kJsonFormat, [&](const std::string& text) {
    return with_hooks ? add_hooks_to(text, agent.name, launch)
                      : remove_hooks_from(text, agent.name);
  }));
  return changes;
}

Result<std::vector<FileChange>> changes_to_disconnect(const Agent& agent) {
  const AgentFiles files = TRY(files_of(agent));
  std::vector<FileChange> changes;
  TRY(plan(changes, files.servers, *files.format, [&](const std::string& text) {
    return without_server(*files.format, text, files.entry());
  }));
  if (!files.hooks) return changes;
  TRY(plan(changes, *files.hooks, kJsonFormat,
           [&](const std::string& text) { return remove_hooks_from(text, agent.name); }));
  return changes;
}

}  // namespace keepstone
