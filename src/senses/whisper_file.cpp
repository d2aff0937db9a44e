#include "senses/whisper_file.h"

#include <fcntl.h>
#include <hwy/base.h>

#include <bit>
#include <cmath>
#include <map>

#include "base/json_reader.h"
#include "base/text.h"
#include "models/safetensors.h"
#include "senses/audio.h"

namespace keepstone {
namespace {

constexpr std::size_t kGgmlMagic = 0x67676d6c;
/// Version 2 of quantisation, and Q8_0: half the size of float16, and twice as fast without AVX.
constexpr std::size_t kGgmlMostlyInt8 = 2007;
constexpr std::size_t kGgmlBlock = 32;
constexpr std::size_t kWhisperBins = 201;
constexpr std::size_t kWhisperTaps = 3;

template <class Value>
void put_ggml(std::string& bytes, Value value) {
  bytes.append(std::bit_cast<std::array<char, sizeof value>>(value).data(), sizeof value);
}

void put_ggml_sizes(std::string& bytes, const std::vector<std::size_t>& sizes) {
  for (const std::size_t size : sizes) put_ggml(bytes, static_cast<std::uint32_t>(size));
}

/// Triangles of equal area on Slaney's scale, which is linear to 1 kHz and logarithmic above.
void put_whisper_filters(std::string& bytes, std::size_t bands) {
  constexpr double kKneeHertz = 1000;
  constexpr double kKneeMel = 15;
  constexpr double kTopHertz = kSpeechRate / 2.0;
  const double step = std::log(6.4) / 27;
  const double top = kKneeMel + (std::log(kTopHertz / kKneeHertz) / step);
  const auto edge = [&](std::size_t number) {
    const double mel = top * static_cast<double>(number) / static_cast<double>(bands + 1);
    return kKneeHertz * (mel < kKneeMel ? mel / kKneeMel : std::exp(step * (mel - kKneeMel)));
  };
  put_ggml_sizes(bytes, {bands, kWhisperBins});
  for (std::size_t band = 0; band < bands; ++band) {
    const double low = edge(band);
    const double peak = edge(band + 1);
    const double high = edge(band + 2);
    for (std::size_t bin = 0; bin < kWhisperBins; ++bin) {
      const double hertz = kTopHertz * static_cast<double>(bin) / (kWhisperBins - 1);
      const double height = std::min((hertz - low) / (peak - low), (high - hertz) / (high - peak));
      put_ggml(bytes, static_cast<float>(std::max(height, 0.0) * 2 / (high - low)));
    }
  }
}

/// vocab.json spells a byte that does not print as a character from U+0100 on.
void put_whisper_tokens(std::string& bytes, const JsonValue& vocabulary) {
  std::string unprintable;
  for (int byte = 0; byte <= UINT8_MAX; ++byte) {
    if (byte <= ' ' || (byte >= 0x7F && byte <= 0xA0) || byte == 0xAD)
      unprintable += static_cast<char>(byte);
  }
  std::map<double, std::string> tokens;
  for (const auto& [spelling, number] : vocabulary.members()) {
    std::string& token = tokens[number.number().value_or(0)];
    for (std::size_t at = 0; at < spelling.size();) {
      const char32_t c = next_character(spelling, at);
      token += c <= UINT8_MAX ? static_cast<char>(c) : unprintable.at(c - UINT8_MAX - 1);
    }
  }
  put_ggml_sizes(bytes, {tokens.size()});
  for (const auto& [number, token] : tokens) {
    put_ggml_sizes(bytes, {token.size()});
    bytes += token;
  }
}

enum class GgmlType : std::uint8_t { float32 = 0, float16 = 1, int8 = 8 };

struct WhisperWeight {
  /// As the publisher names it, and as whisper.cpp does.
  std::string from;
  std::string to;
  std::size_t rows = 1;
  std::size_t columns = 0;
  /// As ggml gives it, innermost first.
  std::vector<std::size_t> shape;
  GgmlType type = GgmlType::float32;
};

struct WhisperWeights {
  std::size_t width = 0;
  std::vector<WhisperWeight> all;

  void vector(const std::string& from, const std::string& to, std::size_t size) {
    all.push_back({from, to, 1, size, {size}});
  }

  void norm(const std::string& from, const std::string& to) {
    for (const char* part : {".weight", ".bias"}) vector(from + part, to + part, width);
  }

  void matrix(const std::string& from, const std::string& to, std::size_t rows,
              std::size_t columns) {
    all.push_back(
        {from + ".weight", to + ".weight", rows, columns, {columns, rows}, GgmlType::int8});
  }

  void dense(const std::string& from, const std::string& to, std::size_t rows,
             std::size_t columns) {
    matrix(from, to, rows, columns);
    vector(from + ".bias", to + ".bias", rows);
  }

  void convolution(const std::string& name, std::size_t inputs) {
    const std::string weight = name + ".weight";
    all.push_back({weight,
                   weight,
                   width,
                   inputs * kWhisperTaps,
                   {kWhisperTaps, inputs, width},
                   GgmlType::float16});
    all.push_back({name + ".bias", name + ".bias", 1, width, {1, width}});
  }

