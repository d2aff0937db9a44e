#include "wiki/difference.h"

#include <algorithm>
#include <set>

#include "base/regex.h"
#include "wiki/markup.h"
#include "wiki/navigation.h"

namespace keepstone {
namespace {

/// This many of a sentence's words in a row are a copy of it.
constexpr std::size_t kWordsOfACopy = 6;

std::optional<ByteRange> citation_in(std::string_view line) {
  static const Regex kCitation(R"((?:\A|[^\[\\])(\[[0-9A-HJKMNP-TV-Z]{10}\])(?:[^(]|\z))");
  return kCitation.find(line);
}

std::string_view id_in(std::string_view citation) {
  return citation.substr(1, citation.size() - 2);
}

Error at_line(std::size_t index, const Error& cause) {
  return cause.during(fmt("Nothing was changed. Line {}", index + 1));
}

Result<void> check_is_no_copy(std::span<const Token> written, const Id& id,
                              std::span<const Token> known) {
  const std::size_t run = std::min(kWordsOfACopy, known.size());
  for (std::size_t at = 0; run > 0 && at + run <= known.size(); ++at) {
    if (std::ranges::contains_subrange(written, known.subspan(at, run), {}, &Token::term,
                                       &Token::term)) {
      return fail(Errc::invalid_input,
                  "it repeats the words of {}, and `forget` could not reach them in your own text. "
                  "Keep the sentence on its page with its citation, or use other words.",
                  id.brief());
    }
  }
  return {};
}

bool remove_start(std::string_view& text, std::string_view start) {
  const bool is_there = !start.empty() && text.starts_with(start);
  if (is_there) text = trim(text.substr(start.size()));
  return is_there;
}

bool remove_end(std::string_view& text, std::string_view end) {
  const bool is_there = !end.empty() && text.ends_with(end);
  if (is_there) text = trim(text.substr(0, text.size() - end.size()));
  return is_there;
}

/// What is left of a line, up to its citation, without all that the page put around the sentence.
std::string words_in(std::string_view line, const PageSentence& sentence) {
  const std::string plain = one_line(unescape_markdown(line));
  std::string_view words = plain;
  if (!remove_start(words, "- ")) remove_start(words, "* ");
  if (!remove_start(words, trim(unescape_markdown(sentence.label))) && !sentence.label.empty() &&
      words.starts_with("**") && words.contains(":** ")) {
    words = trim(words.substr(words.find(":** ") + 3));
  }
  if (!sentence.is_summary && !remove_end(words, unescape_markdown(sentence.attribution)) &&
      !sentence.attribution.empty() && !sentence.text.contains(kBeforeAttribution)) {
    words = words.substr(0, words.rfind(kBeforeAttribution));
  }
  if (sentence.words.starts_with("“") && remove_start(words, "“")) remove_end(words, "”");
  return std::string(words);
}

class Comparer {
 public:
  Comparer(const RenderedPage& page, Analyzer& analyzer) : page_(page), analyzer_(analyzer) {
    if (page.own) old_notes_ = page.own->text();
    for (const std::string_view line : lines_of(old_notes_)) old_lines_.insert(trim(line));
    for (const auto* sentences : {&page.sentences, &page.struck}) {
      for (const PageSentence& sentence : *sentences)
        known_.emplace_back(sentence.id, analyzer.tokens(sentence.text));
    }
  }

  Result<PageDifference> compare(std::string_view edited) && {
    const std::vector<std::string_view> lines = lines_of(edited);
    const bool is_whole_page = std::ranges::any_of(lines, [&](std::string_view line) {
      return trim(line) == page_.frame.front() || citation_in(line);
    });
    if (!is_whole_page) notes_.assign({old_notes_, ""});
    is_in_notes_ = !is_whole_page;
    for (std::size_t i = 0; i < lines.size(); ++i) {
      TRY(read(lines[i]).transform_error([&](const Error& cause) { return at_line(i, cause); }));
    }
    for (const PageSentence& sentence : page_.sentences) {
      if (is_whole_page && !kept_.contains(sentence.id)) result_.removed.push_back(sentence);
    }
    const std::string notes = join(notes_, "\n");
    result_.notes = trim(notes) == trim(old_notes_) ? old_notes_ : trim(notes);
    return std::move(result_);
  }

