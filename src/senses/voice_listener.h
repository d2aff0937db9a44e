#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "senses/sound_programs.h"
#include "senses/utterances.h"

namespace keepstone {

/// Listens to a recorder on a thread of its own. The microphone is open while this lives, and
/// what it hears is held in memory only.
class VoiceListener {
 public:
  /// `stop` interrupts as speech does, and must outlive this.
  [[nodiscard]] static Result<std::unique_ptr<VoiceListener>> start(SoundCommand recorder,
                                                                    const std::atomic<bool>& stop);
  VoiceListener(SoundProgram recorder, File sound, const std::atomic<bool>& stop);
  VoiceListener(const VoiceListener&) = delete;
  VoiceListener& operator=(const VoiceListener&) = delete;
  ~VoiceListener();

  /// The utterances since the last call, or none if `patience` runs out.
  [[nodiscard]] std::vector<Audio> take(std::chrono::milliseconds patience);

  /// Set from the moment that somebody speaks until `take` has given their words.
  [[nodiscard]] const std::atomic<bool>& interruption() const { return is_interrupted_; }
  /// While it is deaf, sound is dropped.
  void set_deaf(bool is_deaf) { is_deaf_ = is_deaf; }

  /// Whether the sound has ended and all was taken. Fails if the recorder did.
  [[nodiscard]] Result<bool> has_ended();

 private:
  void listen();

  SoundProgram recorder_;
  File sound_;
  const std::atomic<bool>* stop_;
  std::atomic<bool> is_interrupted_ = false;
  std::atomic<bool> is_deaf_ = false;
  std::atomic<bool> must_end_ = false;
  std::mutex mutex_;
  std::condition_variable arrival_;
  UtteranceFinder finder_;
  std::vector<Audio> waiting_;
  bool is_at_end_ = false;
  std::thread thread_;
};

}  // namespace keepstone
