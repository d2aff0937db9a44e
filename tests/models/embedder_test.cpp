#include "models/embedder.h"

#include <numeric>
#include <random>

#include "base/bytes.h"
#include "base/json_reader.h"
#include "models/int8_weights.h"
#include "support/support.h"

namespace keepstone {
namespace {

namespace fs = std::filesystem;

Embedder load(const Path& folder) {
  return must(Embedder::load(must(ModelFolder::inspect(folder)), 2));
}

float cosine(const Embedding& a, const Embedding& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.F);
}

/// The cosines between our vectors and those that sentence-transformers gave.
std::vector<float> agreement(std::string_view model, std::string_view reference) {
  JsonReader reader;
  const JsonValue file = must(reader.parse(must(read_file(FIXTURES "/reference_vectors.json"))));
  std::vector<std::string> texts;
  for (const JsonValue& text : file["texts"].elements()) texts.emplace_back(text.string());
  const Embedder embedder = load(test_model(model));
  std::vector<Embedding> ours = must(embedder.embed_passages(texts, Task{}));
  ours.push_back(must(embedder.embed_query(file["query"].string())));

  std::vector<float> cosines;
  for (const JsonValue& packed : file["vectors"][reference].elements()) {
    const std::string halves = must(from_base64(packed.string()));
    const Tensor tensor{Tensor::Format::float16, 1, halves.size() / 2, halves};
    cosines.push_back(cosine(ours.at(cosines.size()), tensor.row(0)));
  }
  EXPECT_EQ(cosines.size(), ours.size());
  return cosines;
}

float mean(const std::vector<float>& values) {
  return std::reduce(values.begin(), values.end()) / static_cast<float>(values.size());
}

TEST(Embedder, AgreesWithSentenceTransformersFromSafetensors) {
  for (const char* model : {"e5-small-v2", "all-MiniLM-L6-v2"}) {
    const std::vector<float> cosines = agreement(model, model);
    EXPECT_GE(mean(cosines), 0.99F) << model;
    EXPECT_GE(std::ranges::min(cosines), 0.95F) << model;
  }
}

TEST(Embedder, RunsAPublishedOnnxFile) {
  // Its publisher quantised it, more coarsely than we do.
  EXPECT_GE(mean(agreement("Xenova/all-MiniLM-L6-v2", "all-MiniLM-L6-v2")), 0.98F);
}

TEST(Embedder, AVectorDoesNotDependOnItsBatch) {
  const Embedder embedder = load(test_model("all-MiniLM-L6-v2"));
  const std::vector<std::string> texts = {"red fox runs", "tax is due",
                                          "a much longer sentence than the others", ""};
  const std::vector<Embedding> together = must(embedder.embed_passages(texts, Task{}));
  for (std::size_t i = 0; i < texts.size(); ++i) {
    EXPECT_EQ(must(embedder.embed_passages({&texts[i], 1}, Task{})).front(), together[i]);
  }
}

TEST(Embedder, TextBeyondTheModelsWindowStillCounts) {
  const Embedder embedder = load(test_model("all-MiniLM-L6-v2"));
  std::string start;
  std::string end;
  for (int i = 0; i < 300; ++i) start += fmt("{} ", i % 10);
  for (int i = 0; i < 30; ++i) end += "Volcanoes erupt with lava and ash. ";
  const auto vectors = must(embedder.embed_passages(std::vector{start, start + end}, Task{}));
  const Embedding query = must(embedder.embed_query("volcano"));
  EXPECT_GT(cosine(query, vectors[1]), cosine(query, vectors[0]) + 0.1F);
}

TEST(Embedder, CancellingLeavesTheRestEmpty) {
  const Embedder embedder = load(test_model("all-MiniLM-L6-v2"));
  std::vector<std::string> texts = {"go"};
  while (texts.size() < 100) texts.push_back(texts.back() + " on");
  std::atomic<bool> cancel = false;
  const auto vectors =
      must(embedder.embed_passages(texts, Task{.cancel = &cancel}, [&](double) { cancel = true; }));
  const auto done =
      std::ranges::count_if(vectors, [](const Embedding& vector) { return !vector.empty(); });
  EXPECT_GT(done, 0);
  EXPECT_LT(done, 100);
}

TEST(Int8Weights, AreTheTransposeWithinHalfAStepAtAnyShape) {
  constexpr std::size_t kRows = 37;
  constexpr std::size_t kColumns = 53;
  std::mt19937 random(2);
  std::vector<float> values(kRows * kColumns);
  std::ranges::generate(values, [&] { return std::normal_distribution<float>()(random); });

  const Int8Weights weights = quantise(
      {Tensor::Format::float32, kRows, kColumns, bytes_of(std::span<const float>(values))});

  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::int8_t value = weights.values[(i % kColumns * kRows) + (i / kColumns)];
    const float scale = weights.scales[i / kColumns];
    ASSERT_NEAR(value * scale, values[i], scale * 0.501F);
    ASSERT_LE(std::abs(value), 64);
  }
}

/// A copy of the default model in which one file can be replaced.
class ModelCopy : public testing::Test {
 protected:
  void SetUp() override {
    for (const fs::path& entry : fs::directory_iterator(original)) {
      fs::create_symlink(entry, scratch.path() / entry.filename());
    }
  }

  std::string loading_with(const std::string& file, std::string_view content) {
    fs::remove(scratch.path() / file);
    scratch.write(file, content);
    return outcome(ModelFolder::inspect(scratch.path()).and_then([](ModelFolder folder) {
      return Embedder::load(std::move(folder), 1);
    }));
  }

  Path original = fs::canonical(test_model("e5-small-v2"));
  Scratch scratch;
};

TEST_F(ModelCopy, HasTheSameFingerprintAndPrefixesAsTheOriginal) {
  const ModelFolder copy = must(ModelFolder::inspect(scratch.path()));
  EXPECT_EQ(copy.query_prefix, "query: ");
  EXPECT_EQ(copy.fingerprint, must(ModelFolder::inspect(original)).fingerprint);
  EXPECT_NE(copy.fingerprint,
            must(ModelFolder::inspect(test_model("all-MiniLM-L6-v2"))).fingerprint);
}

TEST_F(ModelCopy, BadFilesAreErrorsNotCrashes) {
  const MappedFile weights = must(MappedFile::open(original / "model.safetensors"));
  EXPECT_THAT(loading_with("tokenizer.json", "{}"), HasSubstr("not a tokenizer"));
  EXPECT_THAT(loading_with("model.safetensors", weights.bytes().substr(0, 100'000)),
              HasSubstr("cut short"));
  EXPECT_THAT(loading_with("model.safetensors", "version https://git-lfs"),
              HasSubstr("not a safetensors file"));
  EXPECT_THAT(loading_with("config.json", R"({"model_type": "mpnet", "hidden_size": 8})"),
              HasSubstr("ONNX export"));
  fs::remove(scratch.path() / "model.safetensors");
  EXPECT_THAT(loading_with("model.onnx", "not protobuf"), HasSubstr("ONNX Runtime"));
}

}  // namespace
}  // namespace keepstone
