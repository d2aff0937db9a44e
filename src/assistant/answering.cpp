#include "assistant/answering.h"

#include "assistant/answer_prompt.h"
#include "assistant/claims.h"
#include "assistant/support.h"

namespace keepstone {
namespace {

constexpr std::string_view kUnknown = "I don't know. I found nothing in memory that answers that.";
constexpr std::string_view kUnsure =
    "I don't know. I could not draw an answer from what I recalled.";
constexpr std::string_view kNoDeed = "I took no action.";
constexpr std::string_view kNoHuman = "I am an AI.";

/// Past the first whole sentence, or zero if it has not ended yet.
std::size_t end_of_first_sentence(std::string_view text) {
  static const Regex ending(R"re([.!?]["')*]*\s|\n|(?u:[。！？]))re");
  static const Regex goes_on(
      R"((?i)(?:^\s*\d+|\b(?:mr|mrs|ms|dr|prof|st|vs|e\.g|i\.e|[a-hj-z]))$)");
  const std::size_t start = std::min(text.find_first_not_of(" \n\r\t"), text.size());
  for (const ByteRange range : ending.find_all(text)) {
    if (range.begin < start) continue;
    const bool has_space = std::string_view(" \n\r\t").contains(text[range.end - 1]);
    const bool ends_line = text[range.end - 1] == '\n';
    if (ends_line || text[range.begin] != '.' || !has_match(goes_on, text.substr(0, range.begin)))
      return has_space ? range.end - 1 : range.end;
  }
  return 0;
}

class AnswerCheck {
 public:
  AnswerCheck(const Assistant& assistant, const Briefing& briefing, const Percept& percept,
              bool has_acted, const std::function<void(std::string_view)>& emit)
      : assistant_(assistant),
        briefing_(briefing),
        percept_(percept),
        has_acted_(has_acted),
        emit_(emit) {}

  /// False when no more is wanted.
  bool take(std::string_view piece) {
    const auto began = std::chrono::steady_clock::now();
    pending_ += piece;
    while (const std::size_t end = is_over() ? 0 : end_of_first_sentence(pending_)) settle(end);
    if (!is_over() && !is_on_trial_ && !has_acted_ && !is_in_code_) show(safe_start_of(pending_));
    spoken_.checking_ms +=
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - began).count();
    return !is_over();
  }

  Result<Spoken> finish() && {
    spoken_.is_stopped = assistant_.task.cancelled();
    if (!is_over() && (!spoken_.is_stopped || shown_ > 0) && !trim(pending_).empty())
      settle(pending_.size());
    if (fault_ && !spoken_.is_stopped) return std::unexpected(*fault_);
    if (spoken_.is_stopped) return std::move(spoken_);
    if (is_in_code_) put("\n```");
    const bool has_evidence = std::ranges::any_of(
        briefing_.grounds, [](const Ground& ground) { return !ground.is_only_recent; });
    if (is_on_trial_ && (spoken_.is_unknown || has_groundless_ || !has_evidence || held_.empty() ||
                         spoken_.left_out > 0)) {
      spoken_ = {.left_out = spoken_.left_out,
                 .is_unknown = !has_acted_,
                 .checking_ms = spoken_.checking_ms};
      const std::string_view admission = has_evidence ? kUnsure : kUnknown;
      held_ = has_acted_ ? "" : admission;
    }
    release();
    if (spoken_.text.empty() && !has_acted_) put("I have nothing to add.");
    return std::move(spoken_);
  }

 private:
  [[nodiscard]] bool is_over() const {
    return fault_ || spoken_.is_unknown ||
           (is_on_trial_ && (groundless_sentences_ > 1 || briefing_.grounds.empty()));
  }

  void put(std::string_view text) {
    if (spoken_.text.empty() && held_.empty())
      text.remove_prefix(std::min(text.find_first_not_of(" \n\r\t"), text.size()));
    if (text.empty()) return;
    (is_on_trial_ ? held_ : spoken_.text) += text;
    if (!is_on_trial_) emit_(text);
  }

  void release() {
    is_on_trial_ = false;
    put(std::exchange(held_, {}));
  }

  void show(std::size_t length) {
    if (length <= shown_ || trim(std::string_view(pending_).substr(0, length)).empty()) return;
    put(std::string_view(pending_).substr(shown_, length - shown_));
    shown_ = length;
  }

  /// Puts out what is left of the first `end` bytes, as checked.
  void settle(std::size_t end) {
    const std::string sentence = pending_.substr(0, end);
    const std::string start = sentence.substr(0, std::min(std::exchange(shown_, 0), end));
    pending_.erase(0, end);
    const bool is_fence = trim(sentence).starts_with("```");
    Result<std::string> checked = is_in_code_ || is_fence ? sentence : check(sentence, start);
    is_in_code_ = is_in_code_ != is_fence;
    if (!checked) {
      fault_ = checked.error();
      return;
    }
    put(checked->starts_with(start) ? std::string_view(*checked).substr(start.size())
                                    : std::string_view(*checked));
    if (is_on_trial_ && is_acquitted_) release();
  }

  /// In place of a sentence of which `start` has been shown. It is said once.
  std::string instead(std::string_view start, std::string_view truth) {
    const bool is_needed = spoken_.left_out++ == 0 && !has_acted_;
    return fmt("{}{}{}", start, trim(start).empty() ? "" : " …",
               is_needed ? fmt(" {}", truth) : "");
  }

  Result<std::string> check(std::string_view written, std::string_view start) {
    std::string sentence = without_citations(written);
    if (const std::size_t mark = sentence.find_first_not_of(" \n");
        mark != std::string::npos && sentence.substr(mark).starts_with("> "))
      sentence.erase(mark, 2);
    if (is_ascii(sentence) &&
        std::ranges::none_of(sentence, [](unsigned char c) { return std::isalnum(c) != 0; }))
      return sentence == written ? sentence : std::string(start);
    if (percept_.intent == Intent::question && parrots_the_owner(sentence, briefing_))
      sentence = as_said_to_the_owner(sentence);
    if (claims_to_be_human(sentence)) return instead(start, kNoHuman);
    // A letter or a story that was asked for speaks in another's voice.
    if (percept_.composes && !has_acted_) return sentence;
    const Footing footing = footing_of(sentence, briefing_);
    const bool only_retells =
        !footing.grounds.empty() && !has_acted_ && !claims_work_of_its_own(sentence);
    if (imitates_a_tool_call(sentence) || (claims_work(sentence, has_acted_) && !only_retells))
      return instead(start, kNoDeed);
    if (!admits_not_knowing(sentence)) return marked(sentence, sentence, footing);
    const std::string known = sentence.substr(0, sentence.find(", but "));
    const Footing of_known = footing_of(known, briefing_);
    if (!admits_not_knowing(known) && !of_known.grounds.empty())
      return marked(sentence, known + ".", of_known);
    spoken_.is_unknown = is_on_trial_;
    return sentence;
  }

  static bool claims_work_of_its_own(std::string_view sentence) {
    static const Regex itself(R"(\bI\b)");
    return has_match(itself, sentence);
  }

  /// A "she" goes on with whoever was spoken of last.
  bool is_about_an_acquaintance(std::string_view sentence) {
    static const Regex goes_on(R"((?i)^\W*(?:he|she|his|her)\b)");
    if (!has_match(goes_on, sentence))
      was_about_an_acquaintance_ = opens_with_an_acquaintance(sentence, briefing_);
    return was_about_an_acquaintance_ && !is_hedged(sentence);
  }

  /// With its citations, and a mark if it says of the person what the gate does not accept.
  /// `claim` is the part of it that asserts anything.
  Result<std::string> marked(std::string sentence, std::string_view claim, const Footing& footing) {
    const bool is_personal = asserts_about_the_person(claim) && !percept_.is_about_the_talk &&
                             !content_stems(without_lead_in(claim)).empty();
    const std::optional<Ground> voucher =
        is_personal ? TRY(vouch_for(assistant_, claim, briefing_)) : std::nullopt;
    std::vector<const Ground*> grounds = footing.grounds;
    if (voucher) grounds = {&*voucher};
    if (percept_.intent == Intent::small_talk && !voucher) grounds.clear();
    const bool is_stale = !grounds.empty() && std::ranges::all_of(grounds, &Ground::is_outdated);
    const bool is_own_record =
        !grounds.empty() && !grounds.front()->is_citable && !footing.has_invention;
    const bool is_groundless =
        grounds.empty() && (footing.has_news || is_personal) && !trim(sentence).ends_with('?');
    const bool is_gossip = is_about_an_acquaintance(claim);
    const bool is_bare_guess =
        (is_gossip && is_groundless) ||
        ((percept_.asks_memory || is_gossip) && (footing.has_invention || is_stale));
    const bool is_unverified = !voucher && !is_own_record && (is_personal || is_bare_guess);
    has_groundless_ = has_groundless_ || is_groundless || is_unverified;
    groundless_sentences_ += is_groundless ? 1 : 0;
    is_acquitted_ = is_acquitted_ || voucher ||
                    (!grounds.empty() && !footing.has_invention && footing.has_news) ||
                    (!grounds.empty() && !is_unverified);
    if (is_unverified) spoken_.unverified.emplace_back(trim(sentence));
    for (const Ground* ground : grounds) {
      if (!ground->is_citable) continue;
      sentence += fmt(" [{}]", ground->id.brief());
      if (!std::ranges::contains(spoken_.cited, ground->id)) spoken_.cited.push_back(ground->id);
    }
    return is_unverified ? sentence + " [unverified]" : sentence;
  }

  const Assistant& assistant_;
  const Briefing& briefing_;
  const Percept& percept_;
  bool has_acted_;
  const std::function<void(std::string_view)>& emit_;
  Spoken spoken_;
  /// The sentence being written, of which `shown_` bytes have been put out.
  std::string pending_;
  std::size_t shown_ = 0;
  bool is_in_code_ = false;
  /// An answer that only memory can give is held back until a sentence of it has a ground.
  bool is_on_trial_ = percept_.asks_memory;
  bool is_acquitted_ = false;
  bool has_groundless_ = false;
  bool was_about_an_acquaintance_ = false;
  int groundless_sentences_ = 0;
  std::string held_;
  std::optional<Error> fault_;
};

}  // namespace

Result<Spoken> speak(const Assistant& assistant, LanguageModel& model, const Briefing& briefing,
                     const Percept& percept, bool has_acted,
                     const std::function<void(std::string_view)>& emit) {
  AnswerCheck check(assistant, briefing, percept, has_acted, emit);
  Prompt prompt = answer_prompt(briefing, percept, assistant.now());
  prompt.on_text = [&](std::string_view piece) { return check.take(piece); };
  const Result<Completion> completion = model.complete(prompt, assistant.task);
  if (!completion && !assistant.task.cancelled()) return std::unexpected(completion.error());
  return std::move(check).finish();
}

}  // namespace keepstone
