// libFuzzer's entry point. FUZZ_TARGET names the target; ./dev fuzz sets it.

#include <algorithm>
#include <cstdint>

#include "base/places.h"
#include "fuzz/targets.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using keepstone::FuzzTarget;
  static const std::string kName = keepstone::environment("FUZZ_TARGET").value_or("");
  const auto target = std::ranges::find(keepstone::fuzz_targets(), kName, &FuzzTarget::name);
  keepstone::invariant(target != keepstone::fuzz_targets().end());
  target->run({reinterpret_cast<const char*>(bytes), size});
  return 0;
}
