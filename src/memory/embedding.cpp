#include "memory/embedding.h"

#include "memory/items.h"
#include "memory/location.h"

namespace keepstone {
namespace {

/// What a round holds at most. More gives fuller batches; less loses less to a crash.
constexpr std::size_t kBytesPerRound = 160'000;
constexpr std::int64_t kItemsPerPage = 512;

struct Round {
  struct Source {
    PassageNumber passage;
    /// A rebuild renumbers passages, so a number alone does not say whose vector this is.
    PassageNumber first_passage;
    Position position;
  };

  std::vector<Source> sources;
  std::vector<std::string> texts;
  std::size_t bytes = 0;

  [[nodiscard]] bool is_full() const { return bytes >= kBytesPerRound; }
};

class EmbeddingRun {
 public:
  EmbeddingRun(Mind& mind, const Embedder& embedder, Task& task, PassageRange range)
      : mind_(mind),
        store_(mind.store()),
        embedder_(embedder),
        task_(task),
        next_(range.first),
        last_(range.last) {}

  Result<std::int64_t> run() {
    std::int64_t done = 0;
    for (Round round = TRY(gather()); !round.texts.empty(); round = TRY(gather())) {
      const auto report = [&](double share) {
        const auto part =
            static_cast<std::int64_t>(share * static_cast<double>(round.texts.size()));
        task_.report({"Embedding", done + part, done + waiting_});
      };
      done += TRY(save(round, TRY(embedder_.embed_passages(round.texts, task_, report))));
      TRY(task_.keep_going());
    }
    return done;
  }

 private:
  Result<Round> gather() {
    const Transaction snapshot = TRY(mind_.read());
    space_ = TRY(store_.vectors.find_space(embedder_.fingerprint()));
    waiting_ = TRY(count_unembedded(store_, embedder_.fingerprint()));
    Round round;
    while (waiting_ > 0 && next_ <= last_ && !round.is_full()) {
      const std::vector<ItemRow> rows = TRY(items_.from(next_, kItemsPerPage));
      if (rows.empty()) break;
      for (const ItemRow& row : rows) {
        if (!round.is_full() && next_ <= last_) TRY(gather_from(row, round));
      }
    }
    return round;
  }

  Result<void> gather_from(const ItemRow& row, Round& round) {
    const PassageNumber end = row.first_passage + row.passages;
    std::optional<Item> item;
    std::vector<ByteRange> passages;
    for (next_ = std::max(next_, row.first_passage); next_ < end && !round.is_full(); ++next_) {
      if (space_ && TRY(store_.vectors.has(*space_, next_))) continue;
      if (!item) {
        item = TRY(items_.load_if_whole(row, task_));
        if (item) passages = passages_in(row.kind, item->text());
      }
      if (!item || std::ssize(passages) != row.passages) {
        next_ = end;
        break;
      }
      round.sources.push_back({next_, row.first_passage, row.position});
      round.texts.push_back(searchable_text(
          item->body, passages[static_cast<std::size_t>(next_ - row.first_passage)]));
      round.bytes += round.texts.back().size();
    }
    return {};
  }

  Result<std::int64_t> save(const Round& round, std::vector<Embedding> embeddings) {
    std::vector<float> centre = space_ ? space_->centre : TRY(embedder_.centre());
    std::int64_t added = 0;
    TRY(mind_.write_views(task_, [&]() -> Result<void> {
      std::vector<PassageVector> vectors;
      for (std::size_t i = 0; i < embeddings.size(); ++i) {
        const Round::Source& source = round.sources[i];
        // The item may have been erased while the model ran.
        const auto row = TRY(items_.at(source.position));
        if (!embeddings[i].empty() && row && row->first_passage == source.first_passage) {
          vectors.push_back({source.passage, std::move(embeddings[i])});
        }
      }
      if (vectors.empty()) return {};
      auto space = TRY(store_.vectors.find_space(embedder_.fingerprint()));
      if (!space) space = TRY(store_.vectors.create_space(embedder_.fingerprint(), centre));
      if (vectors.front().values.size() != space->centre.size()) {
        return fail(Errc::model_unavailable,
                    "Its vectors are not the length that they were, so another model has taken its "
                    "name. Give the new model a name of its own.");
      }
      added = TRY(store_.vectors.add(*space, vectors));
      return store_.feed.add(
          {Change::Kind::vectors, vectors.front().passage, vectors.back().passage});
    }));
    return added;
  }

  Mind& mind_;
  Store& store_;
  const Embedder& embedder_;
  Task& task_;
  Items items_{store_, Scope::everything()};
  PassageNumber next_;
  PassageNumber last_;
  std::optional<VectorSpace> space_;
  std::int64_t waiting_ = 0;
};

}  // namespace

Result<std::int64_t> count_unembedded(Store& store, std::string_view fingerprint) {
  const auto space = TRY(store.vectors.find_space(fingerprint));
  return TRY(count_items(store)).passages - (space ? space->size : 0);
}

Result<std::int64_t> embed_backlog(Mind& mind, const Embedder& embedder, Task& task,
                                   PassageRange range) {
  return EmbeddingRun(mind, embedder, task, range).run();
}

}  // namespace keepstone