 private:
  Result<void> read(std::string_view line) {
    const std::string_view bare = trim(line);
    if (!is_in_notes_ && bare == kNotesHeading) {
      is_in_notes_ = true;
      return {};
    }
    if (is_in_notes_ && old_lines_.contains(bare)) {
      notes_.push_back(line);
      return {};
    }
    if (bare.empty()) {
      if (!notes_.empty() && !notes_.back().empty()) notes_.push_back(bare);
      return {};
    }
    const bool is_title = !std::exchange(has_begun_, true) && bare.starts_with("# ");
    if (!is_in_notes_ &&
        (is_title || bare.starts_with(kSignpost) || std::ranges::contains(page_.frame, bare))) {
      return {};
    }
    if (const std::optional<ByteRange> citation = citation_in(line)) return read(line, *citation);
    return add_note(line);
  }

  Result<void> read(std::string_view line, ByteRange citation) {
    const std::string_view cited = id_in(citation.of(line));
    const std::string_view before = line.substr(0, citation.begin);
    if (trim(line).starts_with(kSummaryLabel)) return read_summary_line(before);
    const auto is_cited = [&](const PageSentence& sentence) {
      return sentence.id.brief() == cited;
    };
    if (const auto struck = std::ranges::find_if(page_.struck, is_cited);
        struck != page_.struck.end()) {
      if (kept_.insert(struck->id).second) result_.restored.push_back(*struck);
      return {};
    }
    const auto sentence = std::ranges::find_if(page_.sentences, is_cited);
    if (sentence == page_.sentences.end()) {
      return fail(Errc::invalid_input,
                  "it cites a fact that is not on this page. Remove the line, or start again from "
                  "`keepstone wiki show`.");
    }
    if (!kept_.insert(sentence->id).second)
      return fail(Errc::invalid_input, "an earlier line has the same citation. Keep one of them.");
    TRY(note_rewording(*sentence, words_in(before, *sentence)));
    const std::string_view after = trim(line.substr(citation.end));
    return after.empty() ? Result<void>() : add_note(after);
  }

  Result<void> read_summary_line(std::string_view line) {
    for (const PageSentence& summary : page_.struck) {
      if (!summary.is_summary) continue;
      result_.restored.push_back(summary);
      return {};
    }
    const auto summary = std::ranges::find(page_.sentences, true, &PageSentence::is_summary);
    if (summary == page_.sentences.end()) return {};
    kept_.insert(summary->id);
    if (words_in(line, *summary) == words_in(summary->words, *summary)) return {};
    return fail(Errc::invalid_input,
                "a summary cannot be reworded. Remove it, or correct the facts that it cites.");
  }

  Result<void> note_rewording(const PageSentence& sentence, std::string words) {
    if (words ==
        words_in(fmt("- {}{}{}", sentence.label, sentence.words, sentence.attribution), sentence)) {
      return {};
    }
    if (words.empty()) {
      kept_.erase(sentence.id);
    } else if (sentence.status == Status::superseded || sentence.is_cut) {
      return fail(Errc::invalid_input,
                  "that fact {}, so it cannot be reworded here. See `keepstone help fact`.",
                  sentence.is_cut ? "is not shown whole" : "has been replaced");
    } else {
      result_.corrections.push_back({sentence.id, std::move(words)});
    }
    return {};
  }

  Result<void> add_note(std::string_view line) {
    const std::vector<Token> written = analyzer_.tokens(unescape_markdown(line));
    for (const auto& [id, words] : known_) TRY(check_is_no_copy(written, id, words));
    notes_.push_back(line);
    return {};
  }

  const RenderedPage& page_;
  Analyzer& analyzer_;
  /// The words of each of the page's sentences, struck ones too.
  std::vector<std::pair<Id, std::vector<Token>>> known_;
  std::string_view old_notes_;
  std::set<std::string_view> old_lines_;
  bool has_begun_ = false;
  bool is_in_notes_ = false;
  std::set<Id> kept_;
  std::vector<std::string_view> notes_;
  PageDifference result_;
};

}  // namespace

Result<PageDifference> compare_with_page(const RenderedPage& page, std::string_view edited,
                                         Analyzer& analyzer) {
  return Comparer(page, analyzer).compare(edited);
}

Result<void> check_own_text(const Wiki& wiki, std::string_view text) {
  const std::vector<std::string_view> lines = lines_of(text);
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::optional<ByteRange> citation = citation_in(lines[i]);
    if (!citation) continue;
    const Result<Item> fact = wiki.items().get(id_in(citation->of(lines[i])));
    if (!fact || fact->row.kind != Kind::fact) continue;
    Analyzer& analyzer = wiki.store().analyzer;
    TRY(check_is_no_copy(analyzer.tokens(unescape_markdown(lines[i])), fact->id(),
                         analyzer.tokens(fact->text()))
            .transform_error([&](const Error& cause) { return at_line(i, cause); }));
  }
  return {};
}

}  // namespace keepstone
