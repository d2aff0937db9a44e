// Opposites and rivals, of facts/changes.h.

#include <algorithm>
#include <array>

#include "facts/changes.h"
#include "gate/words.h"

namespace keepstone {
namespace {

/// States, and the states that end them.
constexpr auto kSuccessions = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"single", "married engaged"},
    {"engaged", "married single"},
    {"married", "divorced single separated widowed"},
    {"divorced separated widowed", "married remarried"},
    {"unemployed", "employed selfemployed"},
    {"employed selfemployed", "unemployed retired"},
    {"vegan", "vegetarian pescatarian"},
    {"vegetarian", "vegan pescatarian"},
    {"enabled active", "disabled inactive deprecated"},
    {"disabled inactive", "enabled active"},
    {"open pending unresolved blocked",
     "closed resolved fixed merged done approved rejected unblocked"},
    {"closed", "open reopened"},
    {"broken flaky", "fixed repaired"},
    {"public", "private"},
    {"private", "public"},
    {"optional", "required mandatory"},
    {"required mandatory", "optional"},
    {"alive", "dead"},
    {"remote", "onsite hybrid"},
    {"fulltime", "parttime"},
    {"parttime", "fulltime"},
});

/// A project has one of each.
constexpr auto kProjectTools = std::to_array<std::string_view>({
    "mysql postgres postgresql mariadb mongodb oracle dynamodb",
    "npm yarn pnpm",
    "jenkins circleci travis actions buildkite teamcity",
    "webpack vite parcel rollup",
    "maven gradle",
    "tabs spaces",
});

/// A person may use two of a kind, but not after a switch, and prefers one.
constexpr auto kProducts = std::to_array<std::string_view>({
    "vim neovim emacs helix vscode code zed sublime intellij pycharm cursor",
    "linux windows macos mac ubuntu debian fedora arch nixos",
    "chrome firefox safari edge brave",
    "iphone android pixel ios",
    "bash zsh fish",
    "aws azure gcp heroku vercel netlify hetzner",
    "react vue angular svelte",
    "jira linear trello asana",
    "slack teams discord",
    "github gitlab bitbucket",
    "jest vitest mocha",
    "pip poetry uv conda",
});

constexpr auto kTastes = std::to_array<std::string_view>({
    "dark light",
    "tea coffee",
    "window aisle",
    "morning afternoon evening",
    "metric imperial",
    "short long",
    "concise detailed",
    "brief detailed",
    "formal informal casual",
    "celsius fahrenheit",
});

constexpr std::string_view kDrinks = "alcohol beer wine whisky whiskey gin vodka";
constexpr std::string_view kSubstitutes = "vegan decaf fake oat soy almond";

/// Whether each has a word of one group that the other lacks, and they agree in the rest.
bool are_rivals(Terms old, Terms now, std::span<const std::string_view> groups) {
  return std::ranges::any_of(groups, [&](std::string_view group) {
    if (!mentions(old, group) || !mentions(now, group)) return false;
    const auto chosen = [&](Terms terms) {
      return std::ranges::find_if(terms, [&](const FactTerm& term) { return term.is(group); })
          ->text;
    };
    const auto rest = [&](Terms terms) {
      Phrase words = without(terms, group);
      std::erase_if(words, [](const FactTerm& term) { return term.is_name() || term.is_value(); });
      return words;
    };
    return !chosen(old).starts_with(chosen(now)) && !chosen(now).starts_with(chosen(old)) &&
           have_same_words(rest(old), rest(now));
  });
}

bool changes_state(const FactClause& earlier, const FactClause& later) {
  const auto is_switch = [](const FactClause& clause, std::string_view position) {
    return clause.object.empty() && clause.adjuncts.size() == 1 &&
           clause.adjuncts[0].preposition == position && clause.adjuncts[0].terms.empty();
  };
  if ((is_switch(earlier, "on") && is_switch(later, "off")) ||
      (is_switch(earlier, "off") && is_switch(later, "on")))
    return true;
  return earlier.object.size() == 1 && later.object.size() == 1 &&
         have_same_words(earlier.conditions("to with by"), later.conditions("to with by from")) &&
         std::ranges::any_of(kSuccessions, [&](const auto& states) {
           return earlier.object[0].is(states.first) && later.object[0].is(states.second);
         });
}

