#include "http/file_upload.h"

#include <fcntl.h>

#include "base/text.h"

namespace keepstone {
namespace {

Result<std::shared_ptr<File>> nameless_file_in(Home& home, std::int64_t length) {
  std::error_code unknown;
  const std::uintmax_t room = std::filesystem::space(home.path(), unknown).available;
  if (!unknown && std::cmp_greater(length, room)) {
    return fail(Errc::disk_full,
                "The file is {}, and the server's disk has {} free. Nothing was stored. Free some "
                "space and try again.",
                format_size(length), format_size(static_cast<std::int64_t>(room)));
  }
  const Path path = home.path() / ("upload-" + Id::generate(home.effects()).text());
  auto file = std::make_shared<File>(TRY(File::open(path, O_RDWR | O_CREAT | O_EXCL)));
  TRY(remove_file(path));
  return file;
}

}  // namespace

Result<Json> upload_options(const HttpRequest& request) {
  // The listener has undone the percent-encoding, as it does in every header.
  Result<Json> options = parse_request(request.header(kOptionsHeader).value_or(""));
  if (options) return options;
  return fail(
      Errc::usage,
      "Give the file's name, and any other keys of upload, as a percent-encoded JSON object "
      "in the header {}, such as {}.",
      kOptionsHeader, R"({"name":"export.zip"})");
}

Spool::Spool(Home& home, std::int64_t length) : file_(nameless_file_in(home, length)) {}

void Spool::add(std::string_view bytes) {
  if (!file_) return;
  if (const Result<void> written = (*file_)->write(bytes); !written)
    file_ = std::unexpected(written.error().during("The file could not be taken in"));
}

}  // namespace keepstone
