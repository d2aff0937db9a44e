#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace keepstone {

enum class Job : std::uint8_t { embedding, reranking, entailment };

[[nodiscard]] constexpr std::string_view name_of(Job job) {
  if (job == Job::entailment) return "entailment";
  return job == Job::embedding ? "embedding" : "reranking";
}

/// The embedding model to suggest for text that is not English.
inline constexpr std::string_view kMultilingualModel =
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";

struct PinnedFile {
  std::string_view path;
  std::int64_t size = 0;
  std::string_view sha256;
};

/// A model that can be downloaded by name, pinned to one revision and to the hash of each file.
struct CatalogModel {
  std::string_view name;
  std::string_view revision;
  std::string_view about;
  /// What the model was trained to see before a question and before a stored text.
  std::string_view query_prefix;
  std::string_view passage_prefix;
  std::span<const PinnedFile> files;
  Job job = Job::embedding;

  [[nodiscard]] std::int64_t size() const;
};

[[nodiscard]] std::span<const CatalogModel> catalog();

/// By its full name, or by the part after the slash. Null if there is none.
[[nodiscard]] const CatalogModel* find_in_catalog(std::string_view name);

}  // namespace keepstone
