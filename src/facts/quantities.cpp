// `changes_quantity` of facts/changes.h.

#include <algorithm>
#include <array>
#include <optional>

#include "facts/changes.h"
#include "gate/vocabulary.h"
#include "gate/words.h"

namespace keepstone {
namespace {

constexpr std::string_view kDurations =
    "ms millisecond second sec minute min hour day week month year";
constexpr std::string_view kMoney = "dollar euro pound usd eur gbp yen franc rupee";
constexpr std::string_view kDoses = "mg mcg ml iu unit milligram tablet pill";
constexpr std::string_view kUnits = "kg kilo kilogram lb lbs stone cm kb mb gb tb percent";
constexpr std::string_view kHedges = "about around roughly approximately only nearly exactly old";
/// A number after one of these is a value. After any other noun it tells one thing from another.
constexpr std::string_view kNumbered =
    "port version floor room gate grade level size extension iphone ios";
constexpr std::string_view kMeasuring =
    "be have weigh earn cost pay owe charge contain hold allow last employ manage own require "
    "listen expire keep wear";
constexpr std::string_view kScheduling =
    "be open close start begin end finish leave depart arrive expire wake get go run meet land "
    "renew";
constexpr std::string_view kScheduled = "due scheduled set planned held booked next bed work";

enum Measure : std::uint8_t { kAmount = 1, kDate = 2, kWeekday = 4, kClock = 8, kAddress = 16 };

struct Quantity {
  Phrase values;
  unsigned measures = 0;
  Phrase units;
  /// The "day" of "10 mg a day".
  Phrase rate;
  /// All the other words.
  Phrase frame;
  bool is_version = false;

