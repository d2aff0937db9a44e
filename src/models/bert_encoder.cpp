#include <array>

#include "models/encoder.h"
#include "models/int8_weights.h"
#include "models/onnx_session.h"
#include "models/safetensors.h"

namespace keepstone {
namespace {

std::int64_t dimension(std::size_t size) { return static_cast<std::int64_t>(size); }

/// Plans the layers of a BERT encoder. Values are passed around by name.
class BertPlanner {
 public:
  BertPlanner(const Safetensors& weights, const EncoderShape& shape)
      : weights_(weights),
        shape_(shape),
        plan_{.width = dimension(shape.width)},
        last_axis_(plan_.constant({1}, std::vector<std::int64_t>{-1})),
        step_(plan_.constant({}, std::vector{1.F / 127})),
        zero_point_(plan_.constant({}, std::vector<std::uint8_t>{128})) {}

  Result<GraphPlan> plan() && {
    const std::string scale = TRY(vector("embeddings.LayerNorm.weight"));
    const std::string shift = TRY(vector("embeddings.LayerNorm.bias"));
    std::string state = plan_.add({.operation = "LayerNormalization",
                                   .inputs = {GraphPlan::kInput, scale, shift},
                                   .attributes = {{"epsilon", shape_.norm_epsilon}}});
    for (std::size_t i = 0; i < shape_.layers; ++i) {
      const std::string layer = fmt("encoder.layer.{}.", i);
      state = TRY(attend(state, fmt("{}attention.", layer)));
      state = TRY(feed_forward(state, layer));
    }
    return std::move(plan_);
  }

 private:
  /// Activations as bytes, and what each token's were divided by.
  struct Quantised {
    std::string bytes;
    std::string largest;
  };

  /// Each token gets its own scale. The runtime's dynamic quantisation uses one for a whole batch,
  /// which is less exact and makes a text's vector depend on the texts beside it.
  Quantised quantise_tokens(const std::string& value) {
    const std::string sizes = plan_.add({.operation = "Abs", .inputs = {value}});
    const std::string largest =
        plan_.add({.operation = "ReduceMax", .inputs = {sizes, last_axis_}});
    const std::string unit = plan_.add({.operation = "Div", .inputs = {value, largest}});
    return {plan_.add({.operation = "QuantizeLinear", .inputs = {unit, step_, zero_point_}}),
            largest};
  }

  /// A linear layer without its bias, which the next operator adds for nothing.
  std::string multiply(const Quantised& input, const Tensor& matrix) {
    Int8Weights weights = quantise(matrix);
    const std::string values = plan_.constant({dimension(matrix.columns), dimension(matrix.rows)},
                                              std::move(weights.values));
    const std::string scales = plan_.constant({dimension(matrix.rows)}, std::move(weights.scales));
    const std::string product =
        plan_.add({.operation = "MatMulIntegerToFloat",
                   .is_contributed = true,
                   .inputs = {input.bytes, values, step_, scales, zero_point_}});
    return plan_.add({.operation = "Mul", .inputs = {product, input.largest}});
  }

  Result<std::string> vector(const std::string& name, std::size_t length = 0) {
    const Tensor tensor = TRY(weights_.get(name, 1, length == 0 ? shape_.width : length));
    return plan_.constant({dimension(tensor.columns)}, tensor.row(0));
  }

  /// The dense layer, residual and normalisation that end both halves of a layer.
  Result<std::string> close(const std::string& value, std::size_t width,
                            const std::string& residual, const std::string& name) {
    const Tensor matrix = TRY(weights_.get(name + "dense.weight", shape_.width, width));
    const std::string projected = multiply(quantise_tokens(value), matrix);
    const std::string scale = TRY(vector(name + "LayerNorm.weight"));
    const std::string shift = TRY(vector(name + "LayerNorm.bias"));
    const std::string bias = TRY(vector(name + "dense.bias"));
    return plan_.add({.operation = "SkipLayerNormalization",
                      .is_contributed = true,
                      .inputs = {projected, residual, scale, shift, bias},
                      .attributes = {{"epsilon", shape_.norm_epsilon}}});
  }

