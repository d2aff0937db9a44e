#include <llama-cpp.h>
#include <llama-ext.h>

#include <algorithm>
#include <cmath>
#include <list>
#include <map>
#include <ranges>
#include <utility>

#include "models/llama/chat.h"
#include "models/llama/interface.h"

namespace keepstone::llama {
namespace {

/// A GPU can be stopped only between batches.
constexpr std::uint32_t kBatchTokens = 256;
/// One for each kind of prompt that a run uses.
constexpr std::size_t kMostPrefixes = 4;
/// Far more than fit in any context that we make, and cheaper to refuse than to tokenize.
constexpr std::size_t kMostPromptBytes = 1'000'000;

/// How many tokens in a row an answer may repeat at no cost, and what each further one costs, in
/// logits. No id or number is as long as `kLongestRepeat`, so past it every token pays.
constexpr std::size_t kFreeRepeat = 3;
constexpr std::size_t kLongestRepeat = 40;
constexpr float kRepeatPenalty = 0.5F;
/// For each use of a word among the last tokens.
constexpr std::size_t kRecentTokens = 64;
constexpr float kRecentWordPenalty = 0.4F;

bool starts_a_word(std::string_view piece) {
  return piece.size() > 1 && piece[0] == ' ' && (piece[1] < '0' || piece[1] > '9');
}

bool is_wanted(const Cancellation& cancellation) {
  return cancellation.is_wanted != nullptr && cancellation.is_wanted(cancellation.asker);
}

struct Loaded {
  llama_model_ptr weights;
  llama_context_ptr context;
};

/// A trial allocates nothing, and only works out what the model would take.
Loaded load(const Options& options, Cancellation cancellation, bool is_trial) {
  llama_model_params loading = llama_model_default_params();
  loading.n_gpu_layers = options.gpu_layers;
  loading.no_alloc = is_trial;
  if (is_trial) loading.load_mode = LLAMA_LOAD_MODE_NONE;
  loading.progress_callback_user_data = &cancellation;
  loading.progress_callback = [](float, void* data) {
    return !is_wanted(*static_cast<Cancellation*>(data));
  };
  Loaded loaded{llama_model_ptr(llama_model_load_from_file(options.path, loading)), nullptr};
  if (is_wanted(cancellation)) throw Failure(Status::cancelled);
  if (!loaded.weights) throw Failure(Status::unreadable);
  if (llama_model_chat_template(loaded.weights.get(), nullptr) == nullptr)
    throw Failure(Status::not_for_chat);

  llama_context_params running = llama_context_default_params();
  running.n_ctx = static_cast<std::uint32_t>(
      std::min(options.context_tokens, llama_model_n_ctx_train(loaded.weights.get())));
  running.n_batch = running.n_ubatch = kBatchTokens;
  running.n_threads = running.n_threads_batch = options.threads;
  loaded.context.reset(llama_init_from_model(loaded.weights.get(), running));
  if (!loaded.context) throw Failure(Status::out_of_memory);
  return loaded;
}

struct Footprint {
  std::size_t main_memory = 0;
  /// As much as one full context. It is part of `main_memory`.
  std::size_t for_prefixes = 0;
};

Footprint footprint_of(const Loaded& loaded) {
  Footprint footprint;
  for (const auto& [type, parts] : llama_get_memory_breakdown(loaded.context.get())) {
    ggml_backend_dev_t device = ggml_backend_buft_get_device(type);
    if (ggml_backend_buft_is_host(type) || device == nullptr ||
        ggml_backend_dev_type(device) != GGML_BACKEND_DEVICE_TYPE_GPU) {
      footprint.main_memory += parts.total();
    }
    footprint.for_prefixes += parts.context;
  }
  footprint.main_memory += footprint.for_prefixes;
  return footprint;
}

template <class Work>
Status guarded(Work work) noexcept {
  try {
    work();
    return Status::done;
  } catch (const Failure& failure) {
    return failure.status;
  } catch (const std::bad_alloc&) {
    return Status::out_of_memory;
  } catch (...) {
    return Status::failed;
  }
}

}  // namespace

struct Model {
  Model(Loaded loaded, std::size_t prefix_bytes)
      : loaded_(std::move(loaded)), format_(*loaded_.weights), prefix_bytes_(prefix_bytes) {
    llama_set_abort_callback(
        context_, [](void* data) { return is_wanted(*static_cast<Cancellation*>(data)); },
        &cancellation_);
  }

  void complete(const Request& request, Cancellation cancellation, Reply& reply) {
    cancellation_ = cancellation;
    const std::span messages(request.messages, request.message_count);
    if (std::ranges::any_of(messages, [](Text text) { return text.size > kMostPromptBytes; }))
      throw Failure(Status::prompt_too_long);
    TokenizedChat chat = format_.tokenize(messages);
    const std::int64_t room = std::int64_t{llama_n_ctx(context_)} - std::ssize(chat.tokens);
    if (room <= 0) throw Failure(Status::prompt_too_long);
    const llama_sampler_ptr grammar = grammar_for(request.schema);

    const bool is_turn = request.listener.take != nullptr;
    const std::size_t cached =
        is_turn ? resume(chat.tokens) : start_from(std::span(chat.tokens).first(chat.prefix));
    feed(std::span(chat.tokens).subspan(held_.size()));
    reply.cached_tokens = static_cast<std::int64_t>(cached);
    reply.input_tokens = std::ssize(chat.tokens);
    write_answer(grammar.get(), request.listener, std::min(room, request.most_tokens), reply);
  }

