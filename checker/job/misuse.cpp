#include "checker/job/misuse.h"

#include <fmt/core.h>

#include "core/base/suggest.h"
#include "core/base/wording.h"

namespace settle {

void refuse_name(const std::string& kind, const std::string& name,
                 const std::vector<std::string>& known) {
  std::string hint = did_you_mean(name, known);
  if (!hint.empty()) hint += '\n';
  hint += known.empty() ? "there is none" : "choose from " + joined(known);
  throw Misuse(fmt::format("unknown {} '{}'", kind, name), hint);
}

}  // namespace settle