  Result<std::string> attend(const std::string& state, const std::string& name) {
    const Quantised input = quantise_tokens(state);
    std::vector<std::string> inputs;
    std::vector<float> biases;
    for (const char* part : {"self.query.", "self.key.", "self.value."}) {
      const Tensor matrix = TRY(weights_.get(name + part + "weight", shape_.width, shape_.width));
      inputs.push_back(multiply(input, matrix));
      biases.append_range(TRY(weights_.get(name + part + "bias", 1, shape_.width)).row(0));
    }
    inputs.push_back(plan_.constant({dimension(3 * shape_.width)}, std::move(biases)));
    const std::string context = plan_.add({.operation = "MultiHeadAttention",
                                           .is_contributed = true,
                                           .inputs = std::move(inputs),
                                           .attributes = {{"num_heads", dimension(shape_.heads)}}});
    return close(context, shape_.width, state, name + "output.");
  }

  Result<std::string> feed_forward(const std::string& state, const std::string& name) {
    const Tensor matrix = TRY(weights_.get(name + "intermediate.dense.weight", 0, shape_.width));
    const std::string widened = multiply(quantise_tokens(state), matrix);
    const std::string bias = TRY(vector(name + "intermediate.dense.bias", matrix.rows));
    const std::string activated =
        plan_.add({.operation = "BiasGelu", .is_contributed = true, .inputs = {widened, bias}});
    return close(activated, matrix.rows, state, name + "output.");
  }

  const Safetensors& weights_;
  EncoderShape shape_;
  GraphPlan plan_;
  std::string last_axis_;
  std::string step_;
  std::string zero_point_;
};

/// Looks tokens up outside the graph, so that only the rows in use are ever read from the disk.
struct BertEncoder {
  Safetensors weights;
  Tensor words;
  Tensor positions;
  /// RoBERTa has only one.
  std::array<std::vector<float>, 2> segments;
  std::size_t first_position = 0;
  OnnxSession session;

  Result<std::vector<float>> operator()(const TokenIds& ids, std::size_t length,
                                        std::size_t second_text) const {
    const std::size_t width = words.columns;
    std::vector<float> embedded(ids.size() * width);
    std::vector<float> position(width);
    for (std::size_t i = 0; i < ids.size(); ++i) {
      const std::size_t place = first_position + (i % length);
      if (ids[i] >= words.rows || place >= positions.rows) {
        return fail(Errc::model_unavailable,
                    "Its tokenizer or config.json belongs to another model.");
      }
      const std::span<float> token = std::span(embedded).subspan(i * width, width);
      words.read_row(ids[i], token);
      positions.read_row(place, position);
      const std::vector<float>& segment = segments[i % length < second_text ? 0 : 1];
      for (std::size_t d = 0; d < width; ++d) token[d] += position[d] + segment[d];
    }
    NamedTensor input{GraphPlan::kInput,
                      {dimension(ids.size() / length), dimension(length), dimension(width)},
                      std::move(embedded)};
    return session.run({&input, 1});
  }
};

}  // namespace

Result<Encoder> load_bert_encoder(const ModelFolder& model) {
  Safetensors weights = TRY(Safetensors::open(model.weights));
  const std::size_t width = model.shape.width;
  const Tensor words = TRY(weights.get("embeddings.word_embeddings.weight", 0, width));
  const Tensor positions = TRY(weights.get("embeddings.position_embeddings.weight", 0, width));
  const Tensor segments = TRY(weights.get("embeddings.token_type_embeddings.weight", 0, width));
  OnnxSession session = TRY(OnnxSession::build(TRY(BertPlanner(weights, model.shape).plan())));
  return BertEncoder{std::move(weights),
                     words,
                     positions,
                     {segments.row(0), segments.row(segments.rows > 1 ? 1 : 0)},
                     model.shape.first_position,
                     std::move(session)};
}

}  // namespace keepstone