  [[nodiscard]] bool is_time() const { return (measures & (kDate | kWeekday | kClock)) != 0; }
};

unsigned measures_of(const Adjunct& part) {
  unsigned measures = 0;
  const bool has_month = std::ranges::contains(part.terms, TermKind::month, &FactTerm::kind);
  for (const FactTerm& term : part.terms) {
    if (term.kind == TermKind::weekday) {
      measures |= kWeekday;
    } else if (term.kind == TermKind::code &&
               (term.text.contains('@') || term.text.contains('/'))) {
      measures |= kAddress;
    } else if (term.kind != TermKind::period && term.is_value()) {
      const bool stands_alone = part.terms.size() == 1 && term.text.size() <= 2;
      const bool is_clock = term.text.contains(':') || mentions(part.terms, "am pm") ||
                            (part.preposition == "at" && stands_alone);
      if (has_month || (part.preposition == "on" && stands_alone)) {
        measures |= kDate;
      } else {
        measures |= is_clock ? kClock : kAmount;
      }
    }
  }
  return measures;
}

void read_values(const Adjunct& part, Quantity& quantity) {
  const FactTerm* before = nullptr;
  for (const FactTerm& term : part.terms) {
    const bool follows_noun = before != nullptr && !before->is_value() && !before->owns &&
                              !before->is(kMoney) && !before->is(kHedges) &&
                              !before->is("every next this am pm");
    const bool is_version = follows_noun && (before->is_name() || before->is(kNumbered));
    const bool is_counted =
        &term != &part.terms.back() && ((&term + 1)->is("time day hour week") ||
                                        (&term + 1)->is(kMoney) || (&term + 1)->is(kDoses));
    if (term.is_value() && (!follows_noun || is_version || is_counted)) {
      quantity.values.push_back(term);
      quantity.is_version |= is_version && !is_counted;
    } else if (term.is("am pm") && !quantity.values.empty()) {
      quantity.values.push_back(term);
    } else if (term.is(kDurations) && term.article == FactTerm::Article::a) {
      quantity.rate.push_back(term);
    } else if (term.is(kDurations) || term.is(kMoney) || term.is(kDoses) || term.is(kUnits)) {
      quantity.units.push_back(term);
    } else {
      quantity.frame.push_back(term);
    }
    before = &term;
  }
}

/// The first value is the one that is stated. Any after it say when that holds.
Quantity quantity_of(const FactClause& clause) {
  Quantity quantity;
  std::vector<Adjunct> parts = clause.adjuncts;
  parts.insert(parts.begin(), {"", clause.object});
  for (const Adjunct& part : parts) {
    const unsigned measures = measures_of(part);
    const bool is_habit =
        std::ranges::any_of(part.terms, &FactTerm::is_plural) || mentions(part.terms, "every");
    const bool adds_time = quantity.is_time() && (measures & (kAmount | kAddress)) == 0 &&
                           (measures == kClock || (clause.verb == "be" && !is_habit));
    if (measures != 0 && (quantity.measures == 0 || adds_time || part.preposition == "to")) {
      // The day of "on early Friday" is in the frame, and no value.
      const bool recurs = !quantity.values.empty() && quantity.values[0].is_plural;
      if (measures == kClock && quantity.measures == kWeekday && (clause.verb != "be" || recurs)) {
        quantity.frame = joined(quantity.frame, std::exchange(quantity.values, {}));
        quantity.measures = 0;
      }
      quantity.measures |= measures;
      read_values(part, quantity);
      if (is_among(part.preposition, "before after until since from"))
        quantity.frame.push_back({part.preposition, part.preposition});
      continue;
    }
    for (const FactTerm& term : part.terms) {
      const bool is_rate = term.is("daily weekly monthly yearly") ||
                           (term.is(kDurations) && (term.article == FactTerm::Article::a ||
                                                    is_habit || part.preposition == "per"));
      (is_rate ? quantity.rate : quantity.frame).push_back(term);
    }
  }
  quantity.frame = without(without(quantity.frame, kHedges), "every each time");
  if (quantity.is_time()) quantity.frame = without(quantity.frame, kScheduled);
  return quantity;
}

/// Whether the verb takes one such value at a time.
bool is_single(const FactClause& clause, const Quantity& quantity) {
  const bool is_self = clause.subject.size() == 1 && clause.subject[0].kind == TermKind::self;
  if (quantity.is_time()) {
    if (is_self && (quantity.measures != kClock || clause.verb == "be" || clause.is_ongoing))
      return false;
    if (clause.verb == "be" && !quantity.frame.empty() && quantity.measures != kClock) return false;
    return is_among(clause.verb, kScheduling);
  }
  if (clause.is_ongoing && quantity.rate.empty() && clause.verb != "take" && !quantity.is_version)
    return false;
  if (quantity.is_version)
    return is_among(clause.verb, "be use run require target listen wear live");
  if (!quantity.rate.empty() || mentions(quantity.frame, "night") ||
      mentions(quantity.units, kDoses))
    return true;
  if (clause.verb == "have" && !clause.object.empty() &&
      clause.object[0].article == FactTerm::Article::a)
    return !quantity.units.empty() && !mentions(quantity.units, kDurations);
  if (clause.verb == "take") return !is_self && !quantity.units.empty();
  if (clause.verb == "live") return mentions(quantity.frame, "floor");
  return is_among(clause.verb, kMeasuring);
}

bool have_same_values(Terms a, Terms b) {
  const bool has_pm = mentions(a, "pm") || mentions(b, "pm");
  const auto spelling = [&](Terms values) {
    std::vector<std::string> texts;
    for (const FactTerm& value : without(values, "am pm")) {
      // 15:00 is 3 pm.
      const std::size_t colon = std::min(value.text.find(':'), value.text.size());
      const auto hour = parse_integer(std::string_view(value.text).substr(0, colon)).value_or(0);
      texts.push_back(has_pm && hour > 12 && hour < 24
                          ? fmt("{}{}", hour - 12, value.text.substr(colon))
                          : value.text);
    }
    std::ranges::sort(texts);
    return texts;
  };
  const auto [x, y] = std::pair(spelling(a), spelling(b));
  if (std::ranges::includes(x, y) || std::ranges::includes(y, x))
    return !((mentions(a, "am") && mentions(b, "pm")) || (mentions(a, "pm") && mentions(b, "am")));
  return false;
}

/// "My son is 4" and "my son is 9" are two sons, but a year more is a birthday.
bool may_be_another(const FactClause& clause, const Quantity& old, const Quantity& now) {
  if (clause.verb != "be" || !is_one_of_many(clause.subject) || old.measures != kAmount ||
      clause.states_change || !is_person_word(clause.subject.back().text))
    return false;
  const std::int64_t age = parse_integer(old.values[0].text).value_or(0);
  return age == INT64_MAX || parse_integer(now.values[0].text) != age + 1;
}

}  // namespace

bool changes_quantity(const FactClause& earlier, const FactClause& later) {
  if (earlier.is_negated || later.is_negated || later.adds || earlier.is_past || !later.holds_now())
    return false;
  const bool is_moved = later.is_past && later.verb == "be";
  const bool is_same = (earlier.verb == later.verb || is_moved ||
                        (earlier.verb == "have" && later.verb == "use" && later.is_past)) &&
                       is_same_subject(earlier.subject, later.subject);
  if (!is_same && !is_moved) return false;
  const Quantity old = quantity_of(earlier);
  const Quantity now = quantity_of(later);
  if (old.values.empty() || now.values.empty() || have_same_values(old.values, now.values))
    return false;
  // "34" is an age and "5'10" a height.
  if (old.units.empty() && old.measures == kAmount && old.values.size() != now.values.size() &&
      own_name(earlier.subject).size() == earlier.subject.size())
    return false;
  if (!is_single(is_moved ? earlier : later, old) || may_be_another(later, old, now)) return false;
  if (!old.rate.empty() && !now.rate.empty() && !have_same_words(old.rate, now.rate)) return false;
  const bool has_same_units =
      have_same_words(old.units, now.units) ||
      (mentions(old.units, kDurations) && mentions(now.units, kDurations)) ||
      (old.frame.empty() && (old.units.empty() || now.units.empty()) &&
       (later.states_change || mentions(joined(old.units, now.units), "year"))) ||
      (later.states_change && later.verb == "weigh");
  if (!has_same_units) return false;
  if (!is_same) {
    // "I take 50 mg of sertraline", then "My sertraline dose went up to 100 mg".
    const Phrase named = without(later.subject, "dose dosage bill");
    return named.size() > 1 && !old.units.empty() &&
           covers(joined(earlier.subject, old.frame), named);
  }
  // "At 9:30" and "to 10" measure the same, though only one shows it.
  const bool is_bare = is_moved && now.measures == kAmount && now.units.empty() && old.is_time();
  const bool has_same_measure = old.measures == now.measures || is_bare ||
                                (old.measures & now.measures & kDate) != 0 ||
                                (later.states_change && old.is_time() && now.is_time() &&
                                 (is_moved || (old.measures & now.measures) != 0));
  return has_same_measure && covers(old.frame, now.frame) &&
         (covers(now.frame, old.frame) ||
          (later.states_change && now.frame.empty() && (is_moved || !now.units.empty())));
}

}  // namespace keepstone
