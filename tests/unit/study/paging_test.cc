#include <map>
#include <queue>

#include "coordinator/jobs/paging/key_index.h"
#include "coordinator/jobs/paging/paged_queue.h"
#include "tests/unit/support.h"

namespace sumito {
namespace {

constexpr size_t kTinyCache = 4 * PageCache::kPageBytes;

TEST(PagedArray, HoldsFarMoreThanItsCache) {
  const TempFolder folder;
  PageCache cache(kTinyCache, MakeScratchBeside(folder.path() + "/x"));
  Random random(1);
  PagedArray<uint64_t> array(cache);
  for (int life = 0; life < 2; ++life) {
    std::vector<uint64_t> plain(100'000);
    array.Reset(plain.size());
    for (int step = 0; step < 5000; ++step) {
      const size_t i = random.Below(plain.size());
      ASSERT_EQ(array[i], plain[i]);
      array.Set(i, plain[i] = random.Next());
    }
    for (size_t i = 0; i < plain.size(); ++i) ASSERT_EQ(array[i], plain[i]);
  }
  EXPECT_EQ(cache.bytes(), kTinyCache);
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST(PagedArray, StaysInMemoryWhereTheDiskHasNoRoom) {
  PageCache cache(kTinyCache, MakeScratchBeside("/no/such/folder/x"));
  PagedArray<uint64_t> array(cache);
  for (uint64_t i = 0; i < 50'000; ++i) array.Append(Mix(i));
  for (uint64_t i = 0; i < 50'000; ++i) ASSERT_EQ(array[i], Mix(i));
  EXPECT_GT(cache.bytes(), kTinyCache);
}

TEST(PagedQueue, GivesTheLeastFirst) {
  const TempFolder folder;
  PageCache cache(kTinyCache, MakeScratchBeside(folder.path() + "/x"));
  PagedQueue<uint32_t> queue(cache);
  std::priority_queue<uint32_t, std::vector<uint32_t>, std::greater<>> plain;
  Random random(2);
  for (int step = 0; step < 30'000 || !plain.empty(); ++step) {
    if (step < 10'000 || (step < 30'000 && random.Below(3) > 0)) {
      const uint32_t value = random.Below(20'000);
      plain.push(value);
      queue.Push(value);
    } else {
      ASSERT_EQ(queue.Least(), plain.top());
      ASSERT_EQ(queue.Pop(), plain.top());
      plain.pop();
    }
  }
  EXPECT_TRUE(queue.empty());
}

TEST(KeyIndex, AgreesWithAMap) {
  const TempFolder folder;
  PageCache cache(kTinyCache, MakeScratchBeside(folder.path() + "/x"));
  KeyIndex index(cache);
  std::map<uint64_t, uint32_t> plain;
  Random random(3);
  for (int round = 0; round < 60; ++round) {
    std::vector<uint64_t> keys(random.Below(600));
    for (uint64_t& key : keys) key = Mix(random.Below(20'000));
    const std::vector<uint32_t> settled = index.FindSettled(keys);
    for (size_t i = 0; i < keys.size(); ++i) {
      const uint32_t next = plain.size();
      ASSERT_EQ(settled[i] != KeyIndex::kAbsent ? settled[i] : index.FindOrAdd(keys[i], next),
                plain.try_emplace(keys[i], next).first->second);
    }
  }
  for (uint64_t i = 0; i < 20'000; i += 7) {
    const auto found = plain.find(Mix(i));
    ASSERT_EQ(index.Find(Mix(i)),
              found != plain.end() ? std::optional(found->second) : std::nullopt);
  }
}

}  // namespace
}  // namespace sumito
