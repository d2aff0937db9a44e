// Measures the parts that the command line does not expose. bench/run.py drives it.
//
//   keepstone-bench embed MODEL_FOLDER TEXTS VECTORS     embeds, and writes float32 rows
//   keepstone-bench agree MODEL_FOLDER TEXTS QUERIES     compares vector search with an exact scan
//
// TEXTS and QUERIES hold one JSON string a line. Each command prints one JSON object.

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <ranges>

#include "base/bytes.h"
#include "base/json_reader.h"
#include "index/vector_index.h"
#include "models/embedder.h"

namespace keepstone {
namespace {

constexpr std::size_t kTop = 10;

Result<std::vector<std::string>> read_texts(const Path& path) {
  const std::string lines = TRY(read_file(path));
  JsonReader reader;
  std::vector<std::string> texts;
  for (const auto line : std::views::split(lines, '\n')) {
    if (const auto value = reader.parse(std::string_view(line)))
      texts.emplace_back(value->string());
  }
  return texts;
}

Result<std::string> embed(const Embedder& embedder, const Path& texts, const Path& output) {
  const std::vector<std::string> passages = TRY(read_texts(texts));
  const auto start = std::chrono::steady_clock::now();
  const std::vector<Embedding> vectors = TRY(embedder.embed_passages(passages, Task{}));
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
  std::string rows;
  for (const Embedding& vector : vectors) rows += bytes_of(std::span(vector));
  TRY(replace_file(output, rows));
  return fmt(R"({{"seconds": {}}})", took.count());
}

std::vector<Scored> exact_scan(const VectorSpace& space, std::span<const PassageVector> stored,
                               const Embedding& query) {
  std::vector<Scored> scored;
  for (const auto& [passage, values] : stored) {
    scored.push_back({passage, similarity(space, query, values)});
  }
  keep_best(scored, kTop);
  return scored;
}

Result<std::string> agree(const Embedder& embedder, const Path& texts, const Path& queries) {
  std::vector<PassageVector> stored;
  for (Embedding& vector : TRY(embedder.embed_passages(TRY(read_texts(texts)), Task{}))) {
    stored.push_back({std::ssize(stored) + 1, std::move(vector)});
  }
  Database db = TRY(Database::in_memory());
  VectorIndex index(db);
  TRY(index.reset());
  const VectorSpace space = TRY(index.create_space("bench", TRY(embedder.centre())));
  TRY(index.add(space, stored));

  double shared = 0;
  double total = 0;
  for (const std::string& query : TRY(read_texts(queries))) {
    const Embedding vector = TRY(embedder.embed_query(query));
    // As deep as recall asks.
    std::vector<Scored> found = TRY(index.search(space, vector, 100, PassageFilter::all()));
    keep_best(found, kTop);
    for (const Scored& best : exact_scan(space, stored, vector)) {
      shared += std::ranges::contains(found, best.passage, &Scored::passage) ? 1 : 0;
      ++total;
    }
  }
  return fmt(R"({{"passages": {}, "agreement": {}}})", stored.size(), shared / total);
}

Result<std::string> run(const std::vector<std::string>& arguments) {
  if (arguments.size() != 4) return fail(Errc::usage, "See the top of bench/parts.cpp.");
  const Embedder embedder = TRY(Embedder::load(TRY(ModelFolder::inspect(arguments[1])), 0));
  return (arguments[0] == "embed" ? embed : agree)(embedder, arguments[2], arguments[3]);
}

}  // namespace
}  // namespace keepstone

int main(int count, char** words) {  // NOLINT(bugprone-exception-escape)
  const auto result = keepstone::run({words + 1, words + count});
  std::puts(result ? result->c_str() : result.error().message.c_str());
  return result ? 0 : 1;
}
