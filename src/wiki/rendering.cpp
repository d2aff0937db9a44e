#include "wiki/rendering.h"

#include <algorithm>

#include "wiki/markup.h"
#include "wiki/navigation.h"
#include "wiki/summaries.h"

namespace keepstone {
namespace {

/// Indexed by `Topic`.
constexpr std::array<std::string_view, kTopicNames.size()> kTopicHeadings = {
    "Also",   "About",       "People",     "Work and study", "Health",  "Goals",
    "Habits", "Preferences", "Belongings", "Events",         "Feelings"};

/// A fact that the caller may see, in its place on the page.
struct Placed {
  PageEntry entry;
  /// The fact that the layout names, which `entry` counts the subjects of.
  Item planned;
  Item shown;
};

class Renderer {
 public:
  Renderer(const Wiki& wiki, const WikiPage& page, CitationStyle style, bool is_newest)
      : wiki_(wiki), page_(page), style_(style), is_newest_(is_newest) {}

  Result<RenderedPage> render(const PageVersion& version) && {
    if (const auto row = TRY(wiki_.items().at(version.own)))
      result_.own = TRY(wiki_.items().load(*row));
    if (version.layout != 0) {
      layout_ = TRY(read_layout(wiki_.store(), version.layout)).value_or(PageLayout{});
      add_frame("# " + escape_markdown(page_.title));
      for (const PageSection& section : layout_.sections)
        TRY(section.role == SectionRole::summary ? add_summary(section) : add_section(section));
      for (std::string& line : navigation_of(wiki_, page_)) add_frame(std::move(line));
    }
    if (result_.own && !trim(result_.own->text()).empty()) {
      if (version.layout != 0) blocks_.emplace_back(kNotesHeading);
      blocks_.emplace_back(result_.own->text());
    }
    result_.markdown = join(blocks_, "\n\n");
    return std::move(result_);
  }

 private:
  void add_frame(std::string line) {
    blocks_.push_back(line);
    result_.frame.push_back(std::move(line));
  }

  [[nodiscard]] std::string citation(const Id& id) const {
    return style_ == CitationStyle::id ? fmt(" [{}]", id.brief())
                                       : fmt(" ([[{}|source]])", id.brief());
  }

  [[nodiscard]] bool is_struck(const Id& id) const {
    return std::ranges::contains(layout_.struck, id);
  }

  Result<void> add_summary(const PageSection& section) {
    for (const PageEntry& entry : section.entries) {
      const auto summary = TRY(read_summary(wiki_.store(), wiki_.facts(), entry.id));
      if (!summary ||
          std::ranges::any_of(summary->facts, [&](const Id& id) { return is_struck(id); }))
        continue;
      PageSentence sentence{.id = entry.id,
                            .is_summary = true,
                            .entry = entry.id,
                            .text = summary->text,
                            .sources = summary->facts,
                            .label = std::string(kSummaryLabel),
                            .words = escape_markdown(one_line(summary->text))};
      for (const Id& fact : summary->facts) sentence.attribution += citation(fact);
      if (!is_struck(entry.id))
        blocks_.push_back(sentence.label + sentence.words + sentence.attribution);
      (is_struck(entry.id) ? result_.struck : result_.sentences).push_back(std::move(sentence));
    }
    return {};
  }

  /// An earlier version keeps the words that it had, and says that they are no longer true.
  [[nodiscard]] Result<std::optional<Item>> shown_for(const Item& fact) const {
    if (!is_newest_ && TRY(wiki_.facts().fate_of(fact)).fate == Fate::corrected) return fact;
    return wiki_.facts().spokesman_of(fact);
  }

  Result<std::vector<Placed>> visible_in(const PageSection& section) {
    std::vector<Placed> visible;
    for (const PageEntry& entry : section.entries) {
      std::optional<Item> planned = TRY(wiki_.facts().find(entry.id));
      std::optional<Item> shown = planned ? TRY(shown_for(*planned)) : std::nullopt;
      if (!planned || !shown || !cited_.insert(shown->id()).second) continue;
      if (TRY(wiki_.is_struck(layout_, *planned))) {
        result_.struck.push_back(
            {.id = shown->id(), .entry = entry.id, .text = std::string(shown->text())});
      } else {
        visible.push_back({entry, std::move(*planned), std::move(*shown)});
      }
    }
    return visible;
  }

