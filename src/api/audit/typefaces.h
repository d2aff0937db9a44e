#pragma once

#include <hpdf.h>

#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"

namespace keepstone {

/// Text in one font, in that font's encoding.
struct TypeRun {
  HPDF_Font font = nullptr;
  std::string bytes;
};

/// Finds a font for each character of a PDF. The system's are loaded, and embedded, only if needed.
class Typefaces {
 public:
  explicit Typefaces(HPDF_Doc document);

  [[nodiscard]] Result<void> prefer(const Path& font);

  /// One line, in the order that it is drawn from left to right.
  [[nodiscard]] std::vector<TypeRun> set(std::string_view line, bool is_bold);
  [[nodiscard]] bool lacks_letters() const { return lacks_letters_; }

 private:
  bool load(const Path& font);
  /// Null if none has all of it.
  HPDF_Font font_for(std::u32string_view letters);

  HPDF_Doc document_;
  HPDF_Font regular_;
  HPDF_Font bold_;
  std::vector<HPDF_Font> loaded_;
  std::size_t system_fonts_tried_ = 0;
  bool lacks_letters_ = false;
};

}  // namespace keepstone