 private:
  /// A saved state, since a recurrent model cannot be wound back to a position.
  struct Prefix {
    Tokens tokens;
    std::vector<std::uint8_t> state;
    bool is_conversation = false;
  };

  void write_answer(llama_sampler* grammar, Listener listener, std::int64_t most_tokens,
                    Reply& reply) {
    answer_.clear();
    for (const std::size_t start = held_.size();;) {
      if (listener.take != nullptr && grammar == nullptr)
        discourage_loops(std::span(held_).subspan(start));
      llama_token token = likeliest(grammar);
      if (llama_vocab_is_eog(vocab_, token)) break;
      if (reply.output_tokens >= most_tokens) throw Failure(Status::cut_off);
      if (grammar != nullptr) llama_sampler_accept(grammar, token);
      const std::string piece = piece_of(token);
      answer_ += piece;
      ++reply.output_tokens;
      if (listener.take != nullptr && !listener.take(listener.reader, {piece.data(), piece.size()}))
        throw Failure(Status::cancelled);
      feed({&token, 1});
    }
    reply.text = {answer_.data(), answer_.size()};
  }

  /// Lowers the odds of each word that the answer has had lately, and more so of one that would
  /// lengthen a repeated passage. The usual penalty on every token would also garble numbers and
  /// ids, which must be copied exactly.
  void discourage_loops(std::span<const llama_token> answer) {
    std::map<llama_token, std::size_t> repeated;
    for (std::size_t next = 1; next < answer.size(); ++next) {
      const auto before = std::views::reverse(answer.first(next));
      const auto length = static_cast<std::size_t>(
          std::ranges::mismatch(before, std::views::reverse(answer)).in1 - before.begin());
      if (length > kFreeRepeat) repeated[answer[next]] = std::max(repeated[answer[next]], length);
    }
    float* logits = llama_get_logits_ith(context_, -1);
    for (const llama_token token : answer.last(std::min(answer.size(), kRecentTokens))) {
      if (starts_a_word(piece_of(token))) logits[token] -= kRecentWordPenalty;
    }
    for (const auto& [token, length] : repeated) {
      if (length > kLongestRepeat || starts_a_word(piece_of(token)))
        logits[token] -= kRepeatPenalty * static_cast<float>(length - kFreeRepeat);
    }
  }

  [[nodiscard]] llama_sampler_ptr grammar_for(Text schema) const {
    if (schema.size == 0) return nullptr;
    const std::string rules = grammar_of({schema.bytes, schema.size});
    llama_sampler_ptr grammar(llama_sampler_init_grammar(vocab_, rules.c_str(), "root"));
    if (!grammar) throw Failure(Status::bad_schema);
    return grammar;
  }

  void clear() {
    llama_memory_clear(llama_get_memory(context_), false);
    held_.clear();
  }

  /// Leaves nothing in the context if it fails.
  bool restore(const Prefix& prefix) {
    clear();
    if (llama_state_seq_set_data(context_, prefix.state.data(), prefix.state.size(), 0) == 0) {
      clear();
      return false;
    }
    held_ = prefix.tokens;
    return true;
  }

  /// Leaves in the context as much of the start of `tokens` as the conversation had, and gives how
  /// much that is. The last token is always left out, since it must be computed for its logits.
  std::size_t resume(const Tokens& tokens) {
    const auto saved = std::ranges::find_if(prefixes_, &Prefix::is_conversation);
    if (saved != prefixes_.end()) {
      restore(*saved);
      prefixes_.erase(saved);
    }
    holds_conversation_ = true;
    const std::span start = std::span(tokens).first(tokens.size() - 1);
    held_.erase(std::ranges::mismatch(held_, start).in1, held_.end());
    if (!drop_what_is_not_held()) clear();
    return held_.size();
  }

  /// A recurrent model cannot, and then starts afresh.
  bool drop_what_is_not_held() {
    return llama_memory_seq_rm(llama_get_memory(context_), 0, static_cast<llama_pos>(held_.size()),
                               -1);
  }

  /// Leaves just these tokens in the context, whatever the last prompt left there. Gives how many
  /// came from the cache.
  std::size_t start_from(std::span<llama_token> tokens) {
    if (std::exchange(holds_conversation_, false) && drop_what_is_not_held()) save_held(true);
    const auto known = std::ranges::find_if(
        prefixes_, [&](const Prefix& prefix) { return std::ranges::equal(prefix.tokens, tokens); });
    if (known != prefixes_.end()) {
      prefixes_.splice(prefixes_.begin(), prefixes_, known);
      if (restore(*known)) return tokens.size();
      prefixes_.pop_front();
    }
    clear();
    feed(tokens);
    save_held(false);
    return 0;
  }

