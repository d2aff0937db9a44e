#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harvest/gap.h"
#include "memory/mind.h"

namespace keepstone {

enum class ConsentKind : std::uint8_t {
  /// To keep what an agent or a source brings. Given unless withdrawn.
  storage,
  /// For an agent to read. Given unless withdrawn.
  use,
  /// For what is read to reach a provider's models. Without it only public items do.
  cloud,
  /// To run a sensor. None runs without it.
  sensors,
};

inline constexpr std::array<std::string_view, 4> kConsentKindNames = {"storage", "use", "cloud",
                                                                      "sensors"};

/// The subject of a consent that names nobody.
inline constexpr std::string_view kEverybody = "*";

/// The owner's giving or withdrawing of one consent, for one mind.
struct Consent {
  ConsentKind kind = ConsentKind::storage;
  /// An agent, a token, a source, a provider or a sensor.
  std::string subject{kEverybody};
  bool is_given = false;
  /// The strictest class that it covers.
  Privacy strictest = Privacy::private_;
  std::string purpose;
  Id id;
  Time at = 0;
};

/// The consents in force. A withdrawal from everybody ends all that were given before it.
class Policy {
 public:
  [[nodiscard]] static Result<Policy> load(Mind& mind);
  void apply(Consent consent);

  [[nodiscard]] const std::vector<Consent>& consents() const { return consents_; }
  /// The times for which an agent's consent to storage was withdrawn, and later given again.
  [[nodiscard]] const std::vector<Gap>& gaps() const { return gaps_; }
  /// The subject's own, or else everybody's. Null if there is neither.
  [[nodiscard]] const Consent* find(ConsentKind kind, std::string_view subject) const;

  [[nodiscard]] bool allows(ConsentKind kind, std::string_view subject) const;
  /// The strictest class that the subject may read, or that may reach its cloud.
  [[nodiscard]] Privacy reach(ConsentKind kind, std::string_view subject) const;

 private:
  std::vector<Consent> consents_;
  std::vector<Gap> gaps_;
  std::map<std::string_view, Time> withdrawn_since_;
};

[[nodiscard]] Result<void> record_consent(Mind& mind, const Consent& consent, Task& task);

}  // namespace keepstone
