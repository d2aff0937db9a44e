// The barest use of llama.cpp's API, at its defaults: read some tokens, and write some greedily.
// Usage: llama-peer MODEL THREADS KNOWN READ WRITTEN. Prints the wall and CPU seconds of what
// follows the known tokens.

#include <llama-cpp.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <numeric>
#include <string>
#include <vector>

namespace {

void decode(llama_context* context, llama_token* tokens, int count) {
  if (llama_decode(context, llama_batch_get_one(tokens, count)) != 0) std::abort();
}

/// Which tokens they are has no bearing on the time.
void read_tokens(llama_context* context, int count) {
  std::vector<llama_token> tokens(static_cast<std::size_t>(count));
  std::iota(tokens.begin(), tokens.end(), 1000);
  decode(context, tokens.data(), count);
}

}  // namespace

int main(int count, char** words) {
  if (count != 6) return 2;
  llama_log_set([](ggml_log_level, const char*, void*) {}, nullptr);
  llama_backend_init();
  const llama_model_ptr model(llama_model_load_from_file(words[1], llama_model_default_params()));
  if (!model) return 1;
  llama_context_params options = llama_context_default_params();
  options.n_ctx = 4096;
  options.n_threads = options.n_threads_batch = std::stoi(words[2]);
  const llama_context_ptr context(llama_init_from_model(model.get(), options));
  if (!context) return 1;
  const llama_sampler_ptr greedy(llama_sampler_init_greedy());
  read_tokens(context.get(), std::stoi(words[3]));

  const auto started = std::chrono::steady_clock::now();
  const std::clock_t cpu_started = std::clock();
  read_tokens(context.get(), std::stoi(words[4]));
  for (int left = std::stoi(words[5]); left > 0; --left) {
    llama_token token = llama_sampler_sample(greedy.get(), context.get(), -1);
    decode(context.get(), &token, 1);
  }
  std::printf("%f %f\n",
              std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count(),
              static_cast<double>(std::clock() - cpu_started) / CLOCKS_PER_SEC);
}
