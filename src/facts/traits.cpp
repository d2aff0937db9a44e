// What has one value for life, or for many years, of facts/changes.h.

#include <algorithm>
#include <array>

#include "facts/changes.h"

namespace keepstone {
namespace {

/// No place in a list lies in another of the same list. Of two other places, one may.
constexpr auto kPlaces = std::to_array<std::string_view>({
    "afghanistan albania algeria angola argentina armenia australia austria bangladesh belarus "
    "belgium bolivia bosnia brazil bulgaria cambodia cameroon canada chile china colombia croatia "
    "cuba cyprus czechia denmark ecuador egypt england estonia ethiopia fiji finland france "
    "germany ghana greece guatemala haiti hungary iceland india indonesia iran iraq ireland italy "
    "jamaica japan jordan kazakhstan kenya korea latvia lebanon libya lithuania luxembourg "
    "malaysia malta mexico moldova mongolia morocco nepal netherlands nigeria norway pakistan "
    "panama paraguay peru philippines poland portugal romania russia rwanda scotland senegal "
    "serbia singapore slovakia slovenia somalia spain sudan sweden switzerland syria tanzania "
    "thailand tunisia turkey uganda ukraine uruguay usa venezuela vietnam wales zambia zimbabwe",
    "accra amsterdam athens atlanta auckland bangkok barcelona beijing belfast berlin birmingham "
    "bogota boston bristol brussels bucharest budapest cairo cardiff chennai chicago copenhagen "
    "cork dallas delhi denver detroit dhaka dubai dublin edinburgh geneva glasgow hamburg hanoi "
    "helsinki houston istanbul jakarta johannesburg karachi krakow kyiv kyoto lagos leeds lima "
    "lisbon liverpool london lyon madrid manchester manila marseille melbourne miami milan "
    "montreal moscow mumbai munich nairobi naples osaka oslo ottawa paris perth philadelphia porto "
    "prague riga rome santiago seattle seoul shanghai sofia stockholm sydney tallinn tehran tokyo "
    "toronto vancouver vienna vilnius warsaw zagreb zurich",
});

/// Full-time work, by field. Within a field one title may cover another. What is often done on the
/// side or along with a profession (teacher, writer, manager) is left out.
constexpr auto kFields = std::to_array<std::string_view>({
    "doctor surgeon physician gp nurse midwife paramedic psychiatrist dentist pharmacist vet",
    "lawyer judge solicitor barrister attorney prosecutor",
    "accountant auditor banker economist actuary",
    "engineer architect programmer developer mechanic electrician plumber carpenter builder welder",
    "florist shopkeeper cashier butcher",
    "chef waiter waitress barista bartender",
    "hairdresser barber beautician",
    "librarian archivist",
    "policeman policewoman detective",
});

/// None is a kind of another, as a labrador is of retriever.
constexpr std::string_view kBreeds =
    "beagle boxer bulldog chihuahua collie corgi dachshund dalmatian doberman greyhound husky "
    "labrador pomeranian poodle pug rottweiler schnauzer spaniel terrier whippet "
    "bengal burmese persian ragdoll siamese sphynx";

bool is_month(const FactTerm& term) { return term.kind == TermKind::month; }

/// Whether each has just one such term, and the two differ.
bool differ_in(Terms old, Terms now, const auto& is_such) {
  return std::ranges::count_if(old, is_such) == 1 && std::ranges::count_if(now, is_such) == 1 &&
         std::ranges::find_if(old, is_such)->text != std::ranges::find_if(now, is_such)->text;
}

bool are_other_places(Terms old, Terms now) {
  return old.size() == 1 && now.size() == 1 && old[0].text != now[0].text &&
         std::ranges::any_of(kPlaces, [&](std::string_view places) {
           return old[0].is(places) && now[0].is(places);
         });
}

bool changes_origin(const FactClause& earlier, const FactClause& later) {
  const Phrase old = earlier.conditions();
  const Phrase now = later.conditions();
  if (earlier.tells_of_birth() && later.tells_of_birth()) {
    // "Born again in 2004", "born at 1930".
    if (earlier.states_change || later.states_change || !earlier.after("at").empty() ||
        !later.after("at").empty())
      return false;
    const auto is_date = [](Terms terms) {
      return std::ranges::all_of(terms, &FactTerm::is_value);
    };
    if (is_date(old) && is_date(now))
      return differ_in(old, now, is_year) || differ_in(old, now, is_month);
    return are_other_places(old, now);
  }
  const auto grew_up = [](const FactClause& clause) {
    return clause.verb == "grow" && clause.is_past && clause.object.empty() &&
           clause.adjuncts.size() == 2 && clause.adjuncts[0].preposition == "up" &&
           clause.adjuncts[1].preposition == "in";
  };
  return grew_up(earlier) && grew_up(later) && are_other_places(old, now);
}

bool changes_kind(const FactClause& earlier, const FactClause& later) {
  if (earlier.verb != "be" || later.verb != "be" || earlier.is_past || later.is_past ||
      !earlier.adjuncts.empty() || !later.adjuncts.empty())
    return false;
  if (mentions(later.subject, "blood") && ends_in(later.subject, "type group")) {
    const auto is_group = [](const FactTerm& term) { return term.is("a b ab o"); };
    const auto is_sign = [](const FactTerm& term) { return term.is("positive negative"); };
    return differ_in(earlier.object, later.object, is_group) ||
           differ_in(earlier.object, later.object, is_sign);
  }
  if (earlier.object.size() != 1 || later.object.size() != 1) return false;
  const FactTerm& old = earlier.object[0];
  const FactTerm& now = later.object[0];
  if (old.text == now.text) return false;
  if (old.is("lefthanded righthanded")) return now.is("lefthanded righthanded");
  if (old.is(kBreeds)) return now.is(kBreeds) && later.subject.back().kind == TermKind::name;
  // People list their own callings, but give one for somebody else.
  if (later.subject.back().kind == TermKind::self) return false;
  const auto field_of = [](const FactTerm& job) {
    return std::ranges::find_if(kFields, [&](std::string_view jobs) { return job.is(jobs); });
  };
  return field_of(old) != kFields.end() && field_of(now) != kFields.end() &&
         field_of(old) != field_of(now);
}

bool has_no_siblings(const FactClause& clause) {
  if (clause.is_past || !clause.adjuncts.empty()) return false;
  if (clause.is_negated)
    return clause.verb == "have" && clause.object.size() == 1 && clause.object[0].is("sibling");
  return clause.verb == "be" && clause.object.size() == 2 && clause.object[0].is("only") &&
         clause.object[1].is("child");
}

bool has_siblings(const FactClause& clause) {
  return clause.verb == "have" && !clause.is_negated && !clause.is_past &&
         clause.adjuncts.empty() && ends_in(clause.object, "brother sister sibling") &&
         std::ranges::all_of(clause.object, [](const FactTerm& term) {
           return (term.kind == TermKind::number && term.text != "0") ||
                  term.is("older elder younger twin brother sister sibling");
         });
}

}  // namespace

bool changes_trait(const FactClause& earlier, const FactClause& later) {
  if (later.adds || later.subject.empty() || !is_same_subject(earlier.subject, later.subject) ||
      is_one_of_many(later.subject) || is_one_of_many(earlier.subject))
    return false;
  if ((has_no_siblings(earlier) && has_siblings(later)) ||
      (has_siblings(earlier) && has_no_siblings(later)))
    return true;
  // Of "my twins" or "the foal" there may be others.
  const bool is_one = later.subject.back().is_name() ||
                      ends_in(later.subject,
                              "mother mum mom father dad wife husband partner girlfriend boyfriend "
                              "type group");
  return is_one && !earlier.is_negated && !later.is_negated &&
         (changes_origin(earlier, later) || changes_kind(earlier, later));
}

}  // namespace keepstone
