#include "harvest/recordings.h"

#include "base/crypto.h"
#include "base/text.h"
#include "harvest/formats.h"
#include "harvest/origins.h"
#include "harvest/readers/documents.h"

namespace keepstone {
namespace {

constexpr std::size_t kRecordingSignature = 12;
constexpr std::size_t kLargestRecording = 700'000'000;

bool looks_like_a_recording(std::string_view start) {
  if (start.size() < kRecordingSignature) return false;
  const auto byte = [&](std::size_t at) { return static_cast<std::uint8_t>(start[at]); };
  const bool is_mp3 =
      (start.starts_with("ID3") && byte(3) <= 4) || (byte(0) == 0xFF && (byte(1) & 0xE6) == 0xE2);
  return is_mp3 || (start.starts_with("OggS") && byte(4) == 0) ||
         (start.starts_with("fLaC") && (byte(4) & 0x7F) == 0) ||
         (start.starts_with("RIFF") && start.substr(8).starts_with("WAVE")) ||
         (start.starts_with("FORM") && start.substr(8).starts_with("AIF")) ||
         start.substr(4).starts_with("ftypM4A");
}

}  // namespace

Result<void> read_file_or_recording(Stream& raw, Reading& reading, const Transcriber& transcriber,
                                    std::string& sound) {
  const std::string_view start = TRY(raw.peek(kRecordingSignature));
  if (!transcriber.transcribe || !looks_like_a_recording(start))
    return read_source_file(raw, reading);
  reading.format = kRecording;
  if (!reading.file.was_named && !transcriber.takes_unnamed)
    return fail(Errc::not_found, "it is audio. To transcribe it, name it or add --audio.");
  if (start.substr(4).starts_with("ftyp")) {
    return fail(Errc::invalid_input,
                "it is M4A. Convert it, as with `ffmpeg -i memo.m4a memo.flac`, and import that.");
  }
  for (std::string_view part = start; !part.empty(); part = TRY(raw.peek(1))) {
    sound += part;
    raw.consume(part.size());
    if (sound.size() > kLargestRecording)
      return fail(Errc::invalid_input, "it is over {}. Cut it shorter.",
                  format_size(kLargestRecording));
  }
  Record record = document_of_file(reading.file, "Not transcribed yet.");
  record.identity = fmt("{}{}", kRecordingIdentity, to_hex(bytes_of(sha256({sound}))));
  record.model = transcriber.model;
  record.is_inferred = true;
  return reading.add(std::move(record), "its start");
}

}  // namespace keepstone
