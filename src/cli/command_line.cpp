#include "cli/command_line.h"

#include <array>
#include <ranges>

#include "api/table.h"
#include "base/text.h"
#include "cli/programs.h"

namespace keepstone {
namespace {

constexpr std::array<std::string_view, 3> kColors = {"auto", "always", "never"};

constexpr auto kGlobalOptions = std::to_array<Parameter>({
    {"home", Type::text, "DIR", "Where minds and settings are kept [KEEPSTONE_HOME]"},
    {"mind", Type::text, "NAME",
     "Which mind; the folder's, or personal, unless given [KEEPSTONE_MIND]"},
    {"json", Type::flag, "", "Print one JSON object"},
    {"offline", Type::flag, "", "Connect to nothing beyond this machine [KEEPSTONE_OFFLINE]"},
    {.name = "color", .placeholder = "WHEN", .about = "When to use colour", .choices = kColors},
    {"help", Type::flag, "", "Show help"},
    {"version", Type::flag, "", "Show the version"},
});

constexpr Parameter kBatch{"batch", Type::text, "FILE",
                           "One JSON request a line, one JSON reply a line; - for standard input"};

/// Remembered text may start with a dash: "- milk", "-5 degrees". An option has no space in its
/// name, and starts with a letter.
bool looks_like_option(std::string_view argument) {
  const std::string_view name = argument.substr(0, argument.find('='));
  const std::size_t letter = name.starts_with("--") ? 2 : 1;
  return name.starts_with('-') && name.size() > letter &&
         name.find_first_of(" \n") == std::string_view::npos &&
         std::isalpha(static_cast<unsigned char>(name[letter])) != 0;
}

class Parser {
 public:
  explicit Parser(std::span<const std::string> arguments) : rest_(arguments) {}

  CommandLine parse() && {
    for (bool options_ended = false; !rest_.empty();) {
      const std::string& argument = take();
      if (!options_ended && argument == "--") {
        options_ended = true;
      } else if (!options_ended && looks_like_option(argument)) {
        note(read_option(argument == "-h" ? "--help" : argument));
      } else if (line_.operation == nullptr) {
        note(read_command(argument));
      } else {
        words_.push_back(argument);
      }
    }
    note(place_words());
    note(apply_globals());
    return std::move(line_);
  }

 private:
  const std::string& take() {
    const std::string& first = rest_.front();
    rest_ = rest_.subspan(1);
    return first;
  }

  void note(const Result<void>& step) {
    if (!step && !line_.fault) line_.fault = step.error();
  }

  Result<void> read_command(const std::string& name) {
    if (name == "help" || name == "version") {
      globals_[name] = true;
      return {};
    }
    std::vector<std::string_view> names;
    for (const Operation* command : commands()) {
      names.push_back(command->name);
      if (command->name != name) continue;
      line_.operation = command;
      known_.append_range(parameters_of(*command));
      return {};
    }
    const auto meant =
        name == "search" || name == "find" ? "recall" : closest(name.substr(0, 40), names);
    if (meant)
      return fail(Errc::usage, "There is no such command. Did you mean `keepstone {}`?", *meant);
    return fail(Errc::usage, "There is no such command. The commands are: {}.", join(names, ", "));
  }

  [[nodiscard]] Result<const Parameter*> find_option(std::string_view spelled) const {
    std::vector<std::string> spellings;
    // A command's own option hides a global one of its name, as `wiki show --version` does.
    for (const Parameter& parameter : std::views::reverse(known_)) {
      if (parameter.place != Place::option) continue;
      spellings.push_back(parameter.spelling());
      if (spellings.back() == spelled ||
          (parameter.name.size() == 1 && "-" + spellings.back() == spelled)) {
        return &parameter;
      }
    }
    const std::vector<std::string_view> choices(spellings.begin(), spellings.end());
    if (const auto meant = closest(spelled.substr(0, 40), choices)) {
      return fail(Errc::usage, "There is no option {} here. Did you mean {}?", spelled, *meant);
    }
    return fail(Errc::usage,
                "There is no option {} here. Put -- before text that starts with a dash.", spelled);
  }

