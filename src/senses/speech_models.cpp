#include "senses/speech_models.h"

#include <algorithm>
#include <array>

#include "senses/whisper_file.h"

namespace keepstone {
namespace {

constexpr PinnedFile kWhisperVocabulary{
    "vocab.json", 835550, "8f680bba319e01a653d2e8a5dbc17a9157179e0576e6ce74ce0c06356c6e24f9"};

constexpr auto kWhisperTiny = std::to_array<PinnedFile>({
    {"config.json", 1983, "ffdccec4f3211f4c63310f2b7098f309fe70f3952cedc5e4d11e43f5b2379b98"},
    kWhisperVocabulary,
    {"model.safetensors", 151061672,
     "7ebd0e69e78190ffe1438491fa05cc1f5c1aa3a4c4db3bc1723adbb551ea2395"},
});

constexpr auto kWhisperBase = std::to_array<PinnedFile>({
    {"config.json", 1983, "a153c53883a6799b6f056b4a8d1a515c9926d03994682ba88a7616618d7da0c1"},
    kWhisperVocabulary,
    {"model.safetensors", 290403936,
     "07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b"},
});

constexpr auto kWhisperSmall = std::to_array<PinnedFile>({
    {"config.json", 1967, "e6a2b489da1b5aed65a8eb8d1e7466fa867ad5643a8bc138ba708bd56b2875c4"},
    kWhisperVocabulary,
    {"model.safetensors", 966995080,
     "1d7734884874f1a1513ed9aa760a4f8e97aaa02fd6d93a3a85d27b2ae9ca596b"},
});

constexpr auto kVoiceLjSpeech = std::to_array<PinnedFile>({
    {"en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx.json", 4972,
     "141d612cc0a95ed7efc1ca936b845c2364967f2e9217c5dbfcf69fc4d6c65860"},
    {"en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx", 63531379,
     "6f52a751e2349abe7a76735eb09dc1875298c77ea2342ffd2fef79ff81b87f22"},
});

constexpr auto kVoiceJohn = std::to_array<PinnedFile>({
    {"en/en_US/john/medium/en_US-john-medium.onnx.json", 4965,
     "af60f177b6b550f3d7a302720c0fb89e7f94a82b5dca464775ef63b1c69ba09a"},
    {"en/en_US/john/medium/en_US-john-medium.onnx", 63531379,
     "789c6c875726e627ddee93d51d8727859abe9c091c3d141591f4b83c2072e988"},
});

constexpr auto kVoiceCori = std::to_array<PinnedFile>({
    {"en/en_GB/cori/high/en_GB-cori-high.onnx.json", 4963,
     "9e7fb5b5671612c22f3c81cbe46c1ae87b031a4632bcb509e499dad6f1e2adec"},
    {"en/en_GB/cori/high/en_GB-cori-high.onnx", 114219352,
     "470b4dd634c98f8a4850d7626ffc3dfc90774628eeef6605a6dd8f88f30a5903"},
});

constexpr std::string_view kPiperVoices = "rhasspy/piper-voices";
constexpr std::string_view kPiperVoicesRevision = "787e2bde51f316fdd6727dbe37b765f37c766413";

constexpr auto kSpeechModels = std::to_array<SpeechModel>({
    {"whisper-tiny",
     false,
     {"openai/whisper-tiny", "169d4a4341b33bc18d8881c4b69c2e104e1cc0af", "Listens. The quickest",
      "", "", kWhisperTiny}},
    {kUsualWhisper,
     false,
     {"openai/whisper-base", "e37978b90ca9030d5170a5c07aadb050351a65bb", "Listens", "", "",
      kWhisperBase}},
    {"whisper-small",
     false,
     {"openai/whisper-small", "973afd24965f72e36ca33b3055d56a652f456b4d",
      "Listens. The most exact, and the slowest", "", "", kWhisperSmall}},
    {kUsualVoice,
     true,
     {kPiperVoices, kPiperVoicesRevision, "Speaks American English, as a woman", "", "",
      kVoiceLjSpeech}},
    {"en_US-john-medium",
     true,
     {kPiperVoices, kPiperVoicesRevision, "Speaks American English, as a man", "", "", kVoiceJohn}},
    {"en_GB-cori-high",
     true,
     {kPiperVoices, kPiperVoicesRevision, "Speaks British English, as a woman", "", "",
      kVoiceCori}},
});

}  // namespace

Path SpeechModel::file_in(const ModelStore& store) const {
  return store.folder_of(source) / (is_voice ? source.files.back().path : "ggml.bin");
}

bool SpeechModel::is_in(const ModelStore& store) const {
  return is_voice ? store.has(source) : path_exists(file_in(store));
}

Result<void> SpeechModel::download(const ModelStore& store, const Task& task) const {
  if (is_voice) return store.download(source, task);
  const Path folder = store.folder_of(source);
  TRY(create_private_folder(folder));
  const FileLock lock = TRY(FileLock::acquire(folder / "ggml.lock"));
  if (!is_in(store)) {
    TRY(store.download(source, task));
    TRY(write_whisper_file(folder, file_in(store), task));
  }
  return remove_file(folder / "model.safetensors");
}

std::span<const SpeechModel> speech_models() { return kSpeechModels; }

const SpeechModel* find_speech_model(std::string_view name) {
  const auto* found = std::ranges::find(kSpeechModels, name, &SpeechModel::name);
  return found == kSpeechModels.end() ? nullptr : found;
}

}  // namespace keepstone
