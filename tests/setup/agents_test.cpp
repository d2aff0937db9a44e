#include "setup/agents.h"

#include <algorithm>

#include "base/process.h"
#include "base/text.h"
#include "setup/scratch_home.h"
#include "setup/settings_text.h"
#include "support/properties.h"

namespace keepstone {
namespace {

constexpr const char* kCursor = ".cursor/mcp.json";
constexpr const char* kCodex = ".codex/config.toml";
constexpr const char* kCodexHooks = ".codex/hooks.json";
constexpr const char* kHermes = ".hermes/config.yaml";

const Agent& agent(std::string_view name) {
  return *std::ranges::find(known_agents(), name, &Agent::name);
}

Launch usual_launch() { return {"/bin/keepstone", "/data"}; }

void connect_to(std::string_view name, const Launch& launch = usual_launch()) {
  apply_all(changes_to_connect(agent(name), launch, true));
}

void disconnect_from(std::string_view name) { apply_all(changes_to_disconnect(agent(name))); }

TEST(Agents, ConnectingCreatesTheFilesAndDisconnectingRemovesThem) {
  const ScratchHome home;
  for (const Agent& each : known_agents()) {
    EXPECT_FALSE(is_installed(each));
    EXPECT_THAT(must(changes_to_disconnect(each)), IsEmpty());
    const auto changes = must(changes_to_connect(each, usual_launch(), true));
    EXPECT_EQ(changes.size(), each.has_hooks ? 2U : 1U);
    apply_all(changes);
    EXPECT_TRUE(is_installed(each));
    EXPECT_THAT(must(changes_to_connect(each, usual_launch(), true)), IsEmpty());
    disconnect_from(each.name);
    for (const FileChange& change : changes) EXPECT_FALSE(path_exists(change.path));
  }
}

TEST(Agents, TheirOwnVariablesSayWhereTheirSettingsAre) {
  const ScratchHome home;
  connect_to("claude-code");
  EXPECT_THAT(home.read(".claude.json"), HasSubstr(R"("type": "stdio")"));
  for (const char* name : {"CLAUDE_CONFIG_DIR", "CODEX_HOME", "HERMES_HOME"}) {
    setenv(name, (home.path() / "x").c_str(), 1);
  }
  for (const char* name : {"claude-code", "codex", "hermes"}) connect_to(name);
  for (const char* file :
       {".claude.json", "settings.json", "config.toml", "hooks.json", "config.yaml"}) {
    EXPECT_THAT(home.read(Path("x") / file), HasSubstr("/bin/keepstone")) << file;
  }
}

TEST(Agents, AnEntryIsWrittenInTheFilesOwnLayout) {
  const ScratchHome home;
  home.write(kCursor, "{\r\n\t\"a\": 1.0 // mine\r\n}");
  home.write(kCodex, "a = 1\n");
  home.write(kHermes, "a:\n    b: 1\nmcp_servers: {}  # mine\nc: 2\n");
  for (const char* name : {"cursor", "codex", "hermes"}) connect_to(name, {"/k", "/d", "/m"});

  EXPECT_THAT(home.read(kCursor), HasSubstr("1.0, // mine\r\n\t\"mcpServers\": {\r\n\t\t\"keeps"));
  EXPECT_EQ(home.read(kCodex), R"(a = 1

[mcp_servers.keepstone]
command = "/k"
args = ["mcp", "--agent", "codex", "--home", "/d"]

[mcp_servers.keepstone.env]
KEEPSTONE_MODELS = "/m"
)");
  EXPECT_EQ(home.read(kHermes), R"(a:
    b: 1
mcp_servers:  # mine
    keepstone:
        command: "/k"
        args: ["mcp", "--agent", "hermes", "--home", "/d"]
        env:
            KEEPSTONE_MODELS: "/m"
c: 2
)");
}

TEST(Agents, AnEmptyFileOrContainerIsFilled) {
  const ScratchHome home;
  for (const char* text : {"", "\n", "// c", "{ }", R"({"mcpServers":null})"}) {
    home.write(kCursor, text);
    connect_to("cursor");
    EXPECT_THAT(home.read(kCursor), HasSubstr("/bin/keepstone")) << text;
  }
  for (const char* text : {"", "---\n", "{}\n", "# c", "mcp_servers:", "mcp_servers: null\na: 1",
                           "mcp_servers: ~", "a: 1\n...\n"}) {
    home.write(kHermes, text);
    connect_to("hermes");
    EXPECT_THAT(home.read(kHermes), HasSubstr("/bin/keepstone")) << text;
  }
}

TEST(Agents, AMovedProgramIsReplacedAndWhatThePersonAddedStays) {
  const ScratchHome home;
  home.write(kCodex,
             "[mcp_servers.keepstone]\ncommand = '/old' # c\nenabled = false\n"
             "env = { KEEPSTONE_MODELS = '/m' }\n");
  connect_to("codex", {"/old", "/data"});
  connect_to("codex");
  EXPECT_THAT(home.read(kCodex), HasSubstr("\"/bin/keepstone\" # c\nenabled = false\nargs"));
  EXPECT_THAT(bytes_under(home.path()), Not(HasSubstr("/old")));
  EXPECT_THAT(bytes_under(home.path()), Not(HasSubstr("KEEPSTONE_MODELS")));

  apply_all(changes_to_connect(agent("codex"), usual_launch(), false));
  EXPECT_EQ(home.read(kCodexHooks), "absent");
}

TEST(Agents, AnEntryWithAnAddressGivesWayToTheCommand) {
  const ScratchHome home;
  home.write(kCodex, "[mcp_servers]\nkeepstone = { url = 'u' }\n");
  connect_to("codex");
  EXPECT_THAT(home.read(kCodex), Not(HasSubstr("url")));
}

TEST(Agents, OurEntriesAreFoundAfterTheAgentRewritesTheFile) {
  const ScratchHome home;
  home.write(kHermes,
             "mcp_servers:\n  keepstone:\n    args:\n    - mcp\n    - --agent\n    - hermes\n"
             "    - --home\n    - /data\n    command: /bin/keepstone\n  # é\n  z:\n    url: u\n");
  home.write(kCodex,
             "[mcp_servers.\"keepstone\".env]\nA = '1'\n[b]\nc = 1\n[ mcp_servers.keepstone ]\n"
             "args = [\n  'x', # ]\n]\n# d\n[d]\n");
  home.write(
      kCodexHooks,
      R"({"hooks":{"Old":[{"matcher":"","hooks":[{"command":"k hook --agent codex --home h"}]}],)"
      R"("Stop":[{"hooks":[{"command":"k hook --agent codex --home h"},{"command":"x"}]}]}})");
  EXPECT_THAT(must(changes_to_connect(agent("hermes"), usual_launch(), true)), IsEmpty());
  connect_to("hermes", {"/new", "/new"});

  disconnect_from("hermes");
  disconnect_from("codex");

  EXPECT_EQ(home.read(kHermes), "mcp_servers:\n  # é\n  z:\n    url: u\n");
  EXPECT_EQ(home.read(kCodex), "[b]\nc = 1\n# d\n[d]\n");
  EXPECT_EQ(home.read(kCodexHooks), R"({"hooks":{"Stop":[{"hooks":[{"command":"x"}]}]}})");
}

TEST(Agents, AFileThatCannotBeEditedIsRefusedWithItsLineAndNotQuoted) {
  struct Case {
    const char* name;
    const char* file;
    const char* text;
  };
  for (const auto& [name, file, text] : std::vector<Case>{
           {"cursor", kCursor, "{\n\"a\": sk-1}"},
           {"cursor", kCursor, "{\n\"a\": \"sk-1"},
           {"cursor", kCursor, "{\n\"mcpServers\": [\"sk-1\"]}"},
           {"cursor", kCursor, "{\"mcpServers\": {},\n\"mcpServers\": {}}"},
           {"codex", kCodexHooks, "{\"hooks\": {\"SessionStart\": [\n], \"Stop\": \"sk-1\"}}"},
           {"codex", kCodex, "\na = sk-1"},
           {"codex", kCodex, "\nmcp_servers = { a = { b = 'sk-1' } }"},
           {"codex", kCodex, "\n[[mcp_servers]]"},
           {"hermes", kHermes, "a: 1\nb: sk-1: c"},
           {"hermes", kHermes, "\nmcp_servers: {a: sk-1}"},
           {"hermes", kHermes, "\nmcp_servers: &all\n  a: sk-1\nb: *all"},
           {"hermes", kHermes, "a: &all {mcp_servers: {b: sk-1}}\n<<: *all"},
           {"hermes", kHermes, "a: 1\n---\nb: sk-1"}}) {
    const ScratchHome home;
    home.write(file, text);
    const std::string said = outcome(changes_to_connect(agent(name), usual_launch(), true));
    EXPECT_THAT(said, HasSubstr(fmt("{}, line 2: ", file))) << text;
    EXPECT_THAT(said, HasSubstr("try again"));
    EXPECT_THAT(said, Not(HasSubstr("sk-1")));
  }
}

TEST(Agents, AHookSurvivesTheShellWhateverThePaths) {
  const ScratchHome home;
  const std::string odd = "a b'$x%é=";
  const Path program = home.write(odd, "#!/bin/sh\nprintf '%s|' \"$KEEPSTONE_MODELS\" \"$@\"");
  std::filesystem::permissions(program, std::filesystem::perms::owner_all);
  connect_to("codex", {program, "/" + odd, "/m" + odd});

  const std::string literal = must(kJsonFormat.read(home.read(kCodexHooks)))
                                  .at({"hooks", "Stop", "[0]", "hooks", "[0]", "command"});
  std::string command;
  for (std::size_t at = 1; at + 1 < literal.size(); ++at) {
    if (literal[at] == '\\') ++at;
    command += literal[at];
  }
  EXPECT_EQ(must(run_program({"/bin/sh", "-c", command}, must(File::temporary()), 999, 10)).output,
            fmt("/m{0}|hook|--agent|codex|--home|/{0}|", odd));
}

TEST(Agents, WhatIsShownNeverHoldsANeighboursKey) {
  const ScratchHome home;
  for (const char* text :
       {"{\n  \"key\": \"sk-1\"\n}\n", "{\n  \"key\": \"sk-1\" // c\n}\n",
        "{\n  \"key\": \"sk-1\"}",
        R"({"hooks":{"Stop":[{"hooks":[{"command":"sk-1"}]}],"SessionEnd":[{"a":"sk-1"}]}})",
        "{\n  \"hooks\": {\"Stop\": [{\"a\": \"sk-1\"}]}\n}"}) {
    home.write(kCodexHooks, text);
    const FileChange change = must(changes_to_connect(agent("codex"), usual_launch(), true)).back();
    for (const std::string& shown :
         {difference(change), difference({change.path, change.after, change.before})}) {
      EXPECT_THAT(shown, HasSubstr("/bin/keepstone hook --agent codex --home /data"));
      EXPECT_THAT(shown, Not(HasSubstr("sk-1")));
    }
  }
}

std::string one_of(const std::vector<std::string>& choices) { return *rc::gen::elementOf(choices); }

/// Some of `parts`, in any order.
std::vector<std::string> some_of(const std::vector<std::string>& parts) {
  std::vector<std::string> chosen;
  for (const std::string& part : parts) {
    if (one_of({"in", "out"}) == "out") continue;
    const auto place = *rc::gen::resize(100, rc::gen::inRange<long>(0, std::ssize(chosen) + 1));
    chosen.insert(chosen.begin() + place, part);
  }
  return chosen;
}

/// Connects, moves the program and disconnects, on `lines` as some editor would save them.
void check_round_trip(std::string_view name, const char* file, const SettingsFormat& format,
                      const std::string& lines) {
  std::string text = one_of({"", "\uFEFF"});
  const std::string ending = one_of({"\n", "\r\n"});
  for (const char c : lines + one_of({"", "\n", "\n\n"})) {
    text += c == '\n' ? ending : std::string(1, c);
  }
  RC_LOG() << text;
  const ScratchHome home;
  const Path path = home.write(file, text);
  // Written without syncing, which would take most of the time.
  const auto write = [&](Result<std::vector<FileChange>> changes) {
    for (const FileChange& change : must(std::move(changes))) {
      home.write(change.path, change.after.value_or(std::string(format.blank)));
    }
  };
  for (int round = 0; round < 2; ++round) {
    const auto odd_path = [] { return "/" + *rc::gen::resize(8, awkward_text()); };
    Launch launch{odd_path(), odd_path()};
    if (*rc::gen::arbitrary<bool>()) launch.models = odd_path() + "$%\u2028\x7F";
    write(changes_to_connect(agent(name), launch, true));
    const Leaves connected = must(format.read(must(read_file(path))));
    RC_ASSERT(std::ranges::includes(connected, must(format.read(text))));
    RC_ASSERT(must(changes_to_connect(agent(name), launch, true)).empty());
  }
  write(changes_to_disconnect(agent(name)));
  RC_ASSERT(home.read(file) == text);
}

PROPERTY(Agents, JsonIsKeptAndRestored) {
  const auto gap = [] { return one_of({"", " ", "\n  ", "\n\t", " // \"}\n", "/* , */"}); };
  const auto list = [&](const std::vector<std::string>& items) {
    std::string text;
    for (const std::string& item : items) text += (text.empty() ? "" : ",") + gap() + item + gap();
    return text + one_of({"", ","}) + gap();
  };
  std::vector<std::string> members = some_of(
      {R"("n":[1.50,-0,1E+400,{}])", R"("é\ud83d":"\/\u00e9//")", R"("p":{"mcpServers":{"a":1}})",
       "\"mcpServers\":{" + list({R"("a":{"command":"x"})"}) + "}",
       "\"hooks\":{" + list({"\"Stop\":[" + list({R"({"hooks":[{"command":"x"}]})"}) + "]"}) +
           "}"});
  if (members.empty()) members = {R"("z":null)"};
  const std::string text = gap() + "{" + list(members) + "}";
  check_round_trip("cursor", kCursor, kJsonFormat, text);
  check_round_trip("codex", kCodexHooks, kJsonFormat, text);
}

PROPERTY(Agents, TomlIsKeptAndRestored) {
  const auto keys = some_of({"# [mcp_servers.keepstone]", "", "n = 0x1F # é", "'a=b'.c = 1_0.0",
                             "s = \"\"\"\n[mcp_servers.keepstone]\n\\\"\"\"\"\"", "t = '''\\'''",
                             "l = [\n  [1], # ]\n  { a = '#' },\n]"});
  const auto tables = some_of({"[mcp_servers.a]\n  command = 'x'", "[[b]]\nc = 1979-05-27", "",
                               "[projects.\"/a=]\"]\nd = nan", "# end"});
  check_round_trip("codex", kCodex, kTomlFormat, join(keys, "\n") + "\n" + join(tables, "\n"));
}

PROPERTY(Agents, YamlIsKeptAndRestored) {
  const std::string servers = one_of({"  a:\n    command: x # é", "    a: {b: 1}\n    # c",
                                      " a:\n   args:\n   - b", "  a:\n    b: |+\n      c\n"});
  const auto parts = some_of({"# mcp_servers:", "", "北: 'é👍'", "l:\n- 010\n- [a,\n  b]",
                              "e:", "s: |\n  mcp_servers:\n  # x", "m: &m\n   k: v\nn: *m\n  # old",
                              "mcp_servers:\n" + servers});
  check_round_trip("hermes", kHermes, kYamlFormat, one_of({"", "---\n"}) + join(parts, "\n"));
}

}  // namespace
}  // namespace keepstone
