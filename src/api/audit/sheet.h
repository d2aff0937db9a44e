#pragma once

#include <optional>
#include <string>
#include <vector>

#include "api/audit/canvas.h"

namespace keepstone {

inline constexpr Ink kTextInk{0.11F, 0.13F, 0.17F};
inline constexpr Ink kFaintInk{0.38F, 0.42F, 0.47F};
inline constexpr Ink kAccentInk{0.09F, 0.22F, 0.38F};

struct SheetColumn {
  std::string heading;
  /// Its part of the page's width, beside the other columns'.
  float share = 1;
  bool is_numeric = false;
};

struct SheetCell {
  std::string text;
  bool is_bold = false;
  Ink ink = kTextInk;
};

using SheetRow = std::vector<SheetCell>;

/// Lays headings, paragraphs and tables down the pages of a canvas, and starts pages as needed.
class Sheet {
 public:
  explicit Sheet(Canvas& canvas);

  void title(std::string_view text, std::string_view subtitle);
  /// Stays with the start of what follows, as does its `note`.
  void heading(std::string_view text, std::string_view note = {});
  void paragraph(std::string_view text, Ink ink = kTextInk);
  /// On a tinted ground.
  void callout(std::string_view lead, std::string_view text);
  /// Side by side: a figure, and what it counts.
  void figures(const std::vector<std::pair<std::string, std::string>>& figures);
  /// A row is never split, and the headings repeat on each page. With no headings it has no rules.
  void table(const std::vector<SheetColumn>& columns, const std::vector<SheetRow>& rows);

  /// Starts a page, unless a heading, its note and this whole table fit on the present one.
  void make_room_for(const std::vector<SheetColumn>& columns, const std::vector<SheetRow>& rows);
  void new_page();
  /// Call it last.
  void add_footers(std::string_view text);

 private:
  /// Draws it at the present height, or only measures it.
  float set_row(const std::vector<SheetColumn>& columns, const SheetRow& row, float padding,
                bool draws);
  void make_room(float height);

  Canvas* canvas_;
  float y_ = 0;
};

}  // namespace keepstone
