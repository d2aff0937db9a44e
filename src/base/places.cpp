#include "base/places.h"

#include <algorithm>
#include <cstdlib>

namespace keepstone {
namespace {

/// One of the platform's per-user folders, or an error that names our own variable for it.
struct UserFolder {
  const char* ours;
  const char* xdg;
  const char* on_linux;
  const char* on_macos;
  const char* inside;

  [[nodiscard]] Result<Path> find() const {
    if (const auto chosen = environment(ours)) return absolute_path(*chosen);
    if (const auto base = environment(xdg); base && base->starts_with('/')) {
      return Path(*base) / inside;
    }
    const auto user = environment("HOME");
    if (!user) return fail(Errc::invalid_settings, "HOME is not set. Set it, or set {}.", ours);
#ifdef __APPLE__
    return Path(*user) / on_macos / inside;
#else
    return Path(*user) / on_linux / inside;
#endif
  }
};

constexpr UserFolder kHome{"KEEPSTONE_HOME", "XDG_DATA_HOME", ".local/share",
                           "Library/Application Support", "keepstone"};
constexpr UserFolder kModels{"KEEPSTONE_MODELS", "XDG_CACHE_HOME", ".cache", "Library/Caches",
                             "keepstone/models"};

}  // namespace

bool is_inside(const Path& path, const Path& folder) {
  return std::ranges::mismatch(folder, path).in1 == folder.end();
}

Path real_path(const Path& path) {
  std::error_code fault;
  const Path real = std::filesystem::weakly_canonical(path, fault);
  return absolute_path((fault ? path : real).native());
}

bool is_plain_name(std::string_view name) {
  return !name.empty() && name.size() <= 64 && std::ranges::all_of(name, [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '-' ||
           c == '_';
  });
}

std::optional<std::string> environment(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

Path absolute_path(std::string_view path) {
  Path full = path;
  if (const auto user = environment("HOME"); user && path.starts_with("~/")) {
    full = Path(*user) / path.substr(2);
  }
  std::error_code ignored;
  full = std::filesystem::absolute(full, ignored).lexically_normal();
  return full.has_filename() ? full : full.parent_path();
}

Result<Path> find_home(const std::optional<std::string>& given) {
  if (given && given->empty()) return fail(Errc::usage, "--home needs the path of a folder.");
  Path home = given ? absolute_path(*given) : TRY(kHome.find());
  if (const auto root = environment("KEEPSTONE_TEST_ROOT");
      root && !is_inside(home, absolute_path(*root))) {
    return fail(Errc::invalid_settings,
                "A test may not use the home {}. Choose one inside KEEPSTONE_TEST_ROOT.",
                home.string());
  }
  std::error_code ignored;
  if (std::filesystem::is_regular_file(home, ignored)) {
    return fail(Errc::invalid_settings, "The home {} is a file. Name a folder.", home.string());
  }
  return home;
}

Result<Path> find_models_folder() { return kModels.find(); }

Result<MindFiles> MindFiles::in(Path home, std::string name) {
  if (!is_plain_name(name)) {
    return fail(Errc::usage,
                "A mind's name is 1 to 64 letters (a to z), digits, '-' or '_', such as "
                "`--mind work`.");
  }
  return MindFiles{std::move(home), std::move(name)};
}

}  // namespace keepstone
