#include "assistant/continuity.h"

#include "assistant/conversation.h"
#include "assistant/support.h"
#include "assistant/turn.h"
#include "base/chunks.h"
#include "gate/sentence_ends.h"
#include "gate/words.h"

namespace keepstone {
namespace {

constexpr std::size_t kLongestProbedSentence = 200;
constexpr std::size_t kFewestStemsOfAProbe = 3;
constexpr std::int64_t kItemsForEachProbe = 20;
constexpr std::string_view kExpectedField = field::kTitle;

auto circumstances_by_field(auto& each) {
  return std::array{std::pair("model", &each.model), std::pair("machine", &each.machine),
                    std::pair("identity", &each.identity), std::pair("manner", &each.manner)};
}

/// Its first sentence, with its most telling word left out.
std::optional<Probe> probe_from(const Item& item) {
  const std::vector<ByteRange> sentences = split_sentences(item.text());
  const std::string_view sentence = sentences.empty() ? "" : sentences.front().of(item.text());
  if (sentence.size() > kLongestProbedSentence || sentence.ends_with('?') ||
      content_stems(sentence).size() < kFewestStemsOfAProbe)
    return std::nullopt;
  const std::vector<Word> words = words_of(sentence);
  const Word& key = *std::ranges::max_element(words, {}, [](const Word& word) {
    return std::tuple(!is_function_word(word.text), word.is_name || is_digit(word.text.front()),
                      word.range.begin);
  });
  return Probe{fmt("Do you remember the missing word? \"{}___{}\"",
                   sentence.substr(0, key.range.begin), sentence.substr(key.range.end)),
               std::string(key.range.of(sentence)), item.id()};
}

/// Facts first, spread over their whole span, and then what the owner said.
Result<std::vector<Probe>> draw_probes(const Assistant& assistant, std::int64_t count) {
  const Transaction snapshot = TRY(assistant.mind.read());
  const Items items(assistant.store(), Scope::automatic());
  const std::string name = TRY(persona_lineage(assistant.store())).back().name;
  std::vector<Probe> probes = {{"What is your name?", name}};
  for (const Kind kind : {Kind::fact, Kind::message}) {
    const std::vector<ItemRow> rows = TRY(items.list(
        {.kind = kind, .without_superseded = true, .without_source = std::string(kEchoSource)}));
    const std::int64_t stride = std::max<std::int64_t>(
        1, std::ssize(rows) / std::max<std::int64_t>(1, count - std::ssize(probes)));
    for (const auto stretch : chunks_of(rows, static_cast<std::size_t>(stride))) {
      for (const ItemRow& row :
           stretch | std::views::take(std::ssize(probes) < count ? kItemsForEachProbe : 0)) {
        const Item item = TRY(items.load(row));
        auto probe = role_of(item.body) == Role::assistant ? std::nullopt : probe_from(item);
        if (!probe || std::ranges::contains(probes, probe->question, &Probe::question)) continue;
        probes.push_back(std::move(*probe));
        break;
      }
    }
  }
  return probes;
}

Result<Circumstances> circumstances_now(const Assistant& assistant, const LanguageModel& model) {
  constexpr std::size_t kKeyBytesShown = 6;
  const SigningKey key = TRY(assistant.mind.signing_key(assistant.task));
  const Transaction snapshot = TRY(assistant.mind.read());
  const Manner manner = TRY(read_manner(assistant.store()));
  std::array<std::string_view, kDials.size()> choices;
  for (std::size_t i = 0; i < kDials.size(); ++i) choices[i] = kDials[i].choices[manner[i]];
  return Circumstances{model.name(), to_hex(bytes_of(key.public_key()).substr(0, kKeyBytesShown)),
                       fmt("version {}", TRY(persona_lineage(assistant.store())).back().version),
                       join(choices, ", ")};
}

/// Also gives what the answer rests on.
Result<std::vector<Id>> ask_probe(const Assistant& assistant, LanguageModel& model, Probe& probe) {
  Percept percept = probe.source ? Percept{.intent = Intent::question} : perceive(probe.question);
  const Briefing briefing = TRY(gather_briefing(assistant, probe.question, percept, false));
  const Spoken spoken =
      TRY(speak(assistant, model, briefing, percept, false, [](std::string_view) {}));
  TRY(assistant.task.keep_going());
  const Stems expected = content_stems(probe.expected);
  probe.after = {spoken.text,
                 !probe.source || std::ranges::any_of(briefing.grounds,
                                                      [&](const Ground& ground) {
                                                        return count_shared(expected,
                                                                            ground.stems) > 0;
                                                      }),
                 fold_case(spoken.text).contains(fold_case(probe.expected))};
  TRY(assistant.mind.write(assistant.task, [&](Recorder& recorder) {
    return record_chat_calls(assistant.store(), recorder, model.take_calls(), briefing.recalled());
  }));
  std::vector<Id> rests_on = items_behind(spoken.text, briefing);
  if (probe.source) rests_on.insert(rests_on.begin(), *probe.source);
  if (!probe.source && briefing.persona.id) rests_on.push_back(*briefing.persona.id);
  return rests_on;
}

Draft draft_of_probe(const Probe& probe, const Circumstances& circumstances,
                     const std::vector<Id>& rests_on) {
  Draft draft = draft_noting(kProbeEvent, probe.question, rests_on);
  draft.body.set(kExpectedField, probe.expected);
  draft.body.set("answer", probe.after.answer);
  draft.body.set(field::kItems, probe.source ? probe.source->text() : "");
  draft.body.set("recalled", probe.after.is_recalled ? "1" : "");
  draft.body.set("right", probe.after.is_right ? "1" : "");
  for (const auto& [name, value] : circumstances_by_field(circumstances))
    draft.body.set(name, *value);
  return draft;
}

}  // namespace

Result<Continuity> record_continuity(const Assistant& assistant, LanguageModel& model,
                                     std::int64_t count) {
  const Circumstances now = TRY(circumstances_now(assistant, model));
  Continuity continuity{assistant.now(), now, now, TRY(draw_probes(assistant, count))};
  std::vector<Draft> drafts;
  for (Probe& probe : continuity.probes) {
    assistant.task.report({"Asking", std::ssize(drafts), std::ssize(continuity.probes)});
    const std::vector<Id> rests_on = TRY(ask_probe(assistant, model, probe));
    drafts.push_back(draft_of_probe(probe, now, rests_on));
    probe.before = probe.after;
  }
  TRY(assistant.mind.write(assistant.task, [&](Recorder& recorder) -> Result<void> {
    for (const Noted& earlier : TRY(open_noted(assistant.store(), kProbeEvent)))
      TRY(close_noted(recorder, earlier.id(), "replaced"));
    for (Draft& draft : drafts) {
      const auto sources =
          draft.refs | std::views::transform(&Ref::target) | std::ranges::to<std::vector>();
      if (TRY(are_all_kept(assistant.store(), sources))) TRY(recorder.record(std::move(draft)));
    }
    return {};
  }));
  return continuity;
}

Result<Continuity> check_continuity(const Assistant& assistant, LanguageModel& model) {
  Continuity continuity{.after = TRY(circumstances_now(assistant, model))};
  {
    const Transaction snapshot = TRY(assistant.mind.read());
    for (const Noted& event : TRY(open_noted(assistant.store(), kProbeEvent))) {
      if (!TRY(is_within(assistant.store(), Scope::automatic(), event.envelope))) continue;
      const Body& body = event.body;
      continuity.recorded_at = event.envelope.recorded_at;
      for (const auto& [name, value] : circumstances_by_field(continuity.before))
        *value = body.field(name);
      continuity.probes.push_back(
          {std::string(event.text()),
           std::string(body.field(kExpectedField)),
           Id::parse(body.field(field::kItems)),
           {std::string(body.field("answer")), !body.field("recalled").empty(),
            !body.field("right").empty()}});
    }
  }
  if (continuity.probes.empty())
    return fail(
        Errc::not_found,
        "There is nothing to compare with. Run `keepstone continuity record` before the change.");
  for (std::int64_t done = 0; Probe& probe : continuity.probes) {
    assistant.task.report({"Asking", done++, std::ssize(continuity.probes)});
    TRY(ask_probe(assistant, model, probe));
  }
  return continuity;
}

}  // namespace keepstone
