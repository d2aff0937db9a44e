#include "senses/windows.h"

#include "base/text.h"
#include "support/properties.h"

namespace keepstone {
namespace {

PROPERTY(RecentWindows, HoldsTheLatest64ThatWereNotExcludedSince) {
  RecentWindows recent(WindowExclusions::usual());
  std::vector<std::string> wanted;
  for (int step = 0; step < 200; ++step) {
    const std::string name = std::to_string(*rc::gen::resize(100, rc::gen::inRange(0, 150)));
    const bool is_private = step % 7 == 0;
    RC_ASSERT(recent.note({{":1.1", name}, "browser", is_private ? "INCOGNITO" : name}) !=
              is_private);
    std::erase(wanted, name);
    if (!is_private) wanted.insert(wanted.begin(), name);
    if (wanted.size() > 64) wanted.pop_back();
  }
  RC_ASSERT(std::ranges::equal(recent.windows(), wanted, {}, &SeenWindow::title));
}

PROPERTY(RecentWindows, MakesAnyTitleOneShortLine) {
  RecentWindows recent({});
  const std::string bytes = *rc::gen::scale(5, rc::gen::arbitrary<std::string>());
  RC_ASSERT(recent.note({.title = "a\n\x1B[2J" + bytes}));
  const std::string& title = recent.windows().front().title;
  RC_ASSERT(is_utf8(title) && title.size() <= 200);
  RC_ASSERT(std::ranges::none_of(title, [](unsigned char c) { return c < ' '; }));
}

}  // namespace
}  // namespace keepstone
