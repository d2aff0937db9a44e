#include <algorithm>
#include <array>

#include "models/encoder.h"
#include "models/onnx_session.h"

namespace keepstone {

Result<Encoder> load_onnx_encoder(const ModelFolder& model) {
  const OnnxSession session = TRY(OnnxSession::load(model.weights));
  return [session](const TokenIds& ids, std::size_t length,
                   std::size_t second_text) -> Result<std::vector<float>> {
    using Numbers = std::vector<std::int64_t>;
    const Dimensions shape = {1, static_cast<std::int64_t>(length)};
    Numbers segments(length, 1);
    std::fill_n(segments.begin(), std::min(second_text, length), 0);
    std::vector<float> states;
    // One at a time: a quantised file scales a whole batch together, which would make a text's
    // vector depend on the texts beside it.
    for (auto start = ids.begin(); start != ids.end(); start += shape.back()) {
      std::array inputs = {NamedTensor{"input_ids", shape, Numbers(start, start + shape.back())},
                           NamedTensor{"attention_mask", shape, Numbers(length, 1)},
                           NamedTensor{"token_type_ids", shape, segments}};
      states.append_range(TRY(session.run(inputs)));
    }
    return states;
  };
}

}  // namespace keepstone
