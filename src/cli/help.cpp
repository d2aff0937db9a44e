#include "cli/help.h"

#include "base/text.h"
#include "cli/command_line.h"

namespace keepstone {
namespace {

constexpr std::size_t kAboutColumn = 26;

std::size_t width_of(const Terminal& out) {
  return out.width() == 0 ? 100 : std::max<std::size_t>(out.width(), 60);
}

std::string help_heading(std::string_view text, const Terminal& out) {
  return fmt("\n{}\n", out.paint(text, Tone::strong));
}

std::string entry(std::string_view name, std::string_view about, const Terminal& out) {
  const std::size_t used = std::min(name.size() + 2, kAboutColumn - 1);
  return "  " + out.paint(name, Tone::id) + wrap(about, kAboutColumn, width_of(out)).substr(used);
}

std::string entries(std::span<const Parameter> parameters, const Terminal& out) {
  std::string text;
  for (const Parameter& parameter : parameters)
    text += entry(heading_of(parameter), description_of(parameter), out);
  return text;
}

std::string examples(std::span<const Example> list, const Terminal& out) {
  std::string text = help_heading("Examples", out);
  for (const Example& example : list) {
    if (!example.about.empty())
      text += fmt("  {}\n", out.paint(fmt("# {}", example.about), Tone::faint));
    text += fmt("  keepstone {}\n", example.command);
  }
  return text;
}

}  // namespace

std::string usage_of(const Operation& operation) {
  std::string usage = fmt("keepstone {}", operation.name);
  for (const Parameter& parameter : operation.parameters) {
    if (parameter.place == Parameter::Place::option) continue;
    const std::string word =
        fmt("{}{}", parameter.placeholder, parameter.type == Parameter::Type::texts ? "..." : "");
    usage += parameter.is_required ? fmt(" {}", word) : fmt(" [{}]", word);
  }
  return usage + " [OPTIONS]";
}

std::string heading_of(const Parameter& parameter) {
  if (parameter.place != Parameter::Place::option || parameter.placeholder.empty())
    return parameter.spelling();
  return fmt("{} {}", parameter.spelling(), parameter.placeholder);
}

std::string description_of(const Parameter& parameter) {
  if (parameter.choices.empty()) return std::string(parameter.about);
  return fmt("{} ({})", parameter.about, join(parameter.choices, ", "));
}

std::string general_help(const Terminal& out) {
  std::string text =
      "Keepstone: your long-term memory for every AI you use, on your own hardware.\n";
  text += help_heading("Usage", out) + "  keepstone COMMAND [OPTIONS]\n" +
          help_heading("Commands", out);
  for (const Operation* command : commands()) text += entry(command->name, command->summary, out);
  text += help_heading("Options for every command", out) + entries(global_options(), out);
  return text + examples(std::to_array<Example>({{"import ~/Downloads/chatgpt-export.zip", ""},
                                                 {"recall what did we decide about the roof", ""},
                                                 {"help recall", ""}}),
                         out);
}

std::string help_for(const Operation& operation, const Terminal& out) {
  std::string text = fmt("{}.\n\n{}", operation.summary, wrap(operation.details, 0, width_of(out)));
  text += help_heading("Usage", out) + fmt("  {}\n", usage_of(operation));
  if (!operation.parameters.empty()) text += "\n" + entries(parameters_of(operation), out);
  return text + examples(operation.examples, out) +
         "\n`keepstone help` lists the options for every command, such as --json.\n";
}

}  // namespace keepstone
