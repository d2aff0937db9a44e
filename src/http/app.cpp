#include "http/app.h"

// web/build.mjs writes the definition.
extern "C" {
struct KeepstoneAppFile {
  const char* path;
  const char* media_type;
  const char* bytes;
  std::size_t size;
};
/// Null after the last.
const KeepstoneAppFile* keepstone_app_file(std::size_t number);
}

namespace keepstone {
namespace {

/// Nothing inline, nothing from elsewhere, and no string may be given to the HTML parser.
constexpr std::string_view kAppPolicy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; "
    "connect-src 'self'; manifest-src 'self'; worker-src 'self'; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; "
    "trusted-types service-worker";

}  // namespace

std::vector<std::pair<std::string, HttpReply>> app_pages() {
  std::vector<std::pair<std::string, HttpReply>> pages;
  while (const KeepstoneAppFile* file = keepstone_app_file(pages.size())) {
    const bool is_named_by_hash = std::string_view(file->path).starts_with("/assets/");
    HttpReply reply{.media_type = file->media_type, .body = std::string(file->bytes, file->size)};
    reply.headers = {
        {"Content-Security-Policy", std::string(kAppPolicy)},
        {"Cross-Origin-Opener-Policy", "same-origin"},
        {"Cache-Control", is_named_by_hash ? "max-age=31536000, immutable" : "no-cache"}};
    pages.emplace_back(file->path, std::move(reply));
  }
  return pages;
}

}  // namespace keepstone
