// Who or what a clause is about, of facts/changes.h.

#include <algorithm>

#include "facts/changes.h"
#include "gate/vocabulary.h"

namespace keepstone {
namespace {

constexpr std::string_view kPronouns =
    "it its this that these those he his him she her they their them you your there here what one "
    "some something someone everything everyone thing other all both";
constexpr std::string_view kAcquaintances =
    "friend colleague coworker cousin neighbour neighbor classmate teammate client customer "
    "student patient buddy mate pal guest employee member";
constexpr std::string_view kMany =
    "sister brother sibling son daughter child kid aunt uncle niece nephew grandmother grandfather "
    "grandma grandpa grandson granddaughter parent roommate flatmate housemate mentor teacher pet "
    "dog cat puppy kitten horse hobby interest passion goal dream allergy language skill project "
    "idea hero inspiration task item note fact example dependency contributor reviewer author "
    "family problem issue bug error reason cause culprit option answer result winner";

}  // namespace

Terms own_name(Terms subject) {
  std::size_t first = subject.size();
  while (first > 0 && subject[first - 1].is_name() && !subject[first - 1].owns) --first;
  if (first > 0 && !is_person_word(subject[first - 1].text)) return {};
  return subject.subspan(first);
}

bool is_vague(Terms terms) { return mentions(terms, kPronouns); }

bool is_one_of_many(Terms subject) {
  const auto head = std::ranges::find(subject, TermKind::preposition, &FactTerm::kind);
  const Terms noun(subject.begin(), head);
  return (ends_in(noun, kMany) || ends_in(noun, kAcquaintances)) && !mentions(noun, "best");
}

bool is_same_subject(Terms a, Terms b) {
  if (a.empty() || b.empty()) return a.empty() && b.empty();
  const Terms name_a = own_name(a);
  const Terms name_b = own_name(b);
  const bool has_one_name = (name_a.size() == a.size() || name_b.size() == b.size()) &&
                            !name_a.empty() && have_same_words(name_a, name_b);
  // "The office" is "our office", and "my time zone" is "my timezone".
  const auto plain = [](Terms terms, Terms other) {
    const bool is_owners = terms.size() > 1 && terms[0].owns && terms[0].text == kOwner;
    return is_owners && other[0].article == FactTerm::Article::the ? terms.subspan(1) : terms;
  };
  const auto spelling = [](Terms terms) {
    std::string letters;
    for (const FactTerm& term : terms)
      letters += term.is_value() ? " " + term.text + " " : term.text;
    return letters;
  };
  const auto labels = [&](Terms terms) {
    Phrase found = joined(terms, {});
    std::erase_if(found, [](const FactTerm& term) { return !term.is_value(); });
    return spelling(found);
  };
  if (!has_one_name && !have_same_words(plain(a, b), plain(b, a)) && spelling(a) != spelling(b))
    return false;
  return labels(a) == labels(b) && !is_vague(a) && a[0].article != FactTerm::Article::a &&
         b[0].article != FactTerm::Article::a &&
         (!ends_in(a, kAcquaintances) || mentions(a, "best favourite favorite"));
}

}  // namespace keepstone
