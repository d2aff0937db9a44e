// Attributes, of facts/changes.h.

#include <algorithm>
#include <array>

#include "facts/changes.h"
#include "gate/vocabulary.h"
#include "gate/words.h"

namespace keepstone {
namespace {

constexpr std::string_view kOccupations =
    "nurse teacher doctor engineer developer programmer designer analyst accountant lawyer chef "
    "manager director consultant scientist researcher professor lecturer architect pharmacist "
    "dentist electrician plumber mechanic driver pilot journalist editor librarian barista waiter "
    "judge florist baker butcher carpenter farmer hairdresser surgeon midwife firefighter "
    "waitress cashier intern assistant officer therapist paramedic translator student cto ceo";
constexpr std::string_view kNationalities =
    "british english irish scottish welsh french german spanish dutch swedish danish finnish "
    "polish greek czech turkish korean thai swiss kenyan pakistani israeli jewish muslim catholic "
    "hindu buddhist";
/// A town may lie in one of these, so naming one does not contradict a town.
constexpr std::string_view kRegions =
    "europe asia africa america us usa states uk britain kingdom england scotland wales ireland "
    "france germany italy spain portugal netherlands holland belgium switzerland austria sweden "
    "norway denmark finland iceland poland czechia hungary romania bulgaria croatia serbia greece "
    "turkey ukraine russia estonia latvia lithuania china japan korea taiwan india pakistan "
    "bangladesh thailand vietnam indonesia malaysia philippines australia zealand canada mexico "
    "brazil argentina chile peru colombia egypt morocco nigeria ghana kenya ethiopia israel iran "
    "uae california texas florida oregon colorado illinois ohio michigan massachusetts georgia "
    "virginia carolina arizona nevada pennsylvania minnesota utah ontario quebec bavaria yorkshire "
    "area county coast valley north south east west downtown";
/// Attributes whose value may be any word, not only a name.
constexpr std::string_view kSettings =
    "password passcode passphrase username login handle nickname name surname branch editor shell "
    "theme timezone zone status priority colour color title role major hostname region license "
    "licence database framework level format manager owner postcode plate";
constexpr std::string_view kOnlyOnes = "favourite favorite preferred default main primary";
constexpr std::string_view kSchools = "school primary elementary academy college university";
/// One may work at these, or move to them, and keep one's employer and one's home.
constexpr std::string_view kNotPlaces =
    "night weekend home office desk computer pace holiday marketing sales engineering support "
    "finance product team department room";
constexpr std::string_view kRemarks =
    "great good bad long short weak strong secure wrong broken important nice hard easy slow fast "
    "secret cheap busy popular";
constexpr std::string_view kDevices = "phone laptop computer bike camera";

/// A verb, the last word of its object if it has one, and the prepositions before the value.
struct Wording {
  std::string_view verbs;
  std::string_view objects;
  std::string_view prepositions;
  std::string_view attribute;
  bool is_event = false;
};

constexpr std::string_view kTakingJob = "get start take accept land begin find";
constexpr auto kWordings = std::to_array<Wording>({
    {"live reside", "", "in at", "home"},
    {"be", "based located headquartered", "in at", "home"},
    {"move relocate emigrate", "* back house home", "to into", "home", true},
    {"settle", "", "in", "home", true},
    {"work", "* fulltime", "at", "employer"},
    {"be", "employed", "at by", "employer"},
    {"be", kOccupations, "at for", "employer"},
    {kTakingJob, "job role position", "at with", "employer", true},
    {"start", "* work", "at", "employer", true},
    {"change switch", "job", "to", "employer", true},
    {"work", "* fulltime", "as", "job"},
    {kTakingJob, "job role position", "as", "job", true},
    {"be", "promoted", "to", "job", true},
    {"drive", "", "", "car"},
    {"report", "", "to", "manager"},
    {"bank", "", "with at", "bank"},
    {"be", "married engaged", "to", "partner"},
    {"date", "", "", "partner"},
    {"study", "", "at", "school"},
    {"transfer", "", "to", "school", true},
    {"go", "", "to", "school"},
    {"attend", "", "", "school"},
    {"be", "hosted deployed", "on at with in to", "host"},
    {"be", "written rewritten", "in", "language"},
    {"be", "stored kept parked saved held", "in at on under", "place"},
    {"be", "led managed owned maintained run", "by", "leader"},
    {"be", "assigned reassigned", "to", "assignee"},
    {"be", "", "called named", "name"},
    {"be", "renamed", "to as", "name", true},
});

/// Nouns that name one of those attributes.
constexpr auto kNouns = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"home address", "home"},
    {"employer workplace", "employer"},
    {"job occupation profession", "job"},
    {"car", "car"},
    {"manager boss supervisor", "manager"},
    {"bank", "bank"},
    {"partner wife husband girlfriend boyfriend fiance fiancee spouse", "partner"},
    {"name", "name"},
});

