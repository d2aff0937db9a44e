#include "senses/whisper.h"

#include <algorithm>
#include <cctype>
#include <thread>

#include "base/process.h"
#include "base/text.h"
#include "senses/sound_programs.h"

namespace keepstone {
namespace {

/// Whisper hears 30 seconds at once, and takes as long for one.
constexpr std::size_t kWhisperWindow = 29UZ * kSpeechRate;
constexpr std::size_t kMostWhisperOutput = 1'000'000;
constexpr int kMostWhisperSeconds = 3600;

Result<std::string> run_whisper(const Whisper& whisper, Audio audio, const Task& task) {
  // It passes over anything shorter than a second.
  audio.resize(std::max(audio.size(), 3UZ * kSpeechRate / 2));
  const File wav = TRY(sound_input(encode_wav(audio)));
  const unsigned threads = std::clamp(std::thread::hardware_concurrency() / 2, 1U, 8U);
  // With no name for its output it prints nothing for standard input. No file is written.
  SoundCommand command = {whisper.program,
                          "--model",
                          whisper.model.string(),
                          "--language",
                          whisper.language,
                          "--threads",
                          std::to_string(threads),
                          "--beam-size",
                          "1",
                          "--best-of",
                          "1",
                          "--no-prints",
                          "--no-flash-attn",
                          "--output-file",
                          "unused",
                          "--file",
                          "-"};
  // It needs timestamps only to go on from one window to the next.
  if (audio.size() <= kWhisperWindow) command.emplace_back("--no-timestamps");
  // Half a window takes under half the time. With much less it repeats itself.
  if (audio.size() <= kWhisperWindow / 3) command.insert(command.end(), {"--audio-ctx", "768"});
  const Finished done = TRY(run_program(std::move(command), wav, kMostWhisperOutput,
                                        kMostWhisperSeconds, {.cancel = task.cancel}));
  TRY(task.keep_going());
  if (done.errors.contains("unknown language")) {
    return fail(Errc::invalid_settings,
                "Whisper has no language '{}'. Set KEEPSTONE_SPEECH_LANGUAGE to a code such as de, "
                "or to auto.",
                whisper.language);
  }
  if (done.status != 0 || done.errors.contains("error:")) {
    return fail(
        Errc::model_unavailable,
        "{} failed. Check that it is whisper.cpp 1.8 or later, and that {} is a whole ggml model.",
        whisper.program, whisper.model.string());
  }
  return words_in_transcript(well_formed(done.output));
}

}  // namespace

std::string words_in_transcript(std::string_view transcript) {
  std::string words;
  char32_t closer = 0;
  for (std::size_t at = 0; at < transcript.size();) {
    const char32_t c = next_character(transcript, at);
    if (c == '\n' || (closer != 0 && c == closer)) {
      closer = 0;
      words += ' ';
    } else if (closer == 0) {
      const std::size_t kind = std::u32string_view(U"[(*♪").find(c);
      if (kind == std::u32string_view::npos)
        append_character(words, c);
      else
        closer = std::u32string_view(U"])*♪")[kind];
    }
  }
  const bool has_a_word = !is_ascii(words) || std::ranges::any_of(words, [](unsigned char c) {
    return std::isalnum(c) != 0;
  });
  words = has_a_word ? collapse_space(words) : "";
  // It may put all of it in quotes, which would make a request read as a quotation.
  const bool is_quoted = words.starts_with('"') && words.find('"', 1) == words.size() - 1;
  return is_quoted ? words.substr(1, words.size() - 2) : words;
}

Result<std::string> Whisper::transcribe(std::span<const Audio> utterances, const Task& task) const {
  std::vector<std::string> paragraphs;
  for (std::size_t next = 0; next < utterances.size();) {
    task.report({"Transcribing", static_cast<std::int64_t>(next), std::ssize(utterances)});
    Audio window = utterances[next++];
    while (next < utterances.size() && window.size() + utterances[next].size() <= kWhisperWindow)
      window.append_range(utterances[next++]);
    std::string words = TRY(run_whisper(*this, std::move(window), task));
    if (!words.empty()) paragraphs.push_back(std::move(words));
  }
  return join(paragraphs, "\n\n");
}

}  // namespace keepstone
