#include "base/settings.h"

#include <toml++/toml.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "base/bytes.h"
#include "base/network.h"
#include "base/text.h"

namespace keepstone {
namespace {

struct Rule {
  std::string_view key;
  std::variant<std::string Settings::*, std::int64_t Settings::*, bool Settings::*> member;
  std::string_view expected;
  bool (*is_valid)(const Settings&);
  std::string_view about;
};

constexpr auto kRules = std::to_array<Rule>({
    {"audit_days", &Settings::audit_days, "a whole number from 180 to 36500",
     [](const Settings& s) { return s.audit_days >= 180 && s.audit_days <= 36'500; },
     "How many days the audit keeps a call"},
    {"chain_contract", &Settings::chain_contract, "0x and 40 hexadecimal digits",
     [](const Settings& s) {
       const std::string& address = s.chain_contract;
       return address.empty() ||
              (address.size() == 42 && address.starts_with("0x") && from_hex(address.substr(2)));
     },
     "The contract that holds the anchors; `anchor setup` sets it"},
    {"chain_id", &Settings::chain_id, "a whole number from 0 to 4503599627370476",
     [](const Settings& s) { return s.chain_id >= 0 && s.chain_id <= kLargestChainId; },
     "The only chain that anchors are signed for; `anchor setup` sets it"},
    {"chain_url", &Settings::chain_url, "an address that starts with https:// or http://",
     [](const Settings& s) { return s.chain_url.empty() || is_web_address(s.chain_url); },
     "The JSON-RPC address of the node that anchors go to; empty is no anchoring"},
    {"chat_model", &Settings::chat_model, "a GGUF file's path, PROVIDER:MODEL or \"none\"",
     [](const Settings& s) { return !s.chat_model.empty(); },
     "The language model that `chat` speaks with; none is that of language_model"},
    {"chat_tokens", &Settings::chat_tokens, "a whole number from 200 to 2000",
     [](const Settings& s) { return s.chat_tokens >= 200 && s.chat_tokens <= 2000; },
     "How much memory `chat` gives its model for one turn at most"},
    {"chat_upstream", &Settings::chat_upstream, "an address that starts with https:// or http://",
     [](const Settings& s) { return s.chat_upstream.empty() || is_web_address(s.chat_upstream); },
     "The OpenAI-compatible base URL that `serve` passes chats on to"},
    {"classifying_model", &Settings::classifying_model,
     "a GGUF file's path, PROVIDER:MODEL or \"none\"",
     [](const Settings& s) { return !s.classifying_model.empty(); },
     "A cheap language model that picks the turns for language_model to read, or none"},
    {"command_seconds", &Settings::command_seconds, "a whole number from 1 to 3600",
     [](const Settings& s) { return s.command_seconds >= 1 && s.command_seconds <= 3600; },
     "How long a command that you let the assistant run may take"},
    {"consolidate_hour", &Settings::consolidate_hour, "an hour from 0 to 23, or -1",
     [](const Settings& s) { return s.consolidate_hour >= -1 && s.consolidate_hour <= 23; },
     "The hour at which `serve` consolidates each day; -1 is never"},
    {"embedding_model", &Settings::embedding_model,
     "a name from `keepstone models`, a folder's path or \"none\"",
     [](const Settings& s) { return !s.embedding_model.empty(); },
     "The model that searches by meaning: a name, a folder, PROVIDER:MODEL, or none"},
    {"embedding_threads", &Settings::embedding_threads, "a whole number from 0 to 256",
     [](const Settings& s) { return s.embedding_threads >= 0 && s.embedding_threads <= 256; },
     "Threads that a model uses; 0 is one for each core"},
    {"entailment_model", &Settings::entailment_model,
     "a name from `keepstone models`, a folder's path or \"none\"",
     [](const Settings& s) { return !s.entailment_model.empty(); },
     "The model that checks a claim against its source: a name, a folder, or none"},
    {"gpu_layers", &Settings::gpu_layers, "a whole number from 0 to 1000, or -1",
     [](const Settings& s) { return s.gpu_layers >= -1 && s.gpu_layers <= 1000; },
     "Layers of a GGUF model that go to the GPU, where there is one; -1 is all"},
    {"injected_tokens", &Settings::injected_tokens, "a whole number from 200 to 2000",
     [](const Settings& s) { return s.injected_tokens >= 200 && s.injected_tokens <= 2000; },
     "How much memory hooks and the chat proxy add to a prompt at most"},
    {"language_model", &Settings::language_model, "a GGUF file's path, PROVIDER:MODEL or \"none\"",
     [](const Settings& s) { return !s.language_model.empty(); },
     "The language model that consolidates, then its fallbacks after commas, or none"},
    {"language_model_megabytes", &Settings::language_model_megabytes,
     "a whole number from 0 to 10000000",
     [](const Settings& s) {
       return s.language_model_megabytes >= 0 && s.language_model_megabytes <= 10'000'000;
     },
     "The most memory that GGUF models may take; 0 is half of this machine's"},
    {"llama_module", &Settings::llama_module, "a file's full path",
     [](const Settings& s) {
       return s.llama_module.empty() || s.llama_module.starts_with('/') ||
              s.llama_module.starts_with("~/");
     },
     "Your own build of the llama.cpp module, such as one for CUDA"},
    {"model_hub", &Settings::model_hub, "an address that starts with https:// or http://",
     [](const Settings& s) { return is_web_address(s.model_hub); },
     "Where models are downloaded from"},
    {"my_name", &Settings::my_name, "a name of up to 100 bytes",
     [](const Settings& s) { return s.my_name.size() <= 100; },
     "Which named speaker in your history is you"},
    {"offline", &Settings::offline, "true or false", [](const Settings&) { return true; },
     "Forbid every connection beyond this machine"},
    {"open_minds", &Settings::open_minds, "a whole number from 1 to 1000",
     [](const Settings& s) { return s.open_minds >= 1 && s.open_minds <= 1000; },
     "How many minds a server keeps open"},
    {"recall_results", &Settings::recall_results, "a whole number from 1 to 1000",
     [](const Settings& s) { return s.recall_results >= 1 && s.recall_results <= 1000; },
     "How many results recall gives without -k"},
    {"reflect_after_seconds", &Settings::reflect_after_seconds,
     "a whole number from 1 to 86400, or -1",
     [](const Settings& s) {
       return s.reflect_after_seconds == -1 ||
              (s.reflect_after_seconds >= 1 && s.reflect_after_seconds <= 86'400);
     },
     "How long a chat is quiet before `serve` reflects on it; -1 is never"},
    {"remote_tokens_per_run", &Settings::remote_tokens_per_run, "a whole number, 0 or more",
     [](const Settings& s) { return s.remote_tokens_per_run >= 0; },
     "How many tokens one run may spend on language models beyond this machine"},
    {"requests_per_second", &Settings::requests_per_second, "a whole number from 1 to 1000000",
     [](const Settings& s) {
       return s.requests_per_second >= 1 && s.requests_per_second <= 1'000'000;
     },
     "How many requests `serve` takes from one token"},
    {"reranking_model", &Settings::reranking_model,
     "a name from `keepstone models`, a folder's path or \"none\"",
     [](const Settings& s) { return !s.reranking_model.empty(); },
     "The model that --effort best uses: a name, a folder, or none"},
    {"sync_seconds", &Settings::sync_seconds, "a whole number from 0 to 86400",
     [](const Settings& s) { return s.sync_seconds >= 0 && s.sync_seconds <= 86'400; },
     "How often `serve` calls other devices and a team's database; 0 is never"},
    {"token_prices", &Settings::token_prices, "text such as \"MODEL=3/15, OTHER=1/5\"",
     [](const Settings&) { return true; },
     "What a million input and output tokens cost, as MODEL=3/15, with commas between models"},
});

Result<const Rule*> find_rule(std::string_view key) {
  std::vector<std::string_view> keys;
  for (const Rule& rule : kRules) {
    if (rule.key == key) return &rule;
    keys.push_back(rule.key);
  }
  if (const auto meant = closest(key, keys)) {
    return fail(Errc::invalid_settings, "There is no setting '{}'. Did you mean '{}'?", key,
                *meant);
  }
  return fail(Errc::invalid_settings, "There is no setting '{}'. The settings are {}.", key,
              join(keys, ", "));
}

Result<void> assign(const Rule& rule, const toml::node& node, Settings& settings) {
  const bool has_type = std::visit(
      [&]<class T>(T Settings::* member) {
        const std::optional<T> value = node.value_exact<T>();
        if (value) settings.*member = *value;
        return value.has_value();
      },
      rule.member);
  if (has_type && rule.is_valid(settings)) return {};
  return fail(Errc::invalid_settings, "{} must be {}.", rule.key, rule.expected);
}

Result<toml::table> parse(const Path& file, std::string_view text) {
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& fault) {
    return fail(Errc::invalid_settings,
                "{}, line {}: this is not valid TOML ({}). Mend the line, or delete the file to "
                "use the defaults.",
                file.string(), fault.source().begin.line, fault.description());
  }
}

/// The TOML line for a value typed on the command line.
Result<std::string> line_for(const Rule& rule, std::string_view typed) {
  toml::table line;
  const auto number = parse_integer(typed);
  if (std::holds_alternative<std::int64_t Settings::*>(rule.member) && number) {
    line.insert(rule.key, *number);
  } else if (std::holds_alternative<bool Settings::*>(rule.member) &&
             (typed == "true" || typed == "false")) {
    line.insert(rule.key, typed == "true");
  } else {
    line.insert(rule.key, typed);
  }
  Settings trial;
  TRY(assign(rule, *line.get(rule.key), trial));
  std::ostringstream text;
  text << toml::toml_formatter(line, toml::format_flags::allow_unicode_strings) << '\n';
  return text.str();
}

/// Where line `number`, counted from 1, starts.
std::size_t line_start(std::string_view text, std::size_t number) {
  std::size_t at = 0;
  for (; number > 1 && at < text.size(); --number) {
    at = std::min(text.find('\n', at), text.size() - 1) + 1;
  }
  return at;
}

}  // namespace

Result<Settings> Settings::load(const Path& file) {
  Settings settings;
  if (!path_exists(file)) return settings;
  const toml::table table = TRY(parse(file, TRY(read_file(file))));
  for (const auto& [key, node] : table) {
    const auto assigned = find_rule(key.str()).and_then(
        [&](const Rule* rule) { return assign(*rule, node, settings); });
    if (!assigned) {
      return fail(Errc::invalid_settings,
                  "{}, line {}: {} Edit that line, or run `keepstone config unset {}`.",
                  file.string(), key.source().begin.line, assigned.error().message, key.str());
    }
  }
  return settings;
}

std::vector<SettingEntry> describe(const Settings& settings) {
  const Settings defaults;
  std::vector<SettingEntry> entries;
  for (const Rule& rule : kRules) {
    std::visit(
        [&](auto member) {
          entries.push_back(
              {rule.key, settings.*member, settings.*member == defaults.*member, rule.about});
        },
        rule.member);
  }
  return entries;
}

Result<void> check_setting_key(std::string_view key) {
  TRY(find_rule(key));
  return {};
}

Result<void> change_setting(const Path& file, std::string_view key,
                            std::optional<std::string_view> value) {
  const std::string line = value ? TRY(line_for(*TRY(find_rule(key)), *value)) : "";
  TRY(create_private_folder(file.parent_path()));
  const FileLock lock = TRY(FileLock::acquire(with_suffix(file, ".lock")));
  std::string text = path_exists(file) ? TRY(read_file(file)) : "";
  if (!text.empty() && !text.ends_with('\n')) text += '\n';
  const toml::table table = TRY(parse(file, text));
  if (const toml::node* old = table.get(key)) {
    if (old->is_table()) {
      return fail(Errc::invalid_settings,
                  "{}, line {}: settings have no tables. Delete '{}' there.", file.string(),
                  old->source().begin.line, key);
    }
    const std::size_t start = line_start(text, old->source().begin.line);
    text.replace(start, line_start(text, old->source().end.line + 1) - start, line);
  } else {
    TRY(check_setting_key(key));
    text += line;
  }
  return replace_file(file, text);
}

}  // namespace keepstone
