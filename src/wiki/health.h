#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "memory/backlog.h"
#include "wiki/wiki.h"

namespace keepstone {

/// How well the pages tell what one caller may know.
struct WikiHealth {
  struct BrokenLink {
    std::string page;
    std::string target;
  };

  /// Those that belong on a page. Each is on one, or struck from one, or missing.
  std::int64_t facts = 0;
  std::int64_t on_a_page = 0;
  std::int64_t struck = 0;
  std::int64_t missing = 0;
  std::int64_t contested = 0;
  Backlog backlog;
  /// When a generated page last changed.
  std::optional<Time> rewritten_at;
  /// What the facts say nothing of, among goals, habits, people and preferences.
  std::vector<std::string_view> silent_topics;
  /// Only the owner's own text can have them.
  std::vector<BrokenLink> broken_links;
};

/// It reads every page.
[[nodiscard]] Result<WikiHealth> examine_wiki(const Wiki& wiki, Scope scope, Task& task);

}  // namespace keepstone