  Result<void> read_option(std::string_view argument) {
    const bool is_short = !argument.starts_with("--");
    const bool has_digits = is_short && parse_integer(argument.substr(2)).has_value();
    const std::size_t end = has_digits ? 2 : std::min(argument.find('='), argument.size());
    const Parameter& option = *TRY(find_option(argument.substr(0, end)));
    const bool is_global =
        option.name == kBatch.name || &option < known_.data() + kGlobalOptions.size();
    Json& slot = (is_global ? globals_ : line_.input)[option.name];
    if (option.type == Type::flag) {
      slot = true;
      if (end == argument.size()) return {};
      return fail(Errc::usage, "{} takes no value.", option.spelling());
    }
    if (end == argument.size() &&
        (rest_.empty() || (rest_.front().starts_with("--") && find_option(rest_.front())))) {
      return fail(Errc::usage, "{} needs a value: {}.", option.spelling(), option.placeholder);
    }
    const std::string value =
        end == argument.size() ? take() : std::string(argument.substr(has_digits ? end : end + 1));
    if (option.type == Type::texts) {
      slot.push_back(value);
    } else if (slot.is_null() || is_global) {
      slot = value;
    } else {
      return fail(Errc::usage, "{} can be given only once.", option.spelling());
    }
    return {};
  }

  Result<void> place_words() {
    std::span<const std::string> words = words_;
    for (const Parameter& parameter : known_) {
      if (parameter.place == Place::option || words.empty()) continue;
      const bool takes_all = parameter.place == Place::sentence || parameter.type == Type::texts;
      line_.input[parameter.name] =
          parameter.type == Type::texts
              ? Json(std::vector(words.begin(), words.end()))
              : Json(join(words.first(takes_all ? words.size() : 1), " "));
      words = words.subspan(takes_all ? words.size() : 1);
    }
    if (!words.empty()) return fail(Errc::usage, "There are too many arguments.");
    if (!words_.empty() && globals_.contains("batch")) {
      return fail(Errc::usage, "With --batch, the text goes in the file, not on the command line.");
    }
    return {};
  }

  Result<void> apply_globals() {
    line_.json = globals_.contains("json") || globals_.contains("batch");
    const Request globals = TRY(Request::check(globals_, known_globals()));
    const auto given = [&](std::string_view name) {
      return globals.has(name) ? std::optional(globals.text(name)) : std::nullopt;
    };
    line_.home = {given("home"), globals.flag("offline")};
    line_.mind = given("mind").value_or(environment("KEEPSTONE_MIND").value_or(""));
    line_.batch = given("batch");
    line_.color = given("color").value_or("auto");
    line_.help = globals.flag("help");
    line_.version = globals.flag("version");
    if (!line_.mind.empty()) TRY(MindFiles::in({}, line_.mind));
    return {};
  }

  static std::vector<Parameter> known_globals() {
    std::vector<Parameter> all(kGlobalOptions.begin(), kGlobalOptions.end());
    all.push_back(kBatch);
    return all;
  }

  std::span<const std::string> rest_;
  std::vector<Parameter> known_{kGlobalOptions.begin(), kGlobalOptions.end()};
  std::vector<std::string> words_;
  Json globals_ = Json::object();
  CommandLine line_;
};

}  // namespace

std::vector<const Operation*> commands() {
  std::vector<const Operation*> all;
  for (const auto table : {operations(), programs()}) {
    for (const Operation& command : table) all.push_back(&command);
  }
  return all;
}

std::span<const Parameter> global_options() { return kGlobalOptions; }

std::vector<Parameter> parameters_of(const Operation& operation) {
  std::vector<Parameter> parameters = operation.parameters;
  if (operation.takes_batches) parameters.push_back(kBatch);
  return parameters;
}

CommandLine parse_command_line(std::span<const std::string> arguments) {
  return Parser(arguments).parse();
}

}  // namespace keepstone
