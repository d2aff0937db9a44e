#include "wiki/sentences.h"

#include <algorithm>
#include <map>

#include "wiki/markup.h"

namespace keepstone {
namespace {

constexpr std::size_t kLongestSentence = 700;

bool is_in_a_word(char c) { return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '\\'; }

/// Unlike `fold_case`, it keeps every byte in its place.
std::string lower_ascii(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

/// Where the name stands as whole words, in the plural too.
std::optional<ByteRange> find_words(std::string_view lower, std::string_view name) {
  if (name.empty()) return std::nullopt;
  for (std::size_t at = lower.find(name); at != std::string_view::npos;
       at = lower.find(name, at + 1)) {
    // After an exclamation mark, a link would embed its page.
    if (at > 0 && (is_in_a_word(lower[at - 1]) || lower[at - 1] == '!')) continue;
    for (const std::string_view ending : {"", "s", "es"}) {
      const std::size_t end = at + name.size() + ending.size();
      if (lower.substr(at + name.size()).starts_with(ending) &&
          (end == lower.size() || !is_in_a_word(lower[end]))) {
        return ByteRange{at, end};
      }
    }
  }
  return std::nullopt;
}

}  // namespace

std::string SentenceWriter::name(const PageSubject& subject) {
  const std::string label = subject.sort == PageSort::profile ? "You" : one_line(subject.name);
  const WikiPage* page = wiki_->page_about(subject);
  if (page == nullptr || page == page_) return escape_markdown(label);
  linked_.insert(page);
  return wiki_link(page->name, subject.sort == PageSort::concept_ ? page->title : label);
}

std::string SentenceWriter::first_link(const PageSubject& subject, std::string_view label) {
  const WikiPage* page = wiki_->page_about(subject);
  if (page == nullptr || page == page_ || !linked_.insert(page).second) return {};
  return wiki_link(page->name, label);
}

std::string SentenceWriter::mention(const PageSubject& subject, std::string_view label) {
  std::string link = first_link(subject, label);
  return link.empty() ? escape_markdown(label) : link;
}

std::string SentenceWriter::with_links(std::string_view line, std::vector<PageSubject> subjects) {
  const std::string escaped = escape_markdown(line);
  const std::string lower = lower_ascii(escaped);
  std::ranges::stable_sort(subjects, std::greater(),
                           [](const PageSubject& subject) { return subject.written.size(); });
  std::map<ByteRange, std::string> links;
  for (const PageSubject& subject : subjects) {
    // A name that needs escaping stays text.
    if (escape_markdown(subject.written) != subject.written || subject.written.contains('%'))
      continue;
    const std::optional<ByteRange> range = find_words(lower, lower_ascii(subject.written));
    if (!range || std::ranges::any_of(links, [&](const auto& other) {
          return other.first.begin < range->end && range->begin < other.first.end;
        })) {
      continue;
    }
    if (std::string link = first_link(subject, range->of(escaped)); !link.empty())
      links.emplace(*range, std::move(link));
  }
  std::string linked;
  std::size_t done = 0;
  for (const auto& [range, link] : links) {
    linked.append(escaped, done, range.begin - done).append(link);
    done = range.end;
  }
  return linked.append(escaped, done);
}

std::string SentenceWriter::attribution(const Item& fact, const PageSubject& speaker,
                                        std::int64_t times) {
  const Body& body = fact.body;
  std::vector<std::string> parts;
  if (speaker.sort == PageSort::profile) {
    if (is_quote(body)) parts.emplace_back("you");
  } else if (body.field(field::kModel).empty()) {
    parts.push_back(mention(speaker, one_line(speaker.name)));
  }
  if (!body.agent_id.empty() && !is_distilled(body))
    parts.push_back("noted by " + escape_markdown(one_line(body.agent_id)));
  if (const std::optional<Time> time = body.occurred_at) {
    const PageSubject day = calendar_page(PageSort::day, *time).subject;
    if (day.key() != page_->subject.key()) parts.push_back(mention(day, spoken_date(*time)));
  }
  if (times > 1) parts.push_back(fmt("said {} times", times));
  if (fact.row.status == Status::contested)
    parts.push_back(mention({PageSort::synthesis, std::string(kDisputesPage)}, "contested"));
  if (fact.row.status == Status::superseded) {
    const std::optional<Time> until = fact.row.valid_to;
    parts.push_back(fmt("**no longer true**{}", until ? " since " + spoken_date(*until) : ""));
  }
  return parts.empty() ? "" : fmt("{}{}", kBeforeAttribution, join(parts, ", "));
}

Result<PageSentence> SentenceWriter::write(const Item& fact) {
  const std::vector<Item> repeats = TRY(wiki_->facts().with_repeats(fact));
  PageSentence sentence{.id = fact.id(),
                        .entry = fact.id(),
                        .text = std::string(fact.text()),
                        .sources = TRY(wiki_->facts().sources_of(repeats)),
                        .status = fact.row.status};
  std::string line = one_line(fact.text());
  sentence.is_cut = line.size() > kLongestSentence;
  if (sentence.is_cut) line = line.substr(0, character_start(line, kLongestSentence)) + "…";
  const std::vector<PageSubject> subjects = wiki_->subjects_in(fact);
  sentence.words = with_links(line, subjects);
  if (is_quote(fact.body)) sentence.words = fmt("“{}”", sentence.words);
  const auto restatements = std::ranges::count_if(repeats, [&](const Item& repeat) {
    return repeat.id() != fact.id() && !repeat.envelope.targets(RefType::restates).empty();
  });
  sentence.attribution = attribution(fact, subjects.front(), restatements + 1);
  return sentence;
}

}  // namespace keepstone
