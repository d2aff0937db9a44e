#include "cli/web_browser.h"

#include <ranges>

#include "base/places.h"
#include "base/process.h"

namespace keepstone {
namespace {

#ifdef __APPLE__
constexpr const char* kDesktopOpener = "open";
#else
constexpr const char* kDesktopOpener = "xdg-open";
#endif

/// `choice` is a program's path, or words in which %s may stand for the address.
std::vector<std::string> command_to_open(const std::string& choice, const std::string& url) {
  if (path_exists(choice)) return {choice, url};
  std::vector<std::string> words;
  for (const auto part : std::views::split(choice, ' ')) {
    if (part.empty()) continue;
    std::string& word = words.emplace_back(part.begin(), part.end());
    if (const std::size_t mark = word.find("%s"); mark != std::string::npos)
      word.replace(mark, 2, url);
  }
  if (!words.empty() && !choice.contains("%s")) words.push_back(url);
  return words;
}

}  // namespace

Result<void> open_in_browser(const std::string& url) {
  const std::string choices = environment("BROWSER").value_or(kDesktopOpener);
  for (const auto choice : std::views::split(choices, ':')) {
    std::vector<std::string> command = command_to_open({choice.begin(), choice.end()}, url);
    if (!command.empty() && start_detached(std::move(command))) return {};
  }
  return fail(Errc::io,
              "No browser could be started with `{}`. Open the link by hand, or set BROWSER.",
              choices);
}

}  // namespace keepstone