  void save_held(bool is_conversation) {
    if (held_.empty()) return;
    const std::size_t size = llama_state_seq_get_size(context_, 0);
    const auto is_full = [&] {
      std::size_t bytes = size;
      for (const Prefix& prefix : prefixes_) bytes += prefix.state.size();
      return bytes > prefix_bytes_ || prefixes_.size() >= kMostPrefixes;
    };
    while (!prefixes_.empty() && is_full()) prefixes_.pop_back();
    Prefix prefix{held_, std::vector<std::uint8_t>(size), is_conversation};
    if (llama_state_seq_get_data(context_, prefix.state.data(), size, 0) > 0)
      prefixes_.push_front(std::move(prefix));
  }

  void feed(std::span<llama_token> tokens) {
    while (!tokens.empty()) {
      const std::size_t count = std::min<std::size_t>(tokens.size(), kBatchTokens);
      const std::int32_t fault = llama_decode(
          context_, llama_batch_get_one(tokens.data(), static_cast<std::int32_t>(count)));
      if (is_wanted(cancellation_)) throw Failure(Status::cancelled);
      if (fault != 0) throw Failure(Status::failed);
      held_.insert(held_.end(), tokens.data(), tokens.data() + count);
      tokens = tokens.subspan(count);
    }
  }

  /// Asking the grammar about every token is slow, so the likeliest are tried first.
  llama_token likeliest(llama_sampler* grammar) {
    const float* logits = llama_get_logits_ith(context_, -1);
    std::vector<llama_token_data> all;
    for (llama_token token = 0, end = llama_vocab_n_tokens(vocab_); token < end; ++token) {
      if (std::isfinite(logits[token])) all.push_back({token, logits[token], 0});
    }
    std::span<llama_token_data> rest = all;
    for (std::size_t wanted = 8; !rest.empty(); wanted *= 16) {
      const auto best = rest.first(std::min(wanted, rest.size()));
      std::ranges::partial_sort(rest, rest.begin() + std::ssize(best), std::greater(),
                                &llama_token_data::logit);
      llama_token_data_array asked{best.data(), best.size(), -1, true};
      if (grammar != nullptr) llama_sampler_apply(grammar, &asked);
      for (const llama_token_data& one : best) {
        const bool is_text_or_end =
            !llama_vocab_is_control(vocab_, one.id) || llama_vocab_is_eog(vocab_, one.id);
        if (std::isfinite(one.logit) && is_text_or_end) return one.id;
      }
      rest = rest.subspan(best.size());
    }
    throw Failure(Status::failed);
  }

  [[nodiscard]] std::string piece_of(llama_token token) const {
    const std::int32_t size = -llama_token_to_piece(vocab_, token, nullptr, 0, 0, false);
    std::string piece(static_cast<std::size_t>(size), '\0');
    llama_token_to_piece(vocab_, token, piece.data(), size, 0, false);
    return piece;
  }

  Loaded loaded_;
  llama_context* context_ = loaded_.context.get();
  const llama_vocab* vocab_ = llama_model_get_vocab(loaded_.weights.get());
  ChatFormat format_;
  std::size_t prefix_bytes_;
  /// The most recently used first.
  std::list<Prefix> prefixes_;
  /// What the context has computed. After a failure it may have more, which is dropped before use.
  Tokens held_;
  bool holds_conversation_ = false;
  Cancellation cancellation_{};
  std::string answer_;
};

namespace {

Status open(const Options* options, Cancellation cancellation, Model** model, std::int64_t* bytes) {
  return guarded([&] {
    const Footprint footprint = footprint_of(load(*options, cancellation, true));
    *bytes = static_cast<std::int64_t>(footprint.main_memory);
    if (*bytes > options->most_bytes) throw Failure(Status::over_memory_cap);
    *model = new Model(load(*options, cancellation, false), footprint.for_prefixes);
  });
}

Status complete(Model* model, const Request* request, Cancellation cancellation, Reply* reply) {
  *reply = {};
  return guarded([&] { model->complete(*request, cancellation, *reply); });
}

void close(Model* model) { delete model; }

bool suits_this_processor() {
#ifdef __x86_64__
  return (ggml_cpu_has_avx2() == 0 || __builtin_cpu_supports("avx2")) &&
         (ggml_cpu_has_avx512() == 0 || __builtin_cpu_supports("avx512f"));
#else
  return true;
#endif
}

Module start() {
  // Its log can quote a prompt.
  llama_log_set([](ggml_log_level, const char*, void*) {}, nullptr);
  llama_backend_init();
  return {open, complete, close};
}

}  // namespace
}  // namespace keepstone::llama

extern "C" [[gnu::visibility("default")]] const keepstone::llama::Module* keepstone_llama_2() {
  if (!keepstone::llama::suits_this_processor()) return nullptr;
  static const keepstone::llama::Module module = keepstone::llama::start();
  return &module;
}
