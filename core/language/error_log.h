// Where the steps of a load report the mistakes that they find.
//
// A plain log throws the first. One that collects lets each step go on, so each rule of the
// language is written once, and `lint` finds an error exactly if `check` does. A step that goes on
// leaves the protocol whole for the later ones: a declaration that does not parse is left out, and
// a wrong expression becomes `none`, which has every type. The log is told of each such gap, and
// drops the errors that only follow from it.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/error.h"

namespace settle {

class ErrorLog {
 public:
  // Thrown to end a load that has collected errors, where the rest would be noise or too many.
  struct GiveUp {};

  explicit ErrorLog(bool collects = false) : collects_(collects) {}

  bool collects() const { return collects_; }
  std::vector<Error>& errors() { return errors_; }  // one for each place, as they were found

  void add(const Error& error);
  // The same, unless the error marks a lost name or lies in lost text.
  void report(const Error& error);

  // Reports the Error that `work` throws, and returns whether it threw none.
  template <typename Work>
  bool attempt(Work work) {
    try {
      work();
      return true;
    } catch (const Error& error) {
      report(error);
      return false;
    }
  }

  // A name is lost if its declaration is broken. So is the keyword of one that does not parse.
  void lose_name(std::string_view name) { lost_names_.emplace(name); }
  bool is_lost(std::string_view name) const { return lost_names_.contains(name); }
  void lose_text(const Span& span);
  bool has_gaps() const { return !errors_.empty() || !lost_text_.empty(); }

 private:
  using Place = std::pair<std::shared_ptr<const Source>, std::uint32_t>;

  bool is_in_lost_text(const Span& span) const;

  bool collects_;
  std::vector<Error> errors_;
  std::set<std::string, std::less<>> lost_names_;
  std::map<Place, std::uint32_t> lost_text_;  // from where each stretch begins to where it ends
};

}  // namespace settle
