#include "setup/service.h"

#include <array>

#include "setup/scratch_home.h"

namespace keepstone {
namespace {

using enum ServiceManager;

constexpr auto kJobs = std::to_array<ScheduledJob>({{"harvest", 15 * kMinute}});

TEST(Service, InstallingIsIdempotentAndUninstallingLeavesNothing) {
  const ScratchHome home;
  for (const ServiceManager manager : {systemd, launchd}) {
    const auto changes = must(changes_to_install(manager, {"/k", "/d"}, {}, kJobs));
    EXPECT_EQ(changes.size(), manager == systemd ? 3U : 2U);
    apply_all(changes);
    EXPECT_THAT(must(changes_to_install(manager, {"/k", "/d"}, {}, kJobs)), IsEmpty());
    apply_all(changes_to_uninstall(manager, kJobs));
    EXPECT_EQ(bytes_under(home.path()), "");
  }
}

TEST(Service, SystemdExpandsNothingInAPath) {
  const ScratchHome home;
  setenv("CODEX_HOME", "/c", 1);
  apply_all(changes_to_install(systemd, {"/a b/k", R"(/%h$x"\)", "/$m%"}, {"--port", "1"}, kJobs));
  EXPECT_THAT(home.read(".config/systemd/user/keepstone.service"),
              HasSubstr(R"(ExecStart="/a b/k" serve --home "/%%h$$x\"\\" --port 1
Environment="KEEPSTONE_MODELS=/$m%%"
Environment=CODEX_HOME=/c
)"));
  EXPECT_THAT(home.read(".config/systemd/user/keepstone-harvest.timer"),
              HasSubstr("OnUnitActiveSec=900s"));

  apply_all(changes_to_install(systemd, {"/o'b/k", "/d"}, {}, kJobs));
  EXPECT_THAT(home.read(".config/systemd/user/keepstone-harvest.service"),
              HasSubstr(R"(/bin/sh -c "exec \"$$@\"" sh "/o'b/k" service run harvest --home /d)"));
}

TEST(Service, ItFindsTheOwnersProgramsAndHoldsNoKey) {
  const ScratchHome home;
  setenv("KEEPSTONE_PIPER", "/opt/piper", 1);
  setenv("KEEPSTONE_UPSTREAM_KEY", "hunter2", 1);
  apply_all(changes_to_install(systemd, {"/k", "/d"}, {}, kJobs));
  unsetenv("KEEPSTONE_PIPER");
  unsetenv("KEEPSTONE_UPSTREAM_KEY");
  EXPECT_THAT(home.read(".config/systemd/user/keepstone.service"),
              testing::AllOf(HasSubstr("PATH="), HasSubstr("KEEPSTONE_PIPER=/opt/piper\n"),
                             testing::Not(HasSubstr("hunter2"))));
}

TEST(Service, APlistEscapesItsPaths) {
  const ScratchHome home;
  apply_all(changes_to_install(launchd, {"/k", "/<a&b>"}, {}, kJobs));
  const std::string plist = home.read("Library/LaunchAgents/local.keepstone.harvest.plist");
  EXPECT_THAT(plist, HasSubstr("<string>/&lt;a&amp;b&gt;/service.log</string>"));
  EXPECT_THAT(plist, HasSubstr("<integer>900</integer>"));
}

TEST(Service, ADailyJobHasATimeOfDaySoThatSleepDoesNotSkipIt) {
  const ScratchHome home;
  constexpr auto kDaily = std::to_array<ScheduledJob>({{"backup", kDay}});
  for (const ServiceManager manager : {systemd, launchd})
    apply_all(changes_to_install(manager, {"/k", "/d"}, {}, kDaily));
  EXPECT_THAT(home.read(".config/systemd/user/keepstone-backup.timer"),
              HasSubstr("\nOnCalendar=12:00\n"));
  EXPECT_THAT(home.read("Library/LaunchAgents/local.keepstone.backup.plist"),
              HasSubstr("<key>StartCalendarInterval</key><dict><key>Hour</key>"));
  EXPECT_THAT(commands_to_start(launchd, kDaily).back(),
              ElementsAre("launchctl", "list", "local.keepstone.serve"));
}

TEST(Service, APathWithALineBreakIsRefused) {
  const ScratchHome home;
  for (const Launch& launch : {Launch{"/k", "/a\nb"}, Launch{"/k", "/d", "/a\rb"}}) {
    EXPECT_THAT(outcome(changes_to_install(systemd, launch, {}, kJobs)), HasSubstr("line break"));
  }
}

TEST(Service, StartingRestartsWhatRunsAndStoppingReachesARunningJob) {
  const ScratchHome home;
  EXPECT_THAT(commands_to_start(systemd, kJobs).back(),
              ElementsAre("systemctl", "--user", "restart", "keepstone.service",
                          "keepstone-harvest.timer"));
  EXPECT_THAT(commands_to_stop(systemd, kJobs).front(), Contains("keepstone-harvest.service"));
  EXPECT_THAT(commands_to_start(launchd, kJobs).front(), Contains("unload"));
}

}  // namespace
}  // namespace keepstone
