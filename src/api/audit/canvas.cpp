#include "api/audit/canvas.h"

#include <hpdf.h>

#include <chrono>
#include <ranges>

#include "api/audit/typefaces.h"
#include "base/bytes.h"
#include "base/text.h"

namespace keepstone {
namespace {

HPDF_Date pdf_date(Time time) {
  const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(time / kDay))};
  const auto seconds = static_cast<int>(time % kDay / kSecond);
  return {static_cast<int>(date.year()),
          static_cast<int>(static_cast<unsigned>(date.month())),
          static_cast<int>(static_cast<unsigned>(date.day())),
          seconds / 3600,
          seconds / 60 % 60,
          seconds % 60,
          'Z',
          0,
          0};
}

}  // namespace

struct Canvas::State {
  std::unique_ptr<std::remove_pointer_t<HPDF_Doc>, decltype(&HPDF_Free)> document;
  Typefaces typefaces;
  std::vector<HPDF_Page> pages;
  HPDF_Page page = nullptr;
};

Canvas::Canvas(std::unique_ptr<State> state) : state_(std::move(state)) {}
Canvas::Canvas(Canvas&&) noexcept = default;
Canvas::~Canvas() = default;

Result<Canvas> Canvas::open(std::string_view title, Time made_at, const Path& font) {
  HPDF_Doc document = HPDF_New(nullptr, nullptr);
  if (document == nullptr) return fail(Errc::internal, "There is no memory for a PDF.");
  auto state = std::make_unique<State>(State{{document, HPDF_Free}, Typefaces(document)});
  HPDF_SetCompressionMode(document, HPDF_COMP_ALL);
  HPDF_SetInfoAttr(document, HPDF_INFO_TITLE, std::string(title).c_str());
  HPDF_SetInfoAttr(document, HPDF_INFO_CREATOR, "Keepstone " KEEPSTONE_VERSION);
  HPDF_SetInfoDateAttr(document, HPDF_INFO_CREATION_DATE, pdf_date(made_at));
  if (!font.empty()) TRY(state->typefaces.prefer(font));
  return Canvas(std::move(state));
}

void Canvas::add_page() {
  state_->page = state_->pages.emplace_back(HPDF_AddPage(state_->document.get()));
  HPDF_Page_SetWidth(state_->page, kWidth);
  HPDF_Page_SetHeight(state_->page, kHeight);
}

std::size_t Canvas::pages() const { return state_->pages.size(); }

void Canvas::turn_to(std::size_t page) { state_->page = state_->pages.at(page); }

void Canvas::fill(float x, float y, float width, float height, Ink ink) {
  HPDF_Page_SetRGBFill(state_->page, ink.red, ink.green, ink.blue);
  HPDF_Page_Rectangle(state_->page, x, kHeight - y - height, width, height);
  HPDF_Page_Fill(state_->page);
}

void Canvas::write(float x, float y, std::string_view text, const Lettering& lettering) {
  HPDF_Page page = state_->page;
  HPDF_Page_SetRGBFill(page, lettering.ink.red, lettering.ink.green, lettering.ink.blue);
  HPDF_Page_BeginText(page);
  HPDF_Page_MoveTextPos(page, x, kHeight - y);
  for (const TypeRun& run : state_->typefaces.set(text, lettering.is_bold)) {
    HPDF_Page_SetFontAndSize(page, run.font, lettering.size);
    HPDF_Page_ShowText(page, run.bytes.c_str());
  }
  HPDF_Page_EndText(page);
}

float Canvas::width_of(std::string_view text, const Lettering& lettering) {
  HPDF_UINT thousandths = 0;
  for (const TypeRun& run : state_->typefaces.set(text, lettering.is_bold)) {
    thousandths += HPDF_Font_TextWidth(run.font, octets_of(run.bytes).data(),
                                       static_cast<HPDF_UINT>(run.bytes.size()))
                       .width;
  }
  return static_cast<float>(thousandths) * lettering.size / 1000;
}

std::vector<std::string> Canvas::lines_of(std::string_view text, float width,
                                          const Lettering& lettering) {
  std::vector<std::string> lines;
  const std::string tidy = collapse_space(well_formed(text));
  for (const auto part : std::views::split(tidy, ' ')) {
    const std::string_view word(part);
    if (!lines.empty() && width_of(fmt("{} {}", lines.back(), word), lettering) <= width) {
      lines.back().append(" ").append(word);
      continue;
    }
    lines.emplace_back();
    for (std::size_t at = 0; at < word.size();) {
      std::string letter;
      append_character(letter, next_character(word, at));
      if (!lines.back().empty() && width_of(lines.back() + letter, lettering) > width) {
        const std::size_t joint = lines.back().find_last_of("-_/:");
        const std::size_t end = joint == std::string::npos ? lines.back().size() : joint + 1;
        std::string rest = lines.back().substr(end);
        lines.back().resize(end);
        lines.push_back(std::move(rest));
      }
      lines.back() += letter;
    }
  }
  return lines;
}

bool Canvas::lacks_letters() const { return state_->typefaces.lacks_letters(); }

Result<std::string> Canvas::finish() {
  HPDF_Doc document = state_->document.get();
  if (HPDF_GetError(document) != HPDF_OK || HPDF_SaveToStream(document) != HPDF_OK) {
    return fail(Errc::internal, "The PDF could not be made (libharu's error {:#x}).",
                HPDF_GetError(document));
  }
  HPDF_UINT32 size = HPDF_GetStreamSize(document);
  std::string bytes(size, '\0');
  HPDF_ResetStream(document);
  HPDF_ReadFromStream(document, reinterpret_cast<HPDF_BYTE*>(bytes.data()), &size);
  bytes.resize(size);
  return bytes;
}

}  // namespace keepstone
