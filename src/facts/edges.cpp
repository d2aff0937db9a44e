#include <algorithm>
#include <array>
#include <optional>

#include "facts/subjects.h"

namespace keepstone {
namespace {

constexpr std::size_t kMostEdges = 8;

enum class Object : std::uint8_t { name, job, any };

struct Pattern {
  std::string_view verbs;
  /// Empty for a direct object.
  std::string_view prepositions;
  /// The relation, by the verb's tense. Empty where that tense states none.
  std::string_view present;
  std::string_view past;
  Object object = Object::name;
};

constexpr auto kPatterns = std::to_array<Pattern>({
    {"live", "in", "lives in", "lived in"},
    {"live", "with", "lives with", "lived with"},
    {"move relocate", "to", "", "moved to"},
    {"move relocate", "from", "", "moved from"},
    {"grow", "in", "", "grew up in"},
    {"born bear", "in", "was born in", "was born in"},
    {"be", "from", "is from", ""},
    {"be", "", "works as", "worked as", Object::job},
    {"work", "at for", "works at", "worked at"},
    {"work", "as", "works as", "worked as", Object::any},
    {"work", "in", "works in", "worked in"},
    {"work", "on", "works on", "worked on"},
    {"work", "with", "works with", "worked with"},
    {"join", "", "", "joined"},
    {"leave quit", "", "", "left"},
    {"study", "at", "studies at", "studied at"},
    {"study", "", "studies", "studied", Object::any},
    {"graduate", "from", "", "graduated from"},
    {"teach", "at", "teaches at", "taught at"},
    {"volunteer", "at", "volunteers at", "volunteered at", Object::any},
    {"visit", "", "", "visited"},
    {"go travel fly", "to", "", "visited"},
    {"meet", "", "", "met"},
    {"marry", "", "", "married"},
    {"marry married", "to", "is married to", "was married to"},
    {"allergic", "to", "is allergic to", "", Object::any},
    {"use", "", "uses", "used"},
    {"maintain", "", "maintains", "maintained"},
    {"own", "", "owns", "owned", Object::any},
    {"drive", "", "drives", "", Object::name},
    {"buy", "", "", "bought", Object::any},
    {"like love enjoy adore", "", "likes", "", Object::any},
    {"prefer", "", "prefers", "", Object::any},
    {"hate dislike", "", "dislikes", "", Object::any},
    {"play", "", "plays", "played", Object::any},
    {"speak", "", "speaks", ""},
    {"read", "", "reads", "read"},
    {"watch", "", "watches", "watched"},
});

struct Clause {
  std::string subject;
  bool is_past = false;
};

/// Whether something earlier in the sentence makes the word at `at` a wish or a supposition.
bool is_unreal(const TaggedText& words, int at) {
  for (; words[at].after != '.' && !words[at].is("but"); --at) {
    if (words[at - 1].is_form_of("if unless wish hope maybe perhaps imagine suppose whether doubt"))
      return true;
  }
  return false;
}

/// Who does the verb at `at`. Nothing if it is denied, only intended, or done by somebody unnamed.
std::optional<Clause> clause_around(const TaggedText& words, int at, std::string_view speaker,
                                    const std::optional<Clause>& last) {
  Clause clause{.is_past = words[at].is_past()};
  if (is_unreal(words, at)) return std::nullopt;
  int first = at;
  for (; words[first].after != '.'; --first) {
    const Tagged& word = words[first - 1];
    if (is_negation(word.text) || word.is("almost nearly longer")) return std::nullopt;
    if (word.is(Speech::adverb)) continue;
    if (!word.is(Speech::auxiliary)) break;
    if (!word.is_form_of("be have do")) return std::nullopt;
    if (word.is("was were did had")) clause.is_past = true;
    // "I have lived here for years" still holds, and so does "I am married".
    if (word.is("am is are") || (word.is("have has") && words[at].is_form_of("live work own use")))
      clause.is_past = false;
  }
  const Tagged& subject = words[words[first].after == '.' ? -1 : first - 1];
  if (subject.is("i we user") || (subject.is(Speech::nothing) && clause.is_past)) {
    clause.subject = speaker;
  } else if (subject.is(Speech::name) && !words[words.before(first - 1)].is(Speech::preposition)) {
    clause.subject = words.written(first - 1);
  } else if (subject.is("who") && words[first - 2].is(Speech::name)) {
    clause.subject = words.written(first - 2);
  } else if (subject.is("and") && last) {
    clause.subject = last->subject;
  } else {
    return std::nullopt;
  }
  return clause;
}

/// The last word of the noun phrase that starts at `at`, or -1. It stops at a name.
int head_of(const TaggedText& words, int at) {
  int head = -1;
  for (const int first = at; at == first || words[at].after == 0; ++at) {
    const Tagged& word = words[at];
    if (word.is("no") || word.means(Lexical::time)) break;
    if (word.is(Speech::name) && !words[at + 1].is(Speech::genitive)) {
      const bool is_brand = words[at + 1].after == 0 && words[at + 1].is(Speech::noun) &&
                            !words[at + 1].means(Lexical::time);
      if (!is_brand) return at;
    } else if (head >= 0 && word.is("called named") && words[at + 1].is(Speech::name)) {
      return at + 1;
    } else if (word.is(Speech::noun)) {
      head = at;
    } else if (head >= 0 ||
               !(word.is(Speech::determiner) || word.is("my our") || word.is_modifier())) {
      break;
    }
  }
  return head;
}

class EdgeFinder {
 public:
  EdgeFinder(const TaggedText& words, std::string_view speaker)
      : words_(&words), speaker_(speaker), concepts_(concepts_in(words)) {}