bool has_name(Terms terms) { return std::ranges::contains(terms, TermKind::name, &FactTerm::kind); }

bool is_nationality(const FactTerm& term) {
  const std::string& word = term.text;
  const bool is_given_name = is_among(
      word,
      "adrian julian damian fabian sebastian gillian lillian vivian marian florian christian");
  return term.is(kNationalities) ||
         (word.size() > 5 && !is_given_name &&
          (word.ends_with("ian") || word.ends_with("ese") || word.ends_with("can")));
}

/// Values of different shapes answer different questions: "a flat", "Leeds", "England".
enum class Shape : std::uint8_t { word, described, name, nationality, region, street, other };

Shape shape_of(Terms value) {
  const bool is_clock = mentions(value, "am pm") || value[0].text.contains(':');
  if (value[0].kind == TermKind::number && has_name(value) && !is_clock) return Shape::street;
  if (value.size() == 1 && value[0].kind == TermKind::code) return Shape::name;
  if ((value[0].is_value() && value[0].article != FactTerm::Article::a) ||
      ends_in(value, kNotPlaces))
    return Shape::other;
  if (value.size() == 1 && is_nationality(value[0])) return Shape::nationality;
  if (value.size() <= 2 && ends_in(value, kRegions)) return Shape::region;
  const bool is_named =
      value.back().is_name() || (value[0].is_name() && value.back().is_value()) ||
      (value[0].is_name() && value[0].article != FactTerm::Article::none && value.size() > 2);
  if (is_named && !value[0].owns) return Shape::name;
  if (value[0].is("iphone ipad")) return Shape::name;
  return value[0].article == FactTerm::Article::none && !value[0].owns ? Shape::word
                                                                       : Shape::described;
}

void add_described(const FactClause& clause, std::vector<Attribute>& found) {
  const Phrase& subject = clause.subject;
  if (clause.object.empty()) {
    const bool is_thing = (subject[0].article == FactTerm::Article::the || subject[0].owns) &&
                          !is_person_word(subject.back().text) && !is_one_of_many(subject) &&
                          own_name(subject).empty();
    const Terms place = clause.after("in at under to");
    if (is_thing && !place.empty())
      found.push_back({subject, "home", joined(place, {}), clause.conditions("in at under to")});
    return;
  }
  if (ends_in(clause.object, kOccupations) && clause.object[0].article == FactTerm::Article::a)
    found.push_back({subject, "calling", clause.object, clause.conditions("at for")});
  for (const auto& [nouns, attribute] : kNouns) {
    if (subject.size() < 2 || !subject[subject.size() - 2].owns ||
        !is_among(subject.back().text, nouns))
      continue;
    found.push_back({without(subject, nouns), attribute, clause.object, clause.conditions()});
    return;
  }
  const bool is_role = std::ranges::any_of(subject, [](const FactTerm& term) {
    return term.owns || term.article == FactTerm::Article::the;
  });
  if (mentions(subject, kOnlyOnes) || ends_in(subject, kSettings)) {
    found.push_back({subject, "setting", clause.object, clause.conditions()});
  } else if ((is_role || clause.states_change) && own_name(subject).empty() &&
             !is_one_of_many(subject)) {
    found.push_back({subject, "identity", clause.object, clause.conditions()});
  }
}

