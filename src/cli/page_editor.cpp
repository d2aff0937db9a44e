#include "cli/page_editor.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>

#include "base/places.h"
#include "base/text.h"
#include "cli/questions.h"
#include "harvest/decoding.h"
#include "harvest/readers/documents.h"

extern char** environ;  // NOLINT(readability-redundant-declaration): macOS does not declare it.

namespace keepstone {
namespace {

/// Through the shell, as git does, because the setting may hold options.
Result<void> run_editor(const Path& file) {
  std::array<std::string, 5> words = {
      "sh", "-c", environment("VISUAL").value_or(environment("EDITOR").value_or("vi")) + R"( "$1")",
      "sh", file.string()};
  std::array<char*, 6> arguments{};
  for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();
  // Ctrl-C is the editor's meanwhile: ending here would leave the page in its temporary file.
  // Unlike SIG_IGN, a handler is not inherited.
  struct sigaction unheeded{};
  struct sigaction usual{};
  unheeded.sa_handler = [](int) {};
  sigaction(SIGINT, &unheeded, &usual);
  pid_t child = 0;
  int status = 1;
  if (posix_spawn(&child, "/bin/sh", nullptr, nullptr, arguments.data(), environ) == 0) {
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
  }
  sigaction(SIGINT, &usual, nullptr);
  if (status == 0) return {};
  return fail(Errc::io, "The editor failed, so nothing was changed. Check $VISUAL and $EDITOR.");
}

Result<std::string> read_standard_input() {
  const File file = TRY(File::standard_input());
  Stream raw(source_of(file));
  Reading unused({}, {}, {});
  Stream text(TRY(decode(raw, unused)));
  return read_whole_text(text);
}

}  // namespace

Result<Json> edit_by_hand(Json input, const WikiCall& call, const Terminal& terminal) {
  if (isatty(STDIN_FILENO) != 1) {
    input["text"] = TRY(read_standard_input());
    if (trim(text_at(input, "text")).empty())
      return fail(Errc::invalid_input,
                  "Standard input is empty, so nothing was changed. Run this on a terminal, or "
                  "give --text.");
    return call(input);
  }
  const Result<Json> page = call({{"action", "show"},
                                  {"name", input["name"]},
                                  {"restricted", input.value("restricted", false)}});
  if (!page && page.error().code != Errc::not_found) return page;
  input["version"] = page ? (*page)["version"] : Json(0);
  const TemporaryFolder folder = TRY(TemporaryFolder::create());
  const Path file = folder.path() / "page.md";
  TRY(replace_file(file, page ? fmt("{}\n", text_at(*page, "markdown")) : ""));
  for (;;) {
    TRY(run_editor(file));
    const std::string text = TRY(read_file(file));
    if (trim(text).empty())
      return fail(Errc::invalid_input, "The text is empty, so nothing was changed.");
    input["text"] = text;
    Result<Json> reply = call(input);
    if (reply) return reply;
    const Errc code = reply.error().code;
    if (code != Errc::invalid_input && code != Errc::forbidden && code != Errc::busy) return reply;
    terminal.write(wrap(terminal.paint(reply.error().message), 0, terminal.width()));
    // The version stays, or saving again would strike whatever was added meanwhile.
    const char* question = code == Errc::busy ? "Open your text again, to copy from it? [y/N] "
                                              : "Edit it again? [y/N] ";
    const std::string answer = TRY(ask(terminal, question));
    if (!is_yes(answer)) return reply;
  }
}

}  // namespace keepstone