  Result<void> add_section(const PageSection& section) {
    const std::vector<Placed> visible = TRY(visible_in(section));
    if (visible.empty()) return {};
    if (const std::string title = heading(section.role, visible); !title.empty())
      add_frame("## " + title);
    std::vector<std::string> lines;
    for (const Placed& placed : visible) {
      std::string lead = label(section.role, placed);
      PageSentence sentence = TRY(writer_.write(placed.shown));
      sentence.entry = placed.entry.id;
      if (!lead.empty()) sentence.label = fmt("**{}:** ", lead);
      lines.push_back(fmt("- {}{}{}{}", sentence.label, sentence.words, sentence.attribution,
                          citation(sentence.id)));
      result_.sentences.push_back(std::move(sentence));
    }
    blocks_.push_back(join(lines, "\n"));
    return {};
  }

  std::string subject_at(const Placed& placed, std::size_t place) {
    const std::vector<PageSubject> subjects = wiki_.subjects_in(placed.planned);
    return writer_.name(subjects[place < subjects.size() ? place : 0]);
  }

  std::string label(SectionRole role, const Placed& placed) {
    // A correction may have been of the very thing that the label names.
    if (placed.shown.text() != placed.planned.text()) return {};
    if (role == SectionRole::themes) return subject_at(placed, placed.entry.about);
    const std::vector<Edge> edges = annotation_of(placed.planned.body).edges;
    if (role != SectionRole::relations || placed.entry.about >= edges.size()) return {};
    const Edge& edge = edges[placed.entry.about];
    return fmt("{} {}", escape_markdown(capitalised(one_line(edge.relation))),
               writer_.name(wiki_.subject_in(placed.planned, edge.to)));
  }

  std::string heading(SectionRole role, const std::vector<Placed>& facts) {
    const Placed& first = facts.front();
    const Topic topic = annotation_of(first.planned.body).topic;
    const std::string_view topic_heading = kTopicHeadings[std::to_underlying(topic)];
    switch (role) {
      case SectionRole::plain:
      case SectionRole::summary: return {};
      case SectionRole::highlights: return "Highlights";
      case SectionRole::relations: return "Relations";
      case SectionRole::themes: return "Keeps coming up";
      case SectionRole::topic: return std::string(topic_heading);
      case SectionRole::subject: return subject_at(first, first.entry.about);
      case SectionRole::hearsay: return "As others tell it";
      case SectionRole::timeline: return "Over time";
      case SectionRole::felt: return "How it felt";
      case SectionRole::past: return "No longer true";
      case SectionRole::contested: return "Contested: these cannot all be true";
      case SectionRole::together:
        return fmt("{} and {}", subject_at(first, first.entry.about),
                   subject_at(first, first.entry.with));
      case SectionRole::shared: {
        std::vector<std::string> speakers;
        speakers.reserve(facts.size());
        for (const Placed& placed : facts) speakers.push_back(subject_at(placed, 0));
        std::ranges::sort(speakers);
        return fmt("{}: {}", subject_at(first, first.entry.about), join(speakers, " and "));
      }
      case SectionRole::change:
      case SectionRole::dispute: break;
    }
    std::vector<std::string> parts = {subject_at(first, 0)};
    if (topic != Topic::other && topic != Topic::identity)
      parts.push_back(fold_case(topic_heading));
    if (const std::optional<Time> time = first.shown.body.occurred_at)
      parts.push_back(calendar_page(PageSort::month, *time).title);
    return join(parts, ", ");
  }

  const Wiki& wiki_;
  const WikiPage& page_;
  CitationStyle style_;
  bool is_newest_;
  SentenceWriter writer_{wiki_, page_};
  PageLayout layout_;
  std::set<Id> cited_;
  std::vector<std::string> blocks_;
  RenderedPage result_;
};

}  // namespace

Result<RenderedPage> render_page(const Wiki& wiki, const WikiPage& page,
                                 const std::optional<PageVersion>& version, CitationStyle style) {
  const PageVersion newest{page.layout, page.own ? page.own->row.position : 0};
  const PageVersion wanted = version.value_or(newest);
  return Renderer(wiki, page, style, wanted.layout == newest.layout).render(wanted);
}

}  // namespace keepstone
