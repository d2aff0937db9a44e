#include "assistant/support.h"

#include "assistant/claims.h"
#include "facts/annotate.h"
#include "facts/relation.h"
#include "gate/sentence_ends.h"
#include "gate/words.h"

namespace keepstone {
namespace {

constexpr std::size_t kMostCitations = 2;
constexpr std::size_t kMostJudged = 2;
constexpr std::size_t kMostAnnotated = 600;

/// What a text adds to the question, less the words of any conversation.
Stems news_in(std::string_view text, const Briefing& briefing) {
  static const Stems courtesies = content_stems(
      "noted note okay ok sure yes thanks thank welcome hello hi sorry help glad great good right "
      "understood know memory remember according based mention said told tell call name answer "
      "question person user");
  const Stems asked = content_stems(briefing.question);
  Stems news = content_stems(text);
  std::erase_if(news, [&](const std::string& stem) {
    return asked.contains(stem) || courtesies.contains(stem);
  });
  return news;
}

bool is_changed_later(const Claim& claim, const Ground& ground, const Briefing& briefing) {
  for (const Ground& later : briefing.grounds) {
    if (!later.is_the_owners || later.at <= ground.at) continue;
    for (const ByteRange range : split_sentences(later.said.text)) {
      if (relate(claim, {std::string(range.of(later.said.text))}, {}) == Relation::updates)
        return true;
    }
  }
  return false;
}

}  // namespace

Footing footing_of(std::string_view sentence, const Briefing& briefing) {
  const Stems all = content_stems(sentence);
  const Stems asked = content_stems(briefing.question);
  Stems left = news_in(sentence, briefing);
  Footing footing{.has_news = !left.empty()};
  // "Yes, you do" adds nothing, and rests on what holds the question's own words.
  if (left.empty() && count_shared(all, asked) > 1) left = all;
  const std::size_t wanted = left.size();
  while (!left.empty() && footing.grounds.size() < kMostCitations) {
    const auto worth = [&](const Ground& ground) {
      const bool is_beside_the_point = ground.is_only_recent &&
                                       count_shared(all, ground.stems) < 2 &&
                                       count_shared(asked, ground.stems) == 0;
      return std::tuple(is_beside_the_point ? 0 : count_shared(left, ground.stems),
                        !ground.is_outdated, count_shared(all, ground.stems),
                        !ground.said.is_assistant);
    };
    const auto best = std::ranges::max_element(briefing.grounds, {}, worth);
    if (best == briefing.grounds.end() || std::get<0>(worth(*best)) <= footing.grounds.size())
      break;
    footing.grounds.push_back(&*best);
    std::erase_if(left, [&](const std::string& stem) { return best->stems.contains(stem); });
  }
  if (2 * left.size() > wanted) footing.grounds.clear();
  footing.has_invention = std::ranges::any_of(words_of(sentence), [&](const Word& word) {
    return (word.is_name || is_digit(word.text.front())) && left.contains(word.stem) &&
           std::ranges::none_of(briefing.grounds, [&](const Ground& ground) {
             return ground.stems.contains(word.stem) ||
                    (ground.at != 0 && is_digit(word.text.front()) &&
                     format_local(ground.at).contains(word.text));
           });
  });
  return footing;
}

Result<std::optional<Ground>> vouch_for(const Assistant& assistant, std::string_view sentence,
                                        const Briefing& briefing) {
  const Claim claim{as_the_owner_says(without_lead_in(sentence))};
  const Stems stems = content_stems(claim.text);
  const Ground now{.said = {.text = briefing.question},
                   .stems = content_stems(briefing.question),
                   .at = INT64_MAX,
                   .is_citable = false};
  std::vector<const Ground*> candidates;
  for (const Ground& ground : briefing.grounds) {
    if (!ground.is_outdated && !ground.said.is_assistant) candidates.push_back(&ground);
  }
  if (!briefing.question.ends_with('?')) candidates.push_back(&now);
  std::ranges::stable_sort(candidates, std::greater(), [&](const Ground* ground) {
    return count_shared(stems, ground->stems);
  });
  for (const Ground* ground : candidates | std::views::take(kMostJudged)) {
    if (count_shared(stems, ground->stems) == 0) break;
    const Judgement judgement =
        TRY(judge_claim(claim, {&ground->said, 1}, *assistant.judges.entailer, assistant.task));
    if (judgement.verdict == Verdict::supported && !is_changed_later(claim, *ground, briefing))
      return *ground;
  }
  return std::nullopt;
}

bool opens_with_an_acquaintance(std::string_view sentence, const Briefing& briefing) {
  const std::vector<Word> words = words_of(without_lead_in(sentence));
  if (words.empty() || is_function_word(words.front().text)) return false;
  const auto is_named = [&](std::string_view name) {
    return fold_case(name.substr(0, name.find(' '))) == words.front().text;
  };
  return std::ranges::any_of(briefing.grounds, [&](const Ground& ground) {
    if (is_named(ground.said.speaker)) return true;
    if (!ground.is_the_owners || !ground.stems.contains(words.front().stem)) return false;
    return std::ranges::any_of(
        annotate({clipped(ground.said.text, kMostAnnotated)}).mentions, [&](const Mention& each) {
          return (each.sort == EntitySort::person || each.sort == EntitySort::animal) &&
                 is_named(each.name);
        });
  });
}

bool parrots_the_owner(std::string_view sentence, const Briefing& briefing) {
  static const Regex first_person(R"((?i)\b(?:i|my)\b)");
  static const Regex second_person(R"((?i)\byour?\b)");
  const Stems stems = content_stems(sentence);
  if (stems.size() < 2 || !has_match(first_person, sentence) || has_match(second_person, sentence))
    return false;
  const Stems asked = content_stems(briefing.question);
  return std::ranges::any_of(briefing.grounds, [&](const Ground& ground) {
    return ground.is_the_owners && count_shared(stems, ground.stems) > 0 &&
           std::ranges::all_of(stems,
                               [&](const std::string& stem) {
                                 return ground.stems.contains(stem) || asked.contains(stem);
                               }) &&
           count_shared(stems, asked) < stems.size();
  });
}

std::vector<Id> items_behind(std::string_view answer, const Briefing& briefing) {
  Stems news = news_in(answer, briefing);
  // In another language it may be a translation, which shares no word with its source.
  const bool may_be_translated = !may_be_english(answer);
  std::vector<Id> ids;
  for (const Ground& ground : briefing.grounds) {
    if ((may_be_translated && !ground.is_only_recent) || count_shared(news, ground.stems) > 0)
      ids.push_back(ground.id);
  }
  for (const Ground& ground : briefing.grounds)
    std::erase_if(news, [&](const std::string& stem) { return ground.stems.contains(stem); });
  for (const Ground& ground : briefing.behind_history) {
    if (count_shared(news, ground.stems) > 0) ids.push_back(ground.id);
  }
  return ids;
}

}  // namespace keepstone
