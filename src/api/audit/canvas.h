#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"
#include "base/time.h"

namespace keepstone {

struct Ink {
  float red = 0;
  float green = 0;
  float blue = 0;
};

struct Lettering {
  float size = 9;
  bool is_bold = false;
  Ink ink;
};

/// The pages of a PDF, on A4, measured in points from the top left. Text is UTF-8. What Helvetica
/// lacks is set in a TrueType font of this machine, and failing that is spelled as [U+4E2D].
class Canvas {
 public:
  static constexpr float kWidth = 595;
  static constexpr float kHeight = 842;

  /// `font` is tried before the system's, and may be empty.
  [[nodiscard]] static Result<Canvas> open(std::string_view title, Time made_at, const Path& font);

  Canvas(Canvas&&) noexcept;
  ~Canvas();

  void add_page();
  [[nodiscard]] std::size_t pages() const;
  /// Counted from 0.
  void turn_to(std::size_t page);

  void fill(float x, float y, float width, float height, Ink ink);
  /// One line, with its baseline at `y`.
  void write(float x, float y, std::string_view text, const Lettering& lettering);
  [[nodiscard]] float width_of(std::string_view text, const Lettering& lettering);
  /// Breaks between words, and within one that is too long for a line.
  [[nodiscard]] std::vector<std::string> lines_of(std::string_view text, float width,
                                                  const Lettering& lettering);

  /// Whether any character had to be spelled as its code.
  [[nodiscard]] bool lacks_letters() const;
  /// The file. It fails if any step did.
  [[nodiscard]] Result<std::string> finish();

 private:
  struct State;
  explicit Canvas(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace keepstone
