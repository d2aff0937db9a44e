#include <llama-cpp.h>
#include <llama-ext.h>

#include <algorithm>
#include <cmath>
#include <list>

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

    reply.cached_tokens = start_from(std::span(chat.tokens).first(chat.prefix));
    feed(std::span(chat.tokens).subspan(chat.prefix));
    reply.input_tokens = std::ssize(chat.tokens);
    answer_.clear();
    for (llama_token token = likeliest(grammar.get()); !llama_vocab_is_eog(vocab_, token);
         token = likeliest(grammar.get())) {
      if (reply.output_tokens >= std::min(room, request.most_tokens))
        throw Failure(Status::cut_off);
      if (grammar) llama_sampler_accept(grammar.get(), token);
      append_piece(token);
      ++reply.output_tokens;
      feed({&token, 1});
    }
    reply.text = {answer_.data(), answer_.size()};
  }

 private:
  /// A saved state, since a recurrent model cannot be wound back to a position.
  struct Prefix {
    Tokens tokens;
    std::vector<std::uint8_t> state;
  };

  [[nodiscard]] llama_sampler_ptr grammar_for(Text schema) const {
    if (schema.size == 0) return nullptr;
    const std::string rules = grammar_of({schema.bytes, schema.size});
    llama_sampler_ptr grammar(llama_sampler_init_grammar(vocab_, rules.c_str(), "root"));
    if (!grammar) throw Failure(Status::bad_schema);
    return grammar;
  }

  /// Leaves just these tokens in the context, whatever the last prompt left there. Gives how many
  /// came from the cache.
  std::int64_t start_from(std::span<llama_token> tokens) {
    llama_memory_clear(llama_get_memory(context_), false);
    const auto known = std::ranges::find_if(
        prefixes_, [&](const Prefix& prefix) { return std::ranges::equal(prefix.tokens, tokens); });
    if (known != prefixes_.end()) {
      prefixes_.splice(prefixes_.begin(), prefixes_, known);
      if (llama_state_seq_set_data(context_, known->state.data(), known->state.size(), 0) > 0)
        return std::ssize(tokens);
      prefixes_.pop_front();
      llama_memory_clear(llama_get_memory(context_), false);
    }
    feed(tokens);
    if (!tokens.empty()) save_prefix(tokens);
    return 0;
  }

  void save_prefix(std::span<const llama_token> tokens) {
    const std::size_t size = llama_state_seq_get_size(context_, 0);
    const auto is_full = [&] {
      std::size_t bytes = size;
      for (const Prefix& prefix : prefixes_) bytes += prefix.state.size();
      return bytes > prefix_bytes_ || prefixes_.size() >= kMostPrefixes;
    };
    while (!prefixes_.empty() && is_full()) prefixes_.pop_back();
    Prefix prefix{{tokens.begin(), tokens.end()}, std::vector<std::uint8_t>(size)};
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

  void append_piece(llama_token token) {
    const std::int32_t size = -llama_token_to_piece(vocab_, token, nullptr, 0, 0, false);
    std::string piece(static_cast<std::size_t>(size), '\0');
    llama_token_to_piece(vocab_, token, piece.data(), size, 0, false);
    answer_ += piece;
  }

  Loaded loaded_;
  llama_context* context_ = loaded_.context.get();
  const llama_vocab* vocab_ = llama_model_get_vocab(loaded_.weights.get());
  ChatFormat format_;
  std::size_t prefix_bytes_;
  /// The most recently used first.
  std::list<Prefix> prefixes_;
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

Module start() {
  // Its log can quote a prompt.
  llama_log_set([](ggml_log_level, const char*, void*) {}, nullptr);
  llama_backend_init();
  return {open, complete, close};
}

}  // namespace
}  // namespace keepstone::llama

extern "C" [[gnu::visibility("default")]] const keepstone::llama::Module* keepstone_llama_1() {
  static const keepstone::llama::Module module = keepstone::llama::start();
  return &module;
}
