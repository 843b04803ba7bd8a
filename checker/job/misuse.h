// Errors in what is asked, as opposed to errors in a protocol or a graph.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "core/base/error.h"

namespace settle {

class Misuse : public Error {
 public:
  explicit Misuse(const std::string& message, std::string advice = {})
      : Error(message, {}, std::move(advice)) {}
};

// Throws a Misuse that says that there is no `kind` called `name`, and lists the known names.
[[noreturn]] void refuse_name(const std::string& kind, const std::string& name,
                              const std::vector<std::string>& known);

// The index of the item with that name. Throws as refuse_name does.
template <class Item>
int find_named(const std::vector<Item>& items, const std::string& kind, const std::string& name) {
  std::vector<std::string> names;
  for (const Item& item : items) {
    if (item.name == name) return static_cast<int>(names.size());
    names.push_back(item.name);
  }
  refuse_name(kind, name, names);
}

}  // namespace settle
