#include "cli/man_page.h"

#include "base/text.h"
#include "cli/command_line.h"
#include "cli/help.h"

namespace keepstone {
namespace {

constexpr std::string_view kManOpening = R"(.TH KEEPSTONE 1 "" "Keepstone )" KEEPSTONE_VERSION R"("
.nh
.ad l
.ds AD l
.SH NAME
keepstone \- your long-term memory for every AI you use, on your own hardware
.SH SYNOPSIS
.B keepstone
.I COMMAND
.RI [ OPTIONS ]
.SH DESCRIPTION
Keepstone takes in your chats, coding agents' logs and notes, keeps them word for word in a signed
log, and recalls them for you and your agents.
Start with
.BR import ,
then
.BR recall .
.SH OPTIONS FOR EVERY COMMAND
)";

constexpr std::string_view kManClosing = R"(.SH EXIT STATUS
0 when done, 1 on a failure, and 2 for wrong usage.
.SH FILES
.TP
.I ~/.local/share/keepstone
The home: minds, keys and
.IR config.toml .
On macOS it is in
.IR "~/Library/Application Support" .
.TP
.I ~/.cache/keepstone/models
Downloaded models, unless KEEPSTONE_MODELS names another folder.
On macOS they are in
.IR ~/Library/Caches .
.SH SEE ALSO
The manual is installed in
.IR share/doc/keepstone .
)";

/// One line, which roff prints as it stands.
std::string roff_line(std::string_view text) {
  std::string line = "\\&";
  for (std::size_t at = 0; at < text.size();) {
    const char32_t character = next_character(text, at);
    switch (character) {
      case '\\': line += "\\e"; break;
      case '-': line += "\\-"; break;
      case '\'': line += "\\(aq"; break;
      case '"': line += "\\(dq"; break;
      case '`': line += "\\(ga"; break;
      case '~': line += "\\(ti"; break;
      case '\n': line += ' '; break;
      default:
        line += character < 0x80 ? std::string(1, static_cast<char>(character))
                                 : fmt("\\[u{:04X}]", static_cast<std::uint32_t>(character));
    }
  }
  return line + "\n";
}

std::string man_entries(std::span<const Parameter> parameters) {
  std::string text;
  for (const Parameter& parameter : parameters)
    text += ".TP\n.B " + roff_line(heading_of(parameter)) + roff_line(description_of(parameter));
  return text;
}

std::string man_section(const Operation& command) {
  std::string text = ".SS " + roff_line(usage_of(command)) +
                     roff_line(fmt("{}. {}", command.summary, command.details)) +
                     man_entries(parameters_of(command));
  for (const Example& example : command.examples) {
    text += ".PP\n" + roff_line(example.about.empty() ? "For example" : example.about) +
            ".RS\n.B " + roff_line(fmt("keepstone {}", example.command)) + ".RE\n";
  }
  return text;
}

}  // namespace

std::string man_page() {
  std::string page = fmt("{}{}.SH COMMANDS\n", kManOpening, man_entries(global_options()));
  for (const Operation* command : commands()) page += man_section(*command);
  return page + std::string(kManClosing);
}

}  // namespace keepstone
