#include "gc/container.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "gc/quota.h"

namespace weft::gc {
namespace {

class Container : public testing::Test {
 protected:
  ~Container() override { std::filesystem::remove_all(root_); }

  void write(const std::string& path, const char* text) const {
    std::filesystem::path file = root_ + path;
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(file) << text;
  }
  std::optional<size_t> limit() const { return container_memory_limit(root_); }

 private:
  std::string root_ = testing::TempDir() + "weft-container-" + std::to_string(getpid());
};

TEST_F(Container, HasNoLimitUnlessOneIsSet) {
  EXPECT_EQ(limit(), std::nullopt);
  write("/proc/self/cgroup", "4:memory:/job\n0::/job\n");
  write("/sys/fs/cgroup/job/memory.max", "max\n");
  write("/sys/fs/cgroup/memory/job/memory.limit_in_bytes", "9223372036854771712\n");
  EXPECT_EQ(limit(), std::nullopt);
}

TEST_F(Container, TakesTheLeastLimitAboveIt) {
  write("/proc/self/cgroup", "0::/slice/service/job\n");
  write("/sys/fs/cgroup/slice/service/job/memory.max", "max\n");
  write("/sys/fs/cgroup/slice/service/memory.max", "3000\n");
  write("/sys/fs/cgroup/slice/memory.max", "2000\n");
  write("/sys/fs/cgroup/other/memory.max", "1000\n");
  EXPECT_EQ(limit(), 2000U);
}

TEST_F(Container, FindsItsGroupWhereThatIsMountedAsTheTop) {
  write("/proc/self/cgroup", "5:cpu,cpuacct:/docker/abc\n4:memory:/docker/abc\n");
  write("/sys/fs/cgroup/memory/memory.limit_in_bytes", "5000\n");
  EXPECT_EQ(limit(), 5000U);
}

TEST(Quota, NeverLetsTheHeapFillItsContainer) {
  for (size_t bytes : {size_t{32} << 20, size_t{256} << 20, size_t{8} << 30}) {
    Quota quota = Quota::for_process(bytes);
    EXPECT_GT(quota.limit(), bytes / 3);
    EXPECT_LT(quota.limit() + quota.room(quota.limit()), bytes - bytes / 10);
    EXPECT_FALSE(quota.allows_growth(bytes - quota.limit(), quota.limit()));
  }
}

}  // namespace
}  // namespace weft::gc
