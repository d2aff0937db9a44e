#include "senses/voice_listener.h"

namespace keepstone {

Result<std::unique_ptr<VoiceListener>> VoiceListener::start(SoundCommand recorder,
                                                            const std::atomic<bool>& stop) {
  SoundPipe sound = TRY(SoundPipe::open());
  SoundProgram running = TRY(SoundProgram::start(std::move(recorder), nullptr, &sound.writing));
  return std::make_unique<VoiceListener>(std::move(running), std::move(sound.reading), stop);
}

VoiceListener::VoiceListener(SoundProgram recorder, File sound, const std::atomic<bool>& stop)
    : recorder_(std::move(recorder)),
      sound_(std::move(sound)),
      stop_(&stop),
      thread_([this] { listen(); }) {}

VoiceListener::~VoiceListener() {
  must_end_ = true;
  thread_.join();
}

void VoiceListener::listen() {
  constexpr std::chrono::milliseconds kGlance(20);
  std::array<char, 4096> buffer{};
  std::string bytes;
  for (bool is_at_end = false; !must_end_;) {
    if (is_at_end) {
      std::this_thread::sleep_for(kGlance);
    } else if (sound_.can_be_read_within(kGlance)) {
      const std::size_t count = sound_.read(buffer).value_or(0);
      bytes.append(buffer.data(), count);
      is_at_end = count == 0;
    }
    const Audio samples = decode_samples(bytes);
    bytes.erase(0, 2 * samples.size());

    const std::scoped_lock lock(mutex_);
    if (is_deaf_) {
      std::ignore = finder_.finish();
    } else {
      waiting_.append_range(finder_.hear(samples));
      if (is_at_end && finder_.is_in_speech()) waiting_.push_back(finder_.finish());
    }
    is_at_end_ = is_at_end;
    is_interrupted_ = *stop_ || finder_.is_in_speech() || !waiting_.empty();
    if (!waiting_.empty()) arrival_.notify_one();
  }
}

std::vector<Audio> VoiceListener::take(std::chrono::milliseconds patience) {
  std::unique_lock lock(mutex_);
  arrival_.wait_for(lock, patience, [&] { return !waiting_.empty(); });
  is_interrupted_ = *stop_ || finder_.is_in_speech();
  return std::exchange(waiting_, {});
}

Result<bool> VoiceListener::has_ended() {
  const std::scoped_lock lock(mutex_);
  if (!is_at_end_ || !waiting_.empty()) return false;
  const std::optional<bool> is_well = recorder_.has_succeeded();
  if (is_well != false) return is_well.has_value();
  return fail(Errc::io,
              "The program that records sound failed. Check the microphone, or give a command in "
              "KEEPSTONE_MICROPHONE.");
}

}  // namespace keepstone
