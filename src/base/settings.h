#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/files.h"
#include "base/result.h"

namespace keepstone {

/// The largest whose EIP-155 signatures are exact in JSON.
inline constexpr std::int64_t kLargestChainId = 4'503'599'627'370'476;

/// The content of `config.toml`. docs/commands.md describes each setting.
struct Settings {
  std::int64_t audit_days = 730;
  std::string chain_contract;
  std::int64_t chain_id = 0;
  std::string chain_url;
  std::string chat_model = "none";
  std::int64_t chat_tokens = 1200;
  std::string chat_upstream;
  std::string classifying_model = "none";
  std::int64_t command_seconds = 120;
  std::int64_t consolidate_hour = 3;
  std::string embedding_model = "intfloat/e5-small-v2";
  std::int64_t embedding_threads = 0;
  std::string entailment_model = "cross-encoder/nli-MiniLM2-L6-H768";
  std::int64_t gpu_layers = -1;
  std::int64_t injected_tokens = 1200;
  std::string language_model = "none";
  std::int64_t language_model_megabytes = 0;
  std::string llama_module;
  std::string model_hub = "https://huggingface.co";
  std::string my_name;
  bool offline = false;
  std::int64_t open_minds = 8;
  std::int64_t recall_results = 10;
  std::int64_t reflect_after_seconds = 600;
  std::int64_t remote_tokens_per_run = 500'000;
  std::int64_t requests_per_second = 1000;
  std::string reranking_model = "cross-encoder/ms-marco-MiniLM-L6-v2";
  std::int64_t sync_seconds = 2;
  std::string token_prices;

  /// Defaults when there is no file. A fault is reported with its line and how to mend it.
  [[nodiscard]] static Result<Settings> load(const Path& file);
};

using SettingValue = std::variant<std::string, std::int64_t, bool>;

struct SettingEntry {
  std::string_view key;
  SettingValue value;
  bool is_default = true;
  std::string_view about;
};

[[nodiscard]] std::vector<SettingEntry> describe(const Settings& settings);

/// Fails unless `key` is a setting.
[[nodiscard]] Result<void> check_setting_key(std::string_view key);

/// Sets `key`, or with no value returns it to its default. The file's other lines, comments
/// included, are kept, and are not checked: this is how a faulty setting is mended.
[[nodiscard]] Result<void> change_setting(const Path& file, std::string_view key,
                                          std::optional<std::string_view> value);

}  // namespace keepstone
