#pragma once

#include <set>
#include <string>
#include <vector>

#include "wiki/wiki.h"

// How one fact reads on a page.

namespace keepstone {

/// Comes between a sentence and who said it when.
inline constexpr std::string_view kBeforeAttribution = " — ";

struct PageSentence {
  /// The fact that it cites, or the summary that it is.
  Id id;
  bool is_summary = false;
  /// What the layout calls it, which may be an earlier form of that fact.
  Id entry;
  std::string text;
  std::vector<Id> sources;
  Status status = Status::current;
  /// Whether it is too long to be shown whole.
  bool is_cut = false;
  /// Markdown. Its line is these three in a row, and then the citation.
  std::string label;
  std::string words;
  std::string attribution;
};

/// Writes the sentences of one page. It links each other page the first time that it comes up.
class SentenceWriter {
 public:
  SentenceWriter(const Wiki& wiki, const WikiPage& page) : wiki_(&wiki), page_(&page) {}

  [[nodiscard]] Result<PageSentence> write(const Item& fact);

  /// As a link, if it has a page. For headings and labels.
  [[nodiscard]] std::string name(const PageSubject& subject);

 private:
  /// Empty if it has no page, or that has been linked already.
  [[nodiscard]] std::string first_link(const PageSubject& subject, std::string_view label);
  [[nodiscard]] std::string mention(const PageSubject& subject, std::string_view label);
  [[nodiscard]] std::string with_links(std::string_view line, std::vector<PageSubject> subjects);
  [[nodiscard]] std::string attribution(const Item& fact, const PageSubject& speaker,
                                        std::int64_t times);

  const Wiki* wiki_;
  const WikiPage* page_;
  std::set<const WikiPage*> linked_;
};

}  // namespace keepstone
