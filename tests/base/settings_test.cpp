#include "base/settings.h"

#include "base/places.h"
#include "support/support.h"

namespace keepstone {
namespace {

TEST(Settings, AFaultIsReportedWithItsLineAndAFix) {
  const Scratch scratch;
  const auto load = [&](std::string_view text) {
    return outcome(Settings::load(scratch.write("c.toml", text)));
  };
  EXPECT_THAT(load("\nofline = true"),
              HasSubstr("line 2: There is no setting 'ofline'. Did you mean 'offline'?"));
  EXPECT_THAT(load("recall_results = 0"), HasSubstr("from 1 to 1000"));
  EXPECT_THAT(load("offline = \"yes\""), HasSubstr("true or false"));
  EXPECT_THAT(load("\n\noffline = "), HasSubstr("line 3: this is not valid TOML"));
  EXPECT_EQ(load("\xEF\xBB\xBF# Notepad\r\noffline = true\r\n"), "ok");
}

TEST(Settings, AChangeKeepsCommentsAndCanMendAFault) {
  const Scratch scratch;
  const Path file =
      scratch.write("c.toml", "# mine\nrecall_results = 'many'\nofline = true\n# end");

  must(change_setting(file, "recall_results", "5"));
  must(change_setting(file, "ofline", std::nullopt));
  must(change_setting(file, "embedding_model", "/a \"b\"\noffline = true"));

  const Settings settings = must(Settings::load(file));
  EXPECT_EQ(settings.recall_results, 5);
  EXPECT_EQ(settings.embedding_model, "/a \"b\"\noffline = true");
  EXPECT_FALSE(settings.offline);
  EXPECT_TRUE(must(read_file(file)).starts_with("# mine\nrecall_results = 5\n# end\n"));
}

TEST(Places, AMindsNameCannotActAsAPath) {
  for (const char* name : {"", "..", "../x", "a/b", "a.b", "a b"})
    EXPECT_FALSE(MindFiles::in("/h", name)) << name;
  EXPECT_EQ(must(MindFiles::in("/h", "work-2")).mind(), "/h/work-2.mind");
}

TEST(Places, ATestIsRefusedAHomeOutsideItsScratchSpace) {
  const Scratch scratch;
  EXPECT_THAT(outcome(find_home("/home/someone/.local/share/keepstone")),
              HasSubstr("A test may not"));
  EXPECT_FALSE(find_home(std::nullopt));
  EXPECT_EQ(must(find_home(scratch.path().string())), scratch.path());
}

}  // namespace
}  // namespace keepstone
