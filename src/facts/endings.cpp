// Events that end a state, of facts/changes.h.

#include <algorithm>
#include <array>

#include "facts/changes.h"
#include "gate/vocabulary.h"
#include "gate/words.h"

namespace keepstone {
namespace {

constexpr std::string_view kHaving = "have own drive ride use be keep rent";
constexpr std::string_view kUsing =
    "have own drive ride use be run take drink eat bank work write depend store host deploy "
    "subscribe prefer study live play commute go wear";
constexpr std::string_view kBelonging = "work be study attend play teach volunteer go";
constexpr std::string_view kCouples =
    "girlfriend boyfriend partner fiance fiancee wife husband engaged married relationship "
    "together";

/// An event's verb, a word that must go with it, the prepositions before the thing that is given
/// up (none, if that is the object), and the verbs of the facts about that thing that end.
struct Ending {
  std::string_view verbs;
  std::string_view companions;
  std::string_view prepositions;
  std::string_view ended;
  /// "I dropped Redis" ends something, and "I dropped my phone" does not.
  bool needs_name = false;
};

constexpr auto kEndings = std::to_array<Ending>({
    {"sell donate scrap trade", "", "", kHaving},
    {"trade", "", "in", kHaving},
    {"give", "away", "", kHaving},
    {"get", "rid", "of", kHaving},
    {"give", "", "up", kUsing},
    {"quit ditch abandon uninstall", "", "", kUsing},
    {"drop remove delete replace swap", "", "", "have drive ride use be run take depend", true},
    {"stop", "", "", "take"},
    {"cut", "", "out", "eat drink"},
    {"cancel", "", "", "have use be subscribe pay go"},
    {"close delete", "account", "", "have use bank"},
    {"unsubscribe", "", "from", "have use subscribe"},
    {"leave", "", "", "work be study attend play teach volunteer", true},
    {"leave", "team band club choir orchestra company firm", "",
     "work be play sing dance row train"},
    {"resign retire", "", "from", kBelonging},
    {"be", "fired sacked laid dismissed", "from by", kBelonging},
    {"graduate", "", "from", "study attend be go"},
    {"drop", "", "of", "study attend be go"},
    {"finish complete", "", "", "study read write take work build do learn watch"},
    {"move", "", "of from", "live"},
    {"recover", "", "from", "have"},
    {"pay", "", "off", "have owe"},
    {"come go be", "", "off", "take be"},
    {kSwitching, "", "from off", kUsing},
});

/// "Netflix", of "my Netflix subscription".
Phrase thing_in(Terms terms, const FactClause& event) {
  Phrase thing = without(terms, "away membership subscription account");
  std::erase_if(thing, [&](const FactTerm& term) {
    return term.owns && (covers(event.subject, {&term, 1}) || event.subject.empty());
  });
  if (!thing.empty() && thing[0].is("his her their")) thing.erase(thing.begin());
  return thing;
}

bool is_student(const FactClause& clause) {
  return is_among(clause.verb, "study attend") || mentions(clause.object, "student undergraduate");
}

bool has_attribute(const FactClause& clause, Terms holder, std::string_view names) {
  return std::ranges::any_of(attributes_of(clause), [&](const Attribute& attribute) {
    return is_among(attribute.name, names) && is_same_subject(attribute.holder, holder);
  });
}

/// Whether the fact is that the event's subject has, uses or belongs to this thing.
bool is_about(const FactClause& fact, const FactClause& event, Terms thing) {
  if (thing.empty() || thing[0].article == FactTerm::Article::a || thing[0].is_value() ||
      mentions(thing, "it this that them one some"))
    return false;
  // "I am reading Emma", then "I finished reading Emma".
  const bool repeats_verb = thing[0].stem == stem_of(fact.verb);
  const auto is_thing = [&](Terms terms) {
    return !terms.empty() && covers(joined(terms, thing.first(repeats_verb ? 1 : 0)), thing) &&
           (thing.back().is_name() || covers(thing, terms.last(1)) ||
            ends_in(terms, "membership subscription account") || terms.back().is_value());
  };
  if (is_same_subject(fact.subject, event.subject)) {
    // "I am proud of Siemens" outlasts leaving it.
    const bool is_remark = fact.verb == "be" && !fact.object.empty() &&
                           fact.object[0].article == FactTerm::Article::none &&
                           !ends_in(fact.object, "employed enrolled hosted written subscribed");
    if (is_remark || (fact.verb == "be" && ends_in(fact.object, "fan"))) return false;
    return is_thing(fact.object) || std::ranges::any_of(fact.adjuncts, [&](const Adjunct& adjunct) {
             return is_among(adjunct.preposition, "at to on with of in for by called named") &&
                    is_thing(adjunct.terms) &&
                    (fact.object.empty() || fact.object[0].is_value() || thing.back().is_name() ||
                     ends_in(fact.object, "member cup glass"));
           });
  }
  // "My car is a Ford", or "The project uses MySQL" from someone who says "we".
  const bool is_theirs = fact.subject.size() > 1 && fact.subject[0].owns &&
                         is_same_subject(Terms(fact.subject).first(1), event.subject);
  const bool is_shared = event.subject.size() == 1 && event.subject[0].is_plural &&
                         ends_in(fact.subject, "project team app codebase repo company");
  if (is_shared && thing.back().is_name()) return is_thing(fact.predicate());
  if (!is_theirs || fact.verb != "be" || is_person_word(fact.subject[1].text) ||
      mentions(fact.subject, "favourite favorite dream first hometown"))
    return false;
  return (thing.back().is_name() && is_thing(fact.object)) ||
         (have_same_words(Terms(fact.subject).subspan(1), thing) &&
          is_among(event.verb, "sell cancel give scrap"));
}

bool gives_up(const FactClause& fact, const FactClause& event) {
  if (covers(fact.predicate(), event.after("to")) && !event.after("to").empty()) return false;
  return std::ranges::any_of(kEndings, [&](const Ending& ending) {
    if (!is_among(event.verb, ending.verbs) || !is_among(fact.verb, ending.ended)) return false;
    if (!ending.companions.empty() && !mentions(event.object, ending.companions)) return false;
    if (is_among(event.verb, "graduate") && !is_student(fact) && fact.verb != "go") return false;
    if (is_among(event.verb, "finish complete") && !fact.is_ongoing) return false;
    // "I left Siemens at six", "I gave up coffee on weekdays".
    const Phrase limits =
        event.conditions(fmt("up off of from to with for by and , after {}", ending.prepositions));
    if (!covers(fact.predicate(), limits) && !is_among(event.verb, "graduate sell")) return false;
    const bool is_named = !event.object.empty() &&
                          (event.object.back().is_name() || ends_in(event.object, "iphone ipad"));
    if (ending.needs_name && !is_named) return false;
    // "I replaced my Kindle with a newer one" leaves a Kindle.
    const Terms successor = event.after("with for");
    if (ending.needs_name &&
        (ends_in(successor, "one model version") || covers(successor, Terms(event.object).last(1))))
      return false;
    if (ending.needs_name && fact.verb == "have" && event.after("with for").empty()) return false;
    if (is_among(event.verb, kSwitching) && fact.verb == "work" && !event.after("for").empty())
      return false;
    if (!ending.prepositions.empty() && is_among(event.verb, kSwitching) && !event.object.empty() &&
        event.object[0].kind != TermKind::self && !event.object[0].is("away over"))
      return false;
    const Terms named =
        ending.prepositions.empty() ? Terms(event.object) : event.after(ending.prepositions);
    return is_about(fact, event, thing_in(named, event));
  });
}

bool ends_work_or_study(const FactClause& fact, const FactClause& event) {
  const Phrase what = thing_in(event.object, event);
  const bool names_no_other = covers(fact.predicate(), event.after("at from by as"));
  if (event.verb == "leave" && event.adjuncts.empty() && !what.empty() &&
      event.object[0].article == FactTerm::Article::the && !ends_in(what, "office") &&
      have_same_words(fact.after("at"), what))
    return has_attribute(fact, event.subject, "employer");
  const bool leaves_job =
      (is_among(event.verb, "quit leave lose") && what.size() == 1 && what[0].is("job")) ||
      (is_among(event.verb, "retire resign") && what.empty()) ||
      (event.verb == "be" && what.size() == 1 &&
       what[0].is("fired sacked laid retired unemployed redundant"));
  if (leaves_job && names_no_other && !event.is_long_ago)
    return has_attribute(fact, event.subject, "employer job");
  if (event.verb == "sell" && what.size() == 1 && what[0].is("car") && event.object[0].owns)
    return has_attribute(fact, event.subject, "car");
  if (!is_same_subject(fact.subject, event.subject)) return false;
  if (fact.verb == "be" && ends_in(fact.object, "unemployed"))
    return has_attribute(event, event.subject, "employer job");
  if (fact.verb == "look" && fact.is_ongoing && ends_in(fact.after("for"), "job"))
    return event.is_past && !event.is_long_ago && fact.predicate().size() == 1 &&
           is_among(event.verb, "find land accept") &&
           has_attribute(event, event.subject, "employer job");
  if (fact.verb == "be" && ends_in(fact.object, "pregnant"))
    return event.is_past && is_among(event.verb, "give have") &&
           ends_in(event.object, "birth baby");
  const bool graduates =
      event.verb == "graduate" ||
      (is_among(event.verb, "finish complete") && ends_in(what, "degree phd studies doctorate") &&
       covers(fact.predicate(), without(what, "degree studies")));
  return graduates && event.adjuncts.empty() && !event.is_long_ago && is_student(fact);
}

bool ends_couple(const FactClause& fact, const FactClause& event) {
  const bool is_parting =
      (is_among(event.verb, "break split") && !event.adjuncts.empty() &&
       event.adjuncts[0].preposition == "up" && event.adjuncts[0].terms.empty()) ||
      (is_among(event.verb, "call break") && ends_in(event.after("off"), "engagement")) ||
      is_among(event.verb, "divorce separate") ||
      (event.verb == "be" && ends_in(event.object, "divorced separated"));
  const Phrase said = joined(fact.subject, fact.predicate());
  const bool is_couple =
      fact.verb == "date" ||
      (fact.verb == "be" &&
       (ends_in(fact.object, kCouples) || ends_in(fact.after("in"), kCouples) ||
        has_attribute(fact,
                      Terms(fact.subject).first(std::min<std::size_t>(1, fact.subject.size())),
                      "partner")));
  if (!is_parting || !is_couple || event.is_long_ago) return false;
  Phrase pair = joined(event.subject,
                       event.verb == "divorce" ? Terms(event.object) : event.after("with from to"));
  pair = without(pair, "and");
  if (covers(said, pair)) return !pair.empty();
  // "I am married" names no partner, so any will do.
  return fact.verb == "be" && fact.adjuncts.empty() && ends_in(fact.object, "married engaged") &&
         covers(pair, fact.subject) && std::ranges::all_of(pair, [](const FactTerm& term) {
           return term.is_name() || term.is(kCouples);
         });
}

bool ends_existence(const FactClause& fact, const FactClause& event) {
  const bool dies = event.verb == "die" || (event.verb == "pass" && mentions(event.object, "away"));
  const bool is_called_off =
      (event.verb == "be" &&
       ends_in(
           event.object,
           "cancelled canceled decommissioned deleted removed scrapped sold stolen called shut")) ||
      (event.verb == "shut" && event.object.empty()) ||
      (event.verb == "close" && event.object.empty() && !event.adjuncts.empty() &&
       event.adjuncts[0].preposition == "down");
  if ((!dies && !is_called_off) || event.subject.empty() ||
      (dies && event.subject.size() == 1 && event.subject[0].kind == TermKind::self))
    return false;
  if (is_called_off && !event.conditions("because by due off down").empty()) return false;
  if (is_same_subject(fact.subject, event.subject)) {
    // A birthplace or a name outlasts its owner.
    if (dies && !is_person_word(event.subject.back().text) && !event.subject.back().is_name())
      return false;
    return fact.verb != "be" ||
           (is_called_off ? fact.object.empty() || ends_in(fact.object, "scheduled planned hosted")
                          : !fact.object.empty() &&
                                (fact.object[0].is_value() || fact.object[0].is("alive ill sick")));
  }
  if (!dies || !is_among(fact.verb, "have own")) return false;
  const Phrase said = joined(fact.subject, fact.predicate());
  return covers(said, event.subject) && !fact.object.empty() && !fact.object[0].is_value() &&
         (event.subject.back().is_name()
              ? covers(fact.after("called named"), Terms(event.subject).last(1))
              : covers(fact.object, Terms(event.subject).last(1)));
}

}  // namespace

bool states_end(const FactClause& earlier, const FactClause& later) {
  if (earlier.is_negated || later.is_negated || later.verb.empty()) return false;
  if (const Terms old = later.after("instead");
      !old.empty() && later.holds_now() && !earlier.is_past)
    return earlier.verb == later.verb && covers(earlier.predicate(), later.conditions("instead")) &&
           is_about(earlier, later, old);
  const bool is_event = (later.is_past && !later.is_ongoing) || later.verb == "be";
  if (earlier.is_past) return false;
  if (earlier.verb == "be" && earlier.object.size() == 1 && earlier.object[0].is("single"))
    return has_attribute(later, earlier.subject, "partner");
  if (ends_work_or_study(earlier, later) && (is_event || ends_in(earlier.object, "unemployed")))
    return true;
  return is_event && (gives_up(earlier, later) || ends_couple(earlier, later) ||
                      ends_existence(earlier, later));
}

}  // namespace keepstone
