// Measures the parts that the command line does not expose. bench/run.py drives it.
//
//   embed MODEL_FOLDER TEXTS VECTORS     embeds passages
//   ask MODEL_FOLDER TEXTS VECTORS       embeds queries
//   fill MODEL_FOLDER HOME VECTORS       gives a mind's passages these vectors, in order
//   nearest MODEL_FOLDER HOME VECTORS    the source ids that vector search alone finds for each
//   recall MODEL_FOLDER HOME VECTORS TEXTS NOW     times recall for queries embedded already
//
// TEXTS holds one JSON string a line, and VECTORS rows of float32. Each command prints JSON.

#include <chrono>
#include <cstdio>
#include <cstring>
#include <ranges>

#include "api/hit_json.h"
#include "base/json_reader.h"
#include "memory/embedding.h"

namespace keepstone {
namespace {

using Clock = std::chrono::steady_clock;

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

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

Result<Json> embed(const ModelFolder& model, bool as_queries, const Path& input,
                   const Path& output) {
  const Embedder embedder = TRY(Embedder::load(model, 0));
  const std::vector<std::string> texts = TRY(read_texts(input));
  const auto start = Clock::now();
  std::vector<Embedding> vectors;
  if (as_queries) {
    for (const std::string& text : texts) vectors.push_back(TRY(embedder.embed_query(text)));
  } else {
    vectors = TRY(embedder.embed_passages(texts, Task{}));
  }
  const double took = seconds_since(start);
  std::string rows;
  for (const Embedding& vector : vectors) rows += bytes_of(std::span(vector));
  TRY(replace_file(output, rows));
  return Json{{"seconds", took}};
}

/// A mind, and a file of vectors to use on it.
class Trial {
 public:
  static Result<Trial> open(const ModelFolder& model, const Path& home, const Path& vectors) {
    Task task;
    return Trial(model,
                 TRY(Mind::open(TRY(MindFiles::in(home, "personal")), Effects::real(), task)),
                 TRY(MappedFile::open(vectors)));
  }

  Result<Json> fill() {
    constexpr std::size_t kPerStep = 4096;
    const std::vector<float> centre = TRY(TRY(Embedder::load(model_, 0)).centre());
    const auto count = static_cast<std::size_t>(TRY(count_items(store())).passages);
    if (count > size()) return fail(Errc::usage, "There are fewer vectors than passages.");
    const VectorSpace space = TRY(store().vectors.create_space(model_.fingerprint, centre));
    for (std::size_t first = 0; first < count; first += kPerStep) {
      std::vector<PassageVector> vectors;
      for (std::size_t i = first; i < std::min(count, first + kPerStep); ++i)
        vectors.push_back({static_cast<PassageNumber>(i + 1), row(i)});
      TRY(mind_.write_views(task_, [&]() -> Result<void> {
        TRY(store().vectors.add(space, vectors));
        return {};
      }));
    }
    return Json{{"passages", count}};
  }

  Result<Json> nearest() {
    const Transaction snapshot = TRY(mind_.read());
    const auto space = TRY(store().vectors.find_space(model_.fingerprint));
    if (!space) return fail(Errc::usage, "The mind has no vectors of this model.");
    const Items items(store(), Scope::owner());
    Json found = Json::array();
    for (std::size_t i = 0; i < size(); ++i) {
      Json ids = Json::array();
      for (const Scored& hit :
           TRY(store().vectors.search(*space, row(i), kSearchDepth, PassageFilter::all()))) {
        const Item item = TRY(items.load(TRY(store().cards.find(hit.passage))->row));
        ids.push_back(item.body.field(field::kSourceId));
      }
      found.push_back(std::move(ids));
    }
    return found;
  }

  /// All that a server does for a request but run the model, down to the reply's text.
  Result<Json> time_recall(const Path& queries, const std::string& now_text) {
    const Time now = parse_time_span(now_text, 0).value_or(TimeSpan{}).first;
    const Wish wish{.filter = {.without_superseded = true}, .bar = Bar::none};
    std::vector<double> times;
    std::size_t reply_bytes = 0;
    for (const std::string& text : TRY(read_texts(queries))) {
      const auto start = Clock::now();
      Inquiry inquiry = TRY(inquire(mind_, text, now, nullptr, task_));
      inquiry.meaning = {model_.fingerprint, row(times.size())};
      if (TRY(is_fully_embedded())) inquiry.mode = Mode::hybrid;
      const Answer answer = TRY(recall(mind_, Scope::owner(), inquiry, wish, task_));
      for (const Hit& hit : answer.hits) reply_bytes += to_line(to_json(hit)).size();
      times.push_back(seconds_since(start));
      if (answer.mode != Mode::hybrid || answer.hits.size() != wish.count)
        return fail(Errc::usage, "A query did not get a full answer by keyword and meaning.");
    }
    return Json{{"seconds", times}, {"reply_bytes", reply_bytes}};
  }

 private:
  Trial(ModelFolder model, Mind mind, MappedFile vectors)
      : model_(std::move(model)), mind_(std::move(mind)), vectors_(std::move(vectors)) {}

  /// What `inquire` looks up once it has a model.
  Result<bool> is_fully_embedded() {
    const Transaction snapshot = TRY(mind_.read());
    return TRY(count_items(store())).passages > 0 &&
           TRY(count_unembedded(store(), model_.fingerprint)) == 0;
  }

  Store& store() { return mind_.store(); }
  [[nodiscard]] std::size_t row_bytes() const { return model_.shape.width * sizeof(float); }
  [[nodiscard]] std::size_t size() const { return vectors_.bytes().size() / row_bytes(); }

  [[nodiscard]] Embedding row(std::size_t number) const {
    invariant(number < size());
    Embedding vector(model_.shape.width);
    std::memcpy(vector.data(), &vectors_.bytes()[number * row_bytes()], row_bytes());
    return vector;
  }

  ModelFolder model_;
  Mind mind_;
  MappedFile vectors_;
  Task task_;
};

Result<Json> run(const std::vector<std::string>& words) {
  const auto is = [&](std::string_view command, std::size_t arguments) {
    return words.size() == arguments + 1 && words[0] == command;
  };
  if (!is("embed", 3) && !is("ask", 3) && !is("fill", 3) && !is("nearest", 3) && !is("recall", 5))
    return fail(Errc::usage, "See the top of bench/parts.cpp.");
  const ModelFolder model = TRY(ModelFolder::inspect(words[1]));
  if (is("embed", 3) || is("ask", 3)) return embed(model, is("ask", 3), words[2], words[3]);

  const auto start = Clock::now();
  Trial trial = TRY(Trial::open(model, words[2], words[3]));
  const double opening = seconds_since(start);
  if (is("fill", 3)) return trial.fill();
  if (is("nearest", 3)) return trial.nearest();
  Json timed = TRY(trial.time_recall(words[4], words[5]));
  timed["open_seconds"] = opening;
  return timed;
}

}  // namespace
}  // namespace keepstone

int main(int count, char** words) {  // NOLINT(bugprone-exception-escape)
  const auto result = keepstone::run({words + 1, words + count});
  std::fputs(result ? keepstone::to_line(*result).c_str() : result.error().message.c_str(),
             result ? stdout : stderr);
  return result ? 0 : 1;
}
