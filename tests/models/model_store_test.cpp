#include "models/model_store.h"

#include "base/crypto.h"
#include "support/support.h"

namespace keepstone {
namespace {

/// A hub that breaks on request. tests/cli/test_models.py has real HTTP.
class Downloads : public testing::Test {
 protected:
  Result<void> serve(const Download& download) {
    asked_from.push_back(download.from);
    const std::size_t from = honours_ranges ? static_cast<std::size_t>(download.from) : 0;
    const std::string_view part = std::string_view(served).substr(from, bytes_per_try);
    if (!part.empty()) TRY(download.receive(static_cast<std::int64_t>(from), part));
    if (from + part.size() < served.size()) return fail(Errc::io, "cut");
    return {};
  }

  std::string served = "the weights of a model";
  std::size_t bytes_per_try = 100;
  bool honours_ranges = true;
  std::vector<std::int64_t> asked_from;

  std::string hash = to_hex(bytes_of(sha256({served})));
  PinnedFile file{"sub/weights", std::ssize(served), hash};
  CatalogModel model{.name = "maker/model", .files = {&file, 1}};
  Scratch scratch;
  ModelStore store{scratch.path(), "",
                   [this](const Download& download, const Task&) { return serve(download); }};
};

TEST_F(Downloads, ResumeWhereTheyBrokeOff) {
  bytes_per_try = 3;
  EXPECT_FALSE(store.download(model, {}));
  EXPECT_FALSE(store.has(model));

  bytes_per_try = 100;
  must(store.download(model, {}));
  EXPECT_THAT(asked_from, ElementsAre(0, 3, 6, 9, 12));
  EXPECT_EQ(must(read_file(store.folder_of(model) / file.path)), served);
}

TEST_F(Downloads, StartOverWhenTheServerIgnoresTheRange) {
  scratch.write("maker/model/sub/weights.part", "the we");
  honours_ranges = false;
  must(store.download(model, {}));
  EXPECT_TRUE(store.has(model));
}

TEST_F(Downloads, OfTheWrongBytesAreDiscarded) {
  for (const char* wrong :
       {"the weights of a troll", "the weights of a model, and more", "short"}) {
    served = wrong;
    EXPECT_THAT(outcome(store.download(model, {})), HasSubstr("pinned hash"));
    EXPECT_EQ(bytes_under(scratch.path()), "");
  }
}

TEST_F(Downloads, MendAFileThatRottedOnTheDisk) {
  const Path path = scratch.write("maker/model/sub/weights", "the weights of a troll");
  must(store.download(model, {}));
  EXPECT_EQ(must(read_file(path)), served);
}

}  // namespace
}  // namespace keepstone
