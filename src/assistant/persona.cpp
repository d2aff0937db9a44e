#include "assistant/persona.h"

#include "sync/merger.h"

namespace keepstone {
namespace {

constexpr std::size_t kLongestPersonaName = 60;
/// Of all its parts together, since each prompt carries them.
constexpr std::size_t kLongestPersona = 2000;

/// False if it drops what is not there.
bool apply_change(Persona& persona, const PersonaChange& change) {
  const auto is_same = [&](const std::string& line) {
    return fold_case(line) == fold_case(change.text);
  };
  const auto add = [&](std::vector<std::string>& lines) {
    if (std::ranges::none_of(lines, is_same)) lines.push_back(change.text);
  };
  switch (change.facet) {
    case Facet::name: persona.name = change.text; break;
    case Facet::voice: persona.voice = change.text; break;
    case Facet::value: add(persona.values); break;
    case Facet::boundary: add(persona.boundaries); break;
    case Facet::drop:
      return std::erase_if(persona.values, is_same) + std::erase_if(persona.boundaries, is_same) >
             0;
  }
  return true;
}

std::string whole_text_of(const Persona& persona) {
  return fmt("{}\n{}\n{}\n\n{}", persona.name, persona.voice, join(persona.values, "\n"),
             join(persona.boundaries, "\n"));
}

}  // namespace

std::string spell_changes(std::span<const PersonaChange> changes) {
  std::vector<std::string> lines;
  for (const auto& [facet, text] : changes)
    lines.push_back(fmt("{}: {}", kFacetNames[std::to_underlying(facet)], collapse_space(text)));
  return join(lines, "\n");
}

std::vector<PersonaChange> changes_in(std::string_view text) {
  std::vector<PersonaChange> changes;
  for (const auto part : text | std::views::split('\n')) {
    const std::string_view line(part);
    const std::size_t colon = line.find(": ");
    const auto* facet = std::ranges::find(kFacetNames, line.substr(0, colon));
    if (colon != std::string_view::npos && facet != kFacetNames.end())
      changes.push_back(
          {static_cast<Facet>(facet - kFacetNames.begin()), std::string(line.substr(colon + 2))});
  }
  return changes;
}

Result<std::vector<Persona>> persona_lineage(Store& store) {
  std::vector<Persona> lineage(1);
  for (const Noted& event : TRY(all_noted(store, kPersonaEvent))) {
    Persona next = lineage.back();
    for (const PersonaChange& change : changes_in(event.text())) apply_change(next, change);
    next.id = event.id();
    next.version = parse_integer(event.body.field("version")).value_or(next.version + 1);
    next.authority = event.envelope.writer;
    next.at = event.envelope.recorded_at;
    lineage.push_back(std::move(next));
  }
  return lineage;
}

Result<bool> change_persona(Store& store, Recorder& recorder,
                            std::span<const PersonaChange> changes) {
  const Persona current = TRY(persona_lineage(store)).back();
  Draft draft = draft_noting(kPersonaEvent, spell_changes(changes));
  Persona next = current;
  for (const PersonaChange& change : changes_in(draft.body.field(field::kText))) {
    if (change.text.empty())
      return fail(Errc::invalid_input, "A part of the identity cannot be blank.");
    if (!apply_change(next, change)) {
      return fail(Errc::not_found,
                  "No value or boundary has those words. `keepstone assistant` lists them.");
    }
  }
  if (next.name.size() > kLongestPersonaName)
    return fail(Errc::too_large, "A name may have {} bytes. Shorten it.", kLongestPersonaName);
  if (whole_text_of(next).size() > kLongestPersona) {
    return fail(
        Errc::too_large,
        "An identity may have {} bytes in all, since every prompt carries it. Shorten this, or "
        "remove a value with --drop.",
        kLongestPersona);
  }
  if (whole_text_of(next) == whole_text_of(current)) return true;
  std::optional<Fields> stamp = merger_stamp(TRY(Roster::load(store.db)), recorder.writer());
  if (!stamp) return false;
  draft.extensions = std::move(*stamp);
  draft.body.interpretation = Interpretation::user_confirmed;
  draft.body.set("version", std::to_string(current.version + 1));
  if (current.id) draft.refs.push_back({RefType::supersedes, *current.id});
  TRY(recorder.record(std::move(draft)));
  return true;
}

Result<Manner> read_manner(Store& store) {
  const std::vector<Noted> standing = TRY(open_noted(store, kMannerEvent));
  Manner manner{};
  for (std::size_t i = 0; i < kDials.size(); ++i) {
    const Dial& dial = kDials[i];
    const auto* choice = std::ranges::find(
        dial.choices, standing.empty() ? "" : standing.back().body.field(dial.name));
    manner[i] = choice == dial.choices.end()
                    ? dial.usual
                    : static_cast<std::size_t>(choice - dial.choices.begin());
  }
  return manner;
}

Result<void> change_manner(Store& store, Recorder& recorder, const Manner& manner) {
  if (manner == TRY(read_manner(store))) return {};
  Draft draft{.type = kMannerEvent};
  for (std::size_t i = 0; i < kDials.size(); ++i)
    draft.body.set(kDials[i].name, std::string(kDials[i].choices[manner[i]]));
  for (const Noted& earlier : TRY(open_noted(store, kMannerEvent)))
    draft.refs.push_back({RefType::supersedes, earlier.id()});
  TRY(recorder.record(std::move(draft)));
  return {};
}

}  // namespace keepstone
