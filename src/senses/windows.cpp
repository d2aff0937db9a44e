#include "senses/windows.h"

#include <algorithm>

#include "base/text.h"
#include "memory/door.h"

namespace keepstone {
namespace {

bool has_any_part(std::string_view name, const std::vector<std::string>& parts) {
  const std::string folded = fold_case(collapse_space(name));
  return std::ranges::any_of(
      parts, [&](const std::string& part) { return folded.contains(fold_case(part)); });
}

std::string as_window_name(std::string name) {
  constexpr std::size_t kLongest = 200;
  std::ranges::replace_if(name, [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
  name = collapse_space(well_formed(name));
  mask_secrets(name);
  if (name.size() > kLongest) name.resize(character_start(name, kLongest));
  return name;
}

}  // namespace

WindowExclusions WindowExclusions::usual() {
  return {.applications = {"1password", "askpass", "authenticator", "bitwarden", "enpass",
                           "gcr-prompter", "keepass", "kwallet", "pinentry", "polkit",
                           "proton pass", "seahorse", "secrets", "tor browser"},
          .titles = {"(private)", "bitwarden", "incognito", "inprivate", "keepass", "lastpass",
                     "passphrase", "password", "private browsing", "proton pass", "tor browser"}};
}

bool WindowExclusions::hides_application(std::string_view name) const {
  return has_any_part(name, applications);
}

bool WindowExclusions::hides_title(std::string_view title) const {
  return has_any_part(title, titles);
}

Result<bool> RecentWindows::observe(Desktop& desktop, Time now) {
  std::erase_if(windows_, [&](const SeenWindow& window) { return now - window.at > kHour; });
  const std::optional<Desktop::Focus> focus = TRY(desktop.focus());
  if (!focus) return false;
  const std::optional<std::string> application = desktop.name_of(focus->application);
  if (!application || exclusions_.hides_application(*application)) return false;
  const std::optional<std::string> title = desktop.name_of(focus->window);
  return title && note({focus->window, *application, *title, now});
}

bool RecentWindows::note(SeenWindow window) {
  std::erase_if(windows_, [&](const SeenWindow& earlier) { return earlier.id == window.id; });
  // Before it is shortened, since a browser puts "Private Browsing" last.
  if (exclusions_.hides_application(window.application) || exclusions_.hides_title(window.title))
    return false;
  window.application = as_window_name(std::move(window.application));
  window.title = as_window_name(std::move(window.title));
  if (windows_.size() == kMost) windows_.pop_back();
  windows_.insert(windows_.begin(), std::move(window));
  return true;
}

}  // namespace keepstone
