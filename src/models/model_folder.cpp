#include "models/model_folder.h"

#include <fcntl.h>

#include <algorithm>
#include <array>

#include "base/crypto.h"
#include "base/json_reader.h"
#include "models/catalog.h"

namespace keepstone {
namespace {

/// Reads a model's JSON files. A value lasts until the next read.
class ConfigFiles {
 public:
  explicit ConfigFiles(Path folder) : folder_(std::move(folder)) {}

  /// An absent value if there is no such file.
  Result<JsonValue> read(std::string_view name) {
    const Path path = folder_ / name;
    if (!path_exists(path)) return JsonValue();
    const auto value = reader_.parse(TRY(read_file(path)));
    if (!value) return fail(Errc::model_unavailable, "{} is not valid JSON.", path.string());
    return *value;
  }

 private:
  Path folder_;
  JsonReader reader_;
};

std::size_t size_in(const JsonValue& value, std::size_t otherwise) {
  const double number = value.number().value_or(-1);
  return number >= 0 && number < 1e7 ? static_cast<std::size_t>(number) : otherwise;
}

Result<Path> find_weights(const Path& folder) {
  for (const char* name : {"model.safetensors", "onnx/model_quantized.onnx", "model_quantized.onnx",
                           "onnx/model.onnx", "model.onnx"}) {
    if (path_exists(folder / name)) return folder / name;
  }
  return fail(Errc::model_unavailable, "{} holds no model.safetensors or model.onnx.",
              folder.string());
}

Result<void> read_shape(ConfigFiles& files, ModelFolder& model) {
  const JsonValue config = TRY(files.read("config.json"));
  const std::string_view family = config["model_type"].string();
  const bool is_roberta = family == "roberta" || family == "xlm-roberta";
  model.shape = {
      .width = size_in(config["hidden_size"], size_in(config["dim"], 0)),
      .layers = size_in(config["num_hidden_layers"], 0),
      .heads = size_in(config["num_attention_heads"], 0),
      .first_position = is_roberta ? size_in(config["pad_token_id"], 1) + 1 : 0,
      .norm_epsilon = static_cast<float>(config["layer_norm_eps"].number().value_or(1e-12))};
  const std::size_t positions = size_in(config["max_position_embeddings"], 512);
  model.most_tokens =
      std::min<std::size_t>(positions - std::min(positions, model.shape.first_position), 512);
  if (model.shape.width == 0) {
    return fail(Errc::model_unavailable, "Its config.json is missing, or gives no hidden_size.");
  }
  if (model.is_onnx()) return {};
  const std::string_view position_kind = config["position_embedding_type"].string();
  if ((family != "bert" && !is_roberta) || config["hidden_act"].string() != "gelu" ||
      (!position_kind.empty() && position_kind != "absolute") || model.shape.layers == 0 ||
      model.shape.heads == 0) {
    return fail(Errc::model_unavailable,
                "Only plain BERT, RoBERTa and XLM-R models load from safetensors, and this one is "
                "'{}'. Use a folder that holds its ONNX export instead.",
                family);
  }
  return {};
}

Result<void> read_pooling(ConfigFiles& files, ModelFolder& model) {
  for (const JsonValue& step : TRY(files.read("modules.json")).elements()) {
    if (step["type"].string().ends_with("Dense")) {
      return fail(Errc::model_unavailable, "A dense layer after pooling is not supported.");
    }
  }
  const JsonValue pooling = TRY(files.read("1_Pooling/config.json"));
  const std::string_view mode = pooling["pooling_mode"].string();
  if (pooling["pooling_mode_cls_token"].is_true() || mode == "cls") {
    model.pooling = Pooling::first_token;
  } else if (pooling.is_object() && !pooling["pooling_mode_mean_tokens"].is_true() &&
             mode != "mean") {
    return fail(Errc::model_unavailable, "Only mean and first-token pooling are supported.");
  }
  const JsonValue limits = TRY(files.read("sentence_bert_config.json"));
  model.most_tokens = std::min(model.most_tokens, size_in(limits["max_seq_length"], SIZE_MAX));
  return {};
}

Result<void> read_prefixes(ConfigFiles& files, const Path& folder, ModelFolder& model) {
  const JsonValue prompts = TRY(files.read("config_sentence_transformers.json"))["prompts"];
  model.query_prefix = prompts["query"].string();
  model.passage_prefix = prompts[prompts["passage"].is_string() ? "passage" : "document"].string();
  // Some publishers state their prefixes only in prose, so a copy of a known model gets ours.
  const std::string config_hash =
      to_hex(bytes_of(sha256({TRY(read_file(folder / "config.json"))})));
  for (const CatalogModel& known : catalog()) {
    if (std::ranges::contains(known.files, config_hash, &PinnedFile::sha256) &&
        !prompts.is_object()) {
      model.query_prefix = known.query_prefix;
      model.passage_prefix = known.passage_prefix;
    }
  }
  return {};
}

/// Hashing every weight would cost each command a third of a second. Training changes all of
/// them, so samples tell models apart just as well.
Result<std::string> fingerprint_of(const ModelFolder& model) {
  constexpr std::int64_t kSamples = 32;
  const File weights = TRY(File::open(model.weights, O_RDONLY));
  const std::int64_t size = TRY(weights.size());
  std::string sampled =
      fmt("{} {} {} {} {}\n{}\n", size, size_on_disk(model.tokenizer), model.most_tokens,
          std::to_underlying(model.pooling), model.query_prefix, model.passage_prefix);
  std::array<char, 256> sample{};
  for (std::int64_t i = 0; i < kSamples; ++i) {
    sampled.append(sample.data(), TRY(weights.read_at(size / kSamples * i, sample)));
  }
  return to_hex(bytes_of(sha256({sampled})).substr(0, 16));
}

}  // namespace

Result<ModelFolder> ModelFolder::inspect(const Path& folder) {
  ModelFolder model{.tokenizer = folder / "tokenizer.json", .weights = TRY(find_weights(folder))};
  if (!path_exists(model.tokenizer)) {
    return fail(Errc::model_unavailable, "{} holds no tokenizer.json.", folder.string());
  }
  ConfigFiles files(folder);
  TRY(read_shape(files, model));
  TRY(read_pooling(files, model));
  TRY(read_prefixes(files, folder, model));
  model.fingerprint = TRY(fingerprint_of(model));
  return model;
}

}  // namespace keepstone
