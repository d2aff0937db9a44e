#include "setup/file_change.h"

#include "support/support.h"

namespace keepstone {
namespace {

namespace fs = std::filesystem;

TEST(FileChange, OnlyChangedLinesAreShown) {
  EXPECT_EQ(difference({"f", "a\nb\nkey\nc\nz\n", "a\nB\nkey\nz\nmore\n"}),
            "- b\n+ B\n- c\n+ more\n");
  EXPECT_EQ(difference({"f", std::nullopt, "a\r\nb"}), "+ a\n+ b\n");
  EXPECT_EQ(difference({"f", "a\n", std::nullopt}), "- a\n");
  EXPECT_EQ(difference({"f", "a\n", "a\n"}), "");
  EXPECT_EQ(difference({"f", R"({"key":1})", R"({"key":1,"b":2})"}), "+ ,\"b\":2\n");
}

TEST(FileChange, ALinkAndAModeAreKept) {
  const Scratch scratch;
  const Path target = scratch.write("dotfiles/real", "old");
  const Path link = scratch.path() / "link";
  fs::create_symlink("dotfiles/real", link);
  const fs::perms mode = fs::perms::owner_all | fs::perms::group_read;
  fs::permissions(target, mode);

  must(apply_change({link, "old", "new"}));

  EXPECT_TRUE(fs::is_symlink(link));
  EXPECT_EQ(bytes_under(scratch.path() / "dotfiles"), "new");
  EXPECT_EQ(fs::status(target).permissions(), mode);
}

TEST(FileChange, AFileThatChangedMeanwhileIsLeftAlone) {
  const Scratch scratch;
  const Path file = scratch.write("f", "theirs");
  for (const FileChange& change : {FileChange{file, "old", "new"}, FileChange{file, "old"},
                                   FileChange{file, std::nullopt, "new"}}) {
    EXPECT_THAT(outcome(apply_change(change)), HasSubstr("busy: "));
  }
  EXPECT_EQ(bytes_under(scratch.path()), "theirs");
}

}  // namespace
}  // namespace keepstone
