#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/files.h"

namespace keepstone {

using Dimensions = std::vector<std::int64_t>;
using TensorValues = std::variant<std::vector<float>, std::vector<std::int64_t>,
                                  std::vector<std::int8_t>, std::vector<std::uint8_t>>;

struct NamedTensor {
  std::string name;
  Dimensions dimensions;
  TensorValues values;
};

/// A graph from one float input of three dimensions to one output of the same shape, as plain data.
struct GraphPlan {
  static constexpr const char* kInput = "input";

  struct Attribute {
    const char* name;
    std::variant<std::int64_t, float> value;
  };
  struct Node {
    std::string operation;
    /// Whether the operator is from ONNX Runtime's own set, `com.microsoft`.
    bool is_contributed = false;
    std::vector<std::string> inputs;
    std::vector<Attribute> attributes;
    std::string output;
  };

  std::int64_t width = 0;
  std::vector<NamedTensor> constants;
  /// In order of execution. The last gives the output.
  std::vector<Node> nodes;

  /// Each returns the name of the new value.
  std::string constant(Dimensions dimensions, TensorValues values);
  std::string add(Node node);
};

/// A model running in ONNX Runtime on the calling thread. Safe to share between threads.
class OnnxSession {
 public:
  [[nodiscard]] static Result<OnnxSession> build(GraphPlan plan);
  [[nodiscard]] static Result<OnnxSession> load(const Path& onnx_file);

  /// Gives the first output. Inputs that the model does not have are left out.
  [[nodiscard]] Result<std::vector<float>> run(std::span<NamedTensor> inputs) const;

 private:
  struct State;
  explicit OnnxSession(std::shared_ptr<State> state) : state_(std::move(state)) {}

  std::shared_ptr<State> state_;
};

}  // namespace keepstone
