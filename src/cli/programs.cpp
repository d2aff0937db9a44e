#include "cli/programs.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "access/browsers.h"
#include "api/hooks.h"
#include "api/server_address.h"
#include "api/table.h"
#include "base/heap.h"
#include "base/local_socket.h"
#include "cli/completions.h"
#include "cli/man_page.h"
#include "cli/web_browser.h"
#include "http/server.h"
#include "mcp/stdio.h"

namespace keepstone {
namespace {

using std::chrono::milliseconds;

constexpr milliseconds kLongestHookWait(2000);
/// After this, the hook does the work itself.
constexpr milliseconds kPatienceForServer(400);
constexpr milliseconds kPatienceForStoring(200);
constexpr std::size_t kLargestHookInput = 60'000'000;

constexpr Parameter kAgent{"agent", Type::text, "NAME", "The connected agent whose rights it has"};

/// The work goes on after the agent has its answer, so it must hold none of the agent's pipes.
[[noreturn]] void work_detached(const CommandLine& line, const HookRequest& request,
                                const LocalSocket& parent, const std::atomic<bool>& interrupted) {
  setsid();
  const int nowhere = open("/dev/null", O_RDWR);
  if (nowhere < 0) _exit(1);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) dup2(nowhere, stream);
  const auto reply = [&](const std::string& text) {
    const bool was_heard = parent.send(text);
    setpriority(PRIO_PROCESS, 0, 10);
    return was_heard;
  };
  if (const auto home = Home::start(line.home, Effects::real())) {
    run_hook(**home, request, reply, kPatienceForStoring, interrupted);
    std::ignore = (*home)->catch_breath();
  } else {
    reply(hook_complaint(home.error().message));
  }
  _exit(0);
}

Result<std::string> answer_to_hook(const CommandLine& line, const std::atomic<bool>& interrupted) {
  if (line.fault) return std::unexpected(*line.fault);
  const Request options = TRY(Request::check(line.input, line.operation->parameters));
  HookRequest request{options.text("agent"), line.mind, current_folder()};
  request.payload =
      TRY(TRY(File::standard_input()).read_all_within(kLongestHookWait, kLargestHookInput));

  if (const auto server = LocalSocket::connect(hook_socket(TRY(find_home(line.home.home))));
      server && server->send(request.encode())) {
    if (auto answer = server->receive(kPatienceForServer); answer && !answer->empty())
      return answer;
  }
  auto ends = TRY(LocalSocket::pair());
  std::optional<LocalSocket> ours = std::move(ends.first);
  std::optional<LocalSocket> theirs = std::move(ends.second);
  const pid_t child = fork();
  if (child < 0) return system_failure("start", "a process");
  (child == 0 ? ours : theirs).reset();
  if (child == 0) work_detached(line, request, *theirs, interrupted);
  if (auto answer = ours->receive(kLongestHookWait); answer && !answer->empty()) return answer;
  return fail(
      Errc::busy,
      "Memory did not answer in time, so this prompt goes without. See `keepstone status`.");
}

Json text_or_none(const std::string& text) { return text.empty() ? Json() : Json(text); }

/// `url` signs the owner in, and is empty if there is none.
void announce_server(Listening at, const std::string& url, std::string_view state,
                     const CommandLine& line, const Terminal& out, const Terminal& err) {
  if (line.input.value("open", false) && !url.empty()) {
    if (const Result<void> opened = open_in_browser(url); !opened)
      at.notices.push_back(opened.error().message);
  }
  if (line.json) {
    out.write(to_line({{"url", text_or_none(url)},
                       {"address", at.address.local},
                       {"reachable_at", text_or_none(at.address.reachable)},
                       {"fingerprint", text_or_none(at.address.fingerprint)},
                       {"notices", at.notices}}) +
              "\n");
    return;
  }
  out.write(fmt("{} on {}\n", state, out.paint(at.address.local, Tone::id)));
  if (!at.address.reachable.empty())
    out.write(fmt("Other devices reach it at {}\n", out.paint(at.address.reachable, Tone::id)));
  if (!at.address.fingerprint.empty())
    out.write(fmt("Its certificate's SHA-256 fingerprint is {}\n", at.address.fingerprint));
  out.write(url.empty() ? "`keepstone signin` makes a link that signs a browser in.\n"
                        : fmt("Sign in, once, at {}\n", url));
  for (const std::string& notice : at.notices) err.note(notice);
}

}  // namespace