bool changes_tool(const FactClause& earlier, const FactClause& later) {
  const Terms old = earlier.object.empty() ? earlier.after("on") : Terms(earlier.object);
  const Terms now = later.object.empty() ? later.after("on") : Terms(later.object);
  if (old.empty() || now.empty() || covers(old, now) || covers(now, old) ||
      !later.after("and").empty())
    return false;
  const Phrase purpose = earlier.conditions(earlier.object.empty() ? "on" : "");
  const Phrase new_purpose = later.conditions(later.object.empty() ? "on" : "");
  const bool is_same_purpose = have_same_words(purpose, new_purpose);
  if (!is_same_purpose && !(later.is_past && new_purpose.empty())) return false;
  // "As our package manager", or "now ... for CI".
  const Terms role = later.after("as");
  if (is_same_purpose && !role.empty() && role[0].article != FactTerm::Article::a) return true;
  if (is_same_purpose && later.states_change && !later.after("for").empty()) return true;
  const bool is_one_person = later.subject.size() == 1 &&
                             later.subject[0].kind == FactTerm::Kind::self &&
                             !later.subject[0].is_plural;
  return (are_rivals(old, now, kProjectTools) && (later.states_change || !is_one_person)) ||
         (are_rivals(old, now, kProducts) && later.states_change);
}

bool changes_preference(const FactClause& earlier, const FactClause& later) {
  const Terms passed_over = later.after("to over");
  if (!passed_over.empty() && !earlier.object.empty() &&
      have_same_words(passed_over, earlier.object))
    return covers(earlier.conditions(), later.conditions("to over"));
  const Phrase old = joined(earlier.object, earlier.conditions("to over"));
  const Phrase now = joined(later.object, later.conditions("to over"));
  return have_same_words(earlier.conditions("to over"), later.conditions("to over")) &&
         (are_rivals(old, now, kTastes) || are_rivals(old, now, kProjectTools) ||
          are_rivals(old, now, kProducts));
}

/// "Like" for "love", and "not like" for "hate".
std::pair<std::string_view, bool> sense_of(const FactClause& clause) {
  if (is_among(clause.verb, "hate dislike")) return {"like", !clause.is_negated};
  if (!clause.is_negated && is_among(clause.verb, "love adore")) return {"like", false};
  if (clause.verb == "enjoy") return {"like", clause.is_negated};
  if (clause.verb == "own") return {"have", clause.is_negated};
  return {clause.verb, clause.is_negated};
}

/// Whether the denial, which may say less, rules out all of the assertion.
bool denies(const FactClause& denial, const FactClause& assertion) {
  const Phrase said = assertion.predicate();
  if (mentions(denial.predicate(), "it this that them him her you so much what how one") ||
      is_among(denial.verb, "know think feel see get mind care say want") ||
      (denial.verb == "can" && mentions(denial.object, "wait believe imagine help tell see")))
    return false;
  for (const Adjunct& condition : denial.adjuncts) {
    const bool is_shared = std::ranges::any_of(assertion.adjuncts, [&](const Adjunct& other) {
      return other.preposition == condition.preposition && covers(other.terms, condition.terms);
    });
    if (!is_shared) return false;
  }
  if (denial.verb == "drink" && (denial.object.empty() || ends_in(denial.object, "alcohol")) &&
      mentions(said, kDrinks))
    return !mentions(said, "ginger root nonalcoholic alcoholfree free");
  if (ends_in(denial.object, "children kid") && denial.object.size() == 1 &&
      ends_in(assertion.object, "son daughter child kid"))
    return true;
  if (ends_in(assertion.object, "cup glass can bottle") && !denial.object.empty())
    return covers(assertion.after("of"), denial.object);
  if (!denial.object.empty()) {
    // "No coffee" says nothing of "coffee cake", nor "no meat" of "vegan meat".
    const auto last = std::ranges::find_if(assertion.object, [&](const FactTerm& term) {
      return covers({&term, 1}, {&denial.object.back(), 1});
    });
    return last != assertion.object.end() && covers(assertion.object, denial.object) &&
           mentions(assertion.object, kSubstitutes) == mentions(denial.object, kSubstitutes) &&
           (last + 1 == assertion.object.end() || last[1].is_value() ||
            last[1].is("daily regularly twice") || last[1].article == FactTerm::Article::a ||
            last->is_name());
  }
  if (assertion.object.empty())
    return !denial.adjuncts.empty() || assertion.after("out on").empty() || denial.verb != "work";
  if (denial.verb == "drink") return assertion.object[0].is("daily regularly socially heavily");
  return assertion.object[0].is_value() || assertion.object[0].is("daily regularly") ||
         is_among(denial.verb, "smoke vape drive teach rent");
}

}  // namespace

