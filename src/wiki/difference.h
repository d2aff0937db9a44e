#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "wiki/rendering.h"

namespace keepstone {

/// What the owner meant by changing a generated page's Markdown.
struct PageDifference {
  struct Correction {
    Id fact;
    std::string text;
  };

  std::vector<PageSentence> removed;
  std::vector<PageSentence> restored;
  std::vector<Correction> corrections;
  /// All of them, with those that were there.
  std::string notes;
};

/// Fails with `invalid_input` for a line that cannot be taken as it is. Above all, the notes may
/// not gain a sentence's words, because they would stay there when its fact is erased.
[[nodiscard]] Result<PageDifference> compare_with_page(const RenderedPage& page,
                                                       std::string_view edited, Analyzer& analyzer);

/// The same care for a page that is all the owner's: a line may cite a fact, but not repeat it.
[[nodiscard]] Result<void> check_own_text(const Wiki& wiki, std::string_view text);

}  // namespace keepstone