  void attention(const std::string& from, const std::string& to) {
    norm(from + "_layer_norm", to + "_ln");
    dense(from + ".q_proj", to + ".query", width, width);
    matrix(from + ".k_proj", to + ".key", width, width);
    dense(from + ".v_proj", to + ".value", width, width);
    dense(from + ".out_proj", to + ".out", width, width);
  }

  void stack(const std::string& side, std::size_t layers, std::size_t positions) {
    all.push_back({side + ".embed_positions.weight",
                   side + ".positional_embedding",
                   positions,
                   width,
                   {width, positions}});
    norm(side + ".layer_norm", side + (side == "encoder" ? ".ln_post" : ".ln"));
    for (std::size_t layer = 0; layer < layers; ++layer) {
      const std::string from = fmt("{}.layers.{}.", side, layer);
      const std::string to = fmt("{}.blocks.{}.", side, layer);
      attention(from + "self_attn", to + "attn");
      if (side == "decoder") attention(from + "encoder_attn", to + "cross_attn");
      norm(from + "final_layer_norm", to + "mlp_ln");
      dense(from + "fc1", to + "mlp.0", 4 * width, width);
      dense(from + "fc2", to + "mlp.2", width, 4 * width);
    }
  }
};

void put_ggml_half(std::string& bytes, float value) {
  put_ggml(bytes, hwy::BitCastScalar<std::uint16_t>(hwy::F16FromF32(value)));
}

void put_ggml_block(std::string& bytes, std::span<const float> block) {
  float largest = 0;
  for (const float value : block) largest = std::max(largest, std::abs(value));
  const float scale = largest / INT8_MAX;
  put_ggml_half(bytes, scale);
  for (const float value : block)
    bytes += static_cast<char>(scale > 0 ? std::lround(value / scale) : 0);
}

void put_whisper_weight(std::string& bytes, const WhisperWeight& weight, const Tensor& tensor) {
  put_ggml_sizes(bytes, {weight.shape.size(), weight.to.size(), std::to_underlying(weight.type)});
  put_ggml_sizes(bytes, weight.shape);
  bytes += weight.to;
  for (std::size_t row = 0; row < tensor.rows; ++row) {
    const std::vector<float> values = tensor.row(row);
    if (weight.type == GgmlType::int8) {
      for (std::size_t at = 0; at + kGgmlBlock <= values.size(); at += kGgmlBlock)
        put_ggml_block(bytes, std::span(values).subspan(at, kGgmlBlock));
    } else if (weight.type == GgmlType::float16) {
      for (const float value : values) put_ggml_half(bytes, value);
    } else {
      for (const float value : values) put_ggml(bytes, value);
    }
  }
}

}  // namespace

Result<void> write_whisper_file(const Path& folder, const Path& file, const Task& task) {
  JsonReader config_reader;
  JsonReader vocabulary_reader;
  const auto config = config_reader.parse(TRY(read_file(folder / "config.json")));
  const auto vocabulary = vocabulary_reader.parse(TRY(read_file(folder / "vocab.json")));
  if (!config || !vocabulary)
    return fail(Errc::model_unavailable, "{} is damaged. Remove it.", folder.string());
  const auto size = [&settings = *config](std::string_view key) {
    return static_cast<std::size_t>(settings[key].number().value_or(0));
  };
  std::string bytes;
  put_ggml_sizes(bytes, {kGgmlMagic});
  for (const char* key : {"vocab_size", "max_source_positions", "d_model",
                          "encoder_attention_heads", "encoder_layers", "max_target_positions",
                          "d_model", "decoder_attention_heads", "decoder_layers", "num_mel_bins"})
    put_ggml_sizes(bytes, {size(key)});
  put_ggml_sizes(bytes, {kGgmlMostlyInt8});
  put_whisper_filters(bytes, size("num_mel_bins"));
  put_whisper_tokens(bytes, *vocabulary);

  WhisperWeights weights{size("d_model")};
  weights.convolution("encoder.conv1", size("num_mel_bins"));
  weights.convolution("encoder.conv2", weights.width);
  weights.stack("encoder", size("encoder_layers"), size("max_source_positions"));
  weights.stack("decoder", size("decoder_layers"), size("max_target_positions"));
  weights.matrix("decoder.embed_tokens", "decoder.token_embedding", size("vocab_size"),
                 weights.width);

  const Safetensors tensors = TRY(Safetensors::open(folder / "model.safetensors"));
  const Path partial = with_suffix(file, ".part");
  const File out = TRY(File::open(partial, O_WRONLY | O_CREAT | O_TRUNC));
  for (std::int64_t done = 0; const WhisperWeight& weight : weights.all) {
    TRY(task.keep_going());
    task.report({"Converting the model", done++, std::ssize(weights.all)});
    const Tensor tensor = TRY(tensors.get("model." + weight.from, weight.rows, weight.columns));
    put_whisper_weight(bytes, weight, tensor);
    TRY(out.write(std::exchange(bytes, {})));
  }
  TRY(out.sync());
  return rename_durably(partial, file);
}

}  // namespace keepstone
