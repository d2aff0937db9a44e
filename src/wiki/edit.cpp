#include "wiki/edit.h"

#include <algorithm>

#include "facts/revision.h"
#include "harvest/limits.h"
#include "wiki/difference.h"
#include "wiki/markup.h"
#include "wiki/notes.h"
#include "wiki/upkeep.h"

namespace keepstone {
namespace {

class Editor {
 public:
  Editor(Mind& mind, const PageEdit& edit, Task& task) : mind_(mind), edit_(edit), task_(task) {}

  Result<PageEdited> run() && {
    // Comparing and recording are one transaction, so that no rewriting comes between them.
    TRY(mind_.write(task_, [&](Recorder& recorder) { return record(recorder); }));
    for (const auto& [fact, text] : corrections_) {
      const DoorCounts door = TRY(correct_fact(mind_, fact.text(), text, task_)).door;
      result_.door.masked += door.masked;
      result_.door.flagged += door.flagged;
      ++result_.corrected;
    }
    // A corrected fact may belong on other pages.
    if (!corrections_.empty()) TRY(rewrite_pages(mind_, {edit_.owner_name}, task_));
    return std::move(result_);
  }

 private:
  Result<void> record(Recorder& recorder) {
    const Wiki wiki = TRY(Wiki::open(store_, Scope::everything(), edit_.owner_name, task_));
    const WikiPage* page = wiki.find(edit_.name);
    result_.name = page == nullptr ? safe_page_name(edit_.name) : page->name;
    if (page != nullptr && page->own && page->own->body.privacy == Privacy::restricted &&
        !edit_.with_restricted) {
      return fail(Errc::forbidden,
                  "Your text on that page is restricted. Add --restricted to edit it.");
    }
    if (edit_.version &&
        *edit_.version != (page == nullptr ? 0 : std::ssize(TRY(wiki.versions_of(*page))))) {
      return fail(
          Errc::busy,
          "The page has changed since that version, so nothing was changed. Edit it again.");
    }
    const std::string text = join(lines_of(well_formed(edit_.text)), "\n");
    if (page == nullptr || page->layout == 0) {
      TRY(check_own_text(wiki, text));
      return record_notes(page, text.substr(0, text.find_last_not_of(" \t\n") + 1), recorder);
    }
    PageDifference difference =
        TRY(compare_with_page(TRY(render_page(wiki, *page)), text, store_.analyzer));
    TRY(record_strikes(wiki, *page, difference, recorder));
    corrections_ = std::move(difference.corrections);
    return record_notes(page, std::move(difference.notes), recorder);
  }

  Result<void> record_strikes(const Wiki& wiki, const WikiPage& page,
                              const PageDifference& difference, Recorder& recorder) {
    if (difference.removed.empty() && difference.restored.empty()) return {};
    PageLayout layout = TRY(read_layout(store_, page.layout)).value_or(PageLayout{});
    for (const PageSentence& sentence : difference.restored) {
      std::erase(layout.struck, sentence.entry);
      if (const std::optional<Item> fact = TRY(wiki.facts().find(sentence.entry))) {
        for (const Item& repeat : TRY(wiki.facts().with_repeats(*fact)))
          std::erase(layout.struck, repeat.id());
      }
    }
    for (const PageSentence& sentence : difference.removed) {
      layout.struck.push_back(sentence.entry);
      if (sentence.id != sentence.entry) layout.struck.push_back(sentence.id);
    }
    result_.struck = std::ssize(difference.removed);
    result_.restored = std::ssize(difference.restored);
    TRY(recorder.record(draft_of(layout, {})));
    return {};
  }

  Result<void> record_notes(const WikiPage* page, std::string text, Recorder& recorder) {
    const Item* old = page != nullptr && page->own ? &*page->own : nullptr;
    if (text == (old == nullptr ? "" : old->text())) return {};
    Body body = old == nullptr ? Body{} : old->body;
    for (const std::string_view name : {field::kFlag, field::kImport, field::kSource})
      body.content.erase(std::string(name));
    if (old == nullptr) body.set(field::kTitle, result_.name);
    body.content.erase(std::string(field::kText));
    body.set(field::kText, std::move(text));
    body.occurred_at = mind_.effects().now() / kSecond * kSecond;
    body.interpretation = Interpretation::user_confirmed;
    result_.door = prepare_own_page(body, edit_.keep_secrets);
    result_.has_new_notes = true;

    Ledger ledger(store_);
    ledger.use(&recorder);
    const Origin origin =
        old == nullptr ? own_page_origin(store_, result_.name) : old->envelope.origin;
    // After a sync, the version that was shown need not be the last to have arrived.
    const Earlier earlier =
        old == nullptr ? TRY(ledger.with_origin(origin))
                       : Earlier{.kept = Event{old->row.position, old->envelope, old->body}};
    TRY(record_own_page(ledger, origin, earlier, std::move(body)));
    return {};
  }

  Mind& mind_;
  const PageEdit& edit_;
  Task& task_;
  Store& store_ = mind_.store();
  std::vector<PageDifference::Correction> corrections_;
  PageEdited result_;
};

}  // namespace

Result<PageEdited> edit_page(Mind& mind, const PageEdit& edit, Task& task) {
  if (trim(well_formed(edit.text)).empty()) {
    return fail(Errc::invalid_input,
                "The text is empty, so nothing was changed. To erase a page of your own, use "
                "`keepstone forget`.");
  }
  if (edit.text.size() > kLargestText)
    return fail(Errc::too_large, "A page may be up to {}. Split it.", format_size(kLargestText));
  return Editor(mind, edit, task).run();
}

}  // namespace keepstone
