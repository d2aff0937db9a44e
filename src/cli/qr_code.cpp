#include "cli/qr_code.h"

#include <keepstone_qr.h>

#include <array>
#include <memory>

#include "base/bridge.h"

namespace keepstone {

std::string draw_qr_code(std::string_view text, const Terminal& out) {
  constexpr std::size_t kBorder = 4;
  // By whether the upper and the lower half are dark. The ink is the light part.
  constexpr std::array<std::string_view, 4> kHalves = {"█", "▀", "▄", " "};
  const std::string rows = take_buffer(ks_qr_code(for_bridge(text))).value_or("");
  if (rows.empty()) return "";
  const std::size_t size = rows.find('\n');
  const std::size_t whole = size + (2 * kBorder);
  if (whole > out.width()) return "";
  const auto is_dark = [&](std::size_t x, std::size_t y) {
    return std::min(x, y) >= kBorder && std::max(x, y) < kBorder + size &&
           rows[((y - kBorder) * (size + 1)) + x - kBorder] == '#';
  };
  std::string drawn;
  for (std::size_t y = 0; y < whole; y += 2) {
    // White on black, so that a light theme does not invert it.
    if (out.has_color()) drawn += "\x1B[97;40m";
    for (std::size_t x = 0; x < whole; ++x)
      drawn += kHalves[(is_dark(x, y) ? 2U : 0U) + (is_dark(x, y + 1) ? 1U : 0U)];
    drawn += out.has_color() ? "\x1B[0m\n" : "\n";
  }
  return drawn;
}

}  // namespace keepstone
