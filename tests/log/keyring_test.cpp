#include "log/keyring.h"

#include <cstdlib>

#include "base/places.h"
#include "support/support.h"

namespace keepstone {
namespace {

#ifndef __APPLE__
TEST(Keyring, AnEntryThatALockKeepsIsNotReportedAsRemoved) {
  const Scratch scratch;
  const auto remove_where_search_prints = [&](std::string_view listing) {
    const Path tool = scratch.write(
        "secret-tool", fmt("#!/bin/sh\n[ $1 = clear ] && exit 1\nprintf '{}'\n", listing));
    std::filesystem::permissions(tool, std::filesystem::perms::owner_all);
    const std::string usual = environment("PATH").value_or("");
    setenv("PATH", scratch.path().c_str(), 1);
    const Result<void> removed = remove_from_keyring("00ff");
    setenv("PATH", usual.c_str(), 1);
    return outcome(removed);
  };
  EXPECT_EQ(remove_where_search_prints(""), "ok");
  EXPECT_THAT(remove_where_search_prints("[/1]"), HasSubstr("The keyring is locked"));
}
#endif

}  // namespace
}  // namespace keepstone
