#include "memory/embodiment.h"

#include <cmath>
#include <ranges>

#include "base/places.h"
#include "base/text.h"
#include "memory/item.h"

namespace keepstone {
namespace {

constexpr std::string_view kActField = "act";
constexpr std::string_view kProfileField = "profile";
constexpr std::string_view kRevisionField = "revision";
constexpr std::string_view kSkillField = "skill";
constexpr std::string_view kSensorPrefix = "sensor.";
constexpr std::string_view kActuatorPrefix = "actuator.";
constexpr std::string_view kCalibrationPrefix = "calibration.";
constexpr std::string_view kParameterPrefix = "parameter.";
/// The value of a part that is taken away.
constexpr std::string_view kNoSuchPart = "none";

Draft draft_of_act(const PublicKey& device, std::string_view act) {
  Draft draft{.type = kBodyEvent, .flags = kMustUnderstand};
  draft.body.set("device", to_hex(bytes_of(device)));
  draft.body.set(kActField, std::string(act));
  return draft;
}

Fields parts_under(const Body& body, std::string_view prefix) {
  Fields parts;
  for (const auto& [field, value] : body.content) {
    if (field.starts_with(prefix)) parts[field.substr(prefix.size())] = value;
  }
  return parts;
}

Fields spelled_parts(const BodyDeclaration& declared) {
  Fields parts;
  for (const std::string& name : declared.sensors) parts[fmt("{}{}", kSensorPrefix, name)] = "yes";
  for (const auto& [name, limit] : declared.actuators)
    parts[fmt("{}{}", kActuatorPrefix, name)] = limit.text();
  for (const auto& [name, value] : declared.calibration)
    parts[fmt("{}{}", kCalibrationPrefix, name)] = fmt("{}", value);
  return parts;
}

}  // namespace

std::optional<ActuatorLimit> ActuatorLimit::parse(std::string_view text) {
  const std::size_t colon = text.find(':');
  const std::string_view range = text.substr(0, colon);
  const std::size_t dots = range.find("..");
  if (dots == std::string_view::npos || range.contains("...")) return std::nullopt;
  const auto least = parse_number(range.substr(0, dots));
  const auto most = parse_number(range.substr(dots + 2));
  if (!least || !most || *least > *most) return std::nullopt;
  if (colon == std::string_view::npos) return ActuatorLimit{*least, *most};
  const std::string unit(text.substr(colon + 1));
  std::string letters = unit;
  std::ranges::replace_if(letters, [](char c) { return c == '/' || c == '%'; }, '_');
  if (!is_plain_name(letters)) return std::nullopt;
  return ActuatorLimit{*least, *most, unit};
}

std::string ActuatorLimit::text() const {
  return fmt("{}..{}{}{}", least, most, unit.empty() ? "" : ":", unit);
}

void Embodiment::apply(const Event& event, BodyAuthor author) {
  const Envelope& envelope = event.envelope;
  const std::string_view act = event.body->field(kActField);
  const std::string revision(event.body->field(kRevisionField));
  if (act == "declare") declare(event, author);
  if (act == "skill" && author.is_the_body) set_skill(*event.body);
  // Of no other revision, or a body could date one back to when it was whole.
  if (act == "validate" && author.governs && revision == this->revision())
    validations_[revision] = envelope.recorded_at;
  if (act == "stop") stops_[envelope.id] = envelope.writer;
  if (act == "stop" && author.is_the_body) stop_tests_[revision] = envelope.recorded_at;
  if (act != "release") return;
  for (const Id& id : envelope.targets(RefType::supersedes)) {
    const auto stop = stops_.find(id);
    if (stop == stops_.end()) continue;
    if (author.governs || (author.is_the_body && stop->second == envelope.writer))
      stops_.erase(stop);
  }
}

void Embodiment::declare(const Event& event, BodyAuthor author) {
  if (!author.governs && !author.is_the_body) return;
  const Body& body = *event.body;
  // A body measures its own calibration. That can only take its rights away.
  const Fields calibration = parts_under(body, kCalibrationPrefix);
  const Fields sensors = author.governs ? parts_under(body, kSensorPrefix) : Fields();
  const Fields actuators = author.governs ? parts_under(body, kActuatorPrefix) : Fields();
  if (author.governs && !body.field(kProfileField).empty())
    declared_.profile = body.field(kProfileField);
  for (const auto& [name, value] : sensors) {
    declared_.sensors.erase(name);
    if (value != kNoSuchPart) declared_.sensors.insert(name);
  }
  for (const auto& [name, value] : actuators) {
    declared_.actuators.erase(name);
    if (const auto limit = ActuatorLimit::parse(value)) declared_.actuators[name] = *limit;
  }
  for (const auto& [name, value] : calibration) {
    declared_.calibration.erase(name);
    if (const auto number = parse_number(value)) declared_.calibration[name] = *number;
  }
  if (!calibration.empty() || !sensors.empty() || !actuators.empty())
    changes_ = sha256({bytes_of(changes_), bytes_of(event.envelope.id.bytes)});
}

void Embodiment::set_skill(const Body& body) {
  const std::string name(body.field(kSkillField));
  skills_.erase(name);
  if (!body.field("removed").empty()) return;
  NamedNumbers& parameters = skills_[name];
  for (const auto& [parameter, value] : parts_under(body, kParameterPrefix)) {
    if (const auto number = parse_number(value)) parameters[parameter] = *number;
  }
}

std::string Embodiment::revision() const { return to_hex(bytes_of(changes_).substr(0, 16)); }

std::optional<Time> Embodiment::time_in(const std::map<std::string, Time>& by_revision) const {
  const auto found = by_revision.find(revision());
  return found == by_revision.end() ? std::nullopt : std::optional(found->second);
}

bool is_body_declaration(const Event& event) {
  return event.envelope.type == kBodyEvent && event.body &&
         event.body->field(kActField) == "declare";
}

Draft draft_declaration(const PublicKey& device, const BodyDeclaration& before,
                        const BodyDeclaration& after) {
  Draft draft = draft_of_act(device, "declare");
  if (after.profile != before.profile) draft.body.set(kProfileField, after.profile);
  Fields gone = spelled_parts(before);
  for (const auto& [field, value] : spelled_parts(after)) {
    const auto old = gone.extract(field);
    if (!old || old.mapped() != value) draft.body.set(field, value);
  }
  for (const std::string& field : std::views::keys(gone))
    draft.body.set(field, std::string(kNoSuchPart));
  return draft;
}

Draft draft_skill(const PublicKey& device, const std::string& name,
                  const std::optional<NamedNumbers>& parameters) {
  Draft draft = draft_of_act(device, "skill");
  draft.body.set(kSkillField, name);
  if (!parameters) draft.body.set("removed", "yes");
  for (const auto& [parameter, value] : parameters.value_or(NamedNumbers()))
    draft.body.set(fmt("{}{}", kParameterPrefix, parameter), fmt("{}", value));
  return draft;
}

Draft draft_stop(const PublicKey& device, const Embodiment& body) {
  Draft draft = draft_of_act(device, "stop");
  draft.body.set(kRevisionField, body.revision());
  return draft;
}

Draft draft_release(const PublicKey& device, const Embodiment& body) {
  Draft draft = draft_of_act(device, "release");
  for (const Id& stop : std::views::keys(body.stops()))
    draft.refs.push_back({RefType::supersedes, stop});
  return draft;
}

Draft draft_validation(const PublicKey& device, const Embodiment& body) {
  Draft draft = draft_of_act(device, "validate");
  draft.body.set(kRevisionField, body.revision());
  return draft;
}

}  // namespace keepstone
