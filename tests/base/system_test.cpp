#include <cerrno>

#include "base/file_gate.h"
#include "base/network.h"
#include "support/support.h"

namespace keepstone {
namespace {

TEST(Files, AFileSystemThatCannotSyncFoldersCanStillBeWrittenTo) {
  const Scratch scratch;
  const Path file = scratch.path() / "a";
  const auto write_while_sync_fails = [&](const Path& where, int cause) {
    set_file_gate([&](const FileStep& step) {
      return step.kind == FileStep::Kind::sync && *step.path == where ? cause : 0;
    });
    const Result<void> written = replace_file(file, "text");
    set_file_gate({});
    return written.has_value();
  };
  EXPECT_TRUE(write_while_sync_fails(scratch.path(), EINVAL));
  EXPECT_TRUE(write_while_sync_fails(scratch.path(), ENOTSUP));
  EXPECT_FALSE(write_while_sync_fails(scratch.path(), EIO));
  EXPECT_FALSE(write_while_sync_fails(with_suffix(file, ".new"), EINVAL));
}

TEST(Network, ANameInWideLettersIsNotLoopback) {
  EXPECT_TRUE(is_loopback(host_of("http://LocalHost:80/")));
  EXPECT_FALSE(is_loopback(host_of("http://ｌocalhost:80/")));
}

}  // namespace
}  // namespace keepstone
