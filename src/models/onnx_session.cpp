#include "models/onnx_session.h"

#include <onnxruntime_cxx_api.h>

#include <algorithm>

namespace keepstone {
namespace {

constexpr const char* kContributedDomain = "com.microsoft";
constexpr int kOperatorSet = 21;

Ort::Env new_environment() {
  Ort::Env environment(ORT_LOGGING_LEVEL_FATAL, "keepstone");
  environment.DisableTelemetryEvents();
  return environment;
}

/// Callers run one batch on each of their own threads, which scales better than splitting one.
Ort::SessionOptions single_threaded() {
  Ort::SessionOptions options;
  options.SetIntraOpNumThreads(1);
  options.SetInterOpNumThreads(1);
  // Batches come in every shape, so a remembered layout would rarely be used again.
  options.DisableMemPattern();
  return options;
}

Ort::Value borrowed(NamedTensor& tensor) {
  const auto memory = Ort::MemoryInfo::CreateCpu(OrtDeviceAllocator, OrtMemTypeDefault);
  return std::visit(
      [&](auto& values) {
        return Ort::Value::CreateTensor(memory, values.data(), values.size(),
                                        tensor.dimensions.data(), tensor.dimensions.size());
      },
      tensor.values);
}

void add_constant(Ort::Graph& graph, NamedTensor& constant) {
  // The runtime refuses to borrow fewer bytes than this.
  constexpr std::size_t kSmallestBorrowed = 128;
  std::visit(
      [&]<class T>(std::vector<T>& values) {
        const bool is_borrowed = values.size() * sizeof(T) >= kSmallestBorrowed;
        Ort::Value value = is_borrowed
                               ? borrowed(constant)
                               : Ort::Value::CreateTensor<T>(Ort::AllocatorWithDefaultOptions(),
                                                             constant.dimensions.data(),
                                                             constant.dimensions.size());
        if (!is_borrowed) std::ranges::copy(values, value.GetTensorMutableData<T>());
        graph.AddInitializer(constant.name, value, is_borrowed);
      },
      constant.values);
}

void add_node(Ort::Graph& graph, const GraphPlan::Node& planned) {
  std::vector<Ort::OpAttr> attributes;
  for (const auto& [name, value] : planned.attributes) {
    if (const auto* whole = std::get_if<std::int64_t>(&value)) {
      attributes.emplace_back(name, whole, 1, ORT_OP_ATTR_INT);
    } else {
      attributes.emplace_back(name, &std::get<float>(value), 1, ORT_OP_ATTR_FLOAT);
    }
  }
  Ort::Node node(planned.operation, planned.is_contributed ? kContributedDomain : "",
                 planned.output, planned.inputs, {planned.output}, attributes);
  graph.AddNode(node);
}

std::vector<Ort::ValueInfo> hidden_states(const std::string& name, std::int64_t width) {
  const std::vector<std::string> symbols = {"texts", "tokens", ""};
  const Ort::TensorTypeAndShapeInfo shape(ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT, {-1, -1, width},
                                          &symbols);
  std::vector<Ort::ValueInfo> values;
  values.emplace_back(name, Ort::TypeInfo::CreateTensorInfo(shape.GetConst()).GetConst());
  return values;
}

template <class Work>
auto guarded(Work work) -> Result<decltype(work())> {
  try {
    return work();
  } catch (const Ort::Exception& fault) {
    return fail(Errc::model_unavailable, "ONNX Runtime cannot run it ({}).", fault.what());
  }
}

}  // namespace

std::string GraphPlan::constant(Dimensions dimensions, TensorValues values) {
  constants.push_back({fmt("c{}", constants.size()), std::move(dimensions), std::move(values)});
  return constants.back().name;
}

std::string GraphPlan::add(Node node) {
  node.output = fmt("n{}", nodes.size());
  nodes.push_back(std::move(node));
  return nodes.back().output;
}

struct OnnxSession::State {
  Ort::Env environment = new_environment();
  /// Owns the constants that the session borrows.
  GraphPlan plan;
  Ort::Session session{nullptr};
};

Result<OnnxSession> OnnxSession::build(GraphPlan plan) {
  return guarded([&] {
    auto state = std::make_shared<State>();
    state->plan = std::move(plan);
    Ort::Graph graph;
    auto inputs = hidden_states(GraphPlan::kInput, state->plan.width);
    auto outputs = hidden_states(state->plan.nodes.back().output, state->plan.width);
    graph.SetInputs(inputs);
    graph.SetOutputs(outputs);
    for (NamedTensor& constant : state->plan.constants) add_constant(graph, constant);
    for (const GraphPlan::Node& node : state->plan.nodes) add_node(graph, node);
    Ort::Model model({{"", kOperatorSet}, {kContributedDomain, 1}});
    model.AddGraph(graph);

    Ort::SessionOptions options = single_threaded();
    // The plan uses fused operators already, and searching for more would slow every start.
    options.SetGraphOptimizationLevel(ORT_DISABLE_ALL);
    state->session = Ort::Session(state->environment, model, options);
    return OnnxSession(std::move(state));
  });
}

Result<OnnxSession> OnnxSession::load(const Path& onnx_file) {
  return guarded([&] {
    auto state = std::make_shared<State>();
    state->session = Ort::Session(state->environment, onnx_file.c_str(), single_threaded());
    return OnnxSession(std::move(state));
  });
}

Result<std::vector<float>> OnnxSession::run(std::span<NamedTensor> inputs) const {
  return guarded([&] {
    const std::vector<std::string> wanted = state_->session.GetInputNames();
    std::vector<const char*> names;
    std::vector<Ort::Value> values;
    for (NamedTensor& input : inputs) {
      if (!std::ranges::contains(wanted, input.name)) continue;
      names.push_back(input.name.c_str());
      values.push_back(borrowed(input));
    }
    const std::string output_name = state_->session.GetOutputNames().at(0);
    const char* output = output_name.c_str();
    const std::vector<Ort::Value> results = state_->session.Run(
        Ort::RunOptions(), names.data(), values.data(), values.size(), &output, 1);
    const auto shape = results.front().GetTensorTypeAndShapeInfo();
    if (shape.GetElementType() != ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT) return std::vector<float>();
    const auto* start = results.front().GetTensorData<float>();
    return std::vector<float>(start, start + shape.GetElementCount());
  });
}

}  // namespace keepstone
