#include "recall/signals.h"

#include <numeric>

namespace keepstone {
namespace {

struct Weighted {
  std::string_view name;
  float weight = 0;
};

/// Indexed by `Signal`. Those down to `reranker` come from `./dev bench DATA fit`. The rest are
/// chosen, since no public data labels them, and are those of the balanced profile.
constexpr std::array<Weighted, kSignalCount> kSignals = {{
    {"words", 0.3F},
    {"words_before", 1.8F},
    {"words_around", 2.6F},
    {"meaning", 1.5F},
    {"meaning_around", 1.1F},
    {"meaning_in_conversation", 1.3F},
    {"answers_by_words", 0.2F},
    {"answers_by_meaning", 0.7F},
    {"speaker", 1.8F},
    {"speaker_on_self", 0.5F},
    {"said_then", 3.6F},
    {"said_soon_after", 0.9F},
    {"speaks_of_then", 0.9F},
    {"dated", 0.5F},
    {"names", 0.6F},
    {"asking", -1.0F},
    {"gives_time", 1.7F},
    {"gives_amount", 1.2F},
    {"gives_name", 0.9F},
    {"reranker", 1.5F},
    {"led_to", 10.0F},
    {"project", 2.0F},
    {"recency", 0.2F},
    {"importance", 1.5F},
    {"use", 0.3F},
    {"connections", 0.3F},
}};

}  // namespace

std::string_view name_of(Signal signal) { return kSignals[std::to_underlying(signal)].name; }

float Signals::weighed_by(const Signals& weights) const {
  return std::inner_product(values.begin(), values.end(), weights.values.begin(), 0.F);
}

Signals weights_of(Profile profile) {
  Signals weights;
  for (std::size_t i = 0; i < kSignalCount; ++i) weights.values[i] = kSignals[i].weight;
  switch (profile) {
    case Profile::balanced: break;
    case Profile::recent: weights[Signal::recency] = 5; break;
    case Profile::important:
      weights[Signal::importance] = 6;
      weights[Signal::use] = 2;
      break;
    case Profile::connected:
      weights[Signal::connections] = 5;
      weights[Signal::use] = 1;
      break;
  }
  return weights;
}

}  // namespace keepstone
