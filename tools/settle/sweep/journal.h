// The results of a sweep, appended to a file as they come, so that a later run can take them up.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "tools/settle/system/files.h"

namespace settle {

std::string digest(std::string_view text);  // 36 characters

// Not for several threads at once.
class Journal {
 public:
  // Opens or creates the file, and holds it against other sweeps. Lines that were cut short or
  // damaged are passed over. Throws Error, and changes nothing, if the file is no such journal.
  explicit Journal(const std::string& path);

  // A key is a digest, and a result is one line of JSON without its line break.
  std::optional<std::string> find(const std::string& key) const;
  void add(const std::string& key, std::string_view result);

  bool was_empty() const { return lines_.empty(); }  // when it was opened
  const std::string& path() const { return path_; }
  void remove();

 private:
  struct Extent {
    std::size_t offset = 0;
    std::size_t size = 0;
  };

  std::string read(Extent extent) const;
  std::size_t index_lines(std::size_t offset);

  std::string path_;
  Descriptor file_;
  std::unordered_multimap<std::string, Extent> lines_;  // by key
};

}  // namespace settle
