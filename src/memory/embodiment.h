#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "log/appender.h"

// A device as a body: what it has, and whether it may use that. docs/bodies.md has the stored
// fields. They reach every replica and are never erased, so they hold only names and numbers.

namespace keepstone {

/// The values that an actuator may be driven at, both ends included.
struct ActuatorLimit {
  double least = 0;
  double most = 0;
  std::string unit;

  /// From "MIN..MAX" or "MIN..MAX:UNIT".
  [[nodiscard]] static std::optional<ActuatorLimit> parse(std::string_view text);
  [[nodiscard]] std::string text() const;
  [[nodiscard]] bool admits(double value) const { return value >= least && value <= most; }

  friend bool operator==(const ActuatorLimit&, const ActuatorLimit&) = default;
};

using NamedNumbers = std::map<std::string, double>;

struct BodyDeclaration {
  std::string profile;
  std::set<std::string> sensors;
  std::map<std::string, ActuatorLimit> actuators;
  NamedNumbers calibration;

  friend bool operator==(const BodyDeclaration&, const BodyDeclaration&) = default;
};

/// What an event's author may do to the body that it is about. Anybody may stop one.
struct BodyAuthor {
  bool is_the_body = false;
  bool governs = false;
};

class Embodiment {
 public:
  /// Takes the events about one body, by (clock, writer).
  void apply(const Event& event, BodyAuthor author);

  [[nodiscard]] const BodyDeclaration& declared() const { return declared_; }
  [[nodiscard]] const std::map<std::string, NamedNumbers>& skills() const { return skills_; }

  /// Stands for every change so far to sensors, actuators and calibration. So a validation does
  /// not cover one that its author had not seen, whatever their clocks say.
  [[nodiscard]] std::string revision() const;

  /// When the present revision was validated, and when the body itself last stopped under it.
  [[nodiscard]] std::optional<Time> validated_at() const { return time_in(validations_); }
  [[nodiscard]] std::optional<Time> stop_tested_at() const { return time_in(stop_tests_); }
  [[nodiscard]] bool was_ever_validated() const { return !validations_.empty(); }

  /// The stops that no release names, with who engaged each.
  [[nodiscard]] const std::map<Id, PublicKey>& stops() const { return stops_; }

 private:
  void declare(const Event& event, BodyAuthor author);
  void set_skill(const Body& body);
  [[nodiscard]] std::optional<Time> time_in(const std::map<std::string, Time>& by_revision) const;

  BodyDeclaration declared_;
  std::map<std::string, NamedNumbers> skills_;
  Hash changes_{};
  std::map<std::string, Time> validations_;
  std::map<std::string, Time> stop_tests_;
  std::map<Id, PublicKey> stops_;
};

/// Whether the event may change what its body has.
[[nodiscard]] bool is_body_declaration(const Event& event);

/// Holds only the differences, so that changes made apart to different parts both count.
[[nodiscard]] Draft draft_declaration(const PublicKey& device, const BodyDeclaration& before,
                                      const BodyDeclaration& after);
/// With no parameters at all, not even an empty set, it removes the skill.
[[nodiscard]] Draft draft_skill(const PublicKey& device, const std::string& name,
                                const std::optional<NamedNumbers>& parameters);
[[nodiscard]] Draft draft_stop(const PublicKey& device, const Embodiment& body);
[[nodiscard]] Draft draft_release(const PublicKey& device, const Embodiment& body);
[[nodiscard]] Draft draft_validation(const PublicKey& device, const Embodiment& body);

}  // namespace keepstone
