// `results_of` of facts/changes.h.

#include <algorithm>

#include "facts/changes.h"
#include "facts/verbs.h"
#include "gate/vocabulary.h"
#include "gate/words.h"

namespace keepstone {
namespace {

constexpr std::string_view kShifting =
    "move change postpone reschedule delay push extend increase decrease raise lower reduce cut "
    "drop rise fall grow go bump update set";

}  // namespace

std::vector<FactClause> results_of(const FactClause& event) {
  std::vector<FactClause> results;
  const bool is_down_to = event.verb == "be" && event.object.empty() && !event.adjuncts.empty() &&
                          is_among(event.adjuncts[0].preposition, "up down");
  if ((!event.is_past && !is_down_to) || event.is_negated || event.is_ongoing) return results;
  const auto add = [&](Terms subject, std::string_view verb, Terms object) -> FactClause& {
    results.push_back({.subject = joined(subject, {}),
                       .verb = std::string(verb),
                       .object = joined(object, {}),
                       .is_past = true,
                       .is_long_ago = event.is_long_ago,
                       .states_change = true,
                       .adds = event.adds});
    return results.back();
  };
  if (is_among(event.verb, "buy get adopt") && !event.object.empty() &&
      event.object[0].article == FactTerm::Article::a)
    add(event.subject, "have", without(event.object, "new"));
  if (event.verb == "marry" && !event.object.empty())
    add(event.subject, "be", Phrase{{"married", "married"}}).adjuncts = {{"to", event.object}};
  if (event.verb == "join" && !event.object.empty() && !event.after("as").empty() &&
      event.object.back().is_name() && !ends_in(event.after("as"), "volunteer member"))
    add(event.subject, "work", {}).adjuncts = {{"at", event.object},
                                               {"as", joined(event.after("as"), {})}};

  if (event.verb == "be" && ends_in(event.object, "married engaged") && event.subject.size() == 3 &&
      event.subject[1].is("and")) {
    const Terms pair(event.subject);
    add(pair.first(1), "be", event.object).adjuncts = {{"to", {pair[2]}}};
    add(pair.last(1), "be", event.object).adjuncts = {{"to", {pair[0]}}};
  }
  if (event.verb == "give" && event.adjuncts.size() == 1 && ends_in(event.after("up"), "alcohol"))
    add(event.subject, "drink", {}).is_negated = true;
  if (event.verb == "take" && event.object.empty() && !event.adjuncts.empty() &&
      event.adjuncts[0].preposition == "over")
    add(event.after("as"), "be", event.subject);
  if (event.verb == "rewrite")
    add(event.object, "be", Phrase{{"written", "written"}}).adjuncts = event.adjuncts;

  if (event.verb == "give" && ends_in(event.after("up"), "cigarette tobacco"))
    add(event.subject, "smoke", {}).is_negated = true;
  if (event.verb == "cancel" && !event.object.empty())
    add(joined(event.object, event.conditions()), "be", Phrase{{"cancelled", "cancelled"}});

  const bool is_put_off =
      ends_in(event.object, "rescheduled postponed delayed extended") && event.after("to").empty();
  const auto to = std::ranges::find_if(event.adjuncts, [&](const Adjunct& adjunct) {
    return is_among(adjunct.preposition, is_put_off ? "for until" : "to");
  });
  if (to == event.adjuncts.end() || to->terms.empty()) return results;
  const Phrase object = without(event.object, "back forward over");
  const bool is_passive = event.verb == "be" && object.size() == 1;
  const std::string verb = is_passive ? lemma_of(object[0]) : event.verb;
  const std::vector<Adjunct> rest(to + 1, event.adjuncts.end());
  const bool is_direct = is_passive || object.empty();
  if (is_among(verb, kSwitching) && is_direct) add(event.subject, "use", to->terms).adjuncts = rest;
  if (is_among(verb, kSwitching) && !is_direct) add(object, "use", to->terms).adjuncts = rest;
  // "I switched banks to Ally."
  if (is_among(verb, "switch change") && object.size() == 1 && event.subject.size() == 1 &&
      object[0].article == FactTerm::Article::none && !is_direct) {
    Phrase theirs = {event.subject[0], object[0]};
    theirs[0].owns = true;
    if (theirs[1].text.ends_with('s')) theirs[1].text.pop_back();
    add(theirs, "be", to->terms);
  }
  const Terms changed = is_direct ? event.subject : object;
  const bool is_person = changed.empty() || changed.back().kind == TermKind::self ||
                         is_person_word(changed.back().text);
  const bool is_errand = verb == "go" && to == event.adjuncts.begin();
  if ((is_down_to || is_among(verb, kShifting) || is_among(verb, kSwitching)) && !is_person &&
      !is_errand) {
    const bool is_place = is_among(verb, "move migrate") && to->terms.back().is_name();
    FactClause& result = add(changed, "be", is_place ? Phrase() : to->terms);
    result.adjuncts = is_place ? std::vector(to, event.adjuncts.end()) : rest;
    if (is_place && is_product(to->terms))
      add(changed, "be", Phrase{{"hosted", "hosted"}}).adjuncts = {*to};
    if (is_place && verb == "migrate") add(changed, "be", to->terms);
  }
  return results;
}

}  // namespace keepstone
