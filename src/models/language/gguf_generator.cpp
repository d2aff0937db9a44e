#include <dlfcn.h>
#include <unistd.h>

#include <fstream>
#include <thread>

#include "base/places.h"
#include "base/process.h"
#include "base/text.h"
#include "models/language/generator.h"
#include "models/llama/interface.h"

namespace keepstone {
namespace {

constexpr std::int64_t kMegabyte = 1'000'000;
constexpr std::string_view kHowToBuild =
    "In Keepstone's source folder, run `./dev llama`, or `./dev install` to install it too.";

/// It is never unloaded, because its threads outlive a model.
Result<const llama::Module*> load_module(const Settings& settings) {
  const Path file = TRY(find_llama_module(settings));
  void* library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) {
    return fail(Errc::model_unavailable, "The llama.cpp module cannot be loaded: {}. {}",
                std::string_view(dlerror()), kHowToBuild);
  }
  void* entry = dlsym(library, llama::kEntryPoint);
  if (entry == nullptr) {
    return fail(Errc::model_unavailable, "{} is not the llama.cpp module of this version. {}",
                file.string(), kHowToBuild);
  }
  if (const auto* module = reinterpret_cast<const llama::Module* (*)()>(entry)()) return module;
  return fail(Errc::model_unavailable,
              "The llama.cpp module was built for a newer processor than this one. Use a model "
              "through Ollama, or build the module here. {}",
              kHowToBuild);
}

std::int32_t threads_for(const Settings& settings) {
  if (settings.embedding_threads > 0) return static_cast<std::int32_t>(settings.embedding_threads);
  // A second thread on a core slows llama.cpp, and large machines mostly have two on each.
  const auto count = static_cast<std::int32_t>(std::thread::hardware_concurrency());
  return count > 4 ? std::max(4, count / 2) : std::max(1, count);
}

llama::Cancellation cancellation_of(const Task& task) {
  return {[](const void* asker) { return static_cast<const Task*>(asker)->cancelled(); }, &task};
}

llama::Text text_of(const std::string& text) { return {text.data(), text.size()}; }

class GgufGenerator final : public Generator {
 public:
  GgufGenerator(ModelChoice choice, Settings settings, std::shared_ptr<MemoryCap> memory)
      : choice_(std::move(choice)), settings_(std::move(settings)), memory_(std::move(memory)) {}

  Result<std::string> generate(const Prompt& prompt, Usage& usage, Task& task) override {
    const llama::Text text = TRY(run(prompt, {}, usage, task));
    return well_formed({text.bytes, text.size});
  }

  Result<void> stream(const Prompt& prompt, AnswerStream& out, Usage& usage, Task& task) override {
    const auto take = [](void* reader, llama::Text piece) {
      return static_cast<AnswerStream*>(reader)->write({piece.bytes, piece.size});
    };
    TRY(run(prompt, {take, &out}, usage, task));
    return {};
  }

  [[nodiscard]] bool is_down() const override { return fault_.has_value(); }

  /// Time follows the size of the weights: reading is bound by arithmetic, and writing by memory.
  [[nodiscard]] double seconds_for(const Usage& usage) const override {
    constexpr double kReadBytesPerThreadSecond = 25e9;
    constexpr double kWrittenBytesPerThreadSecond = 6e9;
    const auto bytes = static_cast<double>(size_on_disk(choice_.model));
    const double threads = threads_for(settings_);
    return bytes *
           ((static_cast<double>(usage.input_tokens) / kReadBytesPerThreadSecond / threads) +
            (static_cast<double>(usage.output_tokens) / kWrittenBytesPerThreadSecond /
             std::min(threads, 6.0)));
  }

 private:
  Result<llama::Text> run(const Prompt& prompt, llama::Listener listener, Usage& usage,
                          const Task& task) {
    if (fault_) return std::unexpected(*fault_);
    if (const auto loaded = load(task); !loaded) {
      if (loaded.error().code != Errc::interrupted) fault_ = loaded.error();
      return std::unexpected(loaded.error());
    }
    std::vector<llama::Text> messages{text_of(prompt.instructions)};
    for (const Prompt::Exchange& example : prompt.examples)
      messages.insert(messages.end(), {text_of(example.input), text_of(example.output)});
    messages.push_back(text_of(prompt.input));
    const llama::Request request{messages.data(), messages.size(), text_of(prompt.schema),
                                 prompt.most_tokens, listener};
    llama::Reply reply{};
    const llama::Status status =
        module_->complete(model_.get(), &request, cancellation_of(task), &reply);
    usage = {reply.input_tokens - reply.cached_tokens, reply.output_tokens};
    TRY(check(status));
    return reply.text;
  }