  std::vector<Edge> find() && {
    const TaggedText& words = *words_;
    std::optional<Clause> clause;
    for (int at = 0; at < words.size(); ++at) {
      const Tagged& word = words[at];
      if (word.is(Speech::name)) add_kinship(at);
      if (word.is(Speech::verb) || word.is("am is are was were allergic")) {
        clause = clause_around(words, at, speaker_, clause);
        if (clause) add_objects(at, *clause);
      }
    }
    return std::move(edges_);
  }

 private:
  void add(Edge edge) {
    if (edge.from != edge.to && edges_.size() < kMostEdges && !std::ranges::contains(edges_, edge))
      edges_.push_back(std::move(edge));
  }

  /// "My sister Ana", "Ana's dog Rex", "I adopted a cat called Miso".
  void add_kinship(int name) {
    const TaggedText& words = *words_;
    const bool is_second = words[name - 1].is("and") && words[name - 2].is(Speech::name);
    const int noun = describing_noun(words, is_second ? name - 2 : name);
    if (noun < 0 || !words[noun].is(Speech::noun)) return;
    if (is_second && words[noun].text == words[noun].base) return;
    const bool is_pet = words[noun].means(Lexical::animal);
    if (!is_pet && !words[noun].means(Lexical::kin) && !words[noun].means(Lexical::job)) return;
    int at = noun - 1;
    for (; words[at].is_modifier() || words[at].is(Speech::name); --at) {
      if (words[at].is("former ex future")) return;
    }
    std::string from(speaker_);
    if (words[at].is(Speech::genitive) && words[at - 1].is(Speech::name)) {
      from = words.written(at - 1);
    } else if (!words[at].is("my our") && words.match(at - 1, "user 's") < 0) {
      if (words[at].is("a an another")) --at;
      if (!words[at].is_form_of("have get adopt rescue own")) return;
      const std::optional<Clause> clause = clause_around(words, at, speaker_, std::nullopt);
      if (!clause) return;
      from = clause->subject;
    }
    add({.from = std::move(from),
         .relation = "has " + (is_pet ? "pet" : words[noun].base),
         .to = std::string(words.written(name))});
  }

  /// The verb's object, and those of the prepositions that follow.
  void add_objects(int verb, const Clause& clause) {
    const TaggedText& words = *words_;
    std::string_view preposition;
    std::string_view verb_base = words[verb].base;
    for (int at = verb + 1;
         words[at].after == 0 || (words[at].after == ',' && words[at - 1].is(Speech::name));) {
      if (is_negation(words[at].text)) return;
      if (words[at].is(Speech::adverb) || words[at].is(Speech::preposition)) {
        if (words[at].is(Speech::preposition)) preposition = words[at].text;
        ++at;
        continue;
      }
      const int head = head_of(words, at);
      const bool is_next_subject =
          words[head + 1].after == 0 && at > verb + 1 &&
          (words[head + 1].is(Speech::verb) || words[head + 1].is(Speech::auxiliary));
      if (head < 0 || is_next_subject) return;
      // "I love the colours" is a passing remark.
      const bool is_passing = words[at].is("the this that these those") &&
                              !words[head].is(Speech::name) && words[verb].means(Lexical::liking);
      if (!is_passing && !words[head].is_form_of("game team"))
        add_object(verb_base, preposition, head, clause);
      // "I am a nurse at Mercy" says where the work is.
      if (verb_base == "be" && words[head].means(Lexical::job)) verb_base = "work";
      at = head + 1;
      if (words[at].is("and")) {
        ++at;
      } else if (!words[at].is(Speech::preposition) &&
                 (words[at].after != ',' || !words[at].is(Speech::name))) {
        return;
      }
    }
  }

  void add_object(std::string_view verb, std::string_view preposition, int head,
                  const Clause& clause) {
    const TaggedText& words = *words_;
    const bool is_name = words[head].is(Speech::name);
    for (const Pattern& pattern : kPatterns) {
      const std::string_view relation = clause.is_past ? pattern.past : pattern.present;
      if (relation.empty() || !is_among(verb, pattern.verbs)) continue;
      if (preposition.empty() ? !pattern.prepositions.empty()
                              : !is_among(preposition, pattern.prepositions))
        continue;
      if (pattern.object == Object::name && !is_name) continue;
      if (pattern.object == Object::job &&
          (!words[head].means(Lexical::job) || words[head].is_form_of("student")))
        continue;
      std::string to = is_name ? std::string(words.written(head)) : concept_at(words, head);
      if (is_name || std::ranges::contains(concepts_, to))
        add({.from = clause.subject, .relation = std::string(relation), .to = std::move(to)});
    }
  }

  const TaggedText* words_;
  std::string_view speaker_;
  std::vector<std::string> concepts_;
  std::vector<Edge> edges_;
};

}  // namespace

std::vector<Edge> edges_in(const TaggedText& words, std::string_view speaker) {
  return EdgeFinder(words, speaker).find();
}

}  // namespace keepstone
