#include "api/audit/sheet.h"

#include <ranges>

namespace keepstone {
namespace {

constexpr float kMargin = 54;
constexpr float kMeasure = Canvas::kWidth - (2 * kMargin);
constexpr float kPageFoot = Canvas::kHeight - 62;
constexpr float kLeading = 12.5F;
constexpr float kCellSize = 8.5F;
constexpr float kCellLeading = 11.5F;
constexpr float kCellInset = 6;
constexpr float kRowPadding = 4;
constexpr Ink kTint{0.94F, 0.955F, 0.97F};
constexpr Ink kRuleInk{0.82F, 0.85F, 0.88F};

float height_of(const std::vector<std::string>& lines, float leading) {
  return static_cast<float>(lines.size()) * leading;
}

}  // namespace

Sheet::Sheet(Canvas& canvas) : canvas_(&canvas) { new_page(); }

void Sheet::new_page() {
  canvas_->add_page();
  y_ = kMargin;
}

void Sheet::make_room(float height) {
  if (y_ + height > kPageFoot && y_ > kMargin) new_page();
}

void Sheet::title(std::string_view text, std::string_view subtitle) {
  canvas_->fill(0, 0, Canvas::kWidth, 104, kAccentInk);
  canvas_->write(kMargin, 58, text, {24, true, {1, 1, 1}});
  canvas_->write(kMargin, 79, subtitle, {10.5F, false, {0.8F, 0.86F, 0.93F}});
  y_ = 120;
}

void Sheet::heading(std::string_view text, std::string_view note) {
  make_room(note.empty() ? 100 : 130);
  y_ += y_ > kMargin ? 22 : 12;
  canvas_->write(kMargin, y_, text, {12.5F, true, kAccentInk});
  y_ += 7;
  if (!note.empty()) paragraph(note, kFaintInk);
}

void Sheet::paragraph(std::string_view text, Ink ink) {
  const Lettering lettering{.ink = ink};
  const std::vector<std::string> lines = canvas_->lines_of(text, kMeasure, lettering);
  make_room(height_of(lines, kLeading));
  for (const std::string& line : lines) {
    canvas_->write(kMargin, y_ + 9, line, lettering);
    y_ += kLeading;
  }
  y_ += 5;
}

void Sheet::callout(std::string_view lead, std::string_view text) {
  const Lettering lettering{kCellSize, false, kTextInk};
  const std::vector<std::string> lines = canvas_->lines_of(text, kMeasure - 26, lettering);
  const float height = height_of(lines, kCellLeading) + 30;
  make_room(height);
  canvas_->fill(kMargin, y_, kMeasure, height, kTint);
  canvas_->fill(kMargin, y_, 3, height, kAccentInk);
  float baseline = y_ + 16;
  canvas_->write(kMargin + 14, baseline, lead, {9, true, kAccentInk});
  baseline += 2;
  for (const std::string& line : lines)
    canvas_->write(kMargin + 14, baseline += kCellLeading, line, lettering);
  y_ += height + 12;
}

void Sheet::figures(const std::vector<std::pair<std::string, std::string>>& figures) {
  constexpr float kGutter = 8;
  constexpr float kTileHeight = 46;
  make_room(kTileHeight);
  const float step = (kMeasure + kGutter) / static_cast<float>(figures.size());
  float x = kMargin;
  for (const auto& [figure, label] : figures) {
    canvas_->fill(x, y_, step - kGutter, kTileHeight, kTint);
    canvas_->write(x + 9, y_ + 22, figure, {figure.size() > 9 ? 11.0F : 16.0F, true, kAccentInk});
    canvas_->write(x + 9, y_ + 36, label, {8, false, kFaintInk});
    x += step;
  }
  y_ += kTileHeight + 6;
}

float Sheet::set_row(const std::vector<SheetColumn>& columns, const SheetRow& row, float padding,
                     bool draws) {
  float shares = 0;
  for (const SheetColumn& column : columns) shares += column.share;
  float x = kMargin;
  float tallest = kCellLeading;
  for (const auto& [column, cell] : std::views::zip(columns, row)) {
    const float width = kMeasure * column.share / shares;
    const Lettering lettering{kCellSize, cell.is_bold, cell.ink};
    const auto lines = canvas_->lines_of(cell.text, width - (2 * kCellInset), lettering);
    tallest = std::max(tallest, height_of(lines, kCellLeading));
    float baseline = y_ + padding + kCellSize;
    for (const std::string& line : draws ? std::span(lines) : std::span<const std::string>()) {
      const float indent =
          column.is_numeric ? width - kCellInset - canvas_->width_of(line, lettering) : kCellInset;
      canvas_->write(x + indent, baseline, line, lettering);
      baseline += kCellLeading;
    }
    x += width;
  }
  return tallest + (2 * padding);
}

void Sheet::table(const std::vector<SheetColumn>& columns, const std::vector<SheetRow>& rows) {
  const bool is_ruled = !columns.front().heading.empty();
  const float padding = is_ruled ? kRowPadding : 1.5F;
  SheetRow headings;
  for (const SheetColumn& column : columns) headings.push_back({column.heading, true, kAccentInk});
  const float headings_height = is_ruled ? set_row(columns, headings, padding, false) : 0;
  bool is_first = true;
  for (const SheetRow& row : rows) {
    const float height = set_row(columns, row, padding, false);
    make_room(height + (is_first ? headings_height : 0));
    if (is_ruled && (is_first || y_ == kMargin)) {
      canvas_->fill(kMargin, y_, kMeasure, headings_height, kTint);
      y_ += set_row(columns, headings, padding, true);
    }
    is_first = false;
    y_ += set_row(columns, row, padding, true);
    if (is_ruled) canvas_->fill(kMargin, y_ - 0.5F, kMeasure, 0.5F, kRuleInk);
  }
  y_ += 8;
}

void Sheet::make_room_for(const std::vector<SheetColumn>& columns,
                          const std::vector<SheetRow>& rows) {
  float height = 80;
  for (const SheetRow& row : rows) height += set_row(columns, row, kRowPadding, false);
  make_room(height);
}

void Sheet::add_footers(std::string_view text) {
  const Lettering lettering{7.5F, false, kFaintInk};
  const float baseline = Canvas::kHeight - 34;
  for (std::size_t page = 0; page < canvas_->pages(); ++page) {
    canvas_->turn_to(page);
    canvas_->fill(kMargin, baseline - 13, kMeasure, 0.5F, kRuleInk);
    canvas_->write(kMargin, baseline, text, lettering);
    const std::string number = fmt("Page {} of {}", page + 1, canvas_->pages());
    canvas_->write(kMargin + kMeasure - canvas_->width_of(number, lettering), baseline, number,
                   lettering);
  }
}

}  // namespace keepstone