bool is_new_value(const Attribute& old, const Attribute& now, bool states_change) {
  const Phrase before = without(old.value, "new");
  const Phrase after = without(now.value, "new");
  if (before.empty() || after.empty() || is_vague(after) || is_vague(before)) return false;
  if (now.name == "job" || now.name == "calling") {
    const bool is_sure = states_change || (old.name == "job" && now.name == "job");
    return is_sure && !covers(before, after) && (states_change || !covers(after, before));
  }
  if (covers(before, after) || covers(after, before)) return false;
  const Shape was = shape_of(before);
  const Shape is = shape_of(after);
  if (now.name == "setting") {
    const auto is_remark = [&](Terms value) {
      const std::string& last = value.back().text;
      const bool is_adjective =
          last.ends_with("ed") || last.ends_with("ive") || last.ends_with("ous") ||
          last.ends_with("ful") ||
          (last.ends_with("ing") &&
           !mentions(now.holder, "sport hobby activity exercise season level status"));
      return ends_in(value, kRemarks) ||
             (is_adjective && last.size() > 5 && value.back().kind == TermKind::word &&
              !ends_in(now.holder, "status"));
    };
    // The first word of a sentence has a capital, name or not.
    const bool is_alike = was == is || before[0].after == '.' || after[0].after == '.' ||
                          ends_in(now.holder, "password username postcode") ||
                          (states_change && is != Shape::described);
    return is_alike && !is_remark(before) && !is_remark(after);
  }
  if (was == Shape::other || is == Shape::other) return false;
  if (now.name == "school" && !states_change &&
      mentions(before, kSchools) != mentions(after, kSchools))
    return false;
  // "Ana", and "a Leo".
  if (is_among(now.name, "partner manager identity") &&
      (before[0].article == FactTerm::Article::a) != (after[0].article == FactTerm::Article::a) &&
      !states_change)
    return false;
  if (was == is && (is == Shape::name || is == Shape::street)) return true;
  if (now.name == "home") {
    if (is == Shape::region) return was == is || (states_change && was == Shape::name);
    // A town typed without its capital.
    if (was == is && is == Shape::word)
      return before.size() == 1 && after.size() == 1 && now.holder.size() == 1 &&
             !is_common_word(before[0].text) &&
             !mentions(joined(before, after), "town peace fear hope");
    return states_change && was == is && is == Shape::described;
  }
  if (is_among(now.name, "employer car"))
    return states_change ? is != Shape::word && was != Shape::word
                         : now.name == "employer" && was == is && is == Shape::described;
  const auto is_colour = [](Terms value) {
    return ends_in(value, "red blue green black white brown grey gray blonde pink yellow purple");
  };
  return states_change && ((is_colour(before) && is_colour(after)) ||
                           (ends_in(now.holder, kDevices) && is == Shape::name));
}

}  // namespace

std::vector<Attribute> attributes_of(const FactClause& clause) {
  std::vector<Attribute> found;
  if (clause.is_negated) return found;
  for (const Wording& wording : kWordings) {
    if (!is_among(clause.verb, wording.verbs)) continue;
    if (wording.is_event ? !clause.is_past || clause.is_ongoing : !clause.holds_now()) continue;
    const bool is_object = wording.prepositions.empty();
    const bool fits = clause.object.empty()
                          ? wording.objects.empty() || wording.objects.starts_with('*')
                          : is_object || ends_in(clause.object, wording.objects);
    const Terms value = is_object ? Terms(clause.object) : clause.after(wording.prepositions);
    if (!fits || value.empty()) continue;
    if (is_among(clause.verb, "go attend") && !mentions(value, kSchools)) continue;
    if (mentions(clause.object, "second side extra parttime temporary weekend summer volunteer"))
      continue;
    Phrase conditions = clause.conditions("with as from since");
    std::erase_if(conditions, [&](const FactTerm& term) {
      return covers(value, {&term, 1}) || (term.is_name() && wording.attribute != "name");
    });
    if (wording.attribute == "job") conditions = clause.conditions("as at to with since in");
    // "In Kreuzberg, Berlin".
    Phrase whole = joined(value, {});
    if (wording.attribute == "home" && has_name(clause.after(",")))
      whole = joined(value, clause.after(","));
    found.push_back({clause.subject, wording.attribute, std::move(whole), std::move(conditions)});
  }
  if (clause.verb == "be" && clause.holds_now() && !clause.subject.empty())
    add_described(clause, found);
  return found;
}

bool changes_attribute(const FactClause& earlier, const FactClause& later) {
  if (later.adds || later.is_long_ago || earlier.is_long_ago) return false;
  const bool states_change = later.states_change || later.is_past;
  // "Ravi leads the team", then "Mei now leads the team".
  if (later.states_change && earlier.verb == later.verb &&
      is_among(later.verb, "lead manage own run maintain") && !earlier.is_past &&
      !earlier.is_negated && !later.is_negated && !later.object.empty() &&
      later.object[0].article == FactTerm::Article::the && !own_name(earlier.subject).empty() &&
      !own_name(later.subject).empty() && !covers(later.subject, earlier.subject))
    return have_same_words(earlier.predicate(), later.predicate());
  for (const Attribute& now : attributes_of(later)) {
    for (const Attribute& old : attributes_of(earlier)) {
      const bool is_same = old.name == now.name ||
                           (is_among(old.name, "job calling") && is_among(now.name, "job calling"));
      // "My dog is called Rex" leaves room for another dog.
      const bool has_room = now.name == "name" && is_one_of_many(now.holder) && !states_change;
      const bool is_as_wide = later.is_past
                                  ? !mentions(now.conditions, "holiday vacation trip summer winter")
                                  : have_same_words(old.conditions, now.conditions);
      if (is_same && !has_room && is_as_wide && is_same_subject(old.holder, now.holder) &&
          !is_product(now.name == "home" ? now.value : Phrase()) &&
          is_new_value(old, now, states_change))
        return true;
    }
  }
  return false;
}

}  // namespace keepstone
