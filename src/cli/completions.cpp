#include "cli/completions.h"

#include <algorithm>

#include "api/table.h"
#include "cli/command_line.h"

namespace keepstone {
namespace {

// It must run on macOS's bash 3.2, which has neither mapfile nor compopt.
constexpr std::string_view kBashScript = R"script(_keepstone() {
  local line word=${COMP_WORDS[COMP_CWORD]}
  COMPREPLY=()
  while IFS= read -r line; do
    if [ "$line" = :files ]; then
      compopt -o filenames 2>/dev/null
      [ "$word" != = ] || word=
      while IFS= read -r line; do COMPREPLY+=("$line"); done < <(compgen -f -- "$word")
    else
      COMPREPLY+=("${line%%$'\t'*}")
    fi
  done < <("${1/#\~/$HOME}" completions bash -- "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -F _keepstone keepstone
)script";

constexpr std::string_view kZshScript = R"script(#compdef keepstone
_keepstone() {
  local -a found
  found=(${(f)"$(${~words[1]} completions zsh -- "${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if [[ $found[1] == :files ]]; then
    _files
  else
    found=(${found/$'\t'/:})
    _describe keepstone found
  fi
}
if [[ $funcstack[1] == _keepstone ]]; then _keepstone; else compdef _keepstone keepstone; fi
)script";

constexpr std::string_view kFishScript = R"script(function __keepstone_complete
    set -l words (commandline -opc)
    set -l word (commandline -ct)
    set -l found ($words[1] completions fish -- $words[2..] "$word" 2>/dev/null)
    if test "$found[1]" = :files
        __fish_complete_path "$word"
    else
        string join \n -- $found
    end
end
complete -c keepstone -f -a '(__keepstone_complete)'
)script";

constexpr std::array<std::string_view, 4> kPathPlaceholders = {"FILE", "DIR", "FOLDER", "PATH"};

/// Follows the words as the parser would, but forgives whatever is wrong or unfinished.
class Completer {
 public:
  explicit Completer(std::span<const std::string> typed) : start_(typed.back()) {
    for (const std::string& word : typed.first(typed.size() - 1)) read(word);
    // Bash makes three words of --name=value, and may stop after the second.
    if (awaited_ && start_ == "=") start_ = {};
  }

  std::string offers() && {
    if (awaited_) {
      offer_values_of(*awaited_);
    } else if (start_.starts_with('-') && !options_ended_) {
      for (const Parameter& parameter : known_) {
        if (parameter.place == Place::option) offer(parameter.spelling(), parameter.about);
      }
    } else if (command_ == nullptr) {
      for (const Operation* command : commands()) offer(command->name, command->summary);
      if (!wants_help_) offer("help", "List the commands, or explain one");
    } else if (const auto argument = next_argument(); argument && !wants_help_) {
      offer_values_of(*argument);
    }
    return std::move(offers_);
  }

 private:
  void read(const std::string& word) {
    if (awaited_) {
      if (word != "=") awaited_.reset();
    } else if (word == "--" && !options_ended_) {
      options_ended_ = true;
    } else if (word.starts_with('-') && !options_ended_) {
      const auto option = std::ranges::find(known_, word, &Parameter::spelling);
      if (option != known_.end() && option->type != Type::flag) awaited_ = *option;
    } else if (command_ != nullptr) {
      ++arguments_;
    } else {
      read_command(word);
    }
  }

  void read_command(const std::string& word) {
    wants_help_ = wants_help_ || word == "help";
    for (const Operation* command : commands()) {
      if (command->name != word) continue;
      command_ = command;
      // A command's own option hides a global one of its name.
      for (const Parameter& own : parameters_of(*command)) {
        std::erase_if(known_,
                      [&](const Parameter& other) { return other.spelling() == own.spelling(); });
        known_.push_back(own);
      }
    }
  }

  [[nodiscard]] std::optional<Parameter> next_argument() const {
    std::size_t given = arguments_;
    for (const Parameter& parameter : command_->parameters) {
      if (parameter.place == Place::option) continue;
      if (given-- == 0 || parameter.place == Place::sentence || parameter.type == Type::texts)
        return parameter;
    }
    return std::nullopt;
  }

  void offer_values_of(const Parameter& parameter) {
    if (std::ranges::contains(kPathPlaceholders, parameter.placeholder)) offers_ = ":files\n";
    for (const std::string_view choice : parameter.choices) offer(choice, "");
  }

  void offer(std::string_view word, std::string_view about) {
    if (word.starts_with(start_))
      offers_ += fmt("{}{}{}\n", word, about.empty() ? "" : "\t", about);
  }

  std::string_view start_;
  std::vector<Parameter> known_{global_options().begin(), global_options().end()};
  const Operation* command_ = nullptr;
  /// The option whose value comes next.
  std::optional<Parameter> awaited_;
  std::size_t arguments_ = 0;
  bool options_ended_ = false;
  bool wants_help_ = false;
  std::string offers_;
};

}  // namespace

std::string_view completion_script(std::string_view shell) {
  if (shell == "bash") return kBashScript;
  return shell == "zsh" ? kZshScript : kFishScript;
}

std::string completions_for(std::span<const std::string> typed) {
  return typed.empty() ? "" : Completer(typed).offers();
}

}  // namespace keepstone
