#pragma once

#include <cstddef>
#include <cstdint>

// What the program and the llama.cpp module share. It is laid out as in C, so the two may come from
// different compilers, and no exception crosses it. Any change needs a new `kEntryPoint`.

namespace keepstone::llama {

/// Names a `const Module* ()` with C linkage. It gives null if the module was built for
/// instructions that this processor lacks.
inline constexpr const char* kEntryPoint = "keepstone_llama_2";

enum class Status : std::int32_t {
  done,
  cancelled,
  /// The file is not a model that this llama.cpp can run.
  unreadable,
  /// It has no chat template, or one that cannot be used.
  not_for_chat,
  over_memory_cap,
  out_of_memory,
  bad_schema,
  prompt_too_long,
  cut_off,
  failed,
};

struct Text {
  const char* bytes;
  std::size_t size;
};

/// Asked often, from any thread.
struct Cancellation {
  bool (*is_wanted)(const void* asker);
  const void* asker;
};

/// Gets each token's bytes as it is written, and cancels the rest by returning false.
struct Listener {
  bool (*take)(void* reader, Text piece);
  void* reader;
};

struct Options {
  const char* path;
  /// Of main memory. A model that needs more is not loaded.
  std::int64_t most_bytes;
  /// -1 for all.
  std::int32_t gpu_layers;
  std::int32_t threads;
  std::int32_t context_tokens;
};

struct Request {
  /// The instructions, then the input and output of each example, then the input.
  const Text* messages;
  std::size_t message_count;
  /// Empty for free text.
  Text schema;
  std::int64_t most_tokens;
  /// With one, this is a turn of a conversation: what it has in common with the last turn is not
  /// computed again, and free text is steered out of loops.
  Listener listener;
};

struct Reply {
  /// Valid until the model's next call.
  Text text;
  std::int64_t input_tokens;
  /// Of the input, those that did not have to be computed again.
  std::int64_t cached_tokens;
  std::int64_t output_tokens;
};

struct Model;

struct Module {
  /// `bytes` is set to the main memory that the model takes, or would have taken.
  Status (*open)(const Options* options, Cancellation cancellation, Model** model,
                 std::int64_t* bytes);
  /// The model stays usable after any failure.
  Status (*complete)(Model* model, const Request* request, Cancellation cancellation, Reply* reply);
  void (*close)(Model* model);
};

}  // namespace keepstone::llama