  Result<void> load(const Task& task) {
    if (model_) return {};
    TRY(check_gguf(choice_.model));
    module_ = TRY(load_module(settings_));
    const llama::Options options{choice_.model.c_str(), memory_->most - memory_->taken,
                                 static_cast<std::int32_t>(settings_.gpu_layers),
                                 threads_for(settings_), kContextTokens};
    llama::Model* model = nullptr;
    TRY(check(module_->open(&options, cancellation_of(task), &model, &bytes_)));
    model_ = {model, module_->close};
    memory_->taken += bytes_;
    return {};
  }

  [[nodiscard]] Result<void> check(llama::Status status) const {
    const auto unusable = [&](std::string_view why) {
      return fail(Errc::model_unavailable, "{} {}", choice_.name(), why);
    };
    switch (status) {
      case llama::Status::done: return {};
      case llama::Status::cancelled: return fail(Errc::interrupted, "Interrupted.");
      case llama::Status::prompt_too_long: return std::unexpected(prompt_does_not_fit(choice_));
      case llama::Status::cut_off: return std::unexpected(answer_was_cut_off(choice_));
      case llama::Status::bad_schema:
        return fail(Errc::internal, "A prompt's schema has no grammar. Please report this.");
      case llama::Status::unreadable:
        return unusable(
            "cannot be loaded: it is damaged, too new for this llama.cpp, or too large for the "
            "GPU. Download it again, choose another, or lower gpu_layers.");
      case llama::Status::not_for_chat:
        return unusable("has no chat template that can be used. Choose an instruct or chat model.");
      case llama::Status::over_memory_cap:
        return unusable(fmt(
            "needs {} of memory, and the cap leaves {}. Choose a smaller model, or run `keepstone "
            "config set language_model_megabytes {}`.",
            format_size(bytes_), format_size(memory_->most - memory_->taken),
            ((memory_->taken + bytes_) / kMegabyte) + 1));
      case llama::Status::out_of_memory:
        return unusable("ran out of memory. Choose a smaller model, or lower gpu_layers.");
      case llama::Status::failed: break;
    }
    return unusable("failed inside llama.cpp. Download it again, or choose another.");
  }

  ModelChoice choice_;
  Settings settings_;
  std::shared_ptr<MemoryCap> memory_;
  const llama::Module* module_ = nullptr;
  std::unique_ptr<llama::Model, void (*)(llama::Model*)> model_{nullptr, nullptr};
  std::int64_t bytes_ = 0;
  /// Why it did not load, which a second try would not mend.
  std::optional<Error> fault_;
};

}  // namespace

MemoryCap MemoryCap::from(const Settings& settings) {
  if (settings.language_model_megabytes > 0) return {settings.language_model_megabytes * kMegabyte};
  return {std::int64_t{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE) / 2};
}

Result<void> check_gguf(const Path& file) {
  std::error_code ignored;
  std::string start(4, '\0');
  if (std::filesystem::is_regular_file(file, ignored))
    std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
  if (start == "GGUF") return {};
  return fail(Errc::model_unavailable, "{} {}. Name a model's .gguf file.", file.string(),
              path_exists(file) ? "is not a GGUF file that can be read" : "does not exist");
}

Result<Path> find_llama_module(const Settings& settings) {
  if (!settings.llama_module.empty()) {
    Path own = absolute_path(settings.llama_module);
    if (path_exists(own)) return own;
    return fail(Errc::model_unavailable,
                "The setting llama_module names {}, which does not exist. Mend it, or run "
                "`keepstone config unset llama_module`.",
                own.string());
  }
  Path beside = program_path().parent_path() / "../lib/keepstone/libkeepstone-llama.so";
  if (path_exists(beside)) return beside;
  return fail(Errc::model_unavailable,
              "A GGUF model needs the llama.cpp module, which is not built. {}", kHowToBuild);
}

std::unique_ptr<Generator> gguf_generator(const ModelChoice& choice, const Settings& settings,
                                          std::shared_ptr<MemoryCap> memory) {
  return std::make_unique<GgufGenerator>(choice, settings, std::move(memory));
}

}  // namespace keepstone