bool is_product(Terms terms) {
  const auto is_named = [&](std::string_view group) { return mentions(terms, group); };
  return std::ranges::any_of(kProjectTools, is_named) || std::ranges::any_of(kProducts, is_named) ||
         mentions(terms, "python rust go typescript kotlin kubernetes docker notion obsidian");
}

bool changes_choice(const FactClause& earlier, const FactClause& later) {
  if (earlier.is_negated || later.is_negated || later.adds || !earlier.holds_now() ||
      !is_same_subject(earlier.subject, later.subject))
    return false;
  if (ends_in(earlier.after("on"), "plan tier") && later.verb == "use" && later.is_past)
    return ends_in(later.object, "plan tier") && !covers(later.object, earlier.after("on"));
  if (earlier.verb == "be" && later.verb == "be")
    return (later.holds_now() ||
            ends_in(later.object, "fixed resolved merged closed repaired approved")) &&
           changes_state(earlier, later);
  if (!later.holds_now()) return false;
  const auto avoids_meat = [](const FactClause& clause) {
    return clause.verb == "be" && clause.adjuncts.empty() &&
           ends_in(clause.object, "vegan vegetarian");
  };
  const auto eats_meat = [](const FactClause& clause) {
    return clause.verb == "eat" && ends_in(clause.object, "meat beef pork chicken") &&
           !mentions(clause.object, kSubstitutes);
  };
  if ((avoids_meat(earlier) && eats_meat(later)) || (eats_meat(earlier) && avoids_meat(later)))
    return later.states_change;
  if (earlier.verb == "commute" && later.verb == "commute") {
    const Terms old = earlier.after("by");
    const Terms now = later.after("by");
    return later.states_change && old.size() == 1 && now.size() == 1 && !covers(old, now) &&
           have_same_words(earlier.conditions("by"), later.conditions("by"));
  }
  if (earlier.verb == "work" && later.verb == "work") return changes_state(earlier, later);
  if (earlier.verb == "prefer" && later.verb == "prefer") return changes_preference(earlier, later);
  return is_among(earlier.verb, "use run") && is_among(later.verb, "use run") &&
         changes_tool(earlier, later);
}

bool negates(const FactClause& earlier, const FactClause& later) {
  if (earlier.is_past || !later.holds_now() || later.verb.empty()) return false;
  const auto [old_verb, was_denied] = sense_of(earlier);
  const auto [new_verb, is_denied] = sense_of(later);
  if (was_denied == is_denied || !is_same_subject(earlier.subject, later.subject)) return false;
  if (old_verb != new_verb) {
    // "I am a smoker", then "I quit smoking".
    return is_denied && old_verb == "be" && later.predicate().empty() && !earlier.object.empty() &&
           earlier.object.back().text.starts_with(new_verb) &&
           earlier.object.back().text.ends_with("er");
  }
  // "I'm not working" is about the moment, and "I work" is not.
  if (later.is_ongoing && !earlier.is_ongoing && !later.states_change) return false;
  if (is_denied) return denies(later, earlier);
  // An exception does not end a rule, but a habit does.
  const Terms when = later.after(",");
  const bool is_habit =
      later.adjuncts.size() == 1 && when.size() == 2 && when[0].is("every") &&
      (when[1].is("morning evening night weekend") || when[1].kind == FactTerm::Kind::weekday);
  const Phrase more = without(later.predicate(), "some");
  return denies(earlier, later) && (later.states_change || is_habit || new_verb == "have" ||
                                    covers(earlier.predicate(), more));
}

}  // namespace keepstone
