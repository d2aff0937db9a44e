#include <cmath>
#include <set>

#include "api/filters.h"
#include "api/item_json.h"
#include "api/judging.h"
#include "api/table.h"
#include "consolidate/fact_check.h"

namespace keepstone {
namespace {

constexpr std::size_t kLongestClaim = 2000;
constexpr std::size_t kLongestSource = 1'000'000;

/// Empty if there are several.
std::string only_person_in(std::span<const Utterance> turns) {
  std::set<std::string> people;
  for (const Utterance& turn : turns) {
    if (!turn.is_assistant) people.insert(turn.speaker);
  }
  return people.size() == 1 ? *people.begin() : "";
}

Result<Json> run_check(Call& call) {
  const Request& request = call.request;
  const Judges judges = judges_of(call);
  Claim claim{well_formed(trim(request.text("claim"))), well_formed(request.text("speaker"))};
  const std::string source = well_formed(request.text("source"));
  if (claim.text.empty())
    return fail(Errc::invalid_input, "There is no claim to check. Give a sentence.");
  if (claim.text.size() > kLongestClaim || source.size() > kLongestSource) {
    return fail(Errc::too_large,
                "A claim may be up to {}, and its source up to {}. Check one sentence at a time.",
                format_size(kLongestClaim), format_size(kLongestSource));
  }
  Checked checked;
  if (request.has("source")) {
    const std::vector<Utterance> turns = read_dialogue(source);
    if (claim.speaker.empty()) claim.speaker = only_person_in(turns);
    checked.judgement = TRY(judge_claim(claim, turns, *judges.entailer, call.task));
  } else {
    if (claim.speaker.empty()) claim.speaker = judges.owner_name;
    TRY(call.session.read(call.task, [&](Mind& mind, bool is_fallback) -> Result<void> {
      const Inquiry inquiry = TRY(inquire(mind, claim.text, call.home.effects().now(),
                                          is_fallback ? nullptr : judges.embedder, call.task));
      checked = TRY(check_against_mind(mind, call.scope, claim, inquiry, judges, call.task));
      return {};
    }));
  }
  return Json{{"verdict", kVerdictNames[std::to_underlying(checked.judgement.verdict)]},
              {"score", std::round(static_cast<double>(checked.judgement.score) * 1000) / 1000},
              {"reason", checked.judgement.reason},
              {"evidence", to_json(checked.evidence)}};
}

}  // namespace

Operation check_operation() {
  return {
      .name = "check",
      .summary = "Ask whether a source, or your memory, supports a claim",
      .details =
          "This is the gate that every distilled fact passes. A line of the source that starts "
          "with \"Name:\" is that speaker's. "
          "Questions, wishes, fiction, pasted text and the assistant's words support nothing about "
          "a person.",
      .examples = {{R"(check "Mira smokes." --source "Mira: I quit smoking in March.")", ""},
                   {"check I live in Porto", "Against the mind, as things stand"}},
      .parameters = {{"claim", Type::text, "CLAIM", "One sentence", Place::sentence, true},
                     {.name = "source",
                      .placeholder = "TEXT",
                      .about = "What to check it against; the mind unless given",
                      .may_be_empty = true},
                     {"speaker", Type::text, "NAME", "Who \"I\" is in the claim; you unless given"},
                     kRestricted},
      .outputs = {{"verdict", kString},
                  {"score", Json::value_t::number_float},
                  {"reason", kString},
                  {"evidence", kArray}},
      .takes_batches = true,
      .handler = run_check};
}

}  // namespace keepstone
