#include "senses/speaker_networks.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <numeric>

#include "senses/filterbank.h"
#include "senses/voiced.h"

namespace keepstone {
namespace {

constexpr std::size_t kLstmWidth = 256;

/// Byte offsets in the checkpoint.
struct LstmPlaces {
  std::size_t inputs, input_weights, state_weights, input_bias, state_bias;
};
constexpr auto kLstmLayers = std::to_array<LstmPlaces>({
    {kSlaneyBins, 269'883, 433'723, 5'676'603, 5'680'699},
    {kLstmWidth, 1'482'299, 2'530'875, 5'684'795, 5'688'891},
    {kLstmWidth, 3'579'451, 4'628'027, 5'692'987, 5'697'083},
});
constexpr std::size_t kProjectionWeights = 7'731;
constexpr std::size_t kProjectionBias = 6'699;

std::vector<float> floats_at(std::string_view bytes, std::size_t offset, std::size_t count) {
  invariant(offset + (count * sizeof(float)) <= bytes.size());
  std::vector<float> values(count);
  std::memcpy(values.data(), &bytes[offset], count * sizeof(float));
  return values;
}

/// PyTorch's gates in ONNX's order, with each row padded by zeros to `padded`.
std::vector<float> lstm_gates(std::string_view bytes, std::size_t offset, std::size_t columns,
                              std::size_t padded) {
  std::vector<float> gates;
  for (const std::size_t gate : {0U, 3U, 1U, 2U}) {
    for (std::size_t row = gate * kLstmWidth; row < (gate + 1) * kLstmWidth; ++row) {
      gates.append_range(floats_at(bytes, offset + (row * columns * sizeof(float)), columns));
      gates.resize(gates.size() + padded - columns);
    }
  }
  return gates;
}

}  // namespace

bool scale_to_unit(std::span<float> vector) {
  const double length =
      std::sqrt(std::inner_product(vector.begin(), vector.end(), vector.begin(), 0.0));
  if (!std::isnormal(length)) return false;
  for (float& value : vector) value = static_cast<float>(value / length);
  return true;
}

Result<std::vector<float>> run_wespeaker(const OnnxSession& session, const Audio& speech) {
  std::vector<float> features = kaldi_filterbank(speech);
  const std::size_t frames = features.size() / kKaldiBins;
  std::array<float, kKaldiBins> means{};
  for (std::size_t i = 0; i < features.size(); ++i)
    means[i % kKaldiBins] += features[i] / static_cast<float>(frames);
  for (std::size_t i = 0; i < features.size(); ++i) features[i] -= means[i % kKaldiBins];
  std::array inputs = {NamedTensor{
      "feats", {1, static_cast<std::int64_t>(frames), kKaldiBins}, std::move(features)}};
  return session.run(inputs);
}

Result<OnnxSession> build_resemblyzer(std::string_view checkpoint) {
  constexpr std::int64_t kWidth = kLstmWidth;
  // A plan's input is as wide as its output, so the features are padded.
  GraphPlan plan{.width = kWidth};
  std::string states = GraphPlan::kInput;
  for (const LstmPlaces& layer : kLstmLayers) {
    std::vector<float> biases = lstm_gates(checkpoint, layer.input_bias, 1, 1);
    biases.append_range(lstm_gates(checkpoint, layer.state_bias, 1, 1));
    const auto weights = [&](std::size_t offset, std::size_t columns) {
      return plan.constant({1, 4 * kWidth, kWidth},
                           lstm_gates(checkpoint, offset, columns, kLstmWidth));
    };
    states = plan.add({.operation = "LSTM",
                       .inputs = {states, weights(layer.input_weights, layer.inputs),
                                  weights(layer.state_weights, kLstmWidth),
                                  plan.constant({1, 8 * kWidth}, std::move(biases))},
                       .attributes = {{"hidden_size", kWidth}}});
    states = plan.add({.operation = "Squeeze",
                       .inputs = {states, plan.constant({1}, std::vector<std::int64_t>{1})}});
  }
  const std::string projection =
      plan.add({.operation = "Transpose",
                .inputs = {plan.constant({kWidth, kWidth}, floats_at(checkpoint, kProjectionWeights,
                                                                     kLstmWidth * kLstmWidth))}});
  const std::string bias =
      plan.constant({kWidth}, floats_at(checkpoint, kProjectionBias, kLstmWidth));
  states = plan.add({.operation = "MatMul", .inputs = {states, projection}});
  states = plan.add({.operation = "Add", .inputs = {states, bias}});
  plan.add({.operation = "Relu", .inputs = {states}});
  return OnnxSession::build(std::move(plan));
}

Result<std::vector<float>> run_resemblyzer(const OnnxSession& session, Audio speech) {
  // It sees power and not its logarithm, so loudness would count as a trait. This is -26 dB.
  const auto gain = static_cast<float>(std::sqrt(0.0025 / mean_power(speech)));
  for (float& sample : speech) sample *= gain;
  const std::vector<float> features = slaney_filterbank(speech);

  // It was trained on 1.6 seconds at a time. The pieces overlap by half or more.
  const std::size_t frames = features.size() / kSlaneyBins;
  const std::size_t length = std::min<std::size_t>(frames, 160);
  const std::size_t pieces = 1 + ((frames - length + 79) / 80);
  std::vector<float> input;
  for (std::size_t frame = 0; frame < length; ++frame) {
    for (std::size_t piece = 0; piece < pieces; ++piece) {
      const std::size_t start = piece * (frames - length) / std::max<std::size_t>(pieces - 1, 1);
      input.append_range(std::span(features).subspan((start + frame) * kSlaneyBins, kSlaneyBins));
      input.resize(input.size() + kLstmWidth - kSlaneyBins);
    }
  }
  const Dimensions shape = {static_cast<std::int64_t>(length), static_cast<std::int64_t>(pieces),
                            kLstmWidth};
  std::array inputs = {NamedTensor{GraphPlan::kInput, shape, std::move(input)}};
  std::vector<float> output = TRY(session.run(inputs));

  std::vector<float> sum(kLstmWidth);
  for (std::size_t piece = 1; piece <= pieces; ++piece) {
    const auto last = std::span(output).last(piece * kLstmWidth).first(kLstmWidth);
    if (scale_to_unit(last)) std::ranges::transform(sum, last, sum.begin(), std::plus());
  }
  return sum;
}

}  // namespace keepstone
