// A mutex and a lock that Clang's -Wthread-safety can follow. The standard ones lack its
// annotations, and ThreadSanitizer cannot see into Debian's build of absl::Mutex.
#pragma once

#include <mutex>

#include "absl/base/thread_annotations.h"

namespace sumito {

class ABSL_LOCKABLE Mutex : public std::mutex {};

// A std::condition_variable can wait on it. Write the condition as a loop: the analysis does not
// know that a predicate runs under the lock.
class ABSL_SCOPED_LOCKABLE MutexLock : public std::unique_lock<std::mutex> {
 public:
  explicit MutexLock(Mutex& guarded) ABSL_EXCLUSIVE_LOCK_FUNCTION(guarded) : unique_lock(guarded) {}
  ~MutexLock() ABSL_UNLOCK_FUNCTION() = default;
};

}  // namespace sumito
