#include "models/safetensors.h"

#include <hwy/base.h>

#include <bit>
#include <cstring>
#include <optional>

#include "base/bytes.h"
#include "base/json_reader.h"

namespace keepstone {
namespace {

std::size_t value_size(Tensor::Format format) { return format == Tensor::Format::float32 ? 4 : 2; }

/// Nothing for a tensor that an encoder has no use for, or that lies outside the file.
std::optional<Tensor> tensor_in(const JsonValue& entry, std::string_view data) {
  Tensor tensor;
  const std::string_view type = entry["dtype"].string();
  if (type == "F16") tensor.format = Tensor::Format::float16;
  if (type == "BF16") tensor.format = Tensor::Format::bfloat16;
  const std::vector<JsonValue> shape = entry["shape"].elements();
  const std::vector<JsonValue> offsets = entry["data_offsets"].elements();
  if ((type != "F32" && tensor.format == Tensor::Format::float32) || shape.empty() ||
      shape.size() > 3 || offsets.size() != 2) {
    return std::nullopt;
  }
  const double rows = shape.size() > 1 ? shape.front().number().value_or(0) : 1;
  // A convolution's inputs and taps make one row.
  const double columns =
      shape.back().number().value_or(0) * (shape.size() == 3 ? shape[1].number().value_or(0) : 1);
  const double begin = offsets.front().number().value_or(-1);
  const double length = rows * columns * static_cast<double>(value_size(tensor.format));
  if (rows < 1 || columns < 1 || begin < 0 || begin + length > static_cast<double>(data.size())) {
    return std::nullopt;
  }
  tensor.rows = static_cast<std::size_t>(rows);
  tensor.columns = static_cast<std::size_t>(columns);
  tensor.bytes = data.substr(static_cast<std::size_t>(begin), static_cast<std::size_t>(length));
  return tensor;
}

}  // namespace

void Tensor::read_row(std::size_t row, std::span<float> into) const {
  invariant(row < rows && into.size() == columns);
  const char* start = &bytes[row * columns * value_size(format)];
  if (format == Format::float32) {
    std::memcpy(into.data(), start, into.size_bytes());
    return;
  }
  for (std::size_t i = 0; i < columns; ++i) {
    std::uint16_t bits = 0;
    std::memcpy(&bits, start + (i * sizeof bits), sizeof bits);
    into[i] = format == Format::bfloat16 ? std::bit_cast<float>(std::uint32_t{bits} << 16)
                                         : hwy::F32FromF16(hwy::float16_t::FromBits(bits));
  }
}

std::vector<float> Tensor::row(std::size_t row) const {
  std::vector<float> values(columns);
  read_row(row, values);
  return values;
}

Result<Safetensors> Safetensors::open(const Path& path) {
  Safetensors model;
  model.file_ = TRY(MappedFile::open(path));
  ByteReader in(model.file_.bytes());
  const std::string_view header_text = in.take(std::bit_cast<std::uint64_t>(in.fixed<8>()));
  JsonReader reader;
  const auto header = reader.parse(header_text);
  if (!header) return fail(Errc::model_unavailable, "{} is not a safetensors file.", path.string());
  const std::string_view data = model.file_.bytes().substr(8 + header_text.size());
  for (auto [name, entry] : header->members()) {
    for (const std::string_view prefix : {"bert.", "roberta."}) {
      if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
    }
    if (const auto tensor = tensor_in(entry, data)) model.tensors_.emplace(name, *tensor);
  }
  return model;
}

Result<Tensor> Safetensors::get(std::string_view name, std::size_t rows,
                                std::size_t columns) const {
  const auto found = tensors_.find(name);
  if (found == tensors_.end() || found->second.columns != columns ||
      (rows != 0 && found->second.rows != rows)) {
    return fail(Errc::model_unavailable,
                "Its weights file is cut short, or lacks {} in the shape that config.json gives.",
                name);
  }
  return found->second;
}

}  // namespace keepstone
