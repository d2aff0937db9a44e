#include "identity/rhythm.h"

#include <array>
#include <cmath>

namespace keepstone {
namespace {

struct DurationKind {
  std::string_view name;
  double shortest;
  double longest;
};

constexpr DurationKind kKeyHolds{"holds", 10, 600};
constexpr DurationKind kKeyGaps{"gaps", 10, 1500};
constexpr DurationKind kClickPauses{"pauses", 200, 60'000};

/// One number of a rhythm: its mean over people, and its spread between them and between one
/// person's readings. These are assumptions; the calibration corrects their overall scale.
struct RhythmTrait {
  double mean;
  double between;
  double within;
};

constexpr auto kTypingTraits = std::to_array<RhythmTrait>(
    {{4.65, 0.22, 0.08}, {0.28, 0.07, 0.045}, {5.25, 0.36, 0.13}, {0.5, 0.11, 0.075}});
constexpr auto kNavigationTraits = std::to_array<RhythmTrait>({{8.3, 0.5, 0.4}, {0.85, 0.2, 0.25}});

/// Fitted by `./dev bench DATA identity`, on synthetic people.
struct RhythmCalibration {
  double slope;
  double offset;
};

constexpr RhythmCalibration kTypingCalibration{0.901, 0.039};
constexpr RhythmCalibration kNavigationCalibration{0.752, 0.139};

Result<Rhythm> summarise_durations(std::span<const double> durations, const DurationKind& kind,
                                   std::size_t least) {
  std::vector<double> logarithms;
  for (const double duration : durations) {
    if (duration >= kind.shortest && duration <= kind.longest)
      logarithms.push_back(std::log(duration));
  }
  if (logarithms.size() < std::max<std::size_t>(least, 2)) {
    return fail(Errc::invalid_input,
                "That needs {} {} of {} to {} milliseconds, and has {}. Give a longer sample.",
                least, kind.name, kind.shortest, kind.longest, logarithms.size());
  }
  // So that not even the rounding depends on their order.
  std::ranges::sort(logarithms);
  const auto count = static_cast<double>(logarithms.size());
  const double mean = std::ranges::fold_left(logarithms, 0.0, std::plus()) / count;
  double squares = 0;
  for (const double each : logarithms) squares += (each - mean) * (each - mean);
  return Rhythm{mean, std::sqrt(squares / (count - 1))};
}

/// Of Student's t, less a constant. Its heavy tails forgive one odd number on a tired day.
double log_density_at(double value, double centre, double spread) {
  constexpr double kDegrees = 8;
  const double z = (value - centre) / spread;
  return -std::log(spread) - ((kDegrees + 1) / 2 * std::log1p(z * z / kDegrees));
}

double weigh_rhythm(const Rhythm& enrolled, const Rhythm& probe,
                    std::span<const RhythmTrait> traits, const RhythmCalibration& calibration) {
  invariant(enrolled.size() == traits.size() && probe.size() == traits.size());
  double sum = 0;
  for (std::size_t i = 0; i < traits.size(); ++i) {
    const RhythmTrait& trait = traits[i];
    sum += log_density_at(probe[i], enrolled[i], trait.within) -
           log_density_at(probe[i], trait.mean, std::hypot(trait.between, trait.within));
  }
  return (calibration.slope * sum) + calibration.offset;
}

}  // namespace

Result<Rhythm> typing_rhythm(std::span<const double> holds, std::span<const double> gaps,
                             std::size_t least) {
  Rhythm rhythm = TRY(summarise_durations(holds, kKeyHolds, least));
  rhythm.append_range(TRY(summarise_durations(gaps, kKeyGaps, least)));
  return rhythm;
}

Result<Rhythm> navigation_rhythm(std::span<const double> pauses, std::size_t least) {
  return summarise_durations(pauses, kClickPauses, least);
}

double typing_evidence(const Rhythm& enrolled, const Rhythm& probe) {
  return weigh_rhythm(enrolled, probe, kTypingTraits, kTypingCalibration);
}

double navigation_evidence(const Rhythm& enrolled, const Rhythm& probe) {
  return weigh_rhythm(enrolled, probe, kNavigationTraits, kNavigationCalibration);
}

}  // namespace keepstone
