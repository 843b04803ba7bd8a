// Lines from a terminal, with editing, history and completion.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace settle {

struct Completions {
  std::size_t typed = 0;           // how many bytes of each word stand before the cursor
  std::vector<std::string> words;  // sorted
};

using Complete = std::function<Completions(std::string_view before_cursor)>;

bool can_edit_lines();  // both the input and the output are a terminal

// Passes each line to `take`, until that returns false or the input ends. Ctrl-C drops what was
// typed, and gives an empty line. The history is kept in the file, if that can be written.
void edit_lines(std::string prompt, const std::string& history_file, Complete complete,
                const std::function<bool(const std::string&)>& take);

}  // namespace settle
