#include "senses/speaker_files.h"

#include <archive.h>
#include <archive_entry.h>

#include <memory>

#include "base/crypto.h"
#include "base/places.h"

namespace keepstone {
namespace {

Result<std::string> download_speaker_file(const SpeakerSource& source, const std::string& url,
                                          std::string_view pin, const Task& task) {
  constexpr std::size_t kMostBytes = 32 << 20;
  std::string content;
  const auto receive = [&](std::int64_t /*offset*/, std::string_view bytes) -> Result<void> {
    content += bytes;
    if (content.size() > kMostBytes) return fail(Errc::io, "{} is longer than it should be.", url);
    task.report({"Downloading the speaker model", std::ssize(content), 0, true});
    return {};
  };
  TRY(source.network({url, 0, receive}, task));
  if (to_hex(bytes_of(sha256({content}))) != pin)
    return fail(Errc::io, "{} did not match its pinned hash, and was discarded.", url);
  return content;
}

Result<std::string> download_ecapa(const SpeakerSource& source, const Task& task) {
  const std::string url =
      fmt("{}/Wespeaker/wespeaker-ecapa-tdnn512-LM/resolve/"
          "a2f3dcb1c8702caccc7a55ceb57f5e8d1842112b/voxceleb_ECAPA512_LM.onnx",
          source.hub.substr(0, source.hub.find_last_not_of('/') + 1));
  return download_speaker_file(source, url, kEcapaSha256, task);
}

Result<std::string> download_resemblyzer(const SpeakerSource& source, const Task& task) {
  const std::string wheel = TRY(download_speaker_file(
      source,
      "https://files.pythonhosted.org/packages/d9/b5/"
      "d897d5de5b2123a1ad5d32e8e007d83f76582f5c32c60992577263bd7c7e/"
      "Resemblyzer-0.1.4-py3-none-any.whl",
      "8f12eb2f1a9982d32e8db7856de754709b59c93a77bcf0ff536584b619a9dd1f", task));
  const std::unique_ptr<archive, decltype(&archive_read_free)> zip(archive_read_new(),
                                                                   archive_read_free);
  archive_read_support_format_zip(zip.get());
  archive_entry* entry = nullptr;
  const bool is_open =
      archive_read_open_memory(zip.get(), wheel.data(), wheel.size()) == ARCHIVE_OK;
  while (is_open && archive_read_next_header(zip.get(), &entry) == ARCHIVE_OK) {
    if (std::string_view(archive_entry_pathname(entry)) != "resemblyzer/pretrained.pt") continue;
    std::string weights(static_cast<std::size_t>(archive_entry_size(entry)), '\0');
    if (archive_read_data(zip.get(), weights.data(), weights.size()) == std::ssize(weights))
      return weights;
  }
  return fail(Errc::io, "Resemblyzer's package could not be unpacked.");
}

Result<Path> provide_once(const Path& file, decltype(download_ecapa)& download,
                          const SpeakerSource& source, const Task& task) {
  if (path_exists(file)) return file;
  TRY(create_private_folder(file.parent_path()));
  const FileLock turn = TRY(FileLock::acquire(with_suffix(file, ".lock")));
  if (path_exists(file)) return file;
  const auto content = download(source, task);
  TRY(task.keep_going());
  if (!content) {
    return fail(Errc::model_unavailable,
                "The speaker model could not be downloaded: {} Try again online, or put it at {}.",
                content.error().message, file.string());
  }
  TRY(replace_file(file, *content));
  return file;
}

}  // namespace

Result<Path> provide_speaker_file(const SpeakerSource& source, Task& task) {
  const Path ecapa = source.models / "speakers/voxceleb_ECAPA512_LM.onnx";
  Path resemblyzer = source.models / "speakers/resemblyzer.pt";
  if (source.choice == "ecapa") return provide_once(ecapa, download_ecapa, source, task);
  if (source.choice == "resemblyzer")
    return provide_once(resemblyzer, download_resemblyzer, source, task);
  if (source.choice.starts_with('/') || source.choice.starts_with("~/"))
    return absolute_path(source.choice);
  if (source.choice != "auto") {
    return fail(Errc::invalid_settings,
                "'{}' is not a speaker model. Choose auto, ecapa, resemblyzer, or the full path of "
                "an ONNX file.",
                source.choice);
  }
  if (path_exists(ecapa) || !path_exists(resemblyzer)) {
    auto best = provide_once(ecapa, download_ecapa, source, task);
    if (best || best.error().code != Errc::model_unavailable) return best;
    TRY(provide_once(resemblyzer, download_resemblyzer, source, task));
  }
  task.notice(
      "Voices are compared with Resemblyzer, because ECAPA-TDNN was not downloaded. For the "
      "stronger model, choose the speaker model ecapa and enrol again.");
  return resemblyzer;
}

}  // namespace keepstone
