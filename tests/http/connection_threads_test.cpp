#include "http/connection_threads.h"

#include <atomic>
#include <latch>

#include "support/support.h"

namespace keepstone {
namespace {

TEST(ConnectionThreads, JobsRunSideBySideUpToTheLimitAndTheRestWait) {
  constexpr int kMost = 8;
  std::latch all_have_begun(kMost);
  std::latch may_end(1);
  std::atomic<int> later = 0;
  ConnectionThreads threads(kMost);
  for (int i = 0; i < kMost; ++i) {
    ASSERT_TRUE(threads.start([&] {
      all_have_begun.count_down();
      may_end.wait();
    }));
  }
  all_have_begun.wait();
  for (int i = 0; i < 100; ++i) EXPECT_TRUE(threads.start([&] { ++later; }));
  EXPECT_EQ(later, 0);

  may_end.count_down();
  threads.finish();
  EXPECT_EQ(later, 100);
}

TEST(ConnectionThreads, NoThreadOutlivesItsWork) {
  ConnectionThreads threads(4);
  for (int i = 0; i < 20; ++i) {
    int jobs_of_its_thread = 0;
    ASSERT_TRUE(threads.start([&] {
      thread_local int jobs = 0;
      jobs_of_its_thread = ++jobs;
    }));
    threads.finish();
    EXPECT_EQ(jobs_of_its_thread, 1);
  }
}

}  // namespace
}  // namespace keepstone
