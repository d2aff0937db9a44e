#include "support/support.h"

#include <unistd.h>

#include <fstream>
#include <random>

#include "base/dates.h"
#include "base/places.h"
#include "base/settings.h"
#include "models/model_store.h"

namespace keepstone {

Scratch::Scratch() {
  std::string name = (std::filesystem::temp_directory_path() / "keepstone-test-XXXXXX").string();
  invariant(mkdtemp(name.data()) != nullptr);
  path_ = name;
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

Path Scratch::write(const Path& name, std::string_view content) const {
  std::filesystem::create_directories((path_ / name).parent_path());
  std::ofstream(path_ / name, std::ios::binary) << content;
  return path_ / name;
}

Effects seeded_effects(std::uint64_t seed) {
  constexpr Time kStart = 1'780'000'000'000;
  auto time = std::make_shared<Time>(kStart);
  auto generator = std::make_shared<std::mt19937_64>(seed);
  return {.now = [time] { return *time += kSecond; },
          .fill_random =
              [generator](std::span<std::uint8_t> out) {
                for (std::uint8_t& byte : out) byte = static_cast<std::uint8_t>((*generator)());
              }};
}

Time noon_on(std::string_view date) {
  return must(parse_unambiguous_time(fmt("{} 12:00", date))).instant();
}

std::string bytes_under(const Path& folder) {
  // Read by another process: closing a database's file here would drop this process's locks on it.
  const std::string command = fmt("find '{}' -type f -exec cat {{}} +", folder.string());
  std::FILE* pipe = popen(command.c_str(), "r");  // NOLINT(bugprone-command-processor)
  invariant(pipe != nullptr);
  std::string all;
  std::string chunk(65536, '\0');
  while (std::feof(pipe) == 0)
    all.append(chunk, 0, std::fread(chunk.data(), 1, chunk.size(), pipe));
  invariant(pclose(pipe) == 0);
  return all;
}

Path test_models_folder() {
  return environment("KEEPSTONE_TEST_MODELS").value_or(FIXTURES "/../../build/test-models");
}

Path test_model(std::string_view name) {
  const ModelStore store(test_models_folder(), Settings().model_hub, real_network(false));
  const CatalogModel* model = find_in_catalog(name);
  invariant(model != nullptr);
  if (!store.has(*model)) must(store.download(*model, Task{}));
  return store.folder_of(*model);
}

void use_zone(const char* zone) {
  setenv("TZ", zone, 1);
  tzset();
}

}  // namespace keepstone
