#include "senses/piper.h"

#include <thread>

#include "base/json_reader.h"
#include "base/process.h"
#include "senses/audio.h"

namespace keepstone {
namespace {

/// About nine minutes. It fits in any pipe, so saying it never blocks.
constexpr std::size_t kMostSpokenBytes = 8000;
constexpr std::string_view kRestIsUnspoken = "The rest is on the screen.\n";
constexpr std::size_t kMostPiperOutput = 200'000'000;
constexpr int kMostPiperSeconds = 1200;

/// As many of the sentences as fit after `used` bytes.
std::string spoken_within_limit(std::string_view sentences, std::size_t used) {
  if (used + sentences.size() <= kMostSpokenBytes) return std::string(sentences);
  const std::string_view room = sentences.substr(0, kMostSpokenBytes - used);
  return fmt("{}{}", room.substr(0, room.rfind('\n') + 1), kRestIsUnspoken);
}

SoundCommand piper_command(const Piper& piper) {
  // The ONNX Runtime that Piper installs reports to its makers unless it is told not to.
  return {"/usr/bin/env", "ORT_DISABLE_TELEMETRY=1", piper.program,
          "--model",      piper.voice.string(),      "--output-raw"};
}

Error piper_failure(const Piper& piper) {
  return {Errc::model_unavailable,
          fmt("{} failed. Check that it is the Piper of `pipx install piper-tts`, and that {} is a "
              "whole voice.",
              piper.program, piper.voice.string())};
}

}  // namespace

Result<Piper> Piper::with_voice(const Path& voice) {
  const Path about = with_suffix(voice, ".json");
  JsonReader reader;
  const auto settings = reader.parse(TRY(read_file(about)));
  const double rate = settings ? (*settings)["audio"]["sample_rate"].number().value_or(0) : 0;
  if (rate < 4000 || rate > 384'000)
    return fail(Errc::model_unavailable, "{} does not describe a Piper voice. Download it again.",
                about.string());
  return Piper{TRY(find_piper()), voice, static_cast<int>(rate)};
}

Result<std::string> Piper::record(std::string_view answer, const Task& task) const {
  const std::string sentences = SpokenText().add(fmt("{}\n", answer));
  const File words = TRY(sound_input(spoken_within_limit(sentences, 0)));
  const Finished done = TRY(run_program(piper_command(*this), words, kMostPiperOutput,
                                        kMostPiperSeconds, {.cancel = task.cancel}));
  TRY(task.keep_going());
  if (done.status != 0) return std::unexpected(piper_failure(*this));
  return encode_wav(decode_samples(done.output), rate);
}

Result<Narration> Narration::start(const Piper& piper, SoundCommand player) {
  SoundPipe words = TRY(SoundPipe::open());
  SoundPipe sound = TRY(SoundPipe::open());
  SoundProgram running =
      TRY(SoundProgram::start(piper_command(piper), &words.reading, &sound.writing));
  return Narration(piper, std::move(running), std::move(words.writing), std::move(sound.reading),
                   std::move(player));
}

void Narration::say(std::string_view sentences) {
  if (sentences.empty() || !words_ || fault_) return;
  if (sound_) {
    Result<SoundProgram> player = SoundProgram::start(player_command_, &*sound_, nullptr);
    sound_.reset();
    if (!player) {
      fault_ = player.error();
      return;
    }
    player_.emplace(std::move(*player));
  }
  const std::string fitting = spoken_within_limit(sentences, said_.size());
  said_ += fitting;
  // If Piper has gone, `finish` says so.
  if (!words_->write(fitting) || fitting != sentences) words_.reset();
}

Result<void> Narration::finish(const std::atomic<bool>& stop) {
  if (!stop) say(text_.finish());
  words_.reset();
  if (fault_) return std::unexpected(*fault_);
  for (; player_ && !stop; std::this_thread::sleep_for(std::chrono::milliseconds(10))) {
    const std::optional<bool> has_played = player_->has_succeeded();
    const std::optional<bool> has_spoken = running_.has_succeeded();
    if (has_played == false) {
      return fail(Errc::io,
                  "The program that plays sound failed. Check the loudspeaker, or give a command "
                  "in KEEPSTONE_LOUDSPEAKER.");
    }
    if (has_played.has_value() && has_spoken == false)
      return std::unexpected(piper_failure(piper_));
    if (has_played.has_value() && has_spoken.has_value()) break;
  }
  return {};
}

}  // namespace keepstone
