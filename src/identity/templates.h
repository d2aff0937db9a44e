#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/crypto.h"
#include "base/effects.h"
#include "base/files.h"
#include "identity/rhythm.h"

namespace keepstone {

/// What the owner has enrolled; each is empty until then. It holds no audio and no keystrokes.
struct IdentityTemplates {
  std::vector<float> voice;
  /// The fingerprint of the model that made `voice`, which means nothing to another.
  std::string voice_model;
  Rhythm typing;
  Rhythm navigation;

  bool operator==(const IdentityTemplates&) const = default;
};

/// The one file of templates in a home. Its key comes from a random one in `keys/` and, if there
/// was a personal mind when it was saved, that mind's secret: an encrypted mind then guards it too.
class TemplateFile {
 public:
  /// Gives the personal mind's secret, or nothing if there is no such mind.
  using MindSecret = std::function<Result<std::optional<Secret>>()>;

  TemplateFile(const Path& home, MindSecret mind_secret);

  [[nodiscard]] bool exists() const { return path_exists(file_); }
  /// Empty if there is no file. Fails with `corrupt` if it is damaged or its key is gone.
  [[nodiscard]] Result<IdentityTemplates> load() const;
  [[nodiscard]] Result<void> save(const IdentityTemplates& templates, const Effects& effects) const;
  /// The key goes first, so that no copy of the file can be read.
  [[nodiscard]] Result<void> erase() const;

 private:
  Path file_;
  Path key_file_;
  MindSecret mind_secret_;
};

}  // namespace keepstone
