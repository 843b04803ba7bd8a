// What a check has found out about each definition, for each kind of arguments that it gets.
#pragma once

#include <fmt/core.h>

#include <map>
#include <utility>

#include "core/base/error.h"
#include "core/language/limits.h"

namespace settle {

// Bounds the time and the stack of a check. A recursive definition whose arguments keep changing
// their kind is the usual way to exhaust them.
class WalkLimit {
 public:
  class Visit {
   public:
    Visit(WalkLimit& limit, const Span& span) : limit_(limit) {
      if (++limit_.depth_ > 2 * language_limits::expanded_height ||
          ++limit_.visits_ > language_limits::work) {
        throw Error(fmt::format("the definitions expand past the limit of {} terms or {} levels "
                                "while they are checked",
                                language_limits::work, 2 * language_limits::expanded_height),
                    span, "they are used with too many kinds of arguments, or nest too deeply");
      }
    }
    Visit(const Visit&) = delete;
    Visit& operator=(const Visit&) = delete;
    ~Visit() { --limit_.depth_; }

   private:
    WalkLimit& limit_;
  };

 private:
  int depth_ = 0;
  std::int64_t visits_ = 0;
};

// A recursive call sees the result so far, which starts as Result(). A check therefore repeats its
// pass over the protocol until another_pass() says that no such result has grown.
template <typename Key, typename Result>
class Summaries {
 public:
  template <typename Compute>
  Result get(const Key& key, Compute compute) {
    Entry& entry = entries_[key];
    if (entry.pass == pass_) {
      entry.read = true;
      return entry.result;
    }
    entry.pass = pass_;
    entry.read = false;
    Result result = compute();
    if (entry.read && !(result == entry.result)) unsettled_ = true;
    entry.result = result;
    return result;
  }

  bool another_pass() {
    ++pass_;
    return std::exchange(unsettled_, false);
  }

 private:
  struct Entry {
    Result result;
    int pass = 0;
    bool read = false;
  };

  std::map<Key, Entry> entries_;
  int pass_ = 1;
  bool unsettled_ = false;
};

}  // namespace settle