std::span<const Operation> programs() {
  static const std::vector<Operation> table = {
      {.name = "serve",
       .summary = "Offer the web app, every operation, MCP and a chat proxy",
       .details = "Every request needs a token from `keepstone token create`, even on this "
                  "machine. While it runs, hooks use it and are quicker. For a phone and your "
                  "other devices, add --listen 0.0.0.0:7437 --tls.",
       .examples = {{"serve --open", "And open the web app in your browser"},
                    {"serve --upstream http://127.0.0.1:11434/v1", "Give Ollama's chats a memory"}},
       .parameters = {{"open", Type::flag, "", "Open the web app, signed in"},
                      {"listen", Type::text, "HOST:PORT", "Where; 127.0.0.1:7437 unless given"},
                      {"upstream", Type::text, "URL", "In place of the setting chat_upstream"},
                      {"tls", Type::flag, "", "Use a self-signed certificate, kept in the home"},
                      {"tls_cert", Type::text, "FILE", "A certificate chain, as PEM"},
                      {"tls_key", Type::text, "FILE", "Its key"},
                      {"no_tls", Type::flag, "", "Allow plain HTTP beyond this machine"},
                      {"allow_host", Type::texts, "NAME", "A name by which it may be reached"},
                      {"advertise", Type::text, "HOST[:PORT]",
                       "Where invitations send other devices"},
                      {"allow_origin", Type::texts, "URL", "A web origin that may call it"}}},
      {.name = "mcp",
       .summary = "Be an MCP server on standard input and output",
       .details = "`keepstone connect` sets agents up to start this. Without --agent it reads all "
                  "but restricted items of one mind, and writes to it.",
       .examples = {{"mcp --mind work", "For a client that connect does not know"}},
       .parameters = {kAgent}},
      {.name = "hook",
       .summary = "Add memory to a prompt and record the session, for Claude Code or Codex",
       .details = "`keepstone connect` sets agents up to run this. It reads their JSON on standard "
                  "input, and always exits with 0.",
       .examples = {{"hook --agent codex", ""}},
       .parameters = {kAgent}},
      {.name = "completions",
       .summary = "Print the script that completes commands in a shell",
       .details = "An installed Keepstone has these under share/, where bash and fish find them. "
                  "Otherwise have your shell source the output when it starts.",
       .examples = {{"completions zsh", ""}},
       .parameters = {{"shell", Type::text, "SHELL", "Which one", Place::argument, true, kShells},
                      {.name = "typed",
                       .type = Type::texts,
                       .placeholder = "WORD",
                       .about = "For the script: print what could finish the last of these",
                       .place = Place::argument,
                       .may_be_empty = true}}},
      {.name = "man",
       .summary = "Print the manual page, as roff",
       .details = "An installed Keepstone has it under share/, so `man keepstone` shows it.",
       .examples = {{"man", ""}}}};
  return table;
}

Result<std::optional<std::string>> text_to_print(const CommandLine& line) {
  if (line.operation->name == "man") return man_page();
  if (line.operation->name != "completions") return std::nullopt;
  const Request request = TRY(Request::check(line.input, line.operation->parameters));
  if (request.has("typed")) return completions_for(request.texts("typed"));
  return std::string(completion_script(request.text("shell")));
}

Result<void> run_server(const CommandLine& line, Home& home, const Terminal& out,
                        const Terminal& err, const std::atomic<bool>& interrupted) {
  const Request request = TRY(Request::check(line.input, line.operation->parameters));
  if (line.operation->name == "mcp")
    return serve_mcp_on_stdio(home, request.text("agent"), line.mind, interrupted);
  const std::optional<ServerAddress> running = running_server(home.path());
  if (running && request.flag("open")) {
    Task task;
    const Json link =
        TRY(invoke(*find_operation("signin"), Json::object(), Caller::owner(), home, task));
    if (line.input.size() > 1)
      task.notice("That server keeps its own options. To use these, stop it first.");
    announce_server({*running, task.notices}, link["url"], "Already listening", line, out, err);
    return {};
  }
  share_heap_between_threads();
  const ServerOptions options{
      request.has("listen") ? request.text("listen") : std::string(kUsualListen),
      request.text("tls_cert"),
      request.text("tls_key"),
      request.flag("no_tls"),
      request.texts("allow_host"),
      request.texts("allow_origin"),
      request.text("upstream"),
      request.flag("tls"),
      request.text("advertise")};
  const auto announce = [&](Listening at) {
    std::string url;
    // A service's output goes to a log, which is no place for the owner's key.
    if (line.json || out.is_interactive() || request.flag("open")) {
      const Result<SignInCode> made = new_sign_in_code(home.registry());
      if (made) url = sign_in_url(at.address.local, made->code);
      if (!made) at.notices.push_back(made.error().during("There is no sign-in link").message);
    }
    announce_server(std::move(at), url, "Listening", line, out, err);
  };
  return serve(home, options, announce, interrupted);
}

void run_hook_command(const CommandLine& line, const Terminal& out,
                      const std::atomic<bool>& interrupted) {
  const Result<std::string> answer = answer_to_hook(line, interrupted);
  if (!answer || *answer != "{}")
    out.write((answer ? *answer : hook_complaint(answer.error().message)) + "\n");
}

}  // namespace keepstone
